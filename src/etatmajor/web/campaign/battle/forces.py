"""A battle's two forces face to face, for `forces.html`: as they go in, and as they come out."""

from typing import Any

from etatmajor.campaign import Code, Formation, Sheet, Sighting, View, quick_battle
from etatmajor.campaign.model.rulings import CampaignRuling
from etatmajor.core import translatable
from etatmajor.core.names import upper_first
from etatmajor.reports.campaign.sentences import is_worth_telling
from etatmajor.reports.campaign.solo import winner_of
from etatmajor.reports.campaign.wording import TYPES, Wording
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import say

# What became of a formation. The enemy's view has only the last.
_FATES = {
    Code.REDEPLOYED: translatable("Taken back to the front, in {to}"),
    Code.DESTROYED: translatable("Destroyed"),
    Code.GARRISON_FELL: translatable("The garrison has fallen"),
    Code.RETREATED: translatable("Falls back to {to}"),
    Code.HOLDS_ON: translatable("Holds on"),
    Code.TRAPPED: translatable("Trapped, with no way out"),
    Code.PURSUIT_FAILED: translatable("Pursues in vain"),
    Code.PURSUED: translatable("Pursues into {to}"),
    Code.RAN_DOWN: translatable("Pursues into {to}"),
    Code.CAUGHT: translatable("Caught by its pursuers"),
    Code.SEEN_LEAVING: translatable("Has left the field"),
}
_GONE = (Code.DESTROYED, Code.GARRISON_FELL)


def own_first(visit: Visit) -> list[str]:
    return sorted(visit.viewer.now.sides, key=lambda side: side != visit.viewer.own_side)


def going_in(visit: Visit, sheet: Sheet, seen: View) -> list[dict[str, Any]]:
    """An enemy's formation is only a `Sighting`, so it has no strength to show (C27)."""
    words, forces = visit.wording(seen), quick_battle.forces(seen, sheet)
    return [
        {
            "side": side,
            "role": sheet.attacker and (say("Attacker") if side == sheet.attacker else say("Defender")),
            "points": sheet.points.get(side),
            "units": [_unit(piece, sheet, words) for piece in forces[side]],
        }
        for side in own_first(visit)
    ]


def _unit(piece: Formation | Sighting, sheet: Sheet, words: Wording) -> dict[str, Any]:
    key, kind = f"{piece.side}/{piece.number}", words.term(TYPES, piece.type)
    own = piece if isinstance(piece, Formation) else None
    marks = {
        say("in command"): sheet.commanders[piece.side] == piece.number,
        say("by air"): key in sheet.airborne,
        say("out of supply"): key in (words.view.unsupplied or ()),
    }
    return {
        "key": key,
        "piece": piece,
        "name": (own and own.name) or upper_first(kind),
        "notes": [*([own.officer] if own and own.officer else []), *(mark for mark, holds in marks.items() if holds)],
        "strength": own and own.strength,
    }


def coming_out(visit: Visit, before: View, after: View) -> list[dict[str, Any]]:
    """The same, with each formation's loss and fate."""
    assert after.settled
    forces, words = going_in(visit, after.settled, before), visit.wording(after)
    winner = winner_of(after)
    for force in forces:
        for unit in force["units"]:
            unit |= _aftermath(unit["key"], [each for each in after.rulings if each.about == unit["key"]], words)
        known = after.side in (None, force["side"])
        force |= {"points": None, "won": force["side"] == winner, "secret": not known}
        force["lost"] = sum(unit["loss"].get("total", 0) for unit in force["units"]) if known else None
    return forces


def _aftermath(key: str, rulings: list[CampaignRuling], words: Wording) -> dict[str, Any]:
    view, codes = words.view, {each.code for each in rulings}
    gone, left = not codes.isdisjoint(_GONE), view.formations.get(key)
    loss: Any = next((each.facts for each in rulings if each.code in (Code.LOST, Code.LOST_FOR_GOOD)), {})
    fates = [
        say(_FATES[each.code], to=words.region(each.facts.get("to")))
        for each in rulings
        if each.code in _FATES and is_worth_telling(each, words)
    ]
    sighted = next((each for each in view.sightings if f"{each.side}/{each.number}" == key), None)
    if sighted and view.settled and sighted.region != view.settled.region:
        fates = [say("Next seen in {region}", region=words.region(sighted.region))]
    changes = {"piece": left, "strength": left.strength} if left else {"strength": 0} if gone else {}
    return changes | {"loss": loss, "gone": gone, "fates": fates or [say("Stays on the field")]}
