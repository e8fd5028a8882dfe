"""Whatever is done to a board through its pages, it opens again, and its downloaded file reads back the same."""

import json
import random
from collections import Counter
from urllib.parse import urlencode

import pytest

from etatmajor.formats.supply import parse_position
from etatmajor.supply.editing.losses import debtors
from etatmajor.supply.position import MODES
from tests.web.test_supply import ann  # noqa: F401 (a fixture)
from tests.web.test_supply_phases import desk  # noqa: F401

# ruff: noqa: F811
NAMES = ["Depot", "depot", "Near", 'a "b"', "x.y", "é  z", "e\u0301 z", "<i>", "02.02", "\x07\x7f", "rail", "😀", ""]


class Player:
    def __init__(self, desk, seed):
        self.desk, self.random = desk, random.Random(seed)
        self.accepted = Counter()

    def pick(self, *choices):
        return self.random.choice(choices)

    def hex(self):
        return f"{self.pick(1, 2, 3, 11, 19, 20, 21):02}.{self.pick(1, 2, 8, 9):02}"

    def some(self, fields):
        return dict(self.random.sample(sorted(fields.items()), self.pick(1, 1, 2)))

    def act(self, action, **fields):
        self.accepted[action] += not self.desk.act(action, **{"side": self.side, "owner": self.side} | fields)["errors"]

    def send(self, page, fields, **query):
        send = self.desk.open_form(f"{self.desk.url}{page}/?{urlencode(query)}")
        try:
            send(**fields)
            self.accepted[page] += 1
        except AssertionError:
            assert self.desk.last.status_code == 400

    def play(self, position):
        pick = self.pick
        self.side = pick(*position.sides, next(iter(position.sides)))
        own, kinds = position.sides[self.side], list(position.map.costs)
        unit, other = (pick(*own.units or ["Nobody"]) for _ in range(2))
        hqs = [name for name, each in own.units.items() if each.hq] or [other]
        edited = {"unit": pick(unit, *hqs)} if own.units else {}
        owed = pick(*own.losses or [self.hex()])
        unit_fields = {
            **{key: pick(*NAMES) for key in ("name", "formation", "division", "hq.division")},
            **{"hex": self.hex(), "side": pick(*position.sides), "steps": pick("1", "3"), "re": pick("1/3", "1/7")},
            **{"hq.range": pick("", "", "6"), "out_of_supply": pick("", "on")},
        }
        hex_fields = {
            "place": pick(*NAMES),
            "tokens": pick("", "", "2"),
            "source": pick("", "on"),
            "range": pick("", "9"),
        }
        rows = [*kinds[pick(0, 0, 1) :], pick(*NAMES)]
        costs = {"kind": rows, **{key: [pick("1", "1/3", "no") for _ in rows] for key in ("leg", "track", "truck")}}
        grid = {
            "first": pick("1.1", "01.01", "02.01"),
            "last": pick("20.09", "21.12", "19.09"),
            "pointy": pick("", "on"),
        }
        sides = {"name0": pick(*NAMES), "new": pick(*NAMES), "gauges0": pick("narrow", "narow", ""), "connected": "on"}
        settings = {"draw_range": pick("1/3", "9", "x"), "zones_stop": pick([], ["leg"]), "attrition.0": "2 4 6 8"}
        through = pick(f"hq:{pick(*hqs)}", f"hq:{pick(*hqs)}", f"railhead:{self.hex()}", "")
        pair = [f"0{pick(1, 2)}.01", "02.02"]
        pick(
            lambda: self.act("move", unit=unit, to=self.hex()),
            lambda: self.act("orders", unit=unit, mode=pick(*MODES)),
            lambda: self.act(pick("remove", "fix"), unit=unit, fix="0"),
            *[lambda: self.act("pin", unit=unit, through=through, dump=pick("", *own.dumps))] * 3,
            lambda: self.act("phase", **self.dice()),
            lambda: self.act("lose", loser=pick(*[each.name for each in debtors(own, owed)] or [unit])),
            lambda: self.act("cancel loss", at=owed),
            lambda: self.act("terrain", stroke=json.dumps([[self.hex(), pick(*kinds)]])),
            lambda: self.act("hexsides", kind=pick("", *kinds), stroke=json.dumps([pair])),
            lambda: self.act("line", kind=pick("", *kinds), gauge="narrow", stroke=json.dumps([[hex] for hex in pair])),
            lambda: self.act("undo"),
            lambda: (self.act("undo"), self.act("redo")),
            *[lambda: self.send("unit", self.some(unit_fields), side=self.side, **edited)] * 4,
            lambda: self.send("unit", {"name": pick(*NAMES), "hq.range": "5", "hex": self.hex()}, side=self.side),
            lambda: self.send("hex", self.some(hex_fields), side=self.side, hex=pick(*own.dumps, "02.02")),
            lambda: self.send("costs", costs),
            lambda: self.send("grid", self.some(grid) | {"crop": "on"}),
            lambda: self.send("sides", self.some(sides)),
            lambda: self.send("settings", self.some(settings)),
        )()

    def dice(self):
        state = self.desk.get(f"{self.desk.url}state/?{urlencode({'side': self.side, 'phase': 'next'})}").json()
        stacks = {hex for _, _, hex, status, _ in state["pieces"]["units"] if status == "out"}
        return {f"die {die} {hex}": self.pick(1, 2, 3) for hex in sorted(stacks) for die in (1, 2)}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_random_edits_leave_a_board_that_opens(desk, seed):
    player, position = Player(desk, seed), desk.position
    for _ in range(60):
        player.play(position)
        position = desk.position  # which empties the cache
        assert parse_position(desk.get(f"{desk.url}files/position.toml").content.decode()) == position
        for name, side in position.sides.items():
            assert all(sum(unit.steps for unit in debtors(side, hex)) >= count for hex, count in side.losses.items())
            unit = player.pick(*side.units or [""])
            query = {"side": name, "owner": name, "unit": unit, "tab": player.pick("play", "phase", "paint")}
            assert desk.get(f"{desk.url}state/?{urlencode(query)}").json()["errors"] == []
    desk.get(f"{desk.url}phases/")
    assert player.accepted.total() > 30
