"""A check, or a step of play, as values that JSON can hold."""

from dataclasses import asdict
from typing import Any

from etatmajor.core import Ruling
from etatmajor.reports.language import Language
from etatmajor.reports.skirmish.sentences import sentence
from etatmajor.skirmish import Check, Outcome, Roster, Unit, UnitCheck
from etatmajor.skirmish.roster import ids


def check_json(roster: Roster, found: Check, *, language: Language | None = None) -> dict[str, Any]:
    """A check as plain values, for JSON."""
    return {
        "units": {name: _checked(roster.units[name], unit) for name, unit in found.units.items()},
        "warnings": [ruling_json(warning, roster, language) for warning in found.warnings],
        "rulings": [ruling_json(ruling, roster, language) for ruling in found.rulings],
    }


def outcome_json(outcome: Outcome, *, language: Language | None = None) -> dict[str, Any]:
    """A step of play as plain values, for JSON."""
    roster = outcome.roster
    return {
        "turn": roster.turn,
        "in_action": roster.in_action,
        "units": {name: _played(unit) for name, unit in roster.units.items()},
        "rulings": [ruling_json(ruling, roster, language) for ruling in outcome.rulings],
    }


def ruling_json(ruling: Ruling, roster: Roster, language: Language | None) -> dict[str, Any]:
    facts = dict(ruling.facts)
    head = {"unit": facts.pop("unit"), "figure": facts.pop("figure"), "rule": ruling.rule, "code": ruling.code}
    return head | {"message": sentence(ruling, roster, language=language), "facts": facts}


def _checked(unit: Unit, found: UnitCheck) -> dict[str, Any]:
    return {
        "fire": list(found.fire),
        "morale": found.morale,
        "formed": list(found.formed),
        "dispersed": list(found.dispersed),
        "fire_groups": [{"figures": list(group.figures), "fire": list(group.fire)} for group in found.fire_groups],
        "morale_tests": dict(found.morale_tests),
        "can_split": found.can_split,
        "links": list(map(asdict, found.links)),
        "sheet": _sheet(unit),
    }


def _played(unit: Unit) -> dict[str, Any]:
    return {
        "sheet": _sheet(unit),
        "formed": list(ids(unit.formed)),
        "dispersed": list(ids(unit.dispersed)),
        "casualties": [figure.id for figure in unit.figures if figure.casualty],
        "wounds": {figure.id: figure.wounds for figure in unit.figures if figure.wounds},
        "must_return": [figure.id for figure in unit.dispersed if figure.must_return],
    }


def _sheet(unit: Unit) -> dict[str, Any] | None:
    return {"fire": list(unit.sheet[-1].fire), "morale": unit.sheet[-1].morale} if unit.sheet else None
