"""A view as the JSON of the rulebook."""

from typing import Any

from etatmajor.campaign import Formation, Order, Refusal, Sheet, Sighting, StandingOrder, View
from etatmajor.campaign.model.orders import Caution, doubts
from etatmajor.campaign.model.rulings import CampaignRuling
from etatmajor.campaign.model.settings import SHEETS
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language


def view_json(view: View, *, language: Language | None = None) -> dict[str, Any]:
    """The view as plain values, for JSON. The keys are in docs/campaign-files.md."""
    words = Wording(view, language or Language())
    sides = [view.side] if view.side else view.sides
    data = {
        "date": view.date.isoformat(),
        "formations": {key: _formation(formation, view) for key, formation in view.formations.items()},
        "removed": list(view.removed),
        "owners": dict(view.owners),
        "battles": [_battle(sheet) for sheet in view.battles],
        "orders": {side: [order_data(order, words) for order in view.orders if order.side == side] for side in sides},
        "moves": [
            {"formation": move.formation, "kind": str(move.kind), "route": list(move.route)} for move in view.moves
        ],
        "participation": sorted({name for names in view.participation.values() for name in names}),
        "absent": list(view.absent),
        "refused": [refusal_data(refusal, words.language) for refusal in view.refused],
        "warnings": [warning_data(warning, words.language) for warning in doubts(view.orders)],
        "rulings": [_ruling(ruling, words) for ruling in view.rulings],
    }
    if view.arrivals:
        data["arrivals"] = {key: _arrival(formation) for key, formation in view.arrivals.items()}
    if view.briefings:
        data["briefings"] = {reader: dict(texts) for reader, texts in view.briefings.items()}
    return data | ({"side": view.side, "sightings": list(map(_sighting, view.sightings))} if view.side else {})


def _formation(formation: Formation, view: View) -> dict[str, Any]:
    data: dict[str, Any] = {
        "region": formation.region,
        "strength": formation.strength,
        "men": formation.men,
        "materiel": formation.materiel,
        "entrenched": formation.entrenched,
        "at_sea": formation.region is None,
        "type": formation.type,
        "size": formation.size,
        "officer": formation.officer,
        "caught": formation.caught,
    }
    if formation.name:
        data["name"] = formation.name
    if formation.standing:
        data["standing"] = standing_data(formation.standing)
    if computer_plays(formation, view.settings):
        data["computer"] = True
    return data if view.unsupplied is None else data | {"supplied": formation.key not in view.unsupplied}


def _sighting(seen: Sighting) -> dict[str, Any]:
    return {"side": seen.side, "number": seen.number, "type": seen.type, "size": seen.size, "region": seen.region}


def _arrival(f: Formation) -> dict[str, Any]:
    return {"arrives": str(f.arrives), "region": f.region, "type": f.type, "size": f.size, "name": f.name}


def _battle(sheet: Sheet) -> dict[str, Any]:
    return {
        "id": sheet.id,
        "region": sheet.region,
        "date": sheet.date.isoformat(),
        "forces": {side: list(numbers) for side, numbers in sheet.forces.items()},
        "commanders": dict(sheet.commanders),
        "type": sheet.type,
        "attacker": sheet.attacker,
        "points": dict(sheet.points),
        "airborne": list(sheet.airborne),
        "turns": sheet.turns,
        "setup_turns": sheet.setup_turns,
        "map": list(sheet.map),
        "title": sheet.title,
        "continued": sheet.continued,
        **({"budgets": _budgets(sheet)} if sheet.men else {}),
        **({} if sheet.preset == SHEETS[0] else {"preset": sheet.preset, "mission": sheet.mission}),
    }


def _budgets(sheet: Sheet) -> dict[str, Any]:
    return {side: {"men": men, "materiel": sheet.points[side] - men} for side, men in sheet.men.items()}


def standing_data(order: StandingOrder) -> dict[str, Any]:
    return {"posture": str(order.posture), "attitude": str(order.attitude), "to": order.to, "turns": order.turns}


def order_data(order: Order, words: Wording | None = None) -> dict[str, Any]:
    """The keys of C31 are there only where they apply, and the computer's reason only with `words`."""
    reason = words and words.reason(order)
    more = {"standing": str(order.standing), "goal": order.goal, "source": order.source, "reason": reason}
    return {
        "number": order.number,
        "posture": str(order.posture),
        "attitude": str(order.attitude),
        "by": str(order.by),
        "to": list(order.to),
        **{name: value for name, value in more.items() if value},
    }


def warning_data(warning: Caution, language: Language) -> dict[str, Any]:
    return {"side": warning.side, "line": warning.line, "message": language.show(warning.cause), "text": warning.text}


def refusal_data(refusal: Refusal, language: Language) -> dict[str, Any]:
    message = language.show(refusal.cause)
    return {"side": refusal.side, "line": refusal.line, "message": message, "rule": refusal.rule, "text": refusal.text}


def _ruling(ruling: CampaignRuling, words: Wording) -> dict[str, Any]:
    facts = {**ruling.facts, **ruling.hidden}
    return {
        "formation": ruling.about,
        "rule": ruling.rule,
        "message": sentence(ruling, words),
        "code": str(ruling.code),
        "facts": {name: str(value) if isinstance(value, str) else value for name, value in facts.items()},
    }
