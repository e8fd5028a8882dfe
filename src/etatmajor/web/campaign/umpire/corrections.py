"""The umpire's corrections: undo, rollback, overruling, and entering or striking out orders."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse

from etatmajor import store
from etatmajor.campaign import Verdict
from etatmajor.campaign.model.records import Notice
from etatmajor.reports.campaign.journal import notice_sentence
from etatmajor.reports.campaign.sentences import VERDICTS
from etatmajor.store import visibility
from etatmajor.store.club import records
from etatmajor.store.club.orders import enter_as_umpire, read_typed
from etatmajor.store.club.viewer import Viewer, changed_meanwhile
from etatmajor.store.journal.entry import RESOLUTIONS
from etatmajor.web.campaign.orders.forms import orders_field, turn_field
from etatmajor.web.campaign.visit import ALL_SEEING, Visit, campaign_page
from etatmajor.web.common.pages import Data, choice_field, language, pick_field, reason_field, say


def _head(viewer: Viewer) -> Notice:
    viewer.require_sight(None)
    head = viewer.read(visibility.last_step)
    assert head
    return head


def _head_field(visit: Visit) -> forms.Field:
    """So that a second click, or a second umpire, does not act on something else."""
    return forms.IntegerField(widget=forms.HiddenInput, initial=_head(visit.viewer).number)


def _require_unchanged(viewer: Viewer, data: Data) -> None:
    if data["head"] != _head(viewer).number:
        raise changed_meanwhile()


def _nothing(visit: Visit, title: str, why: str) -> HttpResponse:
    return visit.render("page.html", title, intro=why, links=[(visit.url("desk"), say("Back"))])


@campaign_page(ALL_SEEING)
def undo(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        _require_unchanged(viewer, data)
        viewer.do(store.undo, data["reason"])

    if (told := _head(visit.viewer)).number == 1:
        return _nothing(visit, say("Undo"), say("There is nothing to undo."))
    fields = {"head": _head_field(visit), "reason": reason_field(required=False)}
    intro = say("This will be undone: {said}", said=notice_sentence(told, visit.words))
    return visit.action(say("Undo"), fields, act, intro=intro)


@campaign_page(ALL_SEEING)
def rollback(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        viewer.do(store.roll_back, int(data["entry"]), data["reason"])

    words = visit.words
    choices = [
        (str(step.number), f"{step.number} · {words.turn(step.turn)} · {notice_sentence(step, words)[:110]}")
        for step in reversed(visit.viewer.read(visibility.steps))
    ]
    fields = {"entry": pick_field(say("To the state just after"), choices), "reason": reason_field()}
    intro = say("Nothing is erased from the journal, and this can be undone in its turn.")
    return visit.action(say("Roll back"), fields, act, intro=intro)


@campaign_page(ALL_SEEING)
def overrule(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        _require_unchanged(viewer, data)
        verdict = Verdict(data["formation"], data["verdict"], data["to"] or None)
        apply = store.rule_ahead if data["when"] == "ahead" else store.overrule
        viewer.do(apply, verdict, data["reason"])

    keys = {**records.before_latest(visit.viewer).formations, **visit.viewer.now.formations}
    moments = [("ahead", say("Keep the verdict for the open turn"))]
    if just_resolved := _head(visit.viewer).kind in RESOLUTIONS:
        moments.insert(0, ("again", say("Resolve the last turn again, with the same dice")))
    fields = {
        "head": _head_field(visit),
        "formation": pick_field(say("Formation"), [(key, visit.words.formation(key)) for key in keys]),
        "verdict": pick_field(say("Verdict"), [(name, language().show(text)) for name, text in VERDICTS.items()]),
        "to": choice_field(say("Where it withdraws, if you wish to say"), visit.regions(), "—"),
        "when": choice_field(
            say("When"), moments, initial=None if just_resolved else "ahead", widget=forms.RadioSelect
        ),
        "reason": reason_field(),
    }
    intro = "" if just_resolved else say("To overrule a turn that is past, first undo whatever has come after it.")
    return visit.action(say("Overrule a ruling, or settle a tie"), fields, act, intro=intro)


@campaign_page(ALL_SEEING)
def enter_orders(visit: Visit) -> HttpResponse:
    def act(data: Data) -> str:
        given = read_typed(visit.viewer, data["side"], data["text"])
        with visit.writing() as viewer:
            viewer.require_turn(data["turn"])
            cautions = enter_as_umpire(viewer, data["side"], given, data["reason"])
        for each in cautions:
            messages.warning(visit.request, f"{each.text}: {language().show(each.cause)}")
        return visit.url("desk")

    fields = {
        "turn": turn_field(visit),
        "side": visit.side_field(),
        "text": orders_field(say("The orders, one to a line"), ""),
        "reason": reason_field(),
    }
    intro = say("They are taken even after the lock, and replace those of the same formations.")
    title = say("Enter or correct orders")
    return visit.form(title, fields, act, back=visit.url("desk"), intro=intro, submit=title)


@campaign_page(ALL_SEEING)
def withdraw_post(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        viewer.do(store.withdraw_post, int(data["entry"]), data["reason"])

    words, title, choices = visit.words, say("Strike out a post"), []
    for entry in reversed(visit.viewer.read(visibility.notices, "post", turn=visit.viewer.turn)):
        numbers = ", ".join(str(order["number"]) for order in entry.facts["orders"])
        parts = [words.when(entry.time), entry.author, f"{words.side(entry.facts['side'])} {numbers[:60]}"]
        choices.append((str(entry.number), " · ".join(parts)))
    if not choices:
        return _nothing(visit, title, say("No order has been posted for this turn."))
    fields = {"entry": pick_field(say("The post"), choices), "reason": reason_field()}
    return visit.action(title, fields, act)


@campaign_page(ALL_SEEING)
def replace_secret(visit: Visit) -> HttpResponse:
    fields = {"side": visit.side_field(), "reason": reason_field()}
    intro = say("Replace a side's secret for the open turn. Both sides are told, and get the old one.")
    return visit.desk_action(say("Replace a dice secret"), fields, store.replace_secret, intro=intro)
