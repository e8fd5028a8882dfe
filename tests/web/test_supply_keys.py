"""The keys of S14 to S17 on a board: its forms and its panel."""

import json
import re
from dataclasses import replace
from fractions import Fraction

import pytest
from selectolax.lexbor import LexborHTMLParser

from etatmajor.store.documents import storage
from etatmajor.store.documents.boards import Board
from etatmajor.supply import HQ, Port
from etatmajor.supply.editing.map import change_map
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


def test_a_station_that_is_rubbed_out_is_named_until_it_has_an_owner_or_play_goes_on(ann):
    def warned(*action, **fields):
        reply = ann.act(*action, **fields)
        assert reply["errors"] == []
        return re.findall(r"and so their owner: (.*?)\. Undo", reply["panel"])

    line = next(line.hexes for line in ann.position.map.lines if line.kind == "rail" and "30.15" in line.hexes)
    at = line.index("30.15")
    stroke = json.dumps([[hex] for hex in line[at - 1 : at + 2]])
    assert warned("line", tab="paint", stroke=stroke) == ["Mafraq (30.15) – Allies"]
    assert warned("undo") == []
    assert warned("redo") == warned("line", kind="rail", stroke=stroke) == ["Mafraq (30.15) – Allies"]
    assert warned("station", at="30.15", holder="vichy") == []
    ann.send(f"{ann.url}hex/?side=allies&hex=30.15", place="")
    assert warned("terrain", stroke='[["13.22", "hills"]]') == ["30.15 – Vichy"]
    assert warned("move", owner="vichy", unit="Druzes", to="30.15") == []


def test_an_old_board_says_where_to_set_bridges_and_can_do_without_them(ann):
    def noted():
        panel = ann.get(f"{ann.url}state/?side=allies&tab=phase").json()["panel"]
        return "Bridges were not counted" in panel, "set bridges in the “Cost table”" in panel

    bank = ann.position.map.hexsides["river"][0][0]
    storage.change(Board, ann.work, lambda board: board.edited(change_map, bridged=None))
    assert ann.act("move", unit="7 Aus", to=bank)["errors"] == []
    kinds = list(ann.position.map.costs)
    costs = {"kind": kinds, **dict.fromkeys(("leg", "track", "truck"), ["1"] * len(kinds))}
    ann.send(f"{ann.url}costs/", **costs)
    assert noted() == (True, True)
    ann.send(f"{ann.url}costs/", **costs, **{"bridged.river": "same"})
    assert ann.position.map.bridged == {}
    assert not noted()[0]


def test_the_printed_steps_of_a_multi_step_unit_are_not_folded_away(ann):
    def folded():
        return bool(LexborHTMLParser(ann.get(url).content).css("details [name=full_steps]"))

    url = f"{ann.url}unit/?side=allies&unit=Gentforce"
    assert folded()
    ann.send(url, steps="3")
    assert not folded()
    ann.send(url, steps="1", full_steps="3")
    assert ann.position.unit("allies", "Gentforce").printed_steps == 3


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
