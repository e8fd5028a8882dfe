"""Supply on a monster map: 190 × 140 hexes and 1,500 units a side, beside networkx making the same searches."""

import random
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import networkx as nx

from benchmarks.release import both_sources, trace_seconds
from benchmarks.timing import Figure, command_seconds, function_calls, peak_memory, seconds
from etatmajor import supply
from etatmajor.formats.supply import parse_position, write_position
from etatmajor.supply import HQ, Extender, Map, Port, Position, Side, Transport, Unit
from etatmajor.supply.grid import Grid, Sheet
from etatmajor.supply.map import ALL, Line, split_terrain
from etatmajor.supply.position import MARKERS
from etatmajor.supply.search.paths import Search, SearchKey
from etatmajor.supply.settings import MOBILITIES, Mobility

COLUMNS, ROWS, UNITS = 190, 140, 1500
COSTS = """
map = { first = "1.1", last = "1.1", low_columns = "even", terrain = "open" }
[costs]
open = { leg = 1, track = 1, truck = 1 }
woods = { leg = 1, track = 2, truck = 2 }
rough = { leg = 2, track = 2, truck = 4 }
swamp = { leg = 2, track = "no", truck = "no" }
river = { leg = 1, track = 2, truck = "no" }
road = { leg = 0.5, track = 0.5, truck = 0.5 }
rail = { leg = 0.5, track = 0.5, truck = 0.5 }
"""


