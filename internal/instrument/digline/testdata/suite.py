"""A digline suite whose answers are the scores that they get.

ANSWERS has a word for each case, such as "0.9,0.5" for two samples. The word "error" makes the target raise.
"""

import os

from digline.core import Accuracy, JudgeReply, LlmRubric
from digline.run import Case, Response, Suite

answers = [word.split(",") for word in os.environ["ANSWERS"].split()]
samples = len(answers[0])


def target(case):
    answer = answers[case.vars["n"]].pop(0)
    if answer == "error":
        raise RuntimeError("PAYLOAD")

    return Response(output=f"PAYLOAD <<{answer}>>", input="PAYLOAD")


def judge(prompt):
    score = prompt.split("<<")[1].split(">>")[0]
    return JudgeReply(score=float(score), reason="PAYLOAD")


suite = Suite(
    tenant="acme",
    environment="test",
    name="scored",
    cases=[Case(id=f"case-{n}", vars={"n": n}, label="positive") for n in range(len(answers))],
    assertions=[LlmRubric(rubric="PAYLOAD", judge=judge, threshold=0.7, tolerance=0.05)],
    run_assertions=[Accuracy(over="llm_rubric", threshold=1.0, tolerance=0.0)],
    **({"samples": samples, "min_agreement": f"{samples // 2 + 1}/{samples}"} if samples > 1 else {}),
)
