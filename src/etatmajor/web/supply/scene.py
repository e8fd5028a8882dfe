"""What the canvas draws, as plain values. Hexes are named by their labels."""

from collections.abc import Mapping

from etatmajor import supply
from etatmajor.formats.importing.terrain import HEXSIDES, LINES, kind_of, words
from etatmajor.reports.supply.counters import INITIALS
from etatmajor.reports.supply.terrain import fills
from etatmajor.reports.supply.words import Words, figure
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Map, Position, Status, Trace
from etatmajor.supply.editing.fitting import scan_box
from etatmajor.web.common.pages import Data, language, say

LARGE_MAP = 4000  # in hexes. On a larger one, advice keeps near the pieces
REACH_WITHIN, THREATS_WITHIN = 12, 4


def map_json(board: Board, scan_url: str) -> Data:
    map, scan = board.map, board.scan
    grid = map.grid
    return {
        "key": board.map_key,
        "pointy": grid.pointy,
        "labels": list(grid.label.values()),
        "centres": [round(value, 3) for cell in grid.label for value in grid.centre(cell)],
        "terrain": map.terrain,
        "painted": map.hexes,
        "fills": fills(kinds_by_use(map)["terrain"]),
        "names": {kind: Words(board.position, language()).kind(kind) for kind in map.costs},
        "looks": {kind: kind_of(kind) for kind in map.costs},
        "hexsides": map.hexsides,
        "lines": [[line.kind, line.gauge, line.hexes] for line in map.lines],
        "places": map.places,
        "scan": scan
        and {
            "url": f"{scan_url}?v={scan.file}",
            "box": scan_box(grid, scan.size, scan.first, scan.last),
            "size": scan.size,
        },
    }


def kinds_by_use(map: Map) -> dict[str, list[str]]:
    """The kinds that may be terrain, hexsides or lines: a cost table does not say which are.

    Only a usual word on its own tells. "River valley" may be any of the three, until the map uses it as one.
    """
    used = {
        "terrain": {map.terrain, *map.hexes.values()},
        "hexsides": set(map.hexsides),
        "line": {line.kind for line in map.lines},
    }
    kinds: dict[str, list[str]] = {use: [] for use in used}
    for kind in map.costs:
        uses = {use for use, own in used.items() if kind in own}
        if len(words(kind)) == 1 and (usual := kind_of(kind)):
            uses.add("line" if usual in LINES else "hexsides" if usual in HEXSIDES else "terrain")
        for use in uses or used:
            kinds[use].append(kind)
    return kinds


def pieces_json(position: Position, result: Trace, recorded: Mapping[str, Status]) -> Data:
    """The pieces as they stand, in the colours of a phase that is to come or, with its statuses, that was run."""
    sides, survey = position.sides, result.survey
    statuses = recorded or {name: own.status for name, own in result.units.items()}
    initials = {mode: language().show(term) for mode, term in INITIALS.items()}
    hq = say("HQ")
    return {
        "units": [
            [side, name, unit.hex, statuses[name] if side == result.side else "enemy", caption.strip()]
            for side, pieces in sides.items()
            for name, unit in pieces.units.items()
            for caption in [f"{hq if unit.hq else figure(unit.re)} {initials.get(unit.mode, '')}"]
        ],
        "marked": {
            side: [name for name, unit in own.units.items() if unit.out_of_supply] for side, own in sides.items()
        },
        "sources": sides[result.side].sources,
        "dumps": sides[result.side].dumps,
        "transports": [
            [side, name, own.hex, own.load] for side, pieces in sides.items() for name, own in pieces.transports.items()
        ],
        "extenders": list(result.extenders),
        "losses": sides[result.side].losses,
        "zones": survey.grid.labels(survey.zones),
        "rail": result.stretches,
        "railheads": result.railheads,
    }


def paths_of(result: Trace, name: str) -> list[tuple[str, ...]]:
    """From the unit to its railhead or dumps, by way of its HQ."""
    own = result.units[name]
    if own.route is None:
        return [(*share.route.hexes, _hex_of(result, name) if share.hq else share.dump) for share in own.shares]
    if own.hq:
        feed = result.units[own.hq]
        return [(*own.route.hexes, _hex_of(result, name)), *([] if feed.hq else paths_of(result, own.hq))]
    return [(*own.route.hexes, *filter(None, [own.railhead]))]


def reach_of(result: Trace, name: str) -> Mapping[str, str]:
    return supply.reach(result, name, within=REACH_WITHIN if is_large(result.position.map) else None)


def threats_of(result: Trace) -> list[supply.Threat]:
    return supply.threats(result, within=THREATS_WITHIN if is_large(result.position.map) else None)


def is_large(map: Map) -> bool:
    return len(map.grid.cells) > LARGE_MAP


def _hex_of(result: Trace, name: str) -> str:
    return result.position.sides[result.side].units[name].hex
