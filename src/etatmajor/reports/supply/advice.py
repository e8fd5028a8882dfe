"""Advice as documents: what if, fixes, threats and reach."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from etatmajor.core import argument_hint, terms
from etatmajor.core.numbers import figure
from etatmajor.reports.document import Bullets, Document, Grid, Heading, Paragraph
from etatmajor.reports.language import Language
from etatmajor.reports.supply.documents import causes, inexact, located, supplier, totals
from etatmajor.reports.supply.sentences import messages
from etatmajor.reports.supply.words import FACES, MODES, STATUSES, STOCKS, Words
from etatmajor.supply import Add, Change, Fix, Move, Remove, SetEating, SetMode, SetPin, Status, Threat, Trace, WhatIf
from etatmajor.supply.advice.supply_changes import (
    AddDump,
    AddExtender,
    AddTransport,
    MoveDump,
    MoveExtender,
    MoveTransport,
    SupplyChange,
)
from etatmajor.supply.advice.what_if import UnitChange
from etatmajor.supply.grid import STRIDE

_SHIFT_COLUMNS = terms("supply column", ("Unit", "Before", "After"))
_THREAT_COLUMNS = terms("supply column", ("RE cut off", "RE out", "Hex", "Nearest enemy", "Units"))


def what_if_document(trial: WhatIf, language: Language | None = None) -> Document:
    words = Words(trial.after.position, language)
    _, before, after = header = words.header(_SHIFT_COLUMNS)
    rows = [
        [shift.unit, *(supplier(supply, words) if supply else "—" for supply in (shift.before, shift.after))]
        for shift in sorted(trial.shifts, key=lambda shift: (not shift.gain, shift.gain))
    ]
    rows += [
        [name, *(words.say("stocks {level}", level=STOCKS[level]) for level in levels)]
        for name, *levels in trial.stocks
    ]
    failing = [shift.unit for shift in trial.shifts if shift.after and not shift.after.traces]
    return [
        Heading(words.say("What if: {changes}", changes=_changes(trial.changes, words)), 1),
        Grid(header, rows) if rows else Paragraph(words.say("No unit’s supply changes.")),
        *([causes(trial.after, failing, words)] if failing else []),
        Bullets([f"{before} — {totals(trial.before, words)}", f"{after} — {totals(trial.after, words)}"]),
        *([] if trial.before.exact and trial.after.exact else [inexact(words)]),
    ]


def fixes_document(result: Trace, found: Mapping[str, Sequence[Fix]], language: Language | None = None) -> Document:
    words, document = Words(result.position, language), Document()
    for name, said in messages(result, language=language, units=found).items():
        document += [Heading(located(result, name)), Paragraph(said)]
        if found[name]:
            document.append(Bullets([fix_sentence(fix, words) for fix in found[name]]))
        elif result.units[name].traces:
            document.append(Paragraph(words.say("It has trace supply: there is nothing to fix.")))
        else:
            said = words.say("No small change helps. A longer move might{hint}.", hint=argument_hint("within"))
            document.append(Paragraph(said))
    return document or [Paragraph(words.say("No unit is out of supply."))]


def fix_sentence(fix: Fix, words: Words) -> str:
    what = _changes(fix.changes, words)
    if fix.kind == "attack":
        enemies = [change.unit for change in fix.changes if isinstance(change, Remove)]
        what = words.say("drive off {units}", units=words.join(enemies))
        if moves := [change for change in fix.changes if isinstance(change, Move)]:
            what = words.say("{attack}, then take the station: {changes}", attack=what, changes=_changes(moves, words))
    elif fix.kind == "station":
        what = words.say("take the station: {changes}", changes=what)
    elif fix.kind == "bridge":
        what = words.say("make a bridge: {changes}", changes=what)
    elif fix.kind == "negate":
        what = words.say("negate the zone: {changes}", changes=what)
    if fix.hexes:
        what += f" ({words.hexes(fix.hexes)})"
    parts = [f"{what[0].upper()}{what[1:]} → {words.status(fix.status)}."]
    if fix.also:
        parts.append(words.say("As near: {hexes}.", hexes=words.some(fix.also)))
    if fix.better:
        parts.append(words.say("Also better off: {units}.", units=words.some(fix.better)))
    if fix.worse:
        parts.append(words.say("But worse off: {units}.", units=words.some(fix.worse)))
    return " ".join(parts)


def threats_document(
    result: Trace, found: Sequence[Threat], language: Language | None = None, top: int = 20
) -> Document:
    """Hexes that do the same harm share a row, the nearest to the enemy first."""
    words = Words(result.position, language)
    heading = Heading(threats_title(result, words), 1)
    if not found:
        return [heading, Paragraph(words.say("There is no hex where one enemy unit would cut supply."))]
    alike: dict[object, list[Threat]] = {}
    for threat in found:
        alike.setdefault((threat.re, threat.out, threat.units), []).append(threat)
    rows = [
        [
            figure(same[0].re),
            figure(same[0].out),
            words.some((threat.hex for threat in same), 4),
            "—" if same[0].distance is None else words.hexes(same[0].distance),
            words.some(same[0].units, 5),
        ]
        for same in list(alike.values())[:top]
    ]
    said = words.say("Hexes where one enemy unit with a zone would cut supply: {count}. The worst:", count=len(found))
    return [heading, Paragraph(said), Grid(words.header(_THREAT_COLUMNS), rows)]


def reach_document(result: Trace, name: str, hexes: Mapping[str, Status], language: Language | None = None) -> Document:
    words = Words(result.position, language)
    lines = [
        words.say(
            "{where}: {cause}", where=f"{words.status(status)} ({words.hexes(len(own))})", cause=_spans(own, words)
        )
        for status in STATUSES
        if (own := [hex for hex, found in hexes.items() if found == status])
    ]
    nowhere = Paragraph(words.say("It would be out of supply everywhere."))
    return [Heading(reach_title(result, name, words), 1), Bullets(lines) if lines else nowhere]


def threats_title(result: Trace, words: Words) -> str:
    return words.say("Threats to supply: {side}", side=words.side(result.side))


def reach_title(result: Trace, name: str, words: Words) -> str:
    return words.say(
        "Where {unit} would be in supply", unit=located(result, result.position.unit(result.side, name).name)
    )


def _spans(hexes: Iterable[str], words: Words) -> list[str]:
    """Hexes that follow one another in a column, as "45.26–45.29"."""
    cell = words.position.map.grid.cell
    runs = groupby(enumerate(hexes), key=lambda item: (cell[item[1]] - item[0], cell[item[1]] // STRIDE))
    ends = ([hex for _, hex in run] for _, run in runs)
    return ["–".join(dict.fromkeys([run[0], run[-1]])) for run in ends]


def _changes(changes: Iterable[Change], words: Words) -> str:
    return words.join(
        _supply_change(change, words) if isinstance(change, SupplyChange) else _change(change, words)
        for change in changes
    )


def _supply_change(change: SupplyChange, words: Words) -> str:
    def place(hex: str) -> str:
        return words.place(words.position.hex(hex))

    match change:
        case AddDump(_, hex, tokens):
            return words.say("add {amount} at {hex}", amount=words.sp(tokens), hex=place(hex))
        case MoveDump(_, hex, to):
            return words.say("move the dump at {start} to {hex}", start=place(hex), hex=place(to))
        case AddTransport(side, piece):
            return words.say(
                "add {unit} ({side}) at {hex}", unit=piece.name, side=words.side(side), hex=place(piece.hex)
            )
        case MoveTransport(_, name, to):
            return words.say("move {unit} to {hex}", unit=name, hex=place(to))
        case AddExtender(_, extender):
            return words.say("add an extender at {hex}", hex=place(extender.hex))
        case MoveExtender(_, hex, to):
            return words.say("move the extender at {start} to {hex}", start=place(hex), hex=place(to))


def _change(change: UnitChange, words: Words) -> str:
    match change:
        case Move(_, unit, hex):
            return words.say("move {unit} to {hex}", unit=unit, hex=words.place(words.position.hex(hex)))
        case Add(side, added):
            hex = words.place(words.position.hex(added.hex))
            return words.say("add {unit} ({side}) at {hex}", unit=added.name, side=words.side(side), hex=hex)
        case Remove(_, unit):
            return words.say("remove {unit}", unit=unit)
        case SetMode(_, unit, mode, face):
            said = words.say("put {unit} in {mode}", unit=unit, mode=MODES.get(mode, mode))
            return f"{said} ({words.show(FACES.get(face, face))})" if face else said
        case SetEating(_, unit, eat):
            return words.say("let {unit} eat", unit=unit) if eat else words.say("keep {unit} from eating", unit=unit)
        case SetPin(_, name, pin):
            if choice := pin and (pin.hq or pin.railhead or pin.dump):
                return words.say("pin {name} to {choice}", name=name, choice=choice)
            return words.say("unpin {name}", name=name)
