import pytest


def test_hours() -> None:
    assert "nine" in "We open at nine."


@pytest.mark.parametrize("size", ["small", "extra large"])
def test_size(size: str) -> None:
    assert size in "We stock small to extra large."


class TestRefund:
    def test_window(self) -> None:
        assert "30 days" in "You have 30 days."

    def test_postage(self) -> None:
        assert "free" in "You pay the postage."
