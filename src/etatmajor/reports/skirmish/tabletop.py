"""The table from above: terrain, figures, links, and what breaks them. North is up."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise
from math import ceil, dist, floor
from statistics import fmean, median
from typing import Any

import shapely

from etatmajor.core.time_limit import check_deadline
from etatmajor.reports import svg
from etatmajor.reports.language import Language
from etatmajor.reports.skirmish import tokens
from etatmajor.reports.skirmish.labels import Lettering, around
from etatmajor.reports.skirmish.words import signed
from etatmajor.reports.svg import INK, PAPER, Point, tag
from etatmajor.skirmish import Check, Obstacle, Roster, Unit

_TALLEST = 900
_LARGEST_SCALE = 22  # pixels a metre
_AXIS = 30  # room for the numbers beside the frame


def extent(roster: Roster) -> list[Point]:
    """Every point that the picture must show."""
    corners = [corner for obstacle in roster.obstacles for corner in obstacle.outline]
    return corners + [figure.at for unit in roster.units.values() for figure in unit.figures if figure.at]


class Tabletop:
    def __init__(
        self, roster: Roster, found: Check, language: Language, corner: Point, width: float, frame: Sequence[Point] = ()
    ) -> None:
        """It shows the points of `frame`, or else all that is on the table."""
        self._roster, self._found, self._language = roster, found, language
        self._styles = tokens.side_styles(roster)
        xs, ys = zip(*(frame or extent(roster)), strict=True)
        wide, high, border = max(xs) - min(xs), max(ys) - min(ys), 40
        self._left, self._top, self._width = corner[0] + _AXIS, corner[1], width - _AXIS
        across, down = (self._width - 2 * border) / max(wide, 1), (_TALLEST - 2 * border) / max(high, 1)
        self._scale = min(across, down, _LARGEST_SCALE)
        self._height = max(high * self._scale + 2 * border, 220)
        self._west = (min(xs) + max(xs) - self._width / self._scale) / 2
        self._north = (min(ys) + max(ys) + self._height / self._scale) / 2
        self.radius = self._token_radius()
        self._lettering = Lettering((self._left + 3, self._top + 3, self._left + self._width - 3, self.foot - 3))

    @property
    def foot(self) -> float:
        return self._top + self._height

    def draw(self) -> str:
        units = list(self._roster.units.values())
        # Names come last, since they keep clear of all that was drawn before.
        layers = [
            *self._grid(),
            *map(self._terrain, sorted(self._roster.obstacles, key=lambda obstacle: obstacle.kind != "wood")),
            *(part for unit in units for part in self._links(unit)),
            *(part for unit in units for part in self._broken_links(unit)),
            *(tokens.casualty(at, self.radius) for unit in units for at in self._casualties(unit)),
            *(part for unit in units for part in self._break_marks(unit)),
            *(part for unit in units for part in self._figures(unit)),
            *(part for unit in units for part in self._unit_names(unit)),
            *(self._obstacle_name(*numbered) for numbered in enumerate(self._roster.obstacles, 1)),
        ]
        frame = {"x": self._left, "y": self._top, "width": self._width, "height": self._height}
        return "".join(layers) + tag("rect", fill="none", stroke=INK, stroke_width=1.6, **frame)

    def at(self, point: Point) -> Point:
        return self._left + (point[0] - self._west) * self._scale, self._top + (self._north - point[1]) * self._scale

    def _token_radius(self) -> float:
        """As large as lets the usual figure stand clear of its neighbour."""
        gaps = [
            dist(at[link.one], at[link.other])
            for unit in self._roster.units.values()
            for at in [unit.positions]
            for link in self._found.units[unit.id].links
        ]
        return max(2.2, min(11.0, 0.38 * min(median(gaps or [3]), 4) * self._scale))

    def _grid(self) -> Iterator[str]:
        step = next(n * 10**power for power in count() for n in (5, 10, 25) if n * 10**power * self._scale >= 50)
        east, south = self._west + self._width / self._scale, self._north - self._height / self._scale
        lines = []
        for metres in range(ceil(self._west / step) * step, floor(east) + 1, step):
            x, _ = self.at((metres, 0))
            lines.append(svg.path([(x, self._top), (x, self.foot)]))
            yield svg.text(signed(metres), x, self.foot + 15, 12)
        for metres in range(ceil(south / step) * step, floor(self._north) + 1, step):
            _, y = self.at((0, metres))
            lines.append(svg.path([(self._left, y), (self._left + self._width, y)]))
            yield svg.text(signed(metres), self._left - 5, y + 4, 12, text_anchor="end")
        yield tag("path", d="".join(lines), stroke=INK, stroke_width=0.5, opacity=0.18, fill="none")
        note = self._language.say("Squares of {step} m; 1 m is 1 cm on the table", step=step)
        yield svg.text(note, self._left + self._width, self._top - 8, 13, text_anchor="end", font_style="italic")

    def _terrain(self, obstacle: Obstacle) -> str:
        check_deadline()
        outline = list(map(self.at, obstacle.outline))
        for one, other in pairwise([*outline, outline[0]]):
            self._lettering.avoid_line(one, other, harm=2)
        return tokens.terrain(obstacle.kind, outline)

    def _links(self, unit: Unit) -> Iterator[str]:
        at = unit.positions
        for link in self._found.units[unit.id].links:
            check_deadline()
            one, other = self.at(at[link.one]), self.at(at[link.other])
            self._lettering.avoid_line(one, other, harm=4)
            yield self._styles[unit.side].link(one, other, by_sight=link.by_sight, weight=max(self.radius / 11, 0.5))

    def _breaks(self, unit: Unit) -> Iterator[tuple[Point, Point, Mapping[str, Any]]]:
        """The ends and the facts of the shortest broken link of each dispersed group."""
        found, at = self._found.units[unit.id], unit.positions
        for group in found.groups:
            if at and group[0] in found.breaks:
                facts = min((found.breaks[name].facts for name in group), key=lambda facts: facts["distance"])
                yield self.at(at[facts["figure"]]), self.at(at[facts["other"]]), facts

    def _broken_links(self, unit: Unit) -> Iterator[str]:
        for one, other, facts in self._breaks(unit):
            self._lettering.avoid_line(one, other, harm=6)
            yield tokens.broken_link(one, other)
            if len(facts.get("enemies", ())) == 2:  # their line is not always among the links that are drawn
                enemy = self._roster.units[facts["enemy"]]
                ends = (self.at(enemy.positions[name]) for name in facts["enemies"])
                yield self._styles[enemy.side].link(*ends, by_sight=False, weight=max(self.radius / 11, 0.5))

    def _break_marks(self, unit: Unit) -> Iterator[str]:
        for start, end, facts in self._breaks(unit):
            mark, size = self.at(facts["point"]), max(self.radius * 0.42, 2)
            if dist(mark, start) < (clear := self.radius * 1.55 + size * 1.5):  # it would be under the figure
                share = min(clear / dist(start, end), 0.5)
                mark = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
            self._lettering.avoid(mark, size, size)
            yield tokens.break_mark(mark, size)

    def _casualties(self, unit: Unit) -> Iterator[Point]:
        for figure in unit.figures:
            if figure.casualty and figure.at:
                self._lettering.avoid(self.at(figure.at), self.radius / 2, self.radius, harm=10)
                yield self.at(figure.at)

    def _figures(self, unit: Unit) -> Iterator[str]:
        labels, dispersed = tokens.token_labels(unit), self._found.units[unit.id].dispersed
        for name, point in unit.positions.items():
            room = self.radius * (1.5 if name in dispersed else 1)
            self._lettering.avoid(self.at(point), room, room)
            token = self._styles[unit.side].token(
                self.at(point), self.radius, labels[name], dispersed=name in dispersed
            )
            yield tag("g", tag("title", svg.plain(f"{unit.title}: {name}")), token)

    def _unit_names(self, unit: Unit) -> Iterator[str]:
        """Each group bears its unit's name, the dispersed ones in small italics."""
        found, at = self._found.units[unit.id], unit.positions
        for group in found.groups if at else ():
            check_deadline()
            formed = group == found.formed
            size = max(9.0, self.radius * (1.5 if formed else 1.2))
            name = svg.shorten(unit.title, size * 11, size, bold=formed)
            width = svg.text_width(name, size, bold=formed)
            points = [self.at(at[figure]) for figure in group]
            middle = (fmean(x for x, _ in points), fmean(y for _, y in points))
            wishes = [
                (spot, cost + dist(point, middle) / 25)
                for point in points
                for spot, cost in around(point, width, size, self.radius * (1.1 if formed else 1.6) + 5)
            ]
            if spot := self._lettering.place(width, size, wishes):
                style = None if formed else "italic"
                yield svg.text(name, spot[0], spot[1] + size * 0.3, size, bold=formed, halo=PAPER, font_style=style)

    def _obstacle_name(self, number: int, obstacle: Obstacle) -> str:
        """Its number, as the reports give it, and its name: inside it where there is room."""
        check_deadline()
        xs, ys = zip(*map(self.at, obstacle.outline), strict=True)
        wide, high, size = max(xs) - min(xs), max(ys) - min(ys), max(9.0, self.radius * 1.35)
        if max(wide, high) < 2 * size:
            return ""
        name = svg.shorten(f"{number} · {obstacle.name}" if obstacle.name else str(number), size * 12, size)
        width = svg.text_width(name, size)
        shapely.prepare(shape := shapely.polygons(shapely.linearrings(xs, ys)))
        spots = [(min(xs) + wide * i / 10, min(ys) + high * j / 10) for i in range(11) for j in range(-1, 12)]
        middle = shapely.maximum_inscribed_circle(shape, 1).coords[0]
        outside = (~shapely.contains_xy(shape, spots)).tolist()
        wishes = [(spot, dist(spot, middle) / 30 + 12 * out) for spot, out in zip(spots, outside, strict=True)]
        spot = self._lettering.place(width + 10, size + 6, [((middle[0], middle[1]), 0), *wishes])
        if spot is None:
            return ""
        (x, y), half = spot, width / 2 + 3
        plate = tag(
            "rect", x=x - half, y=y - size * 0.6, width=2 * half, height=size * 1.2, rx=3, fill=PAPER, opacity=0.75
        )
        return plate + svg.text(name, x, y + size * 0.3, size, font_style="italic")
