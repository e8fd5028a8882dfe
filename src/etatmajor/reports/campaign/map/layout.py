"""Places for the regions of a map that gives none: neighbours close together, on a lattice of hexagons."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from etatmajor.campaign import Map
from etatmajor.reports.svg import Point

Cell = tuple[int, int]  # axial coordinates
Grid = NDArray[np.float64]

_ROW = math.sqrt(3) / 2
_MOST_REFINED = 600  # regions; the costlier steps are skipped above this


def automatic_layout(game_map: Map) -> dict[str, Point]:
    """No two places are less than 1 apart. The same map always gets the same layout."""
    names = list(game_map.regions)
    index = {name: number for number, name in enumerate(names)}
    links = [[index[other] for other in region.borders + region.air_links] for region in game_map.regions.values()]
    places: dict[int, Point] = {}
    left = top = bottom = 0.0
    width = max(4.0, 1.6 * math.sqrt(len(names)))
    for group in sorted(_components(links), key=len, reverse=True):  # side by side, on shelves
        local = {number: order for order, number in enumerate(group)}
        points = np.array(_lay_out([[local[other] for other in links[number]] for number in group]))
        points -= points.min(axis=0)
        if left and left + points[:, 0].max() > width:
            left, top = 0.0, bottom + 1
        places |= {number: (x + left, y + top) for number, (x, y) in zip(group, points.tolist(), strict=True)}
        left, bottom = left + points[:, 0].max() + 1.2, max(bottom, top + points[:, 1].max())
    fronts = [region.front for region in game_map.regions.values()]
    across = _facing([places[number][0] for number in range(len(names))], fronts, "west", "east")
    down = _facing([places[number][1] for number in range(len(names))], fronts, "north", "south")
    return dict(zip(names, zip(across, down, strict=True), strict=True))


def _facing(values: list[float], fronts: list[str], low: str, high: str) -> list[float]:
    """Mirror an axis if the names of the fronts say that it runs the wrong way."""
    middle = sum(values) / len(values)
    lean = sum(
        (value - middle) * ((high in front) - (low in front)) for value, front in zip(values, fronts, strict=True)
    )
    return [-value for value in values] if lean < -1e-6 else values


def _components(links: list[list[int]]) -> Iterator[list[int]]:
    seen: set[int] = set()
    for start in range(len(links)):
        if start not in seen:
            group = sorted(_distances(links, start))
            seen.update(group)
            yield group


def _distances(links: list[list[int]], start: int) -> dict[int, int]:
    found, queue = {start: 0}, [start]
    for node in queue:
        for other in links[node]:
            if other not in found:
                found[other] = found[node] + 1
                queue.append(other)
    return found


def _lay_out(links: list[list[int]]) -> list[Point]:
    points = _spread(links) * 1.25
    cells: dict[int, Cell] = {}
    taken: set[Cell] = set()
    for node in np.argsort(np.hypot(*points.T).round(6), kind="stable").tolist():  # the middle first
        cells[node] = _nearest_free(tuple(points[node]), taken)
        taken.add(cells[node])
    if len(links) <= _MOST_REFINED:
        _tidy(cells, links)
    return [_point(cells[node]) for node in range(len(links))]


def _spread(links: list[list[int]]) -> Grid:
    """Points whose distances follow those by borders: multidimensional scaling, then stress majorisation."""
    count = len(links)
    if count < 3:
        return np.array([[node, 0.0] for node in range(count)])
    pivots = range(0, count, 1 if count <= _MOST_REFINED else count // 50)
    far = np.array([[row[node] for node in range(count)] for row in (_distances(links, p) for p in pivots)], float).T
    squares = far**2
    axes, weights, _ = np.linalg.svd(squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean(), False)
    points: Grid = axes[:, :2] * np.sqrt(weights[:2])
    points *= np.where(points[np.argmax(np.abs(points) > 1e-6, axis=0), [0, 1]] > 0, -1, 1)  # an axis has no sign
    points *= far.max() / np.ptp(points[:, 0])
    if count > _MOST_REFINED:
        return points
    points += np.random.default_rng(0).normal(0, 0.02, points.shape)  # parts twins, such as the ends of a star
    pull = 1 / np.where(far > 0, far, np.inf) ** 2
    for _ in range(120):
        offsets = points[:, None] - points[None]
        wanted = points[None] + offsets * (far / np.maximum(np.linalg.norm(offsets, axis=2), 1e-9))[..., None]
        points = (points + (pull[..., None] * wanted).sum(1) / pull.sum(1)[:, None]) / 2
    points -= points.mean(0)
    return points


def _point(cell: Cell) -> Point:
    return cell[0] + cell[1] / 2, cell[1] * _ROW


def _around(cell: Cell, radius: int) -> list[Cell]:
    span = range(-radius, radius + 1)
    return [(cell[0] + q, cell[1] + r) for r in span for q in span if abs(q + r) <= radius]


def _nearest_free(point: Point, taken: set[Cell]) -> Cell:
    row = round(point[1] / _ROW)
    radius = 1
    while not (free := [cell for cell in _around((round(point[0] - row / 2), row), radius) if cell not in taken]):
        radius += 1
    return min(free, key=lambda cell: round(math.dist(_point(cell), point), 6))


def _tidy(cells: dict[int, Cell], links: list[list[int]]) -> None:
    """Move regions to free cells for as long as that shortens their links and keeps them off other regions."""
    taken = set(cells.values())

    def cost(node: int, cell: Cell) -> float:
        total = 0.0
        for other in links[node]:
            q, r = cells[other][0] - cell[0], cells[other][1] - cell[1]
            parts = math.gcd(q, r)
            crossed = sum((cell[0] + q * k // parts, cell[1] + r * k // parts) in taken for k in range(1, parts))
            total += q * q + q * r + r * r + 4 * crossed
        return total

    for _ in range(8):
        for node, cell in cells.items():
            taken.remove(cell)
            choices = [cell, *(other for other in _around(cell, 1) if other not in taken)]
            cells[node] = min(choices, key=lambda choice: cost(node, choice))
            taken.add(cells[node])
