"""What each tab of the panel beside the map shows."""

from etatmajor.reports.supply import messages
from etatmajor.reports.supply.documents import summary_document, supplier, totals, units_document
from etatmajor.reports.supply.logistics.dumps import reach_lines
from etatmajor.reports.supply.words import FACES, STATUSES, Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Pin, Trace, Unit
from etatmajor.supply.advice.notes import notes
from etatmajor.supply.editing.losses import debtors
from etatmajor.supply.editing.map import MULTI_TRACK, gauges_of
from etatmajor.supply.editing.pieces import pinned_to
from etatmajor.supply.map import RAIL
from etatmajor.supply.phase import GRADE
from etatmajor.supply.position import MARKERS
from etatmajor.supply.search.suppliers import Survey
from etatmajor.supply.stations import owner_of, stations_of
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, html, language, say
from etatmajor.web.supply.dice import attrition_fields
from etatmajor.web.supply.fields import modes, named, station_field
from etatmajor.web.supply.kinds import kinds_by_use
from etatmajor.web.supply.phases import for_the_site

MOST_LISTED = 30


def picked(board: Board, form: Form) -> Unit | None:
    pieces = board.position.sides.get(form["owner"])
    return pieces.units.get(form["unit"]) if pieces else None


def play(board: Board, result: Trace, form: Form) -> Data:
    side, words = result.side, Words(board.position, language())
    unit = picked(board, form)
    hex = unit.hex if unit else form["hex"]
    present = ((name, result.units[name]) for name in board.position.sides[side].units)  # a phase may have cost some
    failing = sorted((GRADE[own.status], name, own.status) for name, own in present if not own.traces)
    context = {
        "totals": totals(result, words),
        "failing": [(name, status, words.status(status)) for _, name, status in failing[:MOST_LISTED]],
        "more": max(0, len(failing) - MOST_LISTED),
        "legend": [(status, words.status(status)) for status in STATUSES],
        "no_source": not board.position.sides[side].sources,
        "lost_stations": lost_stations(board),
    }
    if hex in board.map.grid.cell:
        context |= _hex(board, hex, words)
    if unit:
        context |= {"unit": unit, "owner": form["owner"], "owner_name": words.side(form["owner"]), "modes": modes()}
        context["faces"] = named(FACES) if unit.mode in MARKERS else []
        context["pinned_to"] = words.join(pinned_to(board.position.sides[form["owner"]], hq=unit.name))
        searched = result.position is board.position and form["owner"] == side
        survey = result.survey if searched else Survey(board.position, form["owner"])
        context["in_reach"] = reach_lines(survey, unit.name, words)
    return context | (_supply(result, unit, words) if unit and form["owner"] == side else {})


def _hex(board: Board, hex: str, words: Words) -> Data:
    map, sides = board.map, board.position.sides
    return {
        "hex": hex,
        "where": f"{words.place(hex)} · {words.kinds(map.terrains(hex))}",
        "station": hex in stations_of(board.position) and station_field(board, "", owner_of(board.position, hex)),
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


def owed(board: Board, side: str) -> Data:
    """What is left of the phase that was run, which heads the Units tab and the Phase tab."""
    words, pieces = Words(board.position, language()), board.position.sides[side]
    hexes = sorted(pieces.losses, key=board.map.grid.cell.__getitem__)  # so that no button moves under a finger
    return {
        "just_run": board.just_run(side),
        "owed": [(hex, words.place(hex), pieces.losses[hex], debtors(pieces, hex)) for hex in hexes],
    }


def lost_stations(board: Board) -> str:
    """A warning that heads the Units tab and the Map tab, or nothing."""
    words = Words(board.position, language())
    lost = [f"{words.place(hex)} – {words.side(side)}" for hex, side in board.lost_stations.items()]
    if not lost:
        return ""
    return say(
        "These stations lost their railway, name or port, and so their owner: {stations}. Undo that, or give each an "
        "owner once it is a station again.",
        stations=words.some(lost),
    )


def phase(board: Board, result: Trace, form: Form) -> Data:
    words = Words(board.position, language())
    return {
        "summary": html(for_the_site(summary_document(result, words.language)[1:], result)),
        "noted": bool(notes(result)),
        "tokens": result.spent,
        "stacks": [
            (words.place(hex), words.some(own.units), attrition_fields(hex)) for hex, own in result.attrition.items()
        ],
        "last": board.last_phase(result.side),
        "phases": len(board.phases),
    }


def paint(board: Board, result: Trace, form: Form) -> Data:
    map, words = board.map, Words(board.position, language())
    kinds = kinds_by_use(map)
    terrain, hexsides, lines = kinds["terrain"], kinds["hexsides"], [kind for kind in kinds["line"] if kind != RAIL]
    rails = [(RAIL, g, f"{words.kind(RAIL)}, {words.gauge(g)}") for g in gauges_of(map) if RAIL in map.costs]
    rails += [(RAIL, gauge + MULTI_TRACK, say("{railway}, multi-track", railway=name)) for _, gauge, name in rails]
    eraser = ("", "", say("rub out"))
    return {
        "scan": board.scan,
        "lost_stations": lost_stations(board),
        "brushes": [
            ("terrain", say("Terrain"), [(kind, "", words.kind(kind)) for kind in terrain]),
            ("hexsides", say("Hexsides"), [*((kind, "", words.kind(kind)) for kind in hexsides), eraser]),
            ("line", say("Roads and railways"), [*((kind, "", words.kind(kind)) for kind in lines), *rails, eraser]),
        ],
    }


TABS = {"play": play, "phase": phase, "paint": paint}
