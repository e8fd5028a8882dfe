"""The umpire's desk: the turn, and going back."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from etatmajor import store
from etatmajor.campaign import Verdict
from etatmajor.core.dice import GivenDice
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats.campaign import parse_orders
from etatmajor.formats.topics.judging import order_warnings
from etatmajor.formats.values import dice_rolls
from etatmajor.reports.campaign.journal import notice_sentence
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.sentences import VERDICTS
from etatmajor.reports.campaign.status import missing_table, orders_table
from etatmajor.store.club import viewer as viewers
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.orders import given_orders
from etatmajor.store.telling import notice
from etatmajor.web.campaign.battles import battle_list
from etatmajor.web.campaign.overview import turn_banner
from etatmajor.web.campaign.powers import power_links
from etatmajor.web.campaign.visit import ALL_SEEING, UMPIRES, Visit, campaign_page
from etatmajor.web.pages import Data, Fields, choice_field, html, language, reason_field, say, text_field


@campaign_page(UMPIRES)
def desk(visit: Visit) -> HttpResponse:
    viewer, words = visit.viewer, visit.words
    status, front = store.status(visit.journal, viewer.side), viewer.seat.front if viewer.seat else ""

    def on_front(key: str) -> bool:
        region = words.view.formations[key].region
        return not front or (region is not None and words.view.map.regions[region].front == front)

    orders, missing = [order for order in status.orders if on_front(order.key)], list(filter(on_front, status.missing))
    return visit.render(
        "campaign/desk.html",
        say("The umpire's desk"),
        banner=turn_banner(visit),
        phase=status.phase,
        counts={"given": len(orders), "all": len(orders) + len(missing)},
        missing=html(missing_table(missing, words)),
        orders=html(orders_table(orders, words)),
        battles=battle_list(visit, front=front),
        powers=power_links(visit),
    )


def _desk_action(
    visit: Visit, title: str, fields: Fields, act: Callable[[Viewer, Data], object], intro: str = ""
) -> HttpResponse:
    return visit.action(title, fields, act, visit.url("desk"), intro=intro, submit=title)


def _unchanged(visit: Visit) -> forms.Field:
    """So that a second click, or a second umpire, does not act on something else."""
    return forms.IntegerField(widget=forms.HiddenInput, initial=visit.journal.last.head)


def _require_unchanged(viewer: Viewer, data: Data) -> None:
    if data["head"] != viewer.journal.last.head:
        raise refusal(Message("the campaign has changed since you opened this page; open it again"))


@campaign_page(ALL_SEEING)
def preview(visit: Visit) -> HttpResponse:
    outcome, dummy = store.preview(visit.journal)
    intro = (
        say("The dice are dummies until the orders are locked. Nothing is kept.")
        if dummy
        else say("These are the real dice. Nothing is kept.")
    )
    links = [
        (visit.url("publish"), say("Publish the turn")),
        (visit.url("overrule"), say("Overrule a ruling, or settle a tie")),
    ]
    body = html(summary(visit.viewer.sees(outcome), language())[1:])
    return visit.render("page.html", say("Preview the turn"), intro=intro, links=links, body=body)


@campaign_page(UMPIRES)
def publish(visit: Visit) -> HttpResponse:
    turn = visit.journal.position.date
    fields: dict[str, forms.Field] = {
        "turn": forms.DateField(widget=forms.HiddenInput, initial=str(turn), input_formats=["%Y-%m-%d"])
    }
    if visit.viewer.umpires_all:  # "too few dice" would count the enemy's sea and air moves
        fields["dice"] = text_field(say("Dice rolled by hand, if any, such as 6,5"), 2000, required=False)

    def act(viewer: Viewer, data: Data) -> None:
        store.advance(
            viewer.journal, GivenDice(dice_rolls(data["dice"])) if data.get("dice") else None, turn=data["turn"]
        )

    intro = say(
        "The turn of {turn} is resolved, and both sides get their reports. It can be undone.",
        turn=visit.words.open_turn(),
    )
    title = say("Publish the turn")
    return visit.action(title, fields, act, visit.url("report"), intro=intro, submit=title)


@campaign_page(UMPIRES)
def lock(visit: Visit) -> HttpResponse:
    return _desk_action(visit, say("Lock the orders"), {}, lambda viewer, _: store.lock(viewer.journal))


@campaign_page(UMPIRES)
def reopen(visit: Visit) -> HttpResponse:
    return _desk_action(
        visit,
        say("Reopen the orders"),
        {"reason": reason_field()},
        lambda v, data: store.reopen(v.journal, data["reason"]),
    )


@campaign_page(ALL_SEEING)
def undo(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        _require_unchanged(viewer, data)
        store.undo(viewer.journal, data["reason"])

    told = notice(visit.journal.head, None)
    assert told
    intro = say("This will be undone: {said}", said=notice_sentence(told, visit.words))
    return _desk_action(
        visit, say("Undo"), {"head": _unchanged(visit), "reason": reason_field(required=False)}, act, intro
    )


@campaign_page(ALL_SEEING)
def rollback(visit: Visit) -> HttpResponse:
    steps = [told for entry in visit.journal.entries() if entry.is_step and (told := notice(entry, None))]
    choices = [
        (str(step.number), f"{step.number} · {step.turn} · {notice_sentence(step, visit.words)[:110]}")
        for step in reversed(steps)
    ]
    fields = {"entry": choice_field(say("To the state just after"), choices), "reason": reason_field()}
    return _desk_action(
        visit, say("Roll back"), fields, lambda v, data: store.roll_back(v.journal, int(data["entry"]), data["reason"])
    )


@campaign_page(ALL_SEEING)
def overrule(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        _require_unchanged(viewer, data)
        verdict = Verdict(data["formation"], data["verdict"], data["to"] or None)
        (store.rule_ahead if data["when"] == "ahead" else store.overrule)(viewer.journal, verdict, data["reason"])

    keys = {**store.outcome_at(visit.journal).before.formations, **visit.viewer.now.formations}
    moments = [
        ("again", say("Resolve the last turn again, with the same dice")),
        ("ahead", say("Keep the verdict for the open turn")),
    ]
    fields = {
        "head": _unchanged(visit),
        "formation": choice_field(say("Formation"), [(key, visit.words.formation(key)) for key in keys]),
        "verdict": choice_field(say("Verdict"), [(name, language().show(text)) for name, text in VERDICTS.items()]),
        "to": choice_field(say("Where it withdraws, if you wish to say"), visit.regions(), "—"),
        "when": choice_field(say("When"), moments, widget=forms.RadioSelect),
        "reason": reason_field(),
    }
    return _desk_action(visit, say("Overrule a ruling, or settle a tie"), fields, act)


@campaign_page(ALL_SEEING)
def enter_orders(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        journal = viewer.journal
        given = parse_orders(data["text"], data["side"], journal.position, now=journal.next_time())
        taken = store.enter_orders(journal, data["side"], given, data["reason"])
        for each in order_warnings(journal.position, taken, given_orders(journal, journal.state)):
            messages.warning(visit.request, f"{each.text}: {language().show(each.cause)}")

    fields = {
        "side": choice_field(say("For the side"), visit.sides(), widget=forms.RadioSelect),
        "text": text_field(say("The orders, one to a line"), 500_000, widget=forms.Textarea({"rows": 6})),
        "reason": reason_field(),
    }
    return _desk_action(visit, say("Enter or correct orders"), fields, act)


@campaign_page(ALL_SEEING)
def withdraw_post(visit: Visit) -> HttpResponse:
    posts = [
        told
        for entry in visit.journal.entries("post", turn=visit.journal.position.date)
        if (told := notice(entry, None))
    ]
    choices = [
        (str(each.number), f"{visit.words.when(each.time)} · {each.author} · {notice_sentence(each, visit.words)}")
        for each in posts[::-1]
    ]
    fields = {"entry": choice_field(say("The post"), choices), "reason": reason_field()}
    return _desk_action(
        visit,
        say("Strike out a post"),
        fields,
        lambda v, data: store.withdraw_post(v.journal, int(data["entry"]), data["reason"]),
    )


@campaign_page(ALL_SEEING)
def replace_secret(visit: Visit) -> HttpResponse:
    fields = {
        "side": choice_field(say("For the side"), visit.sides(), widget=forms.RadioSelect),
        "reason": reason_field(),
    }
    intro = say("Replace a side's secret for the open turn. Both sides are told, and get the old one.")
    return _desk_action(
        visit,
        say("Replace a dice secret"),
        fields,
        lambda v, data: store.replace_secret(v.journal, data["side"], data["reason"]),
        intro,
    )


@campaign_page(UMPIRES)
def unveil(visit: Visit) -> HttpResponse:
    seat, wanted = visit.viewer.seat, visit.request.GET.get("next", "")
    onward = wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else visit.url("desk")
    if not seat or visit.viewer.umpires_all:
        return redirect(onward)

    def act(data: Data) -> str:
        with visit.writing() as viewer:
            viewers.unveil(viewer.journal, seat, data["reason"])
        return onward

    intro = say(
        "You play for one side, and this would show you the other's secrets. If you go on, you see everything for an "
        "hour, and both sides are told."
    )
    return visit.form(
        say("See both sides?"),
        {"reason": reason_field()},
        act,
        intro=intro,
        submit=say("Go on, and tell both sides"),
        back=visit.url("desk"),
    )


@require_POST
@campaign_page(UMPIRES)
def veil(visit: Visit) -> HttpResponse:
    assert visit.viewer.seat
    viewers.veil(visit.viewer.seat)
    return redirect(visit.url("overview"))
