"""Stand-ins for a shop's support assistant and for the model that grades it.

Neither needs a key. OPERATOR_SCENARIO chooses what kind of day the assistant
has, and the run's index lets a wobble pass on the re-run.
"""

import os
import random

from digline.core import JudgeReply
from digline.run import Case, Response

ANSWERS = {
    "is-it-waterproof": "Yes: the Fjord jacket has taped seams and is rated to 20,000 mm.",
    "which-size": "At 96 cm round the chest, take a medium; it leaves room for a fleece.",
    "late-parcel": "Sorry about that. Reply with the order number and we will trace it today.",
    "gift-receipt": "Tick 'This is a gift' at checkout and the receipt will show no prices.",
}
EVASION = "That is hard to say, as it depends on many things."
SIGNATURE = " Northwind Outfitters"

SCENARIO = os.environ.get("OPERATOR_SCENARIO") or "steady"
RUN = int(os.environ.get("DIGLINE_OPERATOR_SEED", "0"))
EVADED = {
    "steady": [],
    "wobble": ["is-it-waterproof"] if RUN == 0 else [],
    "drift": ["is-it-waterproof"],
    "structural": ["is-it-waterproof", "which-size", "late-parcel"],
    "outage": [],
}[SCENARIO]


def assistant(case: Case) -> Response:
    if SCENARIO == "outage":
        raise ConnectionError("the assistant is down")
    answer = EVASION if case.id in EVADED else ANSWERS[case.id]
    return Response(
        output=answer + SIGNATURE, input=str(case.vars["question"]), cost_usd=0.0004, latency_ms=310
    )


# Like a real grader, it never gives quite the same score twice.
unsteadiness = random.Random(f"{SCENARIO}/{RUN}")


def grader(prompt: str) -> JudgeReply:
    score, reason = (0.48, "It evades.") if EVASION in prompt else (0.9, "It answers directly.")
    return JudgeReply(score=round(score + unsteadiness.uniform(-0.03, 0.03), 3), reason=reason)
