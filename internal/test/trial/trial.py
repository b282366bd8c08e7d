"""Watch SmolLM2-135M-Instruct through good and worse quantisations, and say what the operator did.

The model's answers are random, so this reports and asserts nothing about verdicts. It fails when a
command does, the audit of each cycle included.
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import mean
from tempfile import mkdtemp

from servers import free_port, serving
from watch import Cycle, Watch

APPROVED = "Q8_0"

# Each phase is a form of the model and its cycles. Q2_K is far worse than the approved one, Q4_0 a little.
PHASES = [(APPROVED, 30), ("Q2_K", 4), (APPROVED, 8), ("Q4_0", 6), (APPROVED, 8)]


def play(watch: Watch, form: str, count: int) -> list[Cycle]:
    cycles = []
    for _ in range(count):
        cycle = watch.cycle()
        cycles.append(cycle)

        heard = ", ".join(cycle.events)
        print(f"{watch.cycles:3} {form} {cycle.verdict:12} {cycle.calls:4} calls  {heard}", flush=True)

    return cycles


def summarise(form: str, cycles: list[Cycle]) -> str:
    verdicts = Counter(cycle.verdict for cycle in cycles)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    escalated = sum(cycle.escalated for cycle in cycles)
    calls = mean(cycle.calls for cycle in cycles)
    heard = [f"{event} in {number}" for number, cycle in enumerate(cycles, 1) for event in cycle.events]

    return f"| {form} | {len(cycles)} | {counts} | {escalated} | {calls:.0f} | {', '.join(heard)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operator", type=Path, help="the binary")
    parser.add_argument("rule", choices=["calibrated", "fixed"])
    arguments = parser.parse_args()

    work = Path(mkdtemp(prefix="operator-trial-"))
    port = free_port()
    watch = Watch(arguments.operator.resolve(), work, port)
    print(f"The transcript and each cycle's files are kept in {work}", flush=True)

    with serving(APPROVED, port, work / "server.log"):
        if arguments.rule == "calibrated":
            watch.set_up_calibrated()
        else:
            watch.set_up_fixed()

    watch.operator("check")

    rows = []
    for form, count in PHASES:
        with serving(form, port, work / "server.log"):
            rows.append(summarise(form, play(watch, form, count)))

    print("\n| Form | Cycles | Verdicts | Escalated | Calls a cycle | The webhook heard, by cycle |")
    print("|---|---|---|---|---|---|")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
