"""The system of flaky.py as a digline suite."""

from digline.core import Contains
from digline.run import Case, Response, Suite
from flaky import CASES, passes


def target(case):
    return Response(output="payload-5f1c " + ("right" if passes(case.id) else "wrong"))


suite = Suite(
    tenant="acme",
    environment="test",
    name="flaky",
    cases=[Case(id=case) for case in CASES],
    assertions=[Contains("right")],
)
