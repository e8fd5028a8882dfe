"""K6 on crowded little grids, where lines graze corners and distances are exactly 1 or 5 m all the time."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise
from math import cos, sin, tau

import networkx
import pytest

from etatmajor.skirmish import Obstacle, check
from tests.skirmish.tables import box, roster, unit

SEEDS = range(120)


def crowded(seed):
    chance = random.Random(seed)

    def spot(step=1):
        return chance.randrange(0, 17, step), chance.randrange(0, 17, step)

    def obstacle():
        (x, y), wide, high = spot(2), chance.choice([2, 4]), chance.choice([2, 4, 6])
        corners = list(box(x, y, x + wide, y + high).outline)
        if chance.random() < 0.5:
            corners.pop(chance.randrange(4))
        return Obstacle("wood", tuple(corners))

    def crew(name, side, size):
        marks = {letter: {chance.choice(["dispersed", "casualty"]): chance.random() < 0.25} for letter in "ABCD"}
        return unit(name, *(spot(chance.choice([1, 2, 2])) for _ in range(size)), side=side, **marks)

    crews = [crew(f"own{number}", "axis", chance.randint(2, 4)) for number in range(6)]
    return roster(*crews, crew("enemy", "allies", 3), *(obstacle() for _ in range(chance.randint(1, 7))))


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def square(a, b):
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def along(a, b, share):
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def blocked(a, b, obstacles):
    """In exact arithmetic: whether some stretch of the line has obstacle on both its sides."""
    shapes = [list(pairwise((*obstacle.outline, obstacle.outline[0]))) for obstacle in obstacles]
    sides = [(turn(*edge, a), turn(*edge, b)) for edges in shapes for edge in edges]
    cuts = {0, 1} | {Fraction(one, one - other) for one, other in sides if one * other < 0}
    hair = Fraction(1, 10**9)

    def covered(point, way):
        beside = point[0] - way * (b[1] - a[1]), point[1] + way * (b[0] - a[0])
        return any(all(turn(*edge, beside) >= 0 for edge in edges) for edges in shapes)  # convex, anticlockwise

    middles = (along(a, b, Fraction(start + end, 2)) for start, end in pairwise(sorted(cuts)))
    return any(covered(point, hair) and covered(point, -hair) for point in middles)


def linked(a, b, side, table):
    if square(a, b) <= 25:
        return True
    for enemy in (other for other in table.units.values() if other.side != side):
        guards = [figure.at for figure in enemy.formed]
        for guard in guards:
            share = Fraction(square(a, b) + square(a, guard) - square(b, guard), 2 * square(a, b))
            if square(guard, along(a, b, min(max(share, 0), 1))) <= 1:
                return False
        for c, d in combinations(guards, 2):
            if square(c, d) <= 25 and turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0:
                return False
    return not blocked(a, b, table.obstacles)


@pytest.mark.slow
def test_groups_are_those_of_exact_arithmetic():
    causes = set()
    for seed in SEEDS:
        table = crowded(seed)
        for name, found in check(table).units.items():
            at, side = table.units[name].positions, table.units[name].side
            graph = networkx.empty_graph(at)
            graph.add_edges_from((a, b) for a, b in combinations(at, 2) if linked(at[a], at[b], side, table))
            assert set(map(frozenset, found.groups)) == set(map(frozenset, networkx.connected_components(graph))), seed
            causes |= {cause.code for cause in found.breaks.values()}
    assert causes == {"wall", "inside", "enemy", "screen"}


def carried(table, way):
    units = [
        one.with_figures(replace(figure, at=way(*figure.at)) for figure in one.figures) for one in table.units.values()
    ]
    shapes = [replace(one, outline=tuple(way(*corner) for corner in one.outline)) for one in table.obstacles]
    return roster(*units, *shapes)


def verdict(table):
    """All that a check finds, but for the coordinates in its causes."""
    return {
        name: (
            replace(found, breaks={}, rulings=()),
            [(cause.code, *map(cause.facts.get, ("other", "obstacle", "enemies"))) for cause in found.breaks.values()],
        )
        for name, found in check(table).units.items()
    }


def moved(chance):
    reach = 10 ** chance.randint(0, 5)
    dx, dy = chance.uniform(-reach, reach), chance.uniform(-reach, reach)
    return lambda x, y: (x + dx, y + dy)


def mirrored(chance):
    axis = round(chance.uniform(-200, 200), 1)
    return chance.choice([lambda x, y: (axis - x, y), lambda x, y: (x, axis - y), lambda x, y: (y + axis, x)])


def turned(chance):
    angle = chance.uniform(0, tau)
    return lambda x, y: (x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle))


@pytest.mark.parametrize("change", [moved, mirrored, turned])
@pytest.mark.slow
def test_where_the_whole_table_lies_changes_nothing(change):
    for seed in SEEDS:
        table = crowded(seed)
        assert verdict(carried(table, change(random.Random(seed)))) == verdict(table), seed
