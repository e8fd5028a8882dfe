"""What the canvas draws, as plain values. Hexes are named by their labels."""

import math
from collections.abc import Iterable, Mapping

from etatmajor.reports.supply.canvas import HEX, Plane
from etatmajor.reports.supply.map import counters, overlays, ways
from etatmajor.reports.supply.map.lettering import SIZE, draw_names
from etatmajor.reports.supply.map.parts import circle, shape
from etatmajor.reports.supply.map.pieces import Pieces, urgency
from etatmajor.reports.supply.map.routes import Arrow, draw_labels, draw_routes, lay
from etatmajor.reports.supply.map.style import GRID, HALO, NUMBERS, RED, STATUS_LOOKS
from etatmajor.reports.supply.map.terrain import draw_surround, draw_terrain, lands
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import INK
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Map, Position, Status, Trace
from etatmajor.supply.editing.fitting import scan_box
from etatmajor.web.common.pages import Data, language
from etatmajor.web.supply.kinds import kinds_by_use

LARGE_MAP = 4000  # in hexes. On a larger one, zones are sent only while they are shown
# From so many pixels to a hex: the size of names, and the share of one that may lie on counters before it is left out.
# Letters grow as the map shrinks, so that they can still be read.
_LETTERING = ((48, SIZE, math.inf), (28, 24, 0.6), (14, 48, 0.2), (0, 0, 0))


def map_json(board: Board, scan_url: str) -> Data:
    map, scan = board.map, board.scan
    grid, plane, spoken = map.grid, Plane(board.position), Words(board.position, language())
    looks = lands(map)
    return {
        "key": board.map_key,
        "pointy": grid.pointy,
        "labels": list(grid.label.values()),
        "centres": plane.drawn.get(
            "centres", None, lambda: [round(at, 3) for cell in grid.label for at in grid.centre(cell)]
        ),
        "terrain": map.terrain,
        "painted": map.hexes,
        "fills": {kind: looks[kind].fill for kind in kinds_by_use(map)["terrain"]},
        "names": {kind: spoken.kind(kind) for kind in map.costs},
        "land": None if scan else [*draw_terrain(plane, spoken), *draw_surround(plane)],
        "hexsides": ways.draw_hexsides(plane, spoken),
        "lines": ways.draw_lines(plane, spoken),
        "towns": [ways.draw_towns(plane)],
        "legend": _legend(plane),
        "art": {
            "ink": INK,
            "grid": GRID,
            "numbers": NUMBERS,
            "name": counters.NAME,
            "chosen": counters.CHOSEN,
            "count": [shape(circle(6.5), HALO, INK, 0.9)],
            "reach": {
                status: [shape(plane.hexagon(), look.colour, opacity=0.17), overlays.reach_sign(status)]
                for status, look in STATUS_LOOKS.items()
            },
            "threat": [shape(circle(15), "#fde9e2", RED, 2)],
        },
        "scan": scan
        and {
            "url": f"{scan_url}?v={scan.file}",
            "box": scan_box(grid, scan.size, scan.first, scan.last),
            "size": scan.size,
        },
    }


def pieces_json(
    position: Position,
    result: Trace,
    recorded: Mapping[str, Status],
    routes: Iterable[Arrow],
    chosen: Iterable[str],
    zones: bool,
) -> Data:
    """The pieces as they stand, in the colours of a phase that is to come or, with its statuses, that was run.

    A large map has its zones only if `zones` asks for them.
    """
    plane, spoken, sides = Plane(position), Words(position, language()), position.sides
    statuses = recorded or {name: own.status for name, own in result.units.items()}
    pieces = Pieces(plane, spoken, result.side, statuses, chosen=chosen)
    laid = lay(plane, routes, pieces.stacks.keys())
    arrows, heads = draw_routes(plane, spoken, laid)
    room = pieces.room(heads)
    return {
        "units": [[one.side, one.unit.name, one.unit.hex, one.status or "enemy", one.face] for one in pieces.counters],
        "chosen": [index for index, one in enumerate(pieces.counters) if one.chosen],
        "faces": [face_json(face, drawing) for face, drawing in pieces.faces],
        "marked": {
            side: [name for name, unit in own.units.items() if unit.out_of_supply] for side, own in sides.items()
        },
        "dumps": sides[result.side].dumps,
        "transports": [
            [*placed.marker.transport, [value / HEX for value in placed.box]]
            for placed in pieces.markers
            if placed.marker.transport
        ],
        "markers": [*pieces.bridges, *(marker.part for marker in pieces.markers)],
        "zones": overlays.draw_zones(plane, spoken, result) if zones or not is_large(position.map) else None,
        "rail": [
            ways.draw_controlled(plane, spoken, result.controlled_rail),
            overlays.draw_railheads(plane, spoken, result),
        ],
        "arrows": arrows,
        "heads": heads,
        "lettering": [
            {
                "from": scale,
                "names": draw_names(plane, free, size, most) if size else [],
                "labels": draw_labels(free, laid, size) if size else [],
            }
            for scale, size, most in _LETTERING
            for free in [room.unlettered()]
        ],
        "legend": _legend(plane),
    }


def paths_of(result: Trace, name: str) -> list[Arrow]:
    """From the unit to its railhead or dumps, by way of its HQ. Each arrow points the way that its path is counted."""
    own = result.units[name]
    if own.route is None:
        paths = [(*share.route.hexes, _hex_of(result, name) if share.hq else share.dump) for share in own.shares]
        return [{"hexes": hexes, "label": "", "kind": "eats"} for hexes in paths]
    if own.hq:
        throw = {"hexes": (*own.route.hexes, _hex_of(result, name)), "label": "", "kind": "throw"}
        return [throw, *([] if result.units[own.hq].hq else paths_of(result, own.hq))]
    return [{"hexes": (*own.route.hexes, *filter(None, [own.railhead])), "label": "", "kind": "draw"}]


def is_large(map: Map) -> bool:
    return len(map.grid.cells) > LARGE_MAP


def face_json(face: counters.Face, drawing: counters.Drawing) -> Data:
    trouble = urgency(face.status)
    afar = STATUS_LOOKS[face.status].colour if face.status and trouble else face.look.fill
    return {"parts": drawing.parts, "small": drawing.small, "afar": afar, "ink": face.look.ink, "urgency": trouble}


def _legend(plane: Plane) -> list[object]:
    return [entry for section in plane.legend for entry in section.items()]


def _hex_of(result: Trace, name: str) -> str:
    return result.position.sides[result.side].units[name].hex
