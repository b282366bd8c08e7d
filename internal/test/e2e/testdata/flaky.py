"""A system of 24 cases with a flaky tail, whose luck follows from NIGHT and the run's number.

Run as a program, it writes scores. flaky_suite.py makes a digline suite of it.
BROKEN names a case that always fails. Each call adds a line to calls.log.
"""

import json
import os
import random
from pathlib import Path

PASS_RATES = [0.9, 0.8, 0.6, 0.5, 0.3, 0.0] + [1.0] * 18
CASES = {f"case-{n}": rate for n, rate in enumerate(PASS_RATES)}


def passes(case):
    with open("calls.log", "a") as log:
        print(case, file=log)

    luck = random.Random(f"{os.environ.get('NIGHT')} {os.environ.get('OPERATOR_RUN')} {case}")
    return case != os.environ.get("BROKEN") and luck.random() < CASES[case]


if __name__ == "__main__":
    narrowed = os.environ.get("OPERATOR_CASES")
    asked = Path(narrowed).read_text().split() if narrowed else CASES

    lines = [json.dumps({"case": case, "check": "answer", "pass": passes(case)}) for case in asked]
    Path(os.environ["OPERATOR_RESULTS"]).write_text("\n".join(lines))
