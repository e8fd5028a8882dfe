"""A side's staff page, and who has a place in the campaign."""

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from etatmajor.store.club import outbox, seats
from etatmajor.store.club.models import Seat, Webhook
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.accounts.authentication import reset_link
from etatmajor.web.campaign.open_turn import absence_warnings, formation_rows, without_order
from etatmajor.web.campaign.visit import ALL_SEEING, LEADERS, STAFF, Visit, campaign_page, place_name
from etatmajor.web.common.pages import Data, language, say, text_field


@campaign_page(STAFF)
def staff(visit: Visit) -> HttpResponse:
    side = visit.viewer.own_side
    formations = sorted(visit.own_words.view.formations.values(), key=lambda f: (f.territorial, f.officer or ""))
    missing = [formation for formation in without_order(visit) if formation.side == side]
    players = dict(Seat.objects.filter(campaign=visit.campaign, side=side).values_list("officer", "person__name"))
    return visit.render(
        "campaign/staff.html",
        say("Staff"),
        rows=[row | {"player": players.get(row["formation"].officer)} for row in formation_rows(visit, formations)],
        missing=missing,
        notes=absence_warnings(visit, missing),
        reserve=visit.viewer.books.reserve[side],
    )


@campaign_page(LEADERS)
def people(visit: Visit) -> HttpResponse:
    viewer, rows = visit.viewer, []
    places = Seat.objects.filter(campaign=visit.campaign).select_related("person")
    for seat in places.order_by("side", "role", "person__key"):
        known = viewer.umpires_all or seat.side == viewer.own_side
        if known or seat.role == "umpire":
            rows.append(
                {
                    "name": seat.person.name,
                    "place": place_name(seat if known else Seat(role=seat.role, side=seat.side)),
                    "ready": known and seat.ready_for == viewer.turn,
                    "remove": visit.url("unseat", seat.person.key) if viewer.umpires_all else "",
                    "reset": visit.url("password link", seat.person.key) if _may_reset(viewer, seat) else "",
                }
            )
    invited = [(place_name(each), visit.time(each.expires)) for each in seats.unused_invitations(viewer)]
    return visit.render("campaign/people.html", say("Players and invitations"), rows=rows, invited=invited)


def _may_reset(viewer: Viewer, seat: Seat) -> bool:
    return viewer.is_umpire and viewer.seat is not None and seats.may_reset(viewer.seat.person, seat.person)


@campaign_page(ALL_SEEING)
def unseat(visit: Visit, key: str) -> HttpResponse:
    seat = get_object_or_404(Seat, campaign=visit.campaign, person__key=key)
    intro = say(
        "The account loses its place. The officer and the formations stay, until you replace or remove the officer."
    )
    title = say("Remove {name} from the campaign", name=seat.person.name)
    back = reverse("home") if seat == visit.viewer.seat else visit.url("people")
    return visit.action(title, {}, lambda *_: seats.remove_seat(seat), back=back, intro=intro)


@campaign_page(ALL_SEEING)
def password_link(visit: Visit, key: str) -> HttpResponse:
    seat = get_object_or_404(Seat, campaign=visit.campaign, person__key=key)
    if not _may_reset(visit.viewer, seat):
        raise PermissionDenied
    title = say("A new password for {name}", name=seat.person.name)

    def act(_: Data) -> HttpResponse:
        copies = [(say("Send this link to the player alone. It works once, for three days."), reset_link(seat.person))]
        return visit.render("page.html", title, copies=copies)

    return visit.form(title, {}, act, submit=say("Make the link"), back=visit.url("people"))


@campaign_page(LEADERS)
def webhooks(visit: Visit) -> HttpResponse:
    """A side's messages hold its secrets, so only its own staff, or an umpire who sees all, says where they go."""
    sides = [(side, name) for side, name in visit.sides() if visit.viewer.umpires_all or side == visit.viewer.own_side]
    known = dict(Webhook.objects.filter(campaign=visit.campaign).values_list("side", "url"))
    fields = {side: text_field(name, 500, required=False, initial=known.get(side, "")) for side, name in sides}

    def act(viewer: Viewer, data: Data) -> None:
        for side, url in data.items():
            if url != known.get(side, ""):
                viewer.do(outbox.set_webhook, side, url, language().code)

    intro = say(
        "Reminders and results are posted there, with that side's secrets. In Discord, copy the webhook's address "
        "from the settings of a private channel."
    )
    return visit.action(
        say("Discord and other webhooks"), fields, act, back=visit.url("people"), intro=intro, submit=say("Save")
    )
