"""What a side's orders may lead to, worked out on only what that side knows."""

from django.http import HttpResponse

from etatmajor.campaign import Attitude, Code, Order, Posture, advice
from etatmajor.core import InputError
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.store.club import orders
from etatmajor.web.campaign.orders.forms import draft, orders_field
from etatmajor.web.campaign.visit import PLAYERS, Visit, campaign_page
from etatmajor.web.common.pages import build_form, causes, html, language, say

_CUT_SHORT = (Code.OVER_STACKED, Code.OVER_PASSING, Code.AT_WAR, Code.STOPPED)
_IN_CONTACT = (Code.WILLING, Code.UNWILLING, Code.NO_POINTS, Code.NO_WAY_OUT, Code.PINNED, Code.UNPAIRED)
_WORTH_A_WARNING = _CUT_SHORT + _IN_CONTACT


def warnings(visit: Visit) -> list[str]:
    """What the reader's formations run into, if the enemy in sight stands and fights."""
    formations = visit.own_words.view.formations
    found = visit.cached(("warnings", visit.viewer.own_side, visit.viewer.orders_key), lambda: _of_the_side(visit))
    return [line for key, line in found if visit.viewer.may_order(formations[key])]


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


@campaign_page(PLAYERS)
def what_if(visit: Visit) -> HttpResponse:
    viewer, words = visit.viewer, visit.own_words
    guesses = []
    for seen in advice.free_enemies(words.view):
        order = Order(seen.side, seen.number, Posture.HEROIC, Attitude.CONCERTED)
        guesses.append(f"{words.order(order)}  # {words.kind(seen)}, {words.region(seen.region)}")
    own = draft(visit, lambda formation: formation.key in visit.own_orders or viewer.owns(formation))
    fields = {
        "own": orders_field(say("Your side's orders"), own, required=False),
        "enemy": orders_field(say("Your guess at the enemy's orders"), "\n".join(guesses), required=False),
    }
    form, result, errors = build_form(visit.request, fields), [], []
    if form.is_valid():
        try:
            after = orders.what_if(words.view, viewer.own_side, form.cleaned_data["own"], form.cleaned_data["enemy"])
            result = summary(after, language(), attendance=False)[1:]
        except InputError as error:
            errors = causes(error)
    intro = say(
        "The real rules, on only what your side knows. The enemy is at full strength, every die is a 1, and nothing "
        "is sent."
    )
    return visit.render(
        "form.html",
        say("What if…"),
        form=form,
        errors=errors,
        intro=intro,
        submit=say("Try it"),
        back=visit.url("map"),
        result=html(result),
    )
