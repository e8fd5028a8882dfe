"""A line by water between two regions, for the arrow of a sea move. It is for the eye: C11 knows only seas."""

import heapq
import math

import numpy as np
import shapely

from etatmajor.reports.campaign.map.geometry import Bounds, Chart
from etatmajor.reports.svg import Point

_ACROSS = 260  # cells
_OVER_LAND, _ALONG_SHORE = 30.0, 2.0  # land is dear but not barred, since a strait may be narrower than a cell
_HASTE = 1.3  # the search leans towards its goal: it is several times as quick, and the line nearly as short
_STEPS = [(dx, dy, math.hypot(dx, dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def seaway(chart: Chart, start: str, end: str) -> list[Point]:
    """The turning points between the two regions, in the chart's units. They may run on beyond a seam."""
    if chart.diagram:
        return []
    if (start, end) not in chart.sea_routes:
        left, top, right, bottom = chart.bounds(None)
        cell = max(right - left, bottom - top) / _ACROSS
        ports = [chart.atlas.towns.get(name, chart.anchors[name]) for name in (start, end)]
        places = chart.seams.unrolled((start, end), ports)
        across, down = np.subtract(places[1], ports[1])
        bounds = left + min(across, 0), top + min(down, 0), right + max(across, 0), bottom + max(down, 0)
        costs, (left, top, *_) = _costs(chart, bounds, cell), bounds
        first, last = ((round((x - left) / cell), round((y - top) / cell)) for x, y in places)
        cells = [(x, y) for x, y in _cheapest(costs, first, last) if costs[y][x] < _OVER_LAND]
        points = [(left + x * cell, top + y * cell) for x, y in cells]
        if len(points) > 1:
            points = list(map(tuple, shapely.get_coordinates(shapely.LineString(points).simplify(cell * 1.2)).tolist()))
        chart.sea_routes[start, end] = points
    return chart.sea_routes[start, end]


def _costs(chart: Chart, bounds: Bounds, cell: float) -> list[list[float]]:
    if bounds not in chart.sailing_costs:
        left, top, right, bottom = bounds
        xs, ys = np.meshgrid(np.arange(left, right + cell, cell), np.arange(top, bottom + cell, cell))
        shapely.prepare(chart.land)
        land = shapely.contains_xy(chart.land, *chart.seams.rolled(xs, ys))
        shore = np.any([np.roll(land, (dy, dx), (0, 1)) for dx, dy, _ in _STEPS], axis=0)
        kinds = np.array([1.0, _ALONG_SHORE, _OVER_LAND], object)  # so that the cells share three numbers
        chart.sailing_costs[bounds] = kinds[np.where(land, 2, shore)].tolist()
    return chart.sailing_costs[bounds]


def _cheapest(costs: list[list[float]], start: tuple[int, int], end: tuple[int, int]) -> list[tuple[int, int]]:
    came_from, least, queue = {start: start}, {start: 0.0}, [(0.0, start)]
    reached, rows, columns = set[tuple[int, int]](), len(costs), len(costs[0])
    while queue and end not in reached:
        if (cell := heapq.heappop(queue)[1]) in reached:
            continue
        reached.add(cell)
        (across, down), cost = cell, least[cell]
        for dx, dy, length in _STEPS:
            x, y = step = across + dx, down + dy
            if step not in reached and 0 <= y < rows and 0 <= x < columns:
                total = cost + length * costs[y][x]
                if total < least.get(step, math.inf):
                    least[step], came_from[step] = total, cell
                    heapq.heappush(queue, (total + _HASTE * math.dist(step, end), step))
    route = [end] if end in came_from else []
    while route and route[-1] != start:
        route.append(came_from[route[-1]])
    return route[::-1]
