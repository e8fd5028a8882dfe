"""A check, or a step of play, as a document."""

from collections.abc import Iterable, Sequence

from etatmajor.core import Ruling, Term, terms
from etatmajor.reports.document import Bullets, Document, Grid, Heading, Paragraph
from etatmajor.reports.language import Language
from etatmajor.reports.skirmish.sentences import sentence, uses_stand_in
from etatmajor.reports.skirmish.words import description, slashed, stage
from etatmajor.skirmish import Check, Entry, Outcome, Roster, Unit, UnitCheck
from etatmajor.skirmish.roster import ids

_COLUMNS = terms("unit sheet", ("Unit", "Living", "Fire", "Morale", "Dispersed", "Wounds"))


def check_document(roster: Roster, found: Check, *, language: Language | None = None) -> Document:
    """A table of the units, then each one's rulings, then the warnings."""
    language = language or Language()
    document: Document = [Heading(roster.title or language.say("Formation check"), 1)]
    document.append(_grid([(unit, found.units[name]) for name, unit in roster.units.items()], language))
    if waiting := [
        language.say("{unit} {fire} and {morale}", unit=unit.id, fire=slashed(entry.fire), morale=entry.morale)
        for unit in roster.units.values()
        for entry in unit.sheet[-1:]
        if (entry.fire, entry.morale) != (found.units[unit.id].fire, found.units[unit.id].morale)
    ]:
        still = language.say("Until the morale phase, the sheets still say (K5): {values}", values="; ".join(waiting))
        document.append(Paragraph(still))
    document += _by_unit(found.rulings, roster, language)
    if found.warnings:
        warnings = [f"{warning.about}: {sentence(warning, roster, language=language)}" for warning in found.warnings]
        document += [Heading(language.show(Term("skirmish report", "Warnings"))), Bullets(warnings)]
    return document + _stand_in_note(found.rulings, language)


def outcome_document(outcome: Outcome, *, language: Language | None = None) -> Document:
    """What a step of play did, then the sheets of the units that it touched."""
    roster, language = outcome.roster, language or Language()
    document: Document = [Heading(language.show(stage(roster)), 1), *_by_unit(outcome.rulings, roster, language)]
    touched = {ruling.facts["unit"] for ruling in outcome.rulings}
    if written := [(unit, unit.sheet[-1]) for unit in roster.units.values() if unit.id in touched and unit.sheet]:
        document += [Heading(language.say("On the sheets")), _grid(written, language)]
    if failed := [ruling.about for ruling in outcome.rulings if ruling.code == "failed"]:
        document.append(Paragraph(language.say("Must move toward the unit (K8): {figures}.", figures=failed)))
    if not outcome.rulings:
        document.append(Paragraph(language.say("No figure has changed.")))
    elif roster.in_action:
        document.append(Paragraph(language.say("Fire and morale change on the sheet in the morale phase (K5).")))
    return document + _stand_in_note(outcome.rulings, language)


def character_document(conversion: Ruling, language: Language) -> Document:
    return [Paragraph(sentence(conversion, Roster({}), language=language)), *_stand_in_note([conversion], language)]


def _grid(units: Sequence[tuple[Unit, UnitCheck | Entry]], language: Language) -> Grid:
    rows = [
        (
            unit.id,
            f"{len(unit.living)}/{len(unit.figures)}",
            slashed(values.fire),
            str(values.morale),
            ", ".join(values.dispersed if isinstance(values, UnitCheck) else ids(unit.dispersed)),
            ", ".join(f"{figure.id} ({figure.wounds})" for figure in unit.living if figure.wounds),
        )
        for unit, values in units
    ]
    return Grid([language.show(name) for name in _COLUMNS.values()], rows)


def _by_unit(rulings: Iterable[Ruling], roster: Roster, language: Language) -> Document:
    said: dict[str, list[str]] = {}
    for ruling in rulings:
        said.setdefault(ruling.facts["unit"], []).append(sentence(ruling, roster, language=language))
    document: Document = []
    for name, sentences in said.items():
        unit = roster.units[name]
        title = f"{unit.name} ({name})" if unit.name else name
        document += [Heading(f"{title} · {description(unit, language)}"), Bullets(sentences)]
    return document


def _stand_in_note(rulings: Iterable[Ruling], language: Language) -> Document:
    note = language.say("* Stand-in value, not the game's own. To correct it, see `etatmajor skirmish rules`.")
    return [Paragraph(note)] if any(map(uses_stand_in, rulings)) else []
