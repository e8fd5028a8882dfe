"""The keys of S14 to S17 on a board: its forms and its panel."""

from dataclasses import replace
from fractions import Fraction

import pytest

from etatmajor.supply import HQ, Port
from tests.web.test_supply import ann  # noqa: F401 (a fixture)

# ruff: noqa: F811

pytestmark = pytest.mark.slow


def test_the_unit_form_sets_every_key_and_keeps_them(ann):
    url, before = f"{ann.url}unit/?side=allies&unit=Gentforce", ann.position.unit("allies", "Gentforce")
    keys = {"mode": "exploit", "face": "combat", "stocks": "low", "mobility": "track", "full_steps": 3, "barrage": 12}
    throw = {"hq.move_range": "2½", "hq.nations": "France; India", "hq.source": "on"}
    ann.send(url, **{key: str(value) for key, value in keys.items()}, **throw, engineer="no", allowance="14")
    ann.send(url, rating="2")
    hq = HQ(before.hq.range, "truck", None, Fraction(5, 2), ("France", "India"), True)
    after = replace(before, **keys, engineer=False, allowance=14, rating=2, hq=hq)
    assert ann.position.unit("allies", "Gentforce") == after
    ann.send(url, mode="move")
    assert ann.position.unit("allies", "Gentforce") == replace(after, mode="move", face=None)


def test_a_marker_is_laid_on_the_face_that_is_up(ann):
    def orders(**fields):
        ann.act("orders", unit="7 Aus", only=next(iter(fields)), **fields)
        unit = ann.position.unit("allies", "7 Aus")
        return unit.mode, unit.shown_face

    assert orders(mode="disorganized") == ("disorganized", "combat")
    assert orders(face="move") == ("disorganized", "move")
    assert orders(mode="combat") == ("combat", "combat")


def test_a_station_changes_hands_by_a_move_by_hand_and_by_the_nearest_side(ann):
    def owners(hex):
        return [name for name, side in ann.position.sides.items() if hex in side.stations]

    ann.act("move", owner="vichy", unit="Druzes", to="Mafraq")
    ann.act("move", owner="vichy", unit="Druzes", to="35.19")
    assert owners("30.15") == ["vichy"]
    assert ann.act("station", at="30.15", holder="(nobody)")["undo_text"] == "Undo: change to hex 30.15"
    assert owners("30.15") == []
    assert "no station at 35.19" in ann.act("station", at="35.19", holder="vichy")["errors"][0]
    ann.send(f"{ann.url}sides/", stations="unowned")
    assert owners("30.15") == ["allies"]
    ann.send(f"{ann.url}hex/?side=vichy&hex=30.16", place="New Halt")
    assert owners("30.16") == ["vichy"]
    ann.send(f"{ann.url}hex/?side=vichy&hex=30.16", place="")
    assert owners("30.16") == []


def test_ports_terrains_and_bridges_are_set_by_forms(ann):
    ann.send(f"{ann.url}hex/?side=allies&hex=13.22", capacity="4", hits="1", terrains=["hills", "swamp"])
    kinds = list(ann.position.map.costs)
    costs = {"kind": kinds, **dict.fromkeys(("leg", "track"), ["1"] * len(kinds)), "truck": ["Tout"] * len(kinds)}
    ann.send(f"{ann.url}costs/", **costs, **{"bridged.river": "as wadi", "bridged.wadi": "as none"})
    position = ann.position
    assert (position.sides["allies"].ports, position.sources("allies")) == ({"13.22": Port(4, 1)}, ["26.10"])
    assert position.map.terrains("13.22") == ("hills", "swamp")
    assert position.map.bridged == {"river": "wadi", "wadi": "none"}
    assert position.map.costs["open"]["truck"] == "all"
    ann.act("terrain", stroke='[["13.22", "open"]]')
    assert ann.position.map.terrains("13.22") == ("open",)
