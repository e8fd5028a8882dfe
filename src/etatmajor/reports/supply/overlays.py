"""What a supply check adds to the map: zones, railheads, paths, near misses, reach and threats."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from etatmajor.reports import svg
from etatmajor.reports.supply.canvas import PURPLE, VERMILION, Canvas
from etatmajor.reports.supply.counters import STATUS_LOOKS, glyph
from etatmajor.reports.supply.words import Words, figure
from etatmajor.reports.svg import placed, stroke
from etatmajor.supply import Route, Status, Threat, Trace, explain
from etatmajor.supply.advice.explain import steps
from etatmajor.supply.grid import Cell

MOST_COUNTED = 4  # with more units than this, the cost of each step would be clutter

Walk = tuple[tuple[str, ...], str]  # the hexes of a path, and its target

# Each kind of path has its own lane beside the centres of the hexes, and its own dashes.
_LANES = {
    "draw": (STATUS_LOOKS["draw"].colour, (-7, -6), None),
    "throw": (STATUS_LOOKS["throw"].colour, (-1, -12), "11 4"),
    "eats": ("#a66f00", (-12, 2), "4 3"),
    "extender": (PURPLE, (0, 12), "13 3 3 3"),
    "miss": (VERMILION, (16, -3), "2 4"),
}


def draw_zones(canvas: Canvas, words: Words, result: Trace) -> str:
    survey = result.survey
    zones = survey.zones & canvas.cells - survey.field.held
    hatch = stroke("M0 0V8", VERMILION, 2.6, stroke_opacity=0.55)
    tile = {"width": 8, "height": 8, "patternUnits": "userSpaceOnUse", "patternTransform": "rotate(45)"}
    layers = [svg.tag("pattern", hatch, id="zone", **tile)]

    def active(d: str) -> str:
        return svg.tag("path", d=d, fill="url(#zone)")

    def negated(d: str) -> str:
        return stroke(d, VERMILION, 1.8, stroke_dasharray="4 3")

    if cells := zones - survey.friends:
        layers.append(active(canvas.hexagons(cells)))
        canvas.key(active(canvas.hexagon((0, 0), 0.36)), words.say("enemy zone"))
    if cells := zones & survey.friends:
        layers.append(negated(canvas.hexagons(cells, 0.95)))
        canvas.key(negated(canvas.hexagon((0, 0), 0.34)), words.say("negated zone"))
    return "".join(layers)


def draw_railheads(canvas: Canvas, words: Words, result: Trace) -> str:
    def ring(d: str) -> str:
        return stroke(d, "#fffdf5", 5) + stroke(d, "#00694d", 2.8)

    if cells := canvas.shown(result.railheads):
        canvas.key(ring(canvas.hexagon((0, 0), 0.32)), words.say("railhead"))
    return ring(canvas.hexagons(cells, 0.99))


def draw_paths(canvas: Canvas, words: Words, result: Trace, names: Collection[str]) -> str:
    """The paths of these units and of the extenders. An arrow leads from the end of each to its target."""
    found = list(_walks(result, names))
    walks = {lane: [(route.hexes, target) for own, route, target in found if own == lane] for lane in _LANES}
    crosses: set[str] = set()
    for rulings in explain(result, units=[name for name in names if not result.units[name].traces]).values():
        facts = rulings[0].facts.get("cause", {}).get("facts", rulings[0].facts)
        gap: Mapping[str, Any] = facts.get("gap") or {}
        crosses.update(gap.get("blocked", ()), facts.get("blocked", ()))
        walks["miss"] += [(gap["path"], gap["target"])] if gap.get("path") else []
    titles = {
        "draw": words.say("draw"),
        "throw": words.say("throw"),
        "eats": words.say("path to a dump"),
        "extender": words.say("extender’s path"),
        "miss": words.say("nearest miss"),
    }
    layers = [_lane(canvas, lane, own, titles[lane]) for lane, own in walks.items()]
    if len(names) <= MOST_COUNTED:
        layers += [_running_cost(canvas, words, lane, route) for lane, route, _ in found]
    cross = stroke("M-7-7 7 7M7-7-7 7", "#fff", 7.5, stroke_linecap="round")
    cross += stroke("M-7-7 7 7M7-7-7 7", "#b03a00", 4, stroke_linecap="round")
    for cell in sorted(canvas.shown(crosses)):
        layers.append(placed(canvas.at(cell), placed(_LANES["miss"][1], cross)))
        canvas.key(cross, words.say("where the enemy cuts it"))
    return "".join(layers)


def _running_cost(canvas: Canvas, words: Words, lane: str, route: Route) -> str:
    colour, offset, _ = _LANES[lane]

    def disc(label: str) -> str:
        circle = svg.tag("circle", r=9.5, fill="#fffdf5", stroke=colour, stroke_width=1.8)
        return circle + svg.text(label, 0, 3.9, 12 if len(label) < 3 else 9.5, bold=True)

    walked, discs = steps(canvas.map, route), []
    for step, total in zip(walked, accumulate(step.cost for step in walked), strict=True):
        for cell in canvas.shown([step.hex]):
            (x, y), aside = canvas.at(cell), 2 if cell in canvas.map.ground.places else 1
            discs.append(placed((x + offset[0] * aside, y + offset[1] * min(aside, 1.4)), disc(figure(total))))
            canvas.key(disc("2"), words.say("points so far"))
    return "".join(discs)


def _walks(result: Trace, names: Collection[str]) -> Iterator[tuple[str, Route, str]]:
    """Each path with its lane and its target."""
    units = result.position.sides[result.side].units
    for name in names:
        supply, hex = result.units[name], units[name].hex
        if supply.route and supply.railhead:
            yield supply.status, supply.route, hex if supply.hq else supply.railhead
        for share in supply.shares:
            yield "eats", share.route, hex if share.hq else share.dump
    for supply in result.extenders.values():
        if supply.route and (target := supply.railhead or supply.rail):
            yield "extender", supply.route, target


def _lane(canvas: Canvas, lane: str, walks: list[Walk], title: str) -> str:
    colour, offset, dashes = _LANES[lane]

    def line(d: str, arrows: str) -> str:
        casing = stroke(d, "#fffdf5", 5.6, stroke_linecap="round", stroke_opacity=0.85)
        heads = svg.tag("path", d=arrows, fill=colour, stroke="#fffdf5", stroke_width=2, paint_order="stroke")
        return casing + stroke(d, colour, 3.2, stroke_dasharray=dashes) + heads

    # Paths that share a step draw it once, or their dashes would fill each other in.
    joins = {(min(join), max(join)) for hexes, _ in walks for join in canvas.joins(pairwise(hexes))}
    lasts = sorted(canvas.joins((hexes[-1], target) for hexes, target in walks if hexes[-1] != target))
    if not joins and not lasts:
        return ""
    d = "".join(svg.path(map(canvas.at, step)) for step in sorted(joins))
    d += "".join(svg.path([canvas.at(one), canvas.between(one, other)]) for one, other in lasts)
    canvas.key(line("M-15 0H7", "M16 0 5 5V-5Z"), title)
    return placed(offset, line(d, "".join(_arrow(canvas, *last) for last in lasts)))


def _arrow(canvas: Canvas, one: Cell, other: Cell) -> str:
    (x, y), (dx, dy) = canvas.between(one, other), canvas.toward(one, other)
    corners = [(7, 0), (-5, 5.5), (-5, -5.5)]
    return svg.path([(x + dx * along - dy * across, y + dy * along + dx * across) for along, across in corners], True)


def draw_statuses(canvas: Canvas, words: Words, hexes: Mapping[str, Status]) -> str:
    """Where the unit would be out, the map is in shadow. Elsewhere a mark gives its status."""

    def shadow(d: str) -> str:
        return svg.tag("path", d=d, fill="#3a3630", fill_opacity=0.3)

    fed = set(canvas.shown(hexes))
    dark = canvas.cells - fed
    border = "".join(
        canvas.hexside(cell, near) for cell in sorted(fed) for near in canvas.grid.around[cell] if near in dark
    )
    layers = [shadow(canvas.hexagons(dark)), stroke(border, svg.INK, 2.6, stroke_linecap="round")]
    for status, look in STATUS_LOOKS.items():
        if cells := canvas.shown(hex for hex, found in hexes.items() if found == status):
            mark = svg.tag("circle", r=7, fill=look.fill, stroke=look.colour) + glyph(look)
            layers += [placed((x - 29, y), mark) for x, y in map(canvas.at, cells)]
            canvas.key(mark, words.say("here: {status}", status=words.status(status)))
    canvas.key(shadow(canvas.hexagon((0, 0), 0.36)), words.say("here: {status}", status=words.status("out")))
    return "".join(layers)


def draw_dangers(canvas: Canvas, words: Words, threats: Sequence[Threat]) -> str:
    """A disc on each hex, larger and darker with the RE cut off. Where a counter stands, it moves aside."""
    worst = max((threat.re for threat in threats), default=0)

    def disc(share: float, label: str) -> str:
        fill, ink = (
            ("#9c2f00", "#fff") if share > 0.6 else ("#f0a060", svg.INK) if share > 0.25 else ("#fde6c8", svg.INK)
        )
        circle = svg.tag("circle", r=11 + 6 * share, fill=fill, stroke="#9c2f00", stroke_width=1.2)
        return circle + svg.text(label, 0, 4 + 1.5 * share, 12 + 3.5 * share, bold=True, fill=ink)

    discs = []
    for threat in threats:
        for x, y in map(canvas.at, canvas.shown([threat.hex])):
            mark = disc(max(0.0, float(threat.re / worst)) if worst > 0 else 0, figure(threat.re))
            discs.append(
                placed((x + 26, y + 14), mark, scale=0.7) if threat.distance == 0 else placed((x, y - 4), mark)
            )
            canvas.key(disc(0.3, "4"), words.say("RE cut off by an enemy here"))
    return "".join(discs)
