"""The links by which officers, staff and umpires join."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.urls import reverse

from etatmajor.core import Message, refusal
from etatmajor.reports.campaign.wording import FRONTS
from etatmajor.store.club import seats
from etatmajor.store.club.models import Invitation, Seat
from etatmajor.web.campaign.visit import ALL_SEEING, LEADERS, Visit, campaign_page, place_name
from etatmajor.web.common.pages import Data, Fields, choice_field, say, text_field


@campaign_page(LEADERS)
def invite_officers(visit: Visit) -> HttpResponse:
    viewer = visit.viewer
    sides = [(side, name) for side, name in visit.sides() if viewer.umpires_all or side == viewer.own_side]

    def act(data: Data) -> HttpResponse:
        chosen = [key.partition("/")[::2] for key in data["officers"]]
        if data["name"]:
            chosen.append((data["side"], data["name"]))
        if not chosen:
            raise refusal(Message("tick an officer, or give the name of a new one"))
        return _links(visit, [Invitation(role="officer", side=side, officer=name) for side, name in chosen])

    side = choice_field(say("The new officer's side"), sides, widget=forms.RadioSelect)
    side.required = False
    if len(sides) == 1:
        side.initial, side.widget, side.disabled = sides[0][0], forms.HiddenInput(), True
    fields = {
        "officers": forms.MultipleChoiceField(
            label=say("Officers that no one plays yet"),
            choices=_free_officers(visit),
            required=False,
            widget=forms.CheckboxSelectMultiple,
        ),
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
        return _links(visit, [Invitation(role=role, side=data["side"], officer=officer, front=data.get("front", ""))])

    officer = choice_field(say("An officer that this player also plays"), _free_officers(visit), "—")
    return visit.form(
        title, {**fields, "officer": officer}, act, intro=intro, submit=say("Make the link"), back=visit.url("people")
    )


def _free_officers(visit: Visit) -> list[tuple[str, str]]:
    """The officers that the reader can see and that no one plays, each with its formations and fronts."""
    words, seen = visit.words, visit.viewer.now
    taken = set(Seat.objects.filter(campaign=visit.campaign).values_list("side", "officer"))
    choices = []
    for officer in visit.viewer.books.officers.values():
        if (officer.side, officer.name) not in taken:
            led = [f for f in seen.formations.values() if (f.side, f.officer) == (officer.side, officer.name)]
            fronts = sorted({words.term(FRONTS, seen.map.regions[f.region].front) for f in led if f.region})
            parts = [words.side(officer.side), officer.name, ", ".join(str(f.number) for f in led), ", ".join(fronts)]
            choices.append((officer.key, " · ".join(filter(None, parts))))
    return choices


def _links(visit: Visit, places: Sequence[Invitation]) -> HttpResponse:
    with visit.writing() as viewer:
        tokens = [seats.invite_to(viewer, each) for each in places]
    local = urlsplit(settings.SITE_URL).hostname in ("localhost", "127.0.0.1", "::1")
    only_here = say("This address works only on this computer. The manual's page on hosting says how to let others in.")
    return visit.render(
        "page.html",
        say("Invitations"),
        intro=say("Send each link to its player alone. It works once, for two weeks, and is shown only now."),
        notes=[only_here] if local else [],
        copies=[
            (place_name(place), settings.SITE_URL + reverse("join", args=[token]))
            for place, token in zip(places, tokens, strict=True)
        ],
        links=[(visit.url("people"), say("Players and invitations"))],
    )


@campaign_page(LEADERS)
def cancel_invitations(visit: Visit) -> HttpResponse:
    intro = say("Their links stop working. Those who have joined keep their places.")
    title, back = say("Cancel the unused invitations"), visit.url("people")
    return visit.action(title, {}, lambda viewer, _: seats.cancel_invitations(viewer), back=back, intro=intro)
