"""The campaign's one link, those who have asked to join by it, and Start."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from etatmajor.store.club import dealing, joining
from etatmajor.store.club.models import JoinRequest
from etatmajor.store.club.viewer import Viewer, changed_meanwhile
from etatmajor.web.campaign.visit import LEADERS, UMPIRES, Visit, campaign_page
from etatmajor.web.common.pages import Data, choice_field, say


@campaign_page(LEADERS)
def link_page(visit: Visit) -> HttpResponse:
    import segno

    token, asked = joining.token_of(visit.campaign), joining.requests_seen_by(visit.viewer)
    link = token and settings.SITE_URL + reverse("ask to join", args=[token])
    return visit.render(
        "campaign/join_link.html",
        say("The link to join"),
        copies=link and [(say("One link for all the players"), link)],
        qr=link and segno.make_qr(link, error="m").svg_data_uri(light="#fff", omitsize=True),
        undealt=[seat.person.name for seat in dealing.undealt(visit.viewer)],
        started=joining.has_started(visit.campaign),
        sides=[
            (name, [_row(visit, each) for each in asked if each.side == side])
            for side, name in visit.sides()
            if visit.viewer.is_umpire or side == visit.viewer.own_side
        ],
    )


def _row(visit: Visit, asked: JoinRequest) -> dict[str, Any]:
    other = next(side for side, _ in visit.sides() if side != asked.side)
    return {
        "request": asked,
        "may_answer": joining.may_answer(visit.viewer, asked.side),
        "other_side": joining.may_answer(visit.viewer, other) and visit.words.side(other),
        "changes_sides": joining.changes_sides(visit.viewer, asked),
    }


@campaign_page(UMPIRES)
def new_link(visit: Visit) -> HttpResponse:
    intro = say("Any earlier link stops working. Those who have joined, or asked to, keep their places.")
    return visit.desk_action(say("Make a new link"), {}, joining.new_link, intro=intro, back=visit.url("join link"))


@campaign_page(UMPIRES)
def revoke_link(visit: Visit) -> HttpResponse:
    intro = say("The link stops working. Those who have joined, or asked to, keep their places.")
    return visit.desk_action(say("Revoke the link"), {}, joining.revoke_link, intro=intro, back=visit.url("join link"))


@require_POST
@campaign_page(LEADERS)
def answer(visit: Visit) -> HttpResponse:
    do, key, side = (visit.request.POST.get(name, "").replace("\0", "") for name in ("do", "person", "side"))
    has_formations = True
    with visit.writing() as viewer:
        if do == "admit":
            has_formations = joining.admit(viewer, key, side)
        elif do == "move":
            joining.move(viewer, key, side)
        elif do in ("refuse", "reconsider"):
            joining.set_refused(viewer, key, side, do == "refuse")
        else:
            raise changed_meanwhile()
    if has_formations:
        return redirect(visit.url("join link"))
    messages.warning(visit.request, say("The computer had no formation to give. Pick some for the newcomer."))
    return redirect(visit.url("assign many", side=side))


@campaign_page(UMPIRES)
def start(visit: Visit) -> HttpResponse:
    if joining.has_started(visit.campaign):
        messages.success(visit.request, say("The campaign has already started."))
        return redirect(visit.url("join link"))
    asked = [each for each in joining.requests_seen_by(visit.viewer) if not each.refused]
    shown = {each.person.key: each.side for each in asked}

    def act(viewer: Viewer, data: Data) -> None:
        staffs = {side: data.get(f"staff.{side}", "") for side, _ in visit.sides()}
        viewer.do(joining.start, shown, staffs, data["most"])

    fields: dict[str, forms.Field] = {}
    notes = []
    for side, name in visit.sides():
        players = [(each.person.key, each.person.name) for each in asked if each.side == side]
        notes.append(say("Joining {side}: {names}.", side=name, names=[each for _, each in players] or say("no one")))
        if players and not joining.has_staff(visit.campaign, side):
            fields[f"staff.{side}"] = choice_field(say("The staff of {side}", side=name), players)
            fields[f"staff.{side}"].help_text = say("This player also admits latecomers, and reassigns formations.")
    fields["most"] = _hand_field()
    intro = say(
        "Each player gets formations that stand together, of about the same strength as the others of that side, and "
        "then sees the side's secrets. The scenario's own officers give way."
    )
    computer = visit.viewer.now.settings.computer_officers
    notes.append(say("The computer plays the rest.") if computer else say("Each staff orders the rest."))
    return visit.action(
        say("Start the campaign"),
        fields,
        act,
        about={"players": shown},
        intro=intro,
        notes=notes,
        submit=say("Start"),
        back=visit.url("join link"),
        then=visit.url("overview"),
    )


@campaign_page(UMPIRES)
def deal_again(visit: Visit) -> HttpResponse:
    if not (names := [seat.person.name for seat in dealing.undealt(visit.viewer)]):
        messages.success(visit.request, say("No player is waiting for formations."))
        return redirect(visit.url("join link"))
    return visit.action(
        say("Deal again"),
        {"most": _hand_field()},
        lambda viewer, data: dealing.deal_again(viewer, data["most"]),
        intro=say("The deal was undone, so these players have no formation: {names}.", names=names),
        submit=say("Deal again"),
        back=visit.url("join link"),
        then=visit.url("overview"),
    )


def _hand_field() -> forms.Field:
    return forms.IntegerField(
        label=say("Formations for each player, at most"),
        help_text=say("Those that arrive later are shared out on top of these."),
        min_value=1,
        max_value=dealing.LARGEST_HAND,
        initial=dealing.USUAL_HAND,
    )
