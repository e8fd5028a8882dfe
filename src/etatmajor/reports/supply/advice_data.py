"""Advice as plain values, ready for JSON."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Any

from etatmajor.reports.language import Language
from etatmajor.reports.supply.advice import fix_sentence
from etatmajor.reports.supply.data import Json, supply_json, totals_json, unit_json
from etatmajor.reports.supply.words import Words
from etatmajor.supply import Change, Fix, Status, Threat, Trace, WhatIf, explain
from etatmajor.supply.advice.shortfalls import plain

_CHANGES = {"SetMode": "mode", "SetEating": "eat", "SetPin": "pin"}


def what_if_json(trial: WhatIf, language: Language | None = None) -> Json:
    words, map = Words(trial.after.position, language), trial.after.position.map
    rulings = explain(trial.after, units=[shift.unit for shift in trial.shifts if shift.after])
    return {
        "changes": [_change(change) for change in trial.changes],
        "units": {
            shift.unit: {
                "before": shift.before and supply_json(shift.before, map),
                "after": shift.after and unit_json(shift.after, rulings[shift.unit], words),
            }
            for shift in trial.shifts
        },
        "re": {"before": totals_json(trial.before), "after": totals_json(trial.after)},
        "tokens": {"before": trial.before.tokens, "after": trial.after.tokens},
        "stocks": {name: {"before": old, "after": new} for name, old, new in trial.stocks},
        "exact": trial.before.exact and trial.after.exact,
    }


def fixes_json(result: Trace, found: Mapping[str, Sequence[Fix]], language: Language | None = None) -> Json:
    words = Words(result.position, language)

    def entry(fix: Fix) -> Json:
        changes = [_change(change) for change in fix.changes]
        return vars(fix) | {"changes": changes, "harm": plain(fix.harm), "message": fix_sentence(fix, words)}

    return {"fixes": {name: [entry(fix) for fix in own] for name, own in found.items()}}


def threat_json(threat: Threat) -> Json:
    return vars(threat) | {"re": plain(threat.re), "out": plain(threat.out)}


def reach_json(name: str, hexes: Mapping[str, Status]) -> Json:
    return {"unit": name, "hexes": hexes}


def _change(change: Change) -> Json:
    def table(items: list[tuple[str, Any]]) -> Json:
        return {key: plain(value) if isinstance(value, Fraction) else value for key, value in items}

    kind = type(change).__name__
    found = {
        "kind": _CHANGES.get(kind, re.sub("(?<=.)(?=[A-Z])", " ", kind).lower()),
        **asdict(change, dict_factory=table),
    }
    return {key: value for key, value in found.items() if value or key != "face"}
