"""The links by which officers, staff and umpires join."""

from collections.abc import Sequence

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.urls import reverse

from etatmajor.core import Message, refusal
from etatmajor.reports.campaign.wording import FRONTS
from etatmajor.store.club import invitations
from etatmajor.store.club.models import Invitation, Seat
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.visit import ALL_SEEING, LEADERS, Visit, campaign_page, place_name
from etatmajor.web.common.pages import Data, Fields, choice_field, say, text_field, ticks_field


@campaign_page(LEADERS)
def invite_officers(visit: Visit) -> HttpResponse:
    viewer = visit.viewer
    sides = [(side, name) for side, name in visit.sides() if viewer.umpires_all or side == viewer.own_side]

    def act(data: Data) -> HttpResponse:
        chosen = [key.partition("/")[::2] for key in data["officers"]]
        if not chosen and not data["name"]:
            raise refusal(Message("tick an officer, or give the name of a new one"))
        with visit.writing() as viewer:
            if data["name"]:
                chosen.append((data["side"], invitations.add_officer(viewer, data["side"], data["name"])))
            places = [Invitation(role="officer", side=side, officer=name) for side, name in dict.fromkeys(chosen)]
            links = _make_links(viewer, places)
        return _show_links(visit, links)

    side = choice_field(say("The new officer's side"), sides, widget=forms.RadioSelect)
    side.required = False
    if len(sides) == 1:
        side.initial, side.widget, side.disabled = sides[0][0], forms.HiddenInput(), True
    fields = {
        "officers": ticks_field(say("Officers that no one plays yet"), _free_officers(visit)),
        "name": text_field(say("Or the name of a new officer"), 60, required=False),
        "side": side,
    }
    intro = say("An officer gives orders to his or her own formations. Each one that you tick gets a link.")
    both_sides = (visit.url("see both sides", next=visit.request.path), say("See both sides?"))
    return visit.form(
        say("Invite officers"),
        fields,
        act,
        intro=intro,
        notes=_warning(visit),
        submit=say("Make the links"),
        back=visit.url("people"),
        links=[both_sides] if viewer.is_umpire and not viewer.umpires_all else [],
    )


@campaign_page(ALL_SEEING)
def invite_staff(visit: Visit) -> HttpResponse:
    intro = say("The staff gives orders to any formation of its side, assigns them, and invites its own officers.")
    return _invite(visit, "staff", say("Invite a side's staff"), {"side": visit.side_field()}, intro)


@campaign_page(ALL_SEEING)
def invite_umpire(visit: Visit) -> HttpResponse:
    fronts = sorted({region.front for region in visit.viewer.now.map.regions.values()})
    fields = {
        "side": choice_field(say("The side that this umpire plays"), visit.sides(), say("None: a neutral umpire")),
        "front": choice_field(
            say("An umpire's front"),
            [(front, visit.words.term(FRONTS, front)) for front in fronts],
            say("All fronts"),
            help_text=say("It narrows the desk and the messages to that front, and takes away no power."),
        ),
    }
    intro = say("Every umpire has all your powers, on every front. A neutral one sees both sides' secrets.")
    return _invite(visit, "umpire", say("Invite an umpire"), fields, intro)


def _invite(visit: Visit, role: str, title: str, fields: Fields, intro: str) -> HttpResponse:
    def act(data: Data) -> HttpResponse:
        side, _, officer = data["officer"].partition("/")
        if officer and side != data["side"]:
            raise refusal(Message("that officer is not of the side that you chose"))
        place = Invitation(role=role, side=data["side"], officer=officer, front=data.get("front", ""))
        with visit.writing() as viewer:
            links = _make_links(viewer, [place])
        return _show_links(visit, links)

    officer = choice_field(say("An officer that this player also plays"), _free_officers(visit), "—")
    return visit.form(
        title,
        {**fields, "officer": officer},
        act,
        intro=intro,
        notes=_warning(visit),
        submit=say("Make the link"),
        back=visit.url("people"),
    )


def _free_officers(visit: Visit) -> list[tuple[str, str]]:
    """The officers that the reader can see and that no one plays, each with its formations and fronts."""
    words, seen = visit.words, visit.viewer.now
    taken = set(Seat.objects.filter(campaign=visit.campaign).values_list("side", "officer"))
    invited = {(each.side, each.officer) for each in invitations.unused_invitations(visit.viewer)}
    choices = []
    for officer in visit.viewer.books.officers.values():
        if (officer.side, officer.name) not in taken:
            led = [f for f in seen.formations.values() if (f.side, f.officer) == (officer.side, officer.name)]
            fronts = sorted({words.term(FRONTS, seen.map.regions[f.region].front) for f in led if f.region})
            parts = [words.side(officer.side), officer.name, ", ".join(str(f.number) for f in led), ", ".join(fronts)]
            if (officer.side, officer.name) in invited:
                parts.append(say("already invited: a new link replaces the old one"))
            choices.append((officer.key, " · ".join(filter(None, parts))))
    return choices


def _warning(visit: Visit) -> list[str]:
    if not (visit.viewer.own_side and visit.viewer.umpires_all):
        return []
    return [say("If you invite anyone to a place that is not on your own side, both sides are told.")]


def _make_links(viewer: Viewer, places: Sequence[Invitation]) -> list[tuple[str, str]]:
    tokens = [(place_name(place), invitations.invite_to(viewer, place)) for place in places]
    return [(name, settings.SITE_URL + reverse("join", args=[token])) for name, token in tokens]


def _show_links(visit: Visit, links: list[tuple[str, str]]) -> HttpResponse:
    return visit.render(
        "page.html",
        say("Invitations"),
        intro=say("Send each link to its player alone. It works once, for two weeks, and is shown only now."),
        copies=links,
        links=[(visit.url("people"), say("Players and invitations"))],
    )


def invitation_name(invitation: Invitation) -> str:
    return f"{place_name(invitation)} — {made_by(invitation.maker)}"


def made_by(maker: Seat | None) -> str:
    return say("Made by {name}.", name=maker.person.name) if maker else say("Its maker is not known.")


@campaign_page(LEADERS)
def cancel_invitations(visit: Visit) -> HttpResponse:
    """The one that the address names, or else all those that the page lists."""
    wanted = visit.request.GET.get("only")
    listed = {
        invitations.handle(each): invitation_name(each)
        for each in invitations.unused_invitations(visit.viewer)
        if invitations.may_cancel(visit.viewer, each) and wanted in (None, invitations.handle(each))
    }

    def act(viewer: Viewer, data: Data) -> None:
        invitations.cancel_invitations(viewer, data["shown"].split() or listed)
        messages.success(visit.request, say("Cancelled."))

    return visit.action(
        say("Cancel an invitation") if wanted else say("Cancel the unused invitations"),
        {"shown": forms.CharField(initial=" ".join(listed) or "none", required=False, widget=forms.HiddenInput)},
        act,
        back=visit.url("people"),
        intro=say("These links stop working. Those who have joined keep their places."),
        notes=list(listed.values()) or [say("None at present.")],
    )
