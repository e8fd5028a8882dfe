"""A side's staff page, and who has a place in the campaign."""

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.urls import reverse

from etatmajor import store
from etatmajor.campaign import view
from etatmajor.reports.campaign.wording import FRONTS
from etatmajor.store.club import outbox, seats
from etatmajor.store.club.models import Seat, Webhook
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.overview import formation_rows
from etatmajor.web.campaign.visit import ALL_SEEING, LEADERS, STAFF, Visit, campaign_page, place_name
from etatmajor.web.pages import Data, Fields, choice_field, language, say, text_field
from etatmajor.web.passwords import reset_link


@campaign_page(STAFF)
def staff(visit: Visit) -> HttpResponse:
    side = visit.viewer.own_side
    status = store.status(visit.journal, side)
    formations = sorted(
        view(visit.journal.position, side).formations.values(), key=lambda f: (f.territorial, f.officer or "")
    )
    return visit.render(
        "campaign/staff.html",
        say("Staff"),
        rows=formation_rows(visit, formations, status),
        reserve=status.reserve[side],
    )


@campaign_page(LEADERS)
def people(visit: Visit) -> HttpResponse:
    viewer = visit.viewer
    rows = []
    for seat in (
        Seat.objects.filter(campaign=visit.campaign).select_related("person").order_by("side", "role", "person__key")
    ):
        if viewer.umpires_all or seat.side in ("", viewer.own_side) or seat.role == "umpire":
            known = viewer.umpires_all or seat.side == viewer.own_side
            rows.append(
                {
                    "name": seat.person.name,
                    "place": place_name(seat if known else Seat(role=seat.role, side=seat.side)),
                    "ready": known and seat.ready_for == viewer.journal.position.date,
                    "remove": visit.url("unseat", seat.person.key) if viewer.umpires_all else "",
                    "reset": visit.url("password link", seat.person.key) if _may_reset(viewer, seat) else "",
                }
            )
    return visit.render("campaign/people.html", say("Players and invitations"), rows=rows)


def _may_reset(viewer: Viewer, seat: Seat) -> bool:
    return viewer.is_umpire and viewer.seat is not None and seats.may_reset(viewer.seat.person, seat.person)


def _invitation_page(visit: Visit, token: str) -> HttpResponse:
    link = settings.SITE_URL + reverse("join", args=[token])
    copies = [(say("Send this link to the player alone. It works once, for two weeks."), link)]
    links = [(visit.request.path, say("Invite someone else")), (visit.url("people"), say("Players and invitations"))]
    return visit.render("page.html", say("Invitation"), copies=copies, links=links)


def _officer_fields(visit: Visit, sides: list[str]) -> Fields:
    taken = set(Seat.objects.filter(campaign=visit.campaign).values_list("side", "officer"))
    free = [
        each
        for each in visit.journal.state.books.officers.values()
        if each.side in sides and (each.side, each.name) not in taken
    ]
    return {
        "officer": choice_field(
            say("An officer that no one plays yet"),
            [(each.key, f"{visit.words.side(each.side)} · {each.name}") for each in free],
            "—",
        ),
        "name": text_field(say("Or the name of a new officer"), 60, required=False),
    }


@campaign_page(STAFF)
def invite_officer(visit: Visit) -> HttpResponse:
    side = visit.viewer.own_side

    def act(data: Data) -> HttpResponse:
        with visit.writing() as viewer:
            token = seats.invite(viewer.journal, "officer", side, data["officer"].partition("/")[2] or data["name"])
        return _invitation_page(visit, token)

    return visit.form(
        say("Invite an officer"),
        _officer_fields(visit, [side]),
        act,
        submit=say("Make the link"),
        back=visit.url("people"),
    )


@campaign_page(ALL_SEEING)
def invite(visit: Visit) -> HttpResponse:
    def act(data: Data) -> HttpResponse:
        side, _, officer = data["officer"].partition("/")
        with visit.writing() as viewer:
            token = seats.invite(
                viewer.journal, data["role"], side or data["side"], officer or data["name"], data["front"]
            )
        return _invitation_page(visit, token)

    fronts = sorted({region.front for region in visit.viewer.now.map.regions.values()})
    fields = {
        "role": choice_field(
            say("Place"), [("officer", say("Officer")), ("staff", say("Staff")), ("umpire", say("Umpire"))]
        ),
        **_officer_fields(visit, list(visit.viewer.now.sides)),
        "side": choice_field(
            say("Side, unless an officer is picked above"), visit.sides(), say("None: a neutral umpire")
        ),
        "front": choice_field(
            say("An umpire's front"), [(front, visit.words.term(FRONTS, front)) for front in fronts], say("All fronts")
        ),
    }
    return visit.form(
        say("Invite a player or an umpire"), fields, act, submit=say("Make the link"), back=visit.url("people")
    )


@campaign_page(LEADERS)
def cancel_invitations(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, _: Data) -> None:
        seats.cancel_invitations(viewer.journal, None if viewer.umpires_all else viewer.own_side)

    return visit.action(say("Cancel the unused invitations"), {}, act, visit.url("people"))


def _seat(visit: Visit, key: str) -> Seat:
    seat = Seat.objects.filter(campaign=visit.campaign, person__key=key).select_related("person").first()
    if seat is None:
        raise Http404
    return seat


@campaign_page(ALL_SEEING)
def unseat(visit: Visit, key: str) -> HttpResponse:
    seat = _seat(visit, key)
    intro = say(
        "The account loses its place. The officer and the formations stay, until you replace or remove the officer."
    )
    title = say("Remove {name} from the campaign", name=seat.person.name)
    return visit.action(
        title,
        {},
        lambda *_: seats.remove_seat(seat),
        reverse("home") if seat == visit.viewer.seat else visit.url("people"),
        intro=intro,
    )


@campaign_page(ALL_SEEING)
def password_link(visit: Visit, key: str) -> HttpResponse:
    seat = _seat(visit, key)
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
                outbox.set_webhook(viewer.journal, side, url, language().code)

    intro = say(
        "Reminders and results are posted there, with that side's secrets. In Discord, copy the webhook's address "
        "from the settings of a private channel."
    )
    return visit.action(say("Discord and other webhooks"), fields, act, visit.url("people"), intro=intro)
