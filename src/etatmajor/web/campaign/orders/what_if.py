"""What if: the turn with other orders, and with a guess at the enemy's. Nothing is sent."""

from typing import Any

from django.http import HttpResponse

from etatmajor.campaign import Attitude, Order, Posture, Sighting, advice
from etatmajor.core import InputError
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.club import orders
from etatmajor.web.campaign.battle.odds import prospect_bar
from etatmajor.web.campaign.maps import map_context
from etatmajor.web.campaign.orders.forms import orders_field
from etatmajor.web.campaign.orders.panel import drawn
from etatmajor.web.campaign.orders.receipts import Line, receipt_lines
from etatmajor.web.campaign.orders.typed import standing_list
from etatmajor.web.campaign.turn_preview import TurnPreview
from etatmajor.web.campaign.visit import PLAYERS, Visit, campaign_page
from etatmajor.web.common.once import repeatable
from etatmajor.web.common.pages import Data, build_form, causes, say


@repeatable
@campaign_page(PLAYERS)
def what_if(visit: Visit) -> HttpResponse:
    fields = {
        "own": orders_field(say("Orders to try instead of your side's orders in force"), 4, required=False),
        "enemy": orders_field(say("Your guess at the enemy's orders"), 3, required=False),
    }
    fields["own"].help_text = say("One to a line, as in: 180 – Cautious – C – 14 – 50")
    form, words = build_form(visit.request, fields), visit.own_words
    own = [each for each in words.view.formations.values() if visit.viewer.owns(each) and not each.territorial]
    moves = [drawn(visit, order) for order in visit.own_orders.values()]
    context: dict[str, Any] = {"drawn": {"moves": moves, "contacts": [], "focus": [each.region for each in own]}}
    if form.is_valid():
        try:
            context = _answer(visit, form.cleaned_data, [each.key for each in own])
        except InputError as error:
            context["errors"] = causes(error)
    intro = say(
        "The real rules, on only what your side knows. The enemy is at full strength, every die is a 1, and nothing "
        "is sent."
    )
    return visit.render(
        "campaign/what_if.html",
        say("What if…"),
        form=form,
        intro=intro,
        links=[("#try", say("Try other orders"))],
        lists=[(say("Orders in force"), _own_rows(visit)), (say("The enemy in sight"), _enemy_rows(words))],
        **map_context(visit),
        **context,
    )


def _answer(visit: Visit, typed: Data, own: list[str]) -> dict[str, Any]:
    """It leads with the formations that were given an order here, and then with the reader's own."""
    words, side = visit.own_words, visit.viewer.own_side
    (enemy,) = (each for each in words.view.sides if each != side)
    texts = {side: typed["own"], enemy: typed["enemy"]}
    after, receipts = orders.what_if(words.view, visit.own_orders, texts)
    lines = [
        Line(level, words.labelled(words.side(name), text))
        for name, receipt in receipts.items()
        for level, text in receipt_lines(visit, receipt, texts[name], trial=True)
    ]
    problems = sorted((line for line in lines if line.level != "success"), key=lambda line: line.level != "error")
    tried = [order.key for receipt in receipts.values() for order in (*receipt.taken, *receipt.unchanged)]
    prospects = advice.prospects(after, side) if after.settings.by_dice else []
    odds = {each.sheet.id: prospect_bar(each, words, side) for each in prospects}
    refused = sum(len(receipt.refused) for receipt in receipts.values())
    return TurnPreview(visit, after, side, [*tried, *own]).context(problems, refused, odds) | {
        "own_title": say("Your formations"),
        "tried": [line for line in lines if line.level == "success"],
    }


def _own_rows(visit: Visit) -> list[dict[str, object]]:
    rows = standing_list(visit, "", lambda formation: formation.side == visit.viewer.own_side)["rows"]
    return [row | {"piece": row["formation"], "order": row["order"] or row["busy"] or say("No order")} for row in rows]


def _enemy_rows(words: Wording) -> list[dict[str, object]]:
    free = advice.free_enemies(words.view)

    def assumed(seen: Sighting) -> str:
        if seen in free:
            return words.order(Order(seen.side, seen.number, Posture.HEROIC, Attitude.CONCERTED)).partition(" – ")[2]
        caught = f"{seen.side}/{seen.number}" in words.view.caught_enemies
        return say("caught up in a pursuit") if caught else say("takes no order")

    return [
        {"piece": seen, "where": words.region(seen.region), "what": words.kind(seen), "order": assumed(seen)}
        for seen in words.view.sightings
    ]
