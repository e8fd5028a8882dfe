"""Arrows through hexes: supply paths, trips, throws and the like."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import count, groupby, pairwise
from typing import Any, NamedTuple

from etatmajor.core import Message
from etatmajor.reports import svg
from etatmajor.reports.supply.canvas import Plane
from etatmajor.reports.supply.map.lettering import Room
from etatmajor.reports.supply.map.parts import Part, box, group, lines, pen, shape, text
from etatmajor.reports.supply.map.style import HALO, RED, STATUS_LOOKS, WHITE
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import Point
from etatmajor.supply.grid import Cell

# `hexes` from its tail to its head, a `label`, and a `kind` among those below.
Arrow = Mapping[str, Any]

KINDS = {  # its colour, its dashes and its meaning
    "draw": (STATUS_LOOKS["draw"].colour, (), Message("draw")),
    "throw": (STATUS_LOOKS["throw"].colour, (13, 4), Message("throw")),
    "eats": (STATUS_LOOKS["eats"].colour, (5, 3), Message("path to a dump")),
    "extender": ("#8a4b12", (13, 3, 3, 3), Message("extender’s path")),
    "miss": (RED, (3, 4), Message("nearest miss")),
    "empty": ("#9a7a55", (5, 5), Message("empty run")),
    "trip": ("#b5590a", (), Message("trip")),
    "rail": ("#1f3f66", (), Message("by rail")),
    "move": ("#3b3b3b", (3, 4), Message("planned move")),
    "breakout": (RED, (13, 4), Message("breakout")),
}
_LANE, _WIDTH, _HEAD = 10, 5.5, 15


class Laid(NamedTuple):
    points: list[Point]
    kind: str
    label: str
    steps: list[set[int]]  # the lanes that are in use at each


def lay(plane: Plane, routes: Iterable[Arrow], busy: Set[Cell]) -> list[Laid]:
    """Side by side where they share a step, and stopping short of a counter.

    Those that are the same become one, and those with no label that leave one hex branch from one trunk.
    """
    labels: defaultdict[tuple[tuple[Cell, ...], str], list[str]] = defaultdict(list)
    for route in routes:
        cells = tuple(plane.grid.cell[hex] for hex, _ in groupby(route["hexes"]))
        labels[cells, route["kind"] if route["kind"] in KINDS else "trip"].append(route["label"])
    taken: defaultdict[frozenset[Cell], set[int]] = defaultdict(set)
    trunks: dict[tuple[Cell, str], tuple[int, int]] = {}
    laid = []
    for (cells, kind), own in labels.items():
        if plane.cells.isdisjoint(cells):
            continue
        steps = list(map(frozenset, pairwise(cells)))
        free = next(lane for lane in count() if not any(lane in taken[step] for step in steps))
        lane, way = free, 1 if cells[0] < cells[-1] else -1
        if not any(own):
            lane, way = trunks.setdefault((cells[0], kind), (lane, way))
        for step in steps:
            taken[step].add(lane)
        aside = _LANE * (0, 1, -1, 2, -2)[lane % 5] * way
        points = _beside(list(map(plane.at, cells)), aside)
        if steps:
            points[-1] = _toward(points[-1], points[-2], 27 if cells[-1] in busy else 10)
        laid.append(Laid(points, kind, " · ".join(filter(None, own)), [taken[step] for step in steps]))
    return laid


def draw_routes(plane: Plane, words: Words, laid: Iterable[Laid]) -> tuple[list[Part], list[Part]]:
    """Their lines, to lie under the counters, and their heads, to lie over them."""
    drawn, heads = [], []
    for points, kind, *_ in laid:
        if len(points) > 1:
            weight = 0.65 if kind == "empty" else 1
            end = _toward(points[-1], points[-2], (_HEAD - 3) * weight)
            drawn.append(lines([[*points[:-1], end]], *pens(kind, _WIDTH * weight)))
            heads.append(head(points[-2], points[-1], kind, weight))
            key_route(plane, words, kind)
    return drawn, heads


def draw_labels(room: Room, laid: Iterable[Laid], size: float) -> list[Part]:
    """Each on its arrow, near the middle, and if possible where no other arrow runs beside it."""
    drawn = []
    for points, kind, label, steps in (route for route in laid if route.label):
        shown = svg.shorten(label, 14 * size, size, bold=True)
        width, height = round(svg.text_width(shown, size, bold=True) + size * 0.8), round(size * 1.3)
        crowds = [max(map(len, steps[max(index - 1, 0) : index + 2])) + len(own) for index, own in enumerate(steps)]
        order = sorted(range(len(steps)), key=lambda index: (crowds[index], abs(index - len(steps) / 2)))
        along = [_toward(points[index], points[index + 1], far) for index in order for far in (36, 10)] or points
        shifts = (0, 0), (0, -height), (0, height), (width / 2, 0), (-width / 2, 0), (0, -28 - height), (0, 28 + height)
        if found := room.take((x + dx, y + dy, width, height) for dx, dy in shifts for x, y in along[:12]):
            plate = shape(box(width, height, corner=height / 2), KINDS[kind][0], HALO, 1.5)
            drawn.append(group((round(found[0]), round(found[1])), [plate, text(shown, 0, size * 0.32, size, WHITE)]))
    return drawn


def pens(kind: str, width: float) -> tuple[Part, Part]:
    colour, dashes, _ = KINDS[kind]
    return pen(HALO, width + 3, opacity=0.9), pen(colour, width, dashes)


def head(tail: Point, tip: Point, kind: str, scale: float = 1) -> Part:
    turn = round(math.degrees(math.atan2(tip[1] - tail[1], tip[0] - tail[0])))
    barbs = shape(f"M1 0-{_HEAD + 2}-9.5-{_HEAD - 2} 0-{_HEAD + 2} 9.5Z", KINDS[kind][0], HALO, 1.5)
    return group((round(tip[0]), round(tip[1])), [barbs], scale, turn)


def key_route(plane: Plane, words: Words, kind: str) -> None:
    sign = lines([[(-16, 0), (8, 0)]], *pens(kind, 3.5)), head((0, 0), (17, 0), kind, 0.7)
    plane.key(sign, words.show(KINDS[kind][2]))


def _beside(points: Sequence[Point], aside: float) -> list[Point]:
    moved = []
    for index, (x, y) in enumerate(points):
        before, after = points[max(index - 1, 0)], points[min(index + 1, len(points) - 1)]
        dx, dy = _toward((0, 0), (after[0] - before[0], after[1] - before[1]), aside)
        moved.append((x - dy, y + dx))
    return moved


def _toward(start: Point, end: Point, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
