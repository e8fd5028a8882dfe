"""Results as plain values, ready for JSON."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Any

from etatmajor.core import Ruling
from etatmajor.reports.language import Language
from etatmajor.reports.supply.advice import fix_sentence
from etatmajor.reports.supply.sentences import message, sentence
from etatmajor.reports.supply.words import Words
from etatmajor.supply import Change, Fix, Map, Route, Status, Supply, Threat, Trace, WhatIf, explain
from etatmajor.supply.advice.explain import steps
from etatmajor.supply.advice.notes import notes
from etatmajor.supply.advice.shortfalls import plain
from etatmajor.supply.phase import STATUSES

Json = dict[str, Any]

_NO_ROUTE = {"cost": None, "path": None, "mobility": None, "steps": None}
_CHANGES = {"SetMode": "mode", "SetEating": "eat", "SetPin": "pin"}


def trace_json(result: Trace, *, language: Language | None = None, units: Iterable[str] | None = None) -> Json:
    """The supply phase as plain values, for JSON. With `units`, only those are listed."""
    words = Words(result.position, language)
    return {
        "side": result.side,
        "units": {
            name: _unit(result.units[name], found, words) for name, found in explain(result, units=units).items()
        },
        "railheads": result.railheads,
        "controlled_rail": result.controlled_rail,
        "open_rail": result.open_rail,
        "extenders": {
            hex: _supply(supply, result.position.map) | {"rail": supply.rail}
            for hex, supply in result.extenders.items()
        },
        "tokens": result.tokens,
        "loads": result.loads,
        "refills": {name: vars(refill) for name, refill in result.refills.items()},
        "wasted": result.wasted,
        "attrition": {hex: vars(check) for hex, check in result.attrition.items()},
        "re": _totals(result),
        "exact": result.exact,
        "notes": [_ruling(note) | {"message": sentence(note, words)} for note in notes(result)],
    }


def what_if_json(trial: WhatIf, language: Language | None = None) -> Json:
    words, map = Words(trial.after.position, language), trial.after.position.map
    rulings = explain(trial.after, units=[shift.unit for shift in trial.shifts if shift.after])
    return {
        "changes": [_change(change) for change in trial.changes],
        "units": {
            shift.unit: {
                "before": shift.before and _supply(shift.before, map),
                "after": shift.after and _unit(shift.after, rulings[shift.unit], words),
            }
            for shift in trial.shifts
        },
        "re": {"before": _totals(trial.before), "after": _totals(trial.after)},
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


def threats_json(found: Iterable[Threat]) -> Json:
    return {"threats": [vars(threat) | {"re": plain(threat.re), "out": plain(threat.out)} for threat in found]}


def reach_json(name: str, hexes: Mapping[str, Status]) -> Json:
    return {"unit": name, "hexes": hexes}


def _unit(supply: Supply, rulings: Sequence[Ruling], words: Words) -> Json:
    return _supply(supply, words.position.map) | {
        "message": message(rulings, words),
        "rulings": list(map(_ruling, rulings)),
    }


def _ruling(ruling: Ruling) -> Json:
    return {"rule": ruling.rule, "code": ruling.code, "facts": ruling.facts}


def _supply(supply: Supply, map: Map) -> Json:
    return {
        "status": supply.status,
        "railhead": supply.railhead,
        "hq": supply.hq,
        **(_route(supply.route, map) if supply.route else _NO_ROUTE),
        "eats": [
            {"dump": share.dump, "re": plain(share.re), "hq": share.hq, **_route(share.route, map)}
            | ({"transports": share.transports} if share.transports else {})
            for share in supply.shares
        ],
    }


def _route(route: Route, map: Map) -> Json:
    walked = [
        {"hex": step.hex, "cost": plain(step.cost), "kinds": step.kinds}
        | ({"bridged": step.bridged} if step.bridged else {})
        for step in steps(map, route)
    ]
    return {"cost": plain(route.cost), "path": route.hexes, "mobility": route.mobility, "steps": walked}


def _totals(result: Trace) -> Json:
    return {status: plain(result.re(status)) for status in STATUSES}


def _change(change: Change) -> Json:
    def table(items: list[tuple[str, Any]]) -> Json:
        return {key: plain(value) if isinstance(value, Fraction) else value for key, value in items}

    kind = type(change).__name__
    found = {
        "kind": _CHANGES.get(kind, re.sub("(?<=.)(?=[A-Z])", " ", kind).lower()),
        **asdict(change, dict_factory=table),
    }
    return {key: value for key, value in found.items() if value or key != "face"}
