"""What a supply check adds to the map: zones, railheads, paths, near misses, reach and threats."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from etatmajor.core.numbers import figure
from etatmajor.reports import svg
from etatmajor.reports.supply.canvas import HEX, RADIUS, Plane, chains
from etatmajor.reports.supply.map.parts import Part, circle, fitted, group, line, lines, pen, shape, stamps, text
from etatmajor.reports.supply.map.routes import KINDS, head, key_route, pens
from etatmajor.reports.supply.map.style import GOLD, HALO, RED, STATUS_LOOKS, WHITE
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import INK
from etatmajor.supply import Route, Status, Threat, Trace
from etatmajor.supply.advice.explain import first_rulings, steps

MOST_COUNTED = 4  # with more units than this, the cost of each step would be clutter

Walk = tuple[tuple[str, ...], str]  # the hexes of a path, and its target

# Each kind of path has its own lane beside the centres of the hexes.
_LANES = {"draw": (-7, -6), "throw": (-1, -12), "eats": (-12, 2), "extender": (0, 12), "miss": (16, -3)}


class NearMisses(NamedTuple):
    walks: list[Walk]
    cuts: set[str]  # the hexes where the enemy is in the way


def draw_zones(plane: Plane, words: Words, result: Trace) -> list[Part]:
    """A red line around them and thin hatching inside, so that the terrain shows through."""
    survey = result.survey
    zones, held, around = survey.zones, survey.field.held, plane.grid.around
    negated, active = zones & survey.friends & plane.cells, zones - survey.friends - held
    covered = active | {cell for cell in held if not zones.isdisjoint(around[cell])}
    inside = {cell for cell in covered if not plane.cells.isdisjoint(around[cell])}  # its line runs on past a picture
    active &= plane.cells
    edge = pen(RED, 6, opacity=0.14), pen(RED, 1.6, opacity=0.8)
    offsets = [(index + 0.5) * HEX / 6 for index in range(-3, 3)]
    d = "".join(svg.path([(-half, y), (half, y)]) for y in offsets for half in [RADIUS - abs(y) / math.sqrt(3)])
    hatch = group((0, 0), [line(d, RED, 1.3, opacity=0.33)], turn=-30 if plane.grid.pointy else -60)
    ring = line(plane.hexagon(0.94), RED, 1.5, (4, 4), 0.8)
    if active:
        plane.key([group((0, 0), [hatch, line(plane.hexagon(), RED, 4)], 0.4)], words.say("enemy zone"))
    if negated:
        plane.key([line(plane.hexagon(0.38), RED, 1.5, (4, 3))], words.say("negated zone"))
    return [
        stamps([hatch], map(plane.at, sorted(active))),
        stamps([ring], map(plane.at, sorted(negated))),
        lines(plane.outlines(inside), *edge, closed=True, straight=True),
    ]


def draw_railheads(plane: Plane, words: Words, result: Trace) -> Part:
    def ring(scale: float) -> list[Part]:
        return [line(plane.hexagon(scale), "#7a5c00", 4.6), line(plane.hexagon(scale), GOLD, 3)]

    if cells := plane.shown(result.railheads):
        plane.key(ring(0.34), words.say("railhead"))
    return stamps(ring(0.96), map(plane.at, cells))


def near_misses(result: Trace, names: Collection[str]) -> NearMisses:
    """Of those of these units that do not trace."""
    found = NearMisses([], set())
    failing = result.position.units(result.side, [name for name in names if not result.units[name].traces])
    for ruling in first_rulings(result, failing):
        facts = ruling.facts.get("cause", {}).get("facts", ruling.facts)
        gap: Mapping[str, Any] = facts.get("gap") or {}
        found.cuts.update(gap.get("blocked", ()), facts.get("blocked", ()))
        found.walks.extend([(gap["path"], gap["target"])] if gap.get("path") else [])
    return found


def draw_paths(
    plane: Plane, words: Words, result: Trace, names: Collection[str], misses: NearMisses | None = None
) -> list[Part]:
    """The paths of these units and of the extenders. An arrow leads from the end of each to its target."""
    found = list(_walks(result, names))
    walks = {lane: [(route.hexes, target) for own, route, target in found if own == lane] for lane in _LANES}
    missed, crosses = misses or near_misses(result, names)
    walks["miss"] += missed
    drawn = [part for lane, own in walks.items() for part in _lane(plane, words, lane, own)]
    if len(names) <= MOST_COUNTED:
        drawn += [disc for lane, route, _ in found for disc in _running_cost(plane, words, lane, route)]
    cross = [line("M-7-7 7 7M7-7-7 7", WHITE, 7.5), line("M-7-7 7 7M7-7-7 7", RED, 4)]
    for cell in sorted(plane.shown(crosses)):
        drawn.append(group(plane.at(cell), [group(_LANES["miss"], cross)]))
        plane.key(cross, words.say("where the enemy cuts it"))
    return drawn


def _running_cost(plane: Plane, words: Words, lane: str, route: Route) -> Iterator[Part]:
    def disc(label: str) -> list[Part]:
        return [shape(circle(9.5), HALO, KINDS[lane][0], 1.8), fitted(label, 0, 3.9, 12.5, INK, 16)]

    walked, offset = steps(plane.map, route), _LANES[lane]
    for step, total in zip(walked, accumulate(step.cost for step in walked), strict=True):
        for cell in plane.shown([step.hex]):
            (x, y), aside = plane.at(cell), 2 if cell in plane.map.ground.places else 1
            yield group((x + offset[0] * aside, y + offset[1] * min(aside, 1.4)), disc(figure(total)))
            plane.key(disc("2"), words.say("points so far"))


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


def _lane(plane: Plane, words: Words, lane: str, walks: list[Walk]) -> list[Part]:
    # Paths that share a step draw it once, or their dashes would fill each other in.
    joins = {join for hexes, _ in walks for join in plane.joins(pairwise(hexes))}
    lasts = sorted(plane.joins((hexes[-1], target) for hexes, target in walks if hexes[-1] != target))
    if not joins and not lasts:
        return []
    ends = plane.shown(hex for hexes, _ in walks for hex in (hexes[0], hexes[-1]))
    runs = [list(map(plane.at, chain)) for chain in chains(joins, set(ends))]
    runs += [[plane.at(one), plane.between(one, other)] for one, other in lasts]
    heads = []
    for one, other in lasts:
        (x, y), (u, v) = plane.at(one), plane.at(other)
        heads.append(head((x, y), (x + 0.62 * (u - x), y + 0.62 * (v - y)), lane, 0.8))
    key_route(plane, words, lane)
    return [group(_LANES[lane], [lines(runs, *pens(lane, 3.2)), *heads])]


def reach_sign(status: str) -> Part:
    """What a hex bears where a unit would have that status."""
    look = STATUS_LOOKS[status]
    return group((-31, 0), [shape(circle(7.5), look.colour, HALO, 1.2), shape(look.glyph, WHITE)], 0.9)


def draw_statuses(plane: Plane, words: Words, hexes: Mapping[str, Status]) -> list[Part]:
    """Where the unit would be out, the map is in shadow. Elsewhere a sign gives its status."""
    fed, shadow = set(plane.shown(hexes)), {"fill": "#3a3630", "opacity": 0.3}
    drawn = [
        lines(plane.outlines(plane.cells - fed), shadow, closed=True, straight=True),
        lines(plane.outlines(fed), pen(INK, 2.6), closed=True, straight=True),
    ]
    for status in STATUS_LOOKS:
        if cells := plane.shown(hex for hex, found in hexes.items() if found == status):
            drawn.append(stamps([reach_sign(status)], map(plane.at, cells)))
            plane.key(reach_sign(status)["parts"], words.say("here: {status}", status=words.status(status)))
    plane.key([{"d": plane.hexagon(0.4)} | shadow], words.say("here: {status}", status=words.status("out")))
    return drawn


def draw_dangers(plane: Plane, words: Words, threats: Sequence[Threat]) -> list[Part]:
    """A disc on each hex, larger and darker with the RE cut off. Where a counter stands, it moves aside."""
    worst = max((threat.re for threat in threats), default=0)

    def disc(share: float, label: str) -> list[Part]:
        fill, ink = (RED, WHITE) if share > 0.6 else ("#f4a394", INK) if share > 0.25 else ("#fde9e2", INK)
        size = round(13 + 4 * share, 1)
        return [shape(circle(round(11 + 6 * share)), fill, RED, 1.2), text(label, 0, size / 3, size, ink)]

    drawn = []
    for threat in threats:
        for x, y in map(plane.at, plane.shown([threat.hex])):
            mark = disc(max(0.0, float(threat.re / worst)) if worst > 0 else 0, figure(threat.re or threat.out))
            drawn.append(group((x + 28, y + 16), mark, 0.7) if threat.distance == 0 else group((x, y - 4), mark))
            plane.key(disc(0.3, "4"), words.say("RE cut off by an enemy here"))
    return drawn
