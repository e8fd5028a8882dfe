"""What each tab of the panel beside the map shows."""

from etatmajor.formats.importing.terrain import HEXSIDES, LINES, kind_of
from etatmajor.reports.supply import messages
from etatmajor.reports.supply.documents import losses_document, summary_document, supplier, totals, units_document
from etatmajor.reports.supply.words import STATUSES, Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Pin, Trace, Unit
from etatmajor.supply.editing.map import gauges_of
from etatmajor.supply.map import RAIL
from etatmajor.supply.phase import GRADE
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, html, language, say
from etatmajor.web.supply import scene
from etatmajor.web.supply.fields import modes

MOST_LISTED = 30


def picked(board: Board, form: Form) -> Unit | None:
    pieces = board.position.sides.get(form["owner"])
    return pieces.units.get(form["unit"]) if pieces else None


def play(board: Board, side: str, form: Form) -> Data:
    result, words = board.trace(side), Words(board.position, language())
    unit = picked(board, form)
    hex = unit.hex if unit else form["hex"]
    failing = sorted((GRADE[own.status], name, own.status) for name, own in result.units.items() if not own.traces)
    context = {
        "totals": totals(result, words),
        "failing": [(name, status, words.status(status)) for _, name, status in failing[:MOST_LISTED]],
        "more": max(0, len(failing) - MOST_LISTED),
        "legend": [(status, words.status(status)) for status in STATUSES],
        "no_source": not board.position.sides[side].sources,
    }
    if hex in board.map.grid.cell:
        context |= _hex(board, hex, words)
    if unit:
        context |= {"unit": unit, "owner": form["owner"], "modes": modes()}
    return context | (_supply(result, unit, words) if unit and form["owner"] == side else {})


def _hex(board: Board, hex: str, words: Words) -> Data:
    map, sides = board.map, board.position.sides
    return {
        "hex": hex,
        "where": f"{words.place(hex)} · {words.kind(map.hexes.get(hex, map.terrain))}",
        "stack": [(side, name) for side, own in sides.items() for name, unit in own.units.items() if unit.hex == hex],
    }


def _supply(result: Trace, unit: Unit, words: Words) -> Data:
    own, pieces = result.units[unit.name], result.position.sides[result.side]
    pin = pieces.pins.get(unit.formation or unit.name, Pin())
    railheads = dict.fromkeys([*filter(None, [pin.railhead]), *result.railheads])
    return {
        "supply": own,
        "supplier": supplier(own, words),
        "why": messages(result, language=words.language, units=[unit.name])[unit.name],
        "steps": html(units_document(result, [unit.name], words.language)[2:]),
        "pinned": pin != Pin(),
        "pin": pin,
        "hqs": [other.name for other in pieces.units.values() if other.hq],
        "railheads": [(hex, words.place(hex)) for hex in railheads],
        "dumps": [(hex, words.place(hex)) for hex in pieces.dumps],
    }


def phase(board: Board, side: str, form: Form) -> Data:
    result, words, pieces = board.trace(side), Words(board.position, language()), board.position.sides[side]
    for_commands = losses_document(board.position, side, words.language)
    marked = [unit for unit in pieces.units.values() if unit.out_of_supply]
    return {
        "summary": html([b for b in summary_document(result, words.language)[1:] if b not in for_commands]),
        "tokens": sum(result.tokens.values()),
        "stacks": len(result.attrition),
        "last": board.last_phase(side),
        "owed": [(words.place(hex), n, [u for u in marked if u.hex == hex]) for hex, n in pieces.losses.items()],
    }


def paint(board: Board, side: str, form: Form) -> Data:
    map, words = board.map, Words(board.position, language())
    fills, drawn = scene.terrain_fills(map), {line.kind for line in map.lines}
    # A name of the user's could be terrain, a hexside or a line, until it is used as one.
    used = {map.terrain, *map.hexes.values(), *map.hexsides, *drawn}
    own = [kind for kind in map.costs if not kind_of(kind) and kind not in used]
    hexsides = [k for k in map.costs if k in map.hexsides or k in own or kind_of(k) in HEXSIDES]
    lines = [k for k in map.costs if k != RAIL and (k in drawn or k in own or kind_of(k) in LINES)]
    names = {"standard": say("standard gauge"), "narrow": say("narrow gauge")}
    rails = [(RAIL, g, f"{words.kind(RAIL)}, {names.get(g, g)}") for g in gauges_of(map) if RAIL in map.costs]
    rubber = ("", "", say("rub out"))
    return {
        "scan": board.scan,
        "brushes": [
            ("terrain", say("Terrain"), [(kind, "", words.kind(kind)) for kind in fills]),
            ("hexsides", say("Hexsides"), [*((kind, "", words.kind(kind)) for kind in hexsides), rubber]),
            ("line", say("Roads and railways"), [*((kind, "", words.kind(kind)) for kind in lines), *rails, rubber]),
        ],
    }


TABS = {"play": play, "phase": phase, "paint": paint}
