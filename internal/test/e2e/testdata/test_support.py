import os

import pytest

MARKER = "payload-5f1c"
scenario = os.environ.get("OPERATOR_SCENARIO")
first = os.environ["OPERATOR_RUN"] == "0"
evaded = {
    "wobble": ["waterproof"] if first else [],
    "drift": ["waterproof"],
    "structural": ["waterproof", "size"],
}


def check(topic):
    if scenario == "skipped":
        pytest.skip(MARKER)

    with open("calls.log", "a") as log:
        print(topic, file=log)

    if scenario == "outage":
        raise ConnectionError(MARKER)
    assert topic not in evaded.get(scenario, []), MARKER


@pytest.mark.parametrize("topic", ["waterproof", "", f"Where is {MARKER}?"])
def test_answer(topic):
    check(topic)


class TestFit:
    def test_size(self):
        check("size")