def monster(times: int = 1) -> Position:
    """A front from south to north with a railway net behind each side. Ten times larger is ten times as long."""
    rng = random.Random(1941)
    rows = ROWS * times
    grid = Grid((Sheet((1, 1), (COLUMNS, rows)),))
    trunks = [_eastward(grid, rng, row) for row in range(7, rows, 14)]
    laterals = [[(column, row) for row in range(1, rows + 1)] for column in (30, 66, 124, 160)]
    roads = [_eastward(grid, rng, row) for row in range(4, rows - 2, 9)]
    roads += [[(column, row) for row in range(1, rows + 1)] for column in range(6, COLUMNS, 13)]
    lines = [Line("rail", tuple(map(grid.write, line))) for line in trunks + laterals]
    lines += [Line("road", tuple(map(grid.write, line))) for line in roads]
    hexes = grid.labels(grid.cells)
    terrain = {hex: rng.choice(["woods"] * 5 + ["rough"] * 3 + ["swamp"]) for hex in rng.sample(hexes, len(hexes) // 3)}
    banks = [grid.cell[grid.write((column, row))] for column in range(12, COLUMNS, 33) for row in range(1, rows + 1)]
    rivers = tuple(
        (grid.label[one], grid.label[other]) for one in banks for other in grid.around[one] if other > one + 1
    )
    towns = [pair for line in trunks for pair in line[rng.randint(2, 7) :: 8]]
    places = {f"Town {index}": grid.write(pair) for index, pair in enumerate(towns)}
    board = Map(grid, "open", parse_position(COSTS).map.costs, terrain, {"river": rivers}, tuple(lines), places)
    sides = {
        "allies": _side(grid, rng, times, -1, tuple(grid.write(line[0]) for line in trunks[::3])),
        "axis": _side(grid, rng, times, 1, tuple(grid.write(line[-1]) for line in trunks[::3])),
    }
    # Raiders behind the line, so that there are cut railways and blocked roads to explain.
    taken = {unit.hex for unit in sides["allies"].units.values()}
    raids = [
        hex for _ in range(30 * times) if (hex := grid.write((rng.randint(76, 93), rng.randint(1, rows)))) not in taken
    ]
    raiders = [replace(unit, hex=hex) for unit, hex in zip(sides["axis"].units.values(), raids, strict=False)]
    return Position(board, sides).with_units("axis", raiders)


def with_every_rule(position: Position) -> Position:
    """The same front with all the keys of S14 to S17. One unit in twenty is an engineer, and as many need a refill."""
    rng, map = random.Random(43), position.map
    leg_only = {"leg": Fraction(3), "track": ALL, "truck": ALL}
    costs = {**map.costs, "mountain": leg_only, "major": {**leg_only, "truck": None}}
    hills = [(rng.choice(["woods", "mountain"]), [hex]) for hex in rng.sample(list(map.hexes), len(map.hexes) // 10)]
    hexes, more = split_terrain([*((kind, [hex]) for hex, kind in map.hexes.items()), *hills], costs)
    # The front runs between two rivers, so streams cross it too, where the HQs stand.
    grid, rivers = map.grid, map.hexsides["river"]
    streams = tuple(
        (grid.write((column, row)), grid.write((column, row + 1)))
        for row in range(9, ROWS, 18)
        for column in range(80, 112)
    )
    hexsides = {"river": rivers[len(rivers) // 2 :] + streams, "major": rivers[: len(rivers) // 2]}
    bridged = {"river": "none", "major": "river"}
    position = replace(
        position, map=replace(map, costs=costs, hexes=hexes, more_terrain=more, hexsides=hexsides, bridged=bridged)
    )
    for name, side in position.sides.items():
        west = name == "allies"
        position = position.with_side(
            name,
            units={unit.name: _with_every_key(rng, unit) for unit in side.units.values()},
            stations=tuple(hex for hex in map.places.values() if (int(hex.split(".")[0]) <= COLUMNS // 2) == west),
            ports={hex: Port(8, hits) for hits, hex in enumerate(side.sources)},
            transports={f"Truck {hex}": Transport(f"Truck {hex}", hex, load=4) for hex in list(side.dumps)[::4]},
        )
    return position


def _with_every_key(rng: random.Random, unit: Unit) -> Unit:
    if rng.random() < 0.1:
        unit = unit.in_mode(rng.choice(MARKERS), rng.choice(["combat", "move"]))
    if unit.hq:
        nations, source = ("Britain", "India") if rng.random() < 0.1 else None, rng.random() < 0.02
        unit = replace(unit, hq=replace(unit.hq, move_range=unit.hq.range / 2, nations=nations, source=source))
    return replace(
        unit,
        nation=rng.choice(["Britain", "Britain", "India", "France"]),
        steps=max(1, int(unit.re)),
        full_steps=4 if unit.re == 3 else None,
        engineer=rng.random() < 0.05 or None,
        stocks=rng.choice(["low", "low", "exhausted"]) if rng.random() < 0.05 else "full",
    )


def _eastward(grid: Grid, rng: random.Random, row: int) -> list[tuple[int, int]]:
    line = [(1, row)]
    for column in range(2, COLUMNS + 1):
        last = line[-1][1]
        other = last + 1 if column % 2 == 0 else last - 1
        line.append((column, other if abs(other - row) <= 2 and rng.random() < 0.5 else last))
    return line


def _side(grid: Grid, rng: random.Random, times: int, rear: int, sources: tuple[str, ...]) -> Side:
    """Corps of 15: an HQ, two formations of four, and six lone units. One corps in five is in reserve, far back."""
    rows, units = ROWS * times, []

    def behind(depth: int, row: int) -> str:
        return grid.write(((COLUMNS + 1 + rear) // 2 + rear * depth, min(max(row, 1), rows)))

    for corps in range(UNITS * times // 15):
        row, back = corps * 15 * ROWS // UNITS, rng.randint(10, 60) if corps % 5 == 0 else 0
        hq = HQ(Fraction(rng.choice([8, 10, 12])), rng.choice(["truck", "truck", "truck", "leg", "track"]))
        for member in range(15):
            formation = f"{corps}/{member // 4} Div" if member < 8 else None
            depth = back + (rng.randint(4, 10) if member == 14 else min(rng.randint(0, 9), rng.randint(0, 9)))
            unit = Unit(f"{corps}-{member}", behind(depth, row + rng.randint(-3, 3)), formation=formation)
            size = Fraction(rng.choice([1, 2, 2, 2, 6]), 2)
            units.append(replace(unit, hq=hq) if member == 14 else replace(unit, re=size, rating=rng.randint(0, 5)))
    dumps = {behind(rng.randint(3, 12), row): rng.randint(1, 8) for row in range(3, rows, 7)}
    extenders = tuple(Extender(behind(9, row), Fraction(10), "truck") for row in range(14, rows, 42))
    return Side({unit.name: unit for unit in units}, sources, None, dumps, extenders)


def _as_read(position: Position) -> Position:
    """Without any of the tables that a search leaves behind on the map."""
    return replace(position, map=replace(position.map, grid=replace(position.map.grid)))


def _graph(position: Position, barred: set[int], mobility: Mobility, cells: set[int]) -> nx.DiGraph:
    """The steps between these cells, from the product's own table of costs."""
    steps, graph = position.map.ground.steps[mobility], nx.DiGraph()
    graph.add_nodes_from(cells)
    graph.add_weighted_edges_from(
        (here, there, cost) for here in cells - barred for cost, there in steps[here] if there not in barred
    )
    return graph


def _peer(position: Position) -> tuple[Callable[[], object], Callable[[], object], Callable[[], object]]:
    """The searches of a trace: by networkx from the position, by networkx on ready graphs, and by the product."""
    field = supply.trace(position, "allies").survey.field
    keys: list[SearchKey] = list(field.searches)

    def graphs(of: Position) -> dict[Mobility, nx.DiGraph]:
        return {
            mobility: _graph(of, set(field.barred(mobility)), mobility, set(of.map.grid.cells))
            for mobility in MOBILITIES
        }

    def search(on: dict[Mobility, nx.DiGraph]) -> list[dict[int, int]]:
        return [nx.single_source_dijkstra(on[mobility], start, cutoff=limit)[0] for start, mobility, limit in keys]

    def ours() -> list[dict[int, int]]:
        return [Search(key, field.ground, field.barred(key[1])).cost for key in keys]

    ready = graphs(position)
    if search(ready) != ours():
        raise AssertionError("networkx finds other costs")
    return lambda: search(graphs(_as_read(position))), lambda: search(ready), ours


def run() -> Iterator[Figure]:
    yield from _growth()  # first, or the larger trace's garbage collections would also go through networkx's graphs
    position = monster()
    result = supply.trace(position, "allies")
    yield Figure("units that eat or are out, of 1,500", sum(not unit.traces for unit in result.units.values()), "units")
    yield Figure("searches in a trace", len(result.survey.field.searches), "searches")

    fresh_trace = partial(_fresh_trace, position)
    whole, searches_only, ours_only = _peer(position)
    ours, theirs, our_searches, their_searches = seconds(fresh_trace, whole, ours_only, searches_only, repeats=5)
    yield Figure("a trace, from a position just read", ours * 1000, "ms")
    yield Figure("networkx: its graphs and the same searches", theirs * 1000, "ms")
    yield Figure("  as a multiple of the trace", theirs / ours, "×", at_least=3)
    yield Figure("networkx: the searches alone, on ready graphs", their_searches * 1000, "ms")
    yield Figure("  as a multiple of the product's searches alone", their_searches / our_searches, "×")

    with tempfile.TemporaryDirectory() as folder:
        write_position(position, path := Path(folder, "position.toml"))
        command = ("supply", "trace", path, "--side", "allies")
        yield Figure(
            "the whole command, with a summary in French", command_seconds(*command, "--lang", "fr"), "s", at_most=1
        )

    yield from _against_release(position)
    out = next(name for name, unit in result.units.items() if unit.status == "out")
    yield Figure("fixes for one unit", seconds(lambda: supply.fixes(result, out), repeats=3)[0], "s")


def _fresh_trace(position: Position) -> supply.Trace:
    return supply.trace(_as_read(position), "allies")


def _growth() -> Iterator[Figure]:
    small, large = (partial(_fresh_trace, monster(times)) for times in (1, 10))
    small_time, large_time = seconds(small, large, repeats=5)
    yield Figure("ten times the hexes and units: time", large_time / small_time, "×", at_most=12)
    for name, measure in (("function calls", function_calls), ("memory", peak_memory)):
        yield Figure(f"ten times the hexes and units: {name}", measure(large) / measure(small), "×", at_most=12)


def _against_release(position: Position) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, both_sources() as (today, release):
        write_position(position, old := Path(folder, "old.toml"))
        write_position(with_every_rule(position), new := Path(folder, "new.toml"))
        now, then = trace_seconds({today: new, release: old})
    yield Figure("a trace with every rule of S14 to S17 in use", now * 1000, "ms")
    yield Figure("  as a multiple of release 1.0.0's without them", now / then, "×", at_most=1)
