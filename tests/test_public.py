"""A program written against a release keeps working."""

import pytest

from scripts.public import breaks, recorded, surface


def test_nothing_public_has_gone_or_changed():
    assert breaks(recorded(), surface()) == []


def test_all_that_is_public_is_on_record():
    assert surface() == recorded(), "run python -m scripts.public"


RELEASED = {"f": {"order": ["a", "b"], "accepts": ["a", "b"], "needs": ["a"]}}


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        ({"g": {}}, ["f is gone"]),
        ({"f": RELEASED["f"] | {"order": ["b", "a"]}}, ["f no longer begins with a, b"]),
        ({"f": RELEASED["f"] | {"accepts": ["a"]}}, ["f no longer accepts b"]),
        ({"f": RELEASED["f"] | {"needs": ["a", "b"]}}, ["f now needs b"]),
        ({"f": {"order": ["a", "b", "c"], "accepts": ["a", "b", "c"]}, "g": {}}, []),
    ],
)
def test_a_break_is_told_from_an_addition(now, broken):
    assert breaks(RELEASED, now) == broken
