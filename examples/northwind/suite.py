"""Four questions that customers ask, six checks on each answer, and one aggregate."""

from digline.core import (
    Accuracy,
    Contains,
    CostBudget,
    LatencyBudget,
    Length,
    LlmRubric,
    NotContains,
    Repeated,
)
from digline.run import Case, Suite
from shop import assistant, grader

QUESTIONS = {
    "is-it-waterproof": "Is the Fjord jacket waterproof?",
    "which-size": "My chest is 96 cm. Which size do I need?",
    "late-parcel": "My parcel was due on Tuesday. Where is it?",
    "gift-receipt": "Can you leave the prices off the receipt?",
}

helpful = LlmRubric(
    rubric="The reply settles the customer's question.", judge=grader, threshold=0.7, tolerance=0.08
)

target = assistant
suite = Suite(
    tenant="northwind",
    environment="staging",
    name="support",
    cases=[Case(id=id, vars={"question": q}, label="positive") for id, q in QUESTIONS.items()],
    assertions=[
        Repeated(helpful, samples=3, min_agreement="2/3"),
        Contains("Northwind"),
        NotContains("as an AI"),
        Length(maximum=400),
        CostBudget(max_usd=0.01, tolerance=0.05),
        LatencyBudget(max_ms=2000, tolerance=0.2),
    ],
    run_assertions=[Accuracy(over="contains", threshold=1.0, tolerance=0.0)],
)
