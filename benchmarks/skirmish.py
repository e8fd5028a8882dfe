"""The formation check on generated tables, beside a plain shapely and networkx check of the same rules."""

import random
import tempfile
from collections.abc import Iterator
from itertools import combinations
from math import cos, dist, sin, tau
from pathlib import Path

import networkx
import shapely

from benchmarks.timing import Figure, command_seconds, seconds
from etatmajor import skirmish
from etatmajor.formats.skirmish import read_example, write_roster

SIDE = 300  # metres, for 600 figures among 100 obstacles


def table(times: int, spread: float, seed: int = 1944) -> skirmish.Roster:
    """`times` × (60 squads of 10 and 100 obstacles), on `times` the area. A squad's men are within `spread` m of it."""
    chance, side = random.Random(seed), SIDE * times**0.5

    def around(centre: tuple[float, float], reach: float, angle: float) -> tuple[float, float]:
        return round(centre[0] + reach * cos(angle), 2), round(centre[1] + reach * sin(angle), 2)

    def anywhere() -> tuple[float, float]:
        return chance.uniform(0, side), chance.uniform(0, side)

    obstacles = []
    for kind, corners, size in (
        [("building", 4, 7), ("building", 4, 7), ("building", 6, 8), ("wood", 12, 12)] * 25 * times
    ):
        centre, turn = anywhere(), chance.uniform(0, tau)
        outline = (around(centre, size * chance.uniform(0.7, 1.2), turn + tau * n / corners) for n in range(corners))
        obstacles.append(skirmish.Obstacle(kind, tuple(outline)))
    units = {}
    for number in range(60 * times):
        centre = anywhere()
        places = {
            name: around(centre, spread * chance.random() ** 0.5, chance.uniform(0, tau)) for name in "ABCDEFGHIJ"
        }
        figures = (skirmish.Figure(name, skirmish.FigureType.REGULAR, "rifle", 17, at) for name, at in places.items())
        units[f"u{number}"] = skirmish.Unit(f"u{number}", ("axis", "allies")[number % 2], "squad", tuple(figures))
    return skirmish.Roster(units, tuple(obstacles))


def peer_groups(roster: skirmish.Roster) -> dict[str, set[frozenset[str]]]:
    """K6's groups alone, a pair at a time against prepared shapes: no causes, no sums, no allowance for rounding."""
    solid = shapely.union_all([shapely.Polygon(obstacle.outline) for obstacle in roster.obstacles])
    enemies = {}
    for side in {unit.side for unit in roster.units.values()}:
        places = [list(unit.positions.values()) for unit in roster.units.values() if unit.side != side]
        screens = [pair for points in places for pair in combinations(points, 2) if dist(*pair) <= 5]
        enemies[side] = shapely.MultiPoint([at for points in places for at in points]), shapely.MultiLineString(screens)
        shapely.prepare(enemies[side])
    shapely.prepare(solid)

    def sees(side: str, line: shapely.LineString) -> bool:
        points, screens = enemies[side]
        return not (solid.intersects(line) or points.dwithin(line, 1) or screens.intersects(line))

    groups = {}
    for unit in roster.units.values():
        graph = networkx.empty_graph(unit.positions)
        for (one, here), (other, there) in combinations(unit.positions.items(), 2):
            if dist(here, there) <= 5 or sees(unit.side, shapely.LineString([here, there])):
                graph.add_edge(one, other)
        groups[unit.id] = set(map(frozenset, networkx.connected_components(graph)))
    return groups


def _checks(name: str, spread: float) -> Iterator[Figure]:
    small, large = table(1, spread), table(10, spread)
    found = skirmish.check(small).units
    assert {unit: set(map(frozenset, found[unit].groups)) for unit in found} == peer_groups(small)
    ours, tenfold, peer = seconds(
        lambda: skirmish.check(small), lambda: skirmish.check(large), lambda: peer_groups(small), repeats=15
    )
    dispersed = sum(len(unit.dispersed) for unit in found.values())
    yield Figure(f"check 600 figures, 100 obstacles, {name} ({dispersed} dispersed)", ours * 1000, "ms", at_most=100)
    yield Figure("  ten times the figures, obstacles and area", tenfold / ours, "× as long", at_most=12)
    yield Figure("  shapely and networkx, a pair at a time, groups only", peer / ours, "× as long")


def run() -> Iterator[Figure]:
    yield from _checks("close", spread=10)
    yield from _checks("scattered", spread=30)
    with tempfile.TemporaryDirectory() as folder:
        write_roster(table(1, spread=10), path := Path(folder, "roster.toml"))
        taken = command_seconds("skirmish", "check", path, "--json")
        yield Figure("skirmish check --json, 600 figures, whole command", taken, "s")
        write_roster(read_example("village"), path)
        taken = command_seconds("skirmish", "sheet", path, "--out", path.with_suffix(".pdf"))
        yield Figure("skirmish sheet, the village, whole command", taken, "s")
