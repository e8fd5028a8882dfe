"""A battle's odds and its dice, as a page shows them. The templates are `odds.html` and `thrown.html`."""

from typing import Any

from etatmajor.campaign import Code, Odds, Sheet
from etatmajor.campaign.advice import Prospect
from etatmajor.reports.campaign.by_dice import percent
from etatmajor.reports.campaign.map.style import side_colours
from etatmajor.reports.campaign.wording import Wording
from etatmajor.web.common.pages import say


def odds_bar(odds: Odds, words: Wording, side: str | None) -> dict[str, Any]:
    """Win, draw and loss for that side; with none, each side's wins in the colour of its counters."""
    first, second = sorted(words.view.sides, key=lambda each: each != side)
    names = [say("Win"), say("Draw"), say("Lose")] if side else [words.side(first), say("Draw"), words.side(second)]
    kinds = ("win", "draw", "loss") if side else ("", "draw", "")
    colours = side_colours(words.view)
    fills = colours[first].counter, "", colours[second].counter
    throws = odds.wins[first], odds.draws, odds.wins[second]
    return {
        "parts": [
            {
                "kind": kind,
                "fill": fills[index],
                "start": sum(throws[:index]),
                "throws": throws[index],
                "label": say("{what} {percent}%", what=names[index], percent=percent(throws[index])),
            }
            for index, kind in enumerate(kinds)
        ]
    }


def prospect_bar(prospect: Prospect, words: Wording, side: str) -> dict[str, Any]:
    sheet, odds, dug_in = prospect.sheet, prospect.odds, prospect.if_entrenched
    title = say(
        "Estimated odds: {force} in {region}", force=force_name(sheet, words, side), region=words.region(sheet.region)
    )
    notes = [say("Likely loss: {points} points.", points=round(odds.losses[side], -1))]
    if dug_in and dug_in.wins != odds.wins:
        notes.append(say("If the enemy is entrenched, you win {percent}%.", percent=percent(dug_in.wins[side])))
    return odds_bar(odds, words, side) | {"title": title, "note": " ".join(notes)}


def force_name(sheet: Sheet, words: Wording, side: str) -> str:
    return f"{words.side(side)} {words.language.join(sheet.forces[side])}"


def thrown(words: Wording) -> list[dict[str, Any]]:
    """Each side's die and bonus, if that view is of a battle settled by dice."""
    found = next((ruling.facts for ruling in words.view.rulings if ruling.code == Code.ROLLED), None)
    if found is None:
        return []
    totals = {side: found["dice"][side] + found["bonuses"][side] for side in words.view.sides}
    return [
        {
            "side": words.side(side),
            "die": found["dice"][side],
            "bonus": found["bonuses"][side],
            "total": total,
            "wins": total > min(totals.values()),
        }
        for side, total in totals.items()
    ]
