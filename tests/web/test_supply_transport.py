"""The Haul and Actions views of a board, asked as its script asks them."""

import pytest

from etatmajor import supply
from etatmajor.supply.logistics.ledger import opening
from tests.web.logistics import Panel
from tests.web.test_supply import ann  # noqa: F401 (a fixture)

# ruff: noqa: F811


@pytest.mark.slow
def test_a_haul_is_shown_then_carried_out_once_as_one_step(ann):
    panel, before = Panel(ann, "haul"), ann.position
    panel.ask(tap_hex="21.28")
    shown = panel.ask(most="6", **{"spared boxes": "1", "spared = Mules": "on"})
    assert "Bring 1 SP 2T" in shown
    assert any(route["hexes"][-1] == "21.28" and route["label"] for route in panel.state["routes"])
    assert (panel.do("haul"), panel.state["undo_text"]) == ([], "Undo: haul to 21.28")
    assert "1 SP 2T was brought to 21.28" in panel.text
    panel.again()
    after = ann.position.sides["allies"]
    assert (after.dumps["21.28"], after.transports["Mules"].spent) == (6, 0)
    assert opening(after) == opening(before.sides["allies"])
    ann.act("undo")
    assert ann.position == before
    assert "held by an enemy" in panel.ask(tap_hex="31.31")


@pytest.mark.slow
def test_a_capture_shows_its_odds_and_takes_typed_dice(ann):
    assert "roll for capture" in ann.act("move", owner="vichy", unit="7 RCA", to="15.23")["errors"][0]
    panel, tokens = Panel(ann, "actions", "vichy"), ann.position.sides["allies"].dumps["15.23"]
    panel.ask(tap_hex="15.23")
    assert "Trucks: 2 points" in panel.ask(pick="capture")
    assert "more than 10 hexes away" in panel.ask(trucks="26.10")
    panel.ask(trucks="Haifa")
    assert "type this die too" in panel.do("act", **{"die 0": "4"})[0]
    assert panel.do("act", **{"die 0": "4", "die 1": "3"}) == []
    assert "Escaped to Haifa" in panel.text
    assert ann.position.sides["vichy"].dumps["15.23"] == (tokens + 1) // 2


@pytest.mark.slow
def test_each_action_of_a_hex_does_what_it_showed(ann):
    panel = Panel(ann, "actions")

    def act(at, what, *choices, shown, **dice):
        panel.ask(at=at)
        for fields in ({"pick": what}, *choices):
            panel.ask(**fields)
        assert shown in panel.text
        assert panel.do("act", **dice) == []
        return ann.position.sides["allies"]

    assert act("Acre", "drive", {"load": "5"}, shown="loads 1 SP 1T 5").transports["Lorries"].load == 5
    assert act("Acre", "drive", {"tap_hex": "16.28"}, {"load": "-5"}, shown="Tyre").dumps["16.28"] == 5
    assert act("Acre", "rail", {"tokens": "4"}, {"to": "Haifa"}, shown="Rail capacity used: 1.").rail_used == 1
    assert act("Haifa", "demolish", shown="2/6", **{"die 0": "2"}).dumps["13.22"] == 2
    assert act("20.24", "collapse", shown="5 points").extenders == ()
    assert act("20.24", "extend", {"range": "12"}, shown="12 truck points").extenders[0].range == 12
    assert act("24.26", "what if", {"change": "add truck"}, shown="Royals").transports["Trucks"].load == 4
    assert "22.24" in act("Haifa", "what if", {"change": "move dump"}, {"tap_hex": "22.24"}, shown="Before").dumps


def test_a_truck_that_no_file_could_hold_is_not_added(ann):
    panel = Panel(ann, "actions")
    panel.ask(tap_hex="24.26")
    panel.ask(pick="what if")
    assert "at most 100 points" in panel.ask(change="add truck", tokens="401")
    assert panel.do("act") == ["Trucks: a transport has at most 100 points"]
    assert panel.do("act", tokens="400") == []


@pytest.mark.slow
def test_transports_and_rail_are_edited_by_hand(ann):
    form = f"{ann.url}transport/?side=allies"
    said = ann.send(form, 400, hex="31.31", load=5)
    assert "4 tokens at most" in said and "shares 31.31" in said
    ann.send(form, name="Vans", hex="Haifa", load=3, formation="21 Bde")
    ann.act("move transport", transport="Vans", to="16.28")
    assert ann.position.sides["allies"].transports["Vans"] == supply.Transport(
        "Vans", "16.28", load=3, formation="21 Bde"
    )
    ann.send(f"{form}&name=Vans", remove="on")
    ann.send(f"{ann.url}rail/?side=allies&hex=14.15", capacity="3½", air_base="on")
    own = ann.position.sides["allies"]
    assert ([entry.tokens for entry in own.ledger], own.rail_capacity, own.air_bases) == ([3, -3], 3.5, ("14.15",))
    ann.act("line", kind="rail", gauge="narrow MULTI", stroke='[["14.15"], ["14.16"]]')
    assert (ann.position.map.lines[-1].gauge, ann.position.map.lines[-1].multi_track) == ("narrow", True)
