"""The quick search for what breaks a link, against the plain one."""

import random
from dataclasses import replace
from itertools import combinations
from math import cos, sin, tau

import pytest

from etatmajor.skirmish import Figure, FigureType, Obstacle, Roster, Unit, segments
from etatmajor.skirmish.links import Line
from etatmajor.skirmish.obstacles import is_outline
from etatmajor.skirmish.sight import Sight
from tests.skirmish import plain_sight


def table(seed):
    """On whole metres, lines run along walls and seams and through corners. Some obstacles are thin, or overlap."""
    chance = random.Random(seed)
    places, side = chance.choice((0, 0, 1, 3)), chance.choice((12, 25, 60))

    def spot(x, y):
        return round(x, places), round(y, places)

    def outline():
        x, y, reach = chance.uniform(0, side), chance.uniform(0, side), chance.uniform(1, 6)
        if chance.random() < 0.6:
            (left, low), (right, high) = spot(x, y), spot(x + reach, y + chance.uniform(1, 4))
            high = low + chance.choice((1e-5, 5e-5)) if chance.random() < 0.1 else high
            return [(left, low), (right, low), (right, low), (right, high), (left, high)]
        count = chance.randint(3, 12)
        spokes = [(reach * chance.uniform(0.3, 1), tau * n / count) for n in range(count)]
        return [spot(x + spoke * cos(angle), y + spoke * sin(angle)) for spoke, angle in spokes]

    def figure(name):
        at = spot(chance.uniform(0, side), chance.uniform(0, side))
        return Figure(name, FigureType.REGULAR, "rifle", 17, at, dispersed=chance.random() < 0.2)

    outlines = [tuple(outline()[:: chance.choice((1, -1))]) for _ in range(chance.choice((0, 3, 12)))]
    units = [Unit(f"u{n}", "abc"[n % 3], "squad", tuple(map(figure, "ABCDEFG"))) for n in range(4)]
    roster = Roster({unit.id: unit for unit in units}, tuple(Obstacle("wood", o) for o in outlines if is_outline(o)))
    return replace(roster, settings=replace(roster.settings, enemy_distance=chance.choice((0, 0.2, 1))))


def compare(roster):
    """Returns the kinds of cause that were met."""
    quick, plain, met = Sight(roster), plain_sight.Sight(roster), set()
    for side in {unit.side for unit in roster.units.values()}:
        own = [unit.positions.values() for unit in roster.units.values() if unit.side == side]
        lines = [(a, b) for places in own for a, b in combinations(places, 2) if a != b]
        clear = plain.sees(side, lines)
        assert quick.sees([Line(side, *line) for line in lines]) == clear
        broken = [line for line, seen in zip(lines, clear, strict=True) if not seen]
        causes = plain.causes(side, broken)
        assert quick.causes([Line(side, *line) for line in broken]) == causes
        met |= {code for code, _ in causes}
    return met


@pytest.mark.parametrize("batch", [segments._BATCH, 50])
def test_it_finds_the_links_and_the_causes_that_the_plain_search_does(batch, monkeypatch):
    monkeypatch.setattr(segments, "_BATCH", batch)
    met = set().union(*(compare(table(seed)) for seed in range(batch, batch + 8)))
    assert met == {"inside", "wall", "enemy", "screen"}
