"""A supply phase as plain values, ready for JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

from etatmajor.core import Ruling
from etatmajor.reports.language import Language
from etatmajor.reports.supply.sentences import message, sentence
from etatmajor.reports.supply.words import Words
from etatmajor.supply import Map, Route, Supply, Trace
from etatmajor.supply.advice.explain import explainer, steps
from etatmajor.supply.advice.notes import notes
from etatmajor.supply.advice.shortfalls import plain
from etatmajor.supply.phase import STATUSES

Json = dict[str, Any]

_NO_ROUTE = {"cost": None, "path": None, "mobility": None, "steps": None}


def trace_json(result: Trace, *, language: Language | None = None, units: Iterable[str] | None = None) -> Json:
    """The supply phase as plain values, for JSON. With `units`, only those are listed."""
    data = lazy_trace_json(result, language, units)
    return data | {"units": dict(data["units"])}


def lazy_trace_json(result: Trace, language: Language | None, units: Iterable[str] | None = None) -> Json:
    """The same, but "units" yields each name and value in turn: together they may take 200 MB."""
    words, rulings = Words(result.position, language), explainer(result)
    told = result.survey.units.values() if units is None else result.position.units(result.side, units)
    return {
        "side": result.side,
        "units": ((unit.name, unit_json(result.units[unit.name], rulings(unit), words)) for unit in told),
        "railheads": result.railheads,
        "controlled_rail": result.controlled_rail,
        "open_rail": result.open_rail,
        "extenders": {
            hex: supply_json(supply, result.position.map) | {"rail": supply.rail}
            for hex, supply in result.extenders.items()
        },
        "tokens": result.tokens,
        "loads": result.loads,
        "refills": {name: vars(refill) for name, refill in result.refills.items()},
        "wasted": result.wasted,
        "attrition": {hex: vars(check) for hex, check in result.attrition.items()},
        "re": totals_json(result),
        "exact": result.exact,
        "notes": [_ruling(note) | {"message": sentence(note, words)} for note in notes(result)],
    }


def unit_json(supply: Supply, rulings: Sequence[Ruling], words: Words) -> Json:
    return supply_json(supply, words.position.map) | {
        "message": message(rulings, words),
        "rulings": list(map(_ruling, rulings)),
    }


def _ruling(ruling: Ruling) -> Json:
    return {"rule": ruling.rule, "code": ruling.code, "facts": ruling.facts}


def supply_json(supply: Supply, map: Map) -> Json:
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


def totals_json(result: Trace) -> Json:
    return {status: plain(result.re(status)) for status in STATUSES}
