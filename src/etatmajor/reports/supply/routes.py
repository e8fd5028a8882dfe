"""Arrows through hexes: trips, throws and the like."""

from collections.abc import Iterable, Mapping
from typing import Any

from etatmajor.reports import svg
from etatmajor.reports.supply.canvas import BLUE, Canvas

# `hexes` from its tail to its head, a `label`, and a `kind`: trip, rail, draw, throw or breakout.
Arrow = Mapping[str, Any]


def draw_routes(canvas: Canvas, routes: Iterable[Arrow]) -> str:
    drawn = []
    for route in routes:
        points = [canvas.at(canvas.grid.cell[hex]) for hex in route["hexes"]]
        drawn.append(svg.stroke(svg.path(points), BLUE, 6))
        drawn.append(svg.text(route["label"], *points[len(points) // 2], 15, bold=True, halo=svg.PAPER))
    return "".join(drawn)
