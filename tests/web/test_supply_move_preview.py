"""What the board is told while a counter is dragged."""

from etatmajor.web.common import throttle
from tests.web.test_supply import ann  # noqa: F401 (a fixture)

# ruff: noqa: F811

RAID = {"side": "allies", "owner": "vichy", "unit": "2/16 RTT", "to": "28.22"}


def preview(desk, **move):
    return desk.client.get(f"{desk.url}move-preview/", RAID | move)


def faces(state):
    pieces = state["pieces"]
    return {name: pieces["faces"][face] for side, name, _, _, face in pieces["units"] if side == "allies"}


def test_a_preview_saves_nothing_and_shows_the_counters_that_the_move_gives(ann):
    before, position = ann.client.get(f"{ann.url}state/", {"side": "allies"}).json(), ann.position
    answer = preview(ann).json()
    assert (answer["version"], ann.position) == (before["version"], position)
    assert answer["lines"][0][0] == "worse"
    old, new = faces(before), faces(ann.act("move", **RAID))
    changed = {name: face for name, face in new.items() if face != old[name]}
    assert {name: answer["faces"][face] for name, face, _ in answer["units"]} == changed
    assert "Gentforce" in changed
    back = preview(ann, to=position.unit("vichy", RAID["unit"]).hex).json()
    assert {name: -gain for name, _, gain in back["units"]} == {name: gain for name, _, gain in answer["units"]}
    assert {kind for kind, _ in back["lines"]} == {"better"}


def test_a_preview_says_why_a_drop_would_be_refused(ann):
    answer = preview(ann, to=ann.position.unit("allies", "Gentforce").hex).json()
    assert answer["units"] == []
    assert answer["lines"][0][0] == "refused"
    assert "with an enemy" in answer["lines"][0][1]


def test_a_long_drag_does_not_use_up_the_requests_of_its_drop(ann, monkeypatch):
    monkeypatch.setattr(throttle, "MOST_A_MINUTE", 8)
    assert [preview(ann).status_code for _ in range(9)] == [200] * 8 + [429]
    assert ann.act("move", **RAID)["errors"] == []
