"""Roster files at every limit at once, in the layouts that are hardest to check."""

import random
from collections.abc import Callable, Iterator
from math import cos, sin, tau

from etatmajor.formats.skirmish import reading
from etatmajor.skirmish.obstacles import is_outline

Point = tuple[float, float]
Outline = Callable[[random.Random, float, int], list[Point]]

WEAPONS = 193  # beside the usual seven


def _round(least: float, most: float, reach: float) -> Outline:
    """A wood whose corners lie between these shares of its reach from its middle."""

    def outline(chance: random.Random, side: float, corners: int) -> list[Point]:
        x, y = chance.uniform(0, side), chance.uniform(0, side)
        spokes = [(reach * chance.uniform(least, most), tau * n / corners) for n in range(corners)]
        return [(x + spoke * cos(angle), y + spoke * sin(angle)) for spoke, angle in spokes]

    return outline


def _hedge(chance: random.Random, side: float, corners: int) -> list[Point]:
    """Thin, and right across the table at any angle."""
    x, y, angle = chance.uniform(0, side), chance.uniform(0, side), chance.uniform(0, tau)
    spots = [(side * cos(tau * n / corners), 3 if n < corners / 2 else -3) for n in range(corners)]
    return [(x + a * cos(angle) - b * sin(angle), y + a * sin(angle) + b * cos(angle)) for a, b in spots]


# The table's side in metres, the sizes of the units, the obstacles, their most corners, and the length of a name.
_LARGE, _SQUADS = [100] * 20 + [1] * 8000, [21] * 476 + [4]
LAYOUTS: dict[str, tuple[float, list[int], Outline, int, int]] = {
    "spread": (9000, _LARGE, _round(0.8, 1, 90), 500, 0),
    "squads": (9000, _SQUADS, _round(0.8, 1, 90), 500, 0),
    "open": (900_000, _SQUADS, _round(0.8, 1, 900), 500, 0),
    "dense": (60, _LARGE, _round(0.9, 1, 0.3), 4, 0),
    "overlapping": (900, _SQUADS, _round(0.5, 1, 200), 500, 0),
    "hedges": (90_000, _SQUADS, _hedge, 4, 0),
    "pairs": (9000, [2] * 5000, _round(0.8, 1, 90), 500, 0),
    "long names": (9000, _SQUADS, _round(0.8, 1, 90), 8, 170),
}


def large_roster(layout: str, share: float = 1) -> str:
    """`share` of the units and of the obstacles, on that share of the area. Corners fill what is left of the file."""
    chance, (side, sizes, outline, most_corners, letters) = random.Random(1944), LAYOUTS[layout]
    side, places = side * share**0.5, 0 if side > 500 else 2

    def spot(x: float, y: float) -> str:
        return f"[{x:.{places}f},{y:.{places}f}]"

    def units() -> Iterator[str]:
        for number, size in enumerate(sizes[:: round(1 / share)]):
            at = ",".join(spot(chance.uniform(0, side), chance.uniform(0, side)) for _ in range(size))
            row = f'type=2,weapon="w{number % WEAPONS}"'
            rows = f"{{count={size},{row},at=[{at}]}}"
            if letters:
                rows = ",".join(f'{{id="{n}{name}",{row},at=[{each}]}}' for n, each in enumerate(at[1:-1].split("],[")))
            yield f'[units.u{number}]\nside="s{number % reading.MOST_SIDES}"\nkind="squad"\nfigures=[{rows}]\n'
            yield f'name="{name}"\n' * bool(letters)

    name = ("Grenadier " * 30)[:letters].strip()
    weapons = "".join(f"w{number}={{power=[3,2,1]}}\n" for number in range(WEAPONS))
    text = f"morale=17\n[weapons]\n{weapons}{''.join(units())}"
    count = round(reading.MOST_OBSTACLES * share)
    for left in range(count, 0, -1):
        room = (reading.MOST_CHARACTERS * share - len(text)) / left - 50 - letters
        usual = min(int(room / len(spot(side, side) + ",")), most_corners)
        corners = most_corners if left == count else max(usual, 4)
        ring = ",".join(spot(*corner) for corner in _valid(outline, chance, side, corners, places))
        text += f'[[obstacles]]\nkind="wood"\noutline=[{ring}]\n' + f'name="{name}"\n' * bool(letters)
    return text


def _valid(outline: Outline, chance: random.Random, side: float, corners: int, places: int) -> list[Point]:
    while not is_outline(ring := [(round(x, places), round(y, places)) for x, y in outline(chance, side, corners)]):
        corners = max(4, corners - 1)
    return ring
