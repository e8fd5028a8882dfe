"""A haul with 20 transport points on the monster map, in positions from easy to hard."""

import random
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from benchmarks.supply import monster
from benchmarks.timing import Figure, command_seconds, seconds
from etatmajor import supply
from etatmajor.formats.supply import write_position
from etatmajor.supply import Position, Transport

POINTS, TARGET = 20, "51-14"  # an HQ in the middle of the front
CASES = {  # the pieces that share the points, a factor on each dump's tokens, and the rail capacity
    "4 pieces, small dumps": (4, 1, 0),
    "20 pieces, small dumps": (20, 1, 0),
    "20 pieces, large dumps": (20, 21, 0),
    "20 pieces, with rail": (20, 1, 6),
}


def with_transport(position: Position, pieces: int, factor: int, rail: int) -> Position:
    """They are scattered along 50 hexes of the front, and one piece in five is wagons. Trains start at a source."""
    own, rng = position.sides["allies"], random.Random(pieces)
    grid = position.map.grid
    target = grid.cell[own.units[TARGET].hex]
    near = [unit.hex for unit in own.units.values() if grid.distance(grid.cell[unit.hex], target) <= 25]
    trucks = [Transport(f"T{index}", rng.choice(near), POINTS // pieces) for index in range(pieces)]
    wagons = [replace(each, allowance=Fraction(10), mobility="leg") for each in trucks[4::5]]
    dumps = {hex: tokens * factor for hex, tokens in own.dumps.items()} | ({own.sources[1]: 200} if rail else {})
    position = position.with_side("allies", dumps=dumps, rail_capacity=Fraction(rail))
    return position.with_transports("allies", [*trucks, *wagons])


def _haul(position: Position, **options: bool) -> supply.Haul:
    """Without the tables that an earlier search has left on the map."""
    fresh = replace(position, map=replace(position.map, grid=replace(position.map.grid)))
    return supply.haul(fresh, "allies", position.sides["allies"].units[TARGET].hex, **options)


def run() -> Iterator[Figure]:
    bare = monster()
    for name, case in CASES.items():
        position = with_transport(bare, *case)
        plan, direct = _haul(position), _haul(position, relays=False)
        (taken,) = seconds(partial(_haul, position), repeats=3, clock=time.process_time)
        yield Figure(f"{name}: a haul from a position just read, processor time", taken, "s", at_most=2)
        yield Figure(f"  brought, {'proved' if plan.exact else 'not proved'} best", plan.tokens, "tokens")
        yield Figure(f"  without relays, {'proved' if direct.exact else 'not proved'} best", direct.tokens, "tokens")
    with tempfile.TemporaryDirectory() as folder:
        write_position(position, path := Path(folder, "position.toml"))
        command = ("supply", "haul", path, "--side", "allies", "--to", plan.to, "--json")
        yield Figure("the whole command for the last of these", command_seconds(*command), "s")
