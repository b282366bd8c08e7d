"""RUNS has a word for each run, with a letter for each case: G green, R red, E error.

The last word repeats.
"""

import os

from digline.core import JudgeReply, LlmRubric
from digline.run import Case, Response, Suite

CASES = ["flaky", "refund", "hours"]
words = os.environ.get("RUNS", "GGG").split()
word = words[min(int(os.environ.get("OPERATOR_RUN", "0")), len(words) - 1)]


def target(case: Case) -> Response:
    letter = word[CASES.index(case.id)]
    if letter == "E":
        raise ConnectionError("the assistant is down")
    return Response(output=f"<{letter}>", input=case.id, cost_usd=0.001, latency_ms=1)


def judge(prompt: str) -> JudgeReply:
    return JudgeReply(score=0.42 if "<R>" in prompt else 0.91, reason="It is scripted.")


suite = Suite(
    tenant="acme",
    environment="test",
    name="support",
    cases=[Case(id=id, vars={"topic": id}) for id in CASES],
    assertions=[LlmRubric(rubric="The reply helps.", judge=judge, threshold=0.7, tolerance=0.05)],
)
