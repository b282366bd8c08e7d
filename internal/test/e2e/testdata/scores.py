"""The results of suite.py for the same RUNS, in the scores format."""

import json
import os

env = os.environ
words = env.get("RUNS", "G").split()
word = words[min(int(env["OPERATOR_RUN"]), len(words) - 1)].ljust(4, "G")
asked = open(env["OPERATOR_CASES"]).read().split() if "OPERATOR_CASES" in env else None

with open(env["OPERATOR_RESULTS"], "w") as results:
    for n, letter in enumerate(word):
        if asked is None or f"case-{n}" in asked:
            line = {"case": f"case-{n}", "check": "llm_rubric", "pass": letter == "G", "error": letter == "E"}
            print(json.dumps(line), file=results)
