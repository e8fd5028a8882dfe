"""What a side's orders may lead to, worked out on only what that side knows."""

from typing import Any

from django.http import HttpResponse

from etatmajor.campaign import Attitude, Code, Order, Posture, Sighting, advice
from etatmajor.campaign.legal_moves import Choice
from etatmajor.core import InputError
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.club import orders
from etatmajor.web.campaign.battle.odds import prospect_bar
from etatmajor.web.campaign.orders.forms import orders_field
from etatmajor.web.campaign.orders.receipts import Line, receipt_lines
from etatmajor.web.campaign.orders.typed import standing_list
from etatmajor.web.campaign.visit import PLAYERS, Visit, campaign_page
from etatmajor.web.common.once import repeatable
from etatmajor.web.common.pages import build_form, causes, html, language, say

_CUT_SHORT = (Code.OVER_STACKED, Code.OVER_PASSING, Code.AT_WAR, Code.STOPPED)
_IN_CONTACT = (Code.WILLING, Code.UNWILLING, Code.NO_POINTS, Code.NO_WAY_OUT, Code.PINNED, Code.UNPAIRED)
_WORTH_A_WARNING = _CUT_SHORT + _IN_CONTACT


def warnings(visit: Visit) -> list[str]:
    """What the reader's formations run into, if the enemy in sight stands and fights."""
    formations = visit.own_words.view.formations
    found = visit.cached(("warnings", visit.viewer.own_side, visit.viewer.orders_key), lambda: _of_the_side(visit))
    return [
        line for key, line in found if visit.viewer.may_order(formations[key]) and key not in visit.left_to_computer
    ]


def planned_odds(visit: Visit) -> list[dict[str, Any]]:
    """C30: a bar for each battle that the reader's orders would bring, if the enemy in sight stands and fights."""
    words, side = visit.own_words, visit.viewer.own_side
    if not words.view.settings.by_dice:
        return []

    def work_out() -> list[advice.Prospect]:
        return advice.prospects(advice.expected(words.view, side, visit.own_orders.values())[0], side)

    return [
        prospect_bar(each, words, side)
        for each in visit.cached(("prospects", side, visit.viewer.orders_key), work_out)
        if any(
            visit.viewer.may_order(words.view.formations[key])
            for key in each.sheet.keys(side)
            if key not in visit.left_to_computer
        )
    ]


def attack_odds(visit: Visit, key: str) -> dict[tuple[Choice, Attitude], advice.Prospect]:
    """C30: for each move and attitude of a formation that would bring it to battle."""
    seen = visit.own_words.view
    if not seen.settings.by_dice:
        return {}
    return visit.cached(
        ("attacks", key, visit.viewer.orders_key), lambda: advice.attacks(seen, key, visit.own_orders.values())
    )


def _of_the_side(visit: Visit) -> list[tuple[str, str]]:
    words, side = visit.own_words, visit.viewer.own_side
    after, unsupplied = advice.expected(words.view, side, visit.own_orders.values())
    found = []
    for key, region in unsupplied.items():
        line = say(
            "{who} outruns its supply in {region}: from there it cannot advance, withdraw or pursue (C28)",
            who=words.formation(key),
            region=words.region(region),
        )
        found.append((key, line))
    return found + [(r.about, sentence(r, words)) for r in after.rulings if r.about and r.code in _WORTH_A_WARNING]


@repeatable
@campaign_page(PLAYERS)
def what_if(visit: Visit) -> HttpResponse:
    words, side = visit.own_words, visit.viewer.own_side
    (enemy,) = (each for each in words.view.sides if each != side)
    fields = {
        "own": orders_field(say("Orders to try instead of your side's orders in force"), 4, required=False),
        "enemy": orders_field(say("Your guess at the enemy's orders"), 4, required=False),
    }
    form, result, errors, lines = build_form(visit.request, fields), [], [], []
    bars = []
    if form.is_valid():
        texts = {side: form.cleaned_data["own"], enemy: form.cleaned_data["enemy"]}
        try:
            after, receipts = orders.what_if(words.view, visit.own_orders, texts)
            result = summary(after, language(), attendance=False)[1:]
            if after.settings.by_dice:
                bars = [prospect_bar(each, words, side) for each in advice.prospects(after, side)]
            for name, receipt in receipts.items():
                for level, text in receipt_lines(visit, receipt, texts[name], trial=True):
                    lines.append(Line(level, say("{why}: {text}", why=words.side(name), text=text)))
        except InputError as error:
            errors = causes(error)
    intro = say(
        "The real rules, on only what your side knows. The enemy is at full strength, every die is a 1, and nothing "
        "is sent."
    )
    return visit.render(
        "campaign/typed_orders.html",
        say("What if…"),
        form=form,
        errors=errors,
        lines=lines,
        trial=True,
        mistakes=any(line.level == "error" for line in lines),
        intro=f"{intro} {say('A formation that you do not mention keeps the order that is listed for it.')}",
        submit=say("Try it"),
        back=visit.url("map"),
        result=html(result),
        bars=bars,
        beside=[standing_list(visit, say("Orders in force"), lambda formation: formation.side == side)],
        enemies=_enemy_rows(words),
    )


def _enemy_rows(words: Wording) -> list[dict[str, object]]:
    free = advice.free_enemies(words.view)

    def assumed(seen: Sighting) -> str:
        if seen in free:
            return words.order(Order(seen.side, seen.number, Posture.HEROIC, Attitude.CONCERTED)).partition(" – ")[2]
        caught = f"{seen.side}/{seen.number}" in words.view.caught_enemies
        return say("caught up in a pursuit") if caught else say("takes no order")

    return [
        {"number": seen.number, "where": words.region(seen.region), "what": words.kind(seen), "order": assumed(seen)}
        for seen in words.view.sightings
    ]
