"""A campaign's one link. Opening it only asks for a side: a seat, and so any secret, comes from Start or admission."""

import datetime
import secrets
from collections.abc import Mapping
from zoneinfo import ZoneInfo

from etatmajor.campaign import View
from etatmajor.campaign.secrecy import public_view
from etatmajor.core import Message, refusal
from etatmajor.store import journal as journals
from etatmajor.store.club import dealing, seats
from etatmajor.store.club.models import JoinLink, JoinRequest, Person, Seat
from etatmajor.store.club.news.messages import tell_request
from etatmajor.store.club.schedule import deadlines
from etatmajor.store.club.viewer import Viewer, changed_meanwhile
from etatmajor.store.journal import Journal
from etatmajor.store.models import Campaign

MOST_REQUESTS = 100  # anyone who has the link can make an account
_FIRST_DEADLINE_AT = datetime.time(21)


def new_link(journal: Journal) -> None:
    """It replaces the old one. A campaign that is already being played has no start to come."""
    campaign = journal.rows.campaign
    played = Seat.objects.filter(campaign=campaign).exclude(role="umpire").exists() or journal.entries(
        "post", "advance"
    )
    link, _ = JoinLink.objects.get_or_create(campaign=campaign, defaults={"started": bool(played)})
    link.token = secrets.token_urlsafe(12)
    link.save()


def revoke_link(journal: Journal) -> None:
    """Those who have asked already are still waiting."""
    JoinLink.objects.filter(campaign=journal.rows.campaign).update(token="")


def token_of(campaign: Campaign) -> str:
    return JoinLink.objects.filter(campaign=campaign).values_list("token", flat=True).first() or ""


def has_started(campaign: Campaign) -> bool:
    return not JoinLink.objects.filter(campaign=campaign, started=False).exists()


def find_campaign(token: str) -> Campaign:
    link = JoinLink.objects.filter(token=token, campaign__schedule__shelf="").exclude(token="").first()
    if link is None:
        raise refusal(Message("this link no longer works; ask the umpire for the present one"))
    return link.campaign


def outside_view(campaign: Campaign) -> View:
    with journals.reading(campaign.name) as journal:
        return public_view(journal.position)


def ask(token: str, person: Person, side: str) -> None:
    with journals.writing(find_campaign(token).name, person.name) as journal:
        campaign = find_campaign(token)  # again, now that no one can revoke it
        _require_in_play(journal)
        asked = JoinRequest.objects.filter(campaign=campaign)
        if Seat.objects.filter(campaign=campaign, person=person).exists() or asked.filter(person=person).exists():
            raise refusal(Message("you already have a place in this campaign, or have asked for one"))
        if side not in journal.position.sides:
            raise changed_meanwhile()
        if asked.filter(refused=False).count() >= MOST_REQUESTS:
            raise refusal(Message("too many people are waiting to join this campaign; tell its umpire"))
        JoinRequest.objects.create(campaign=campaign, person=person, side=side)
        if has_started(campaign):
            tell_request(journal, person.name, side)


def withdraw(request: JoinRequest) -> bool:
    """False if it has been answered meanwhile. A refusal stays, or it could be wiped out by asking again."""
    with journals.writing(request.campaign.name, request.person.name):
        return JoinRequest.objects.filter(pk=request.pk, refused=False).delete()[0] > 0


def requests_seen_by(viewer: Viewer) -> list[JoinRequest]:
    """An umpire sees them all, and a staff those for its side. The first to ask comes first."""
    found = JoinRequest.objects.filter(campaign=viewer.campaign).select_related("person").order_by("pk")
    return list(found if viewer.is_umpire else found.filter(side=viewer.own_side)) if viewer.leads else []


def may_answer(viewer: Viewer, side: str) -> bool:
    """After the start, an umpire who plays has no say in the other side without telling both that he or she looks."""
    if not has_started(viewer.campaign):
        return viewer.is_umpire
    return viewer.umpires_all or (viewer.is_staff and viewer.own_side == side)


def changes_sides(viewer: Viewer, request: JoinRequest) -> bool:
    return seats.has_been_elsewhere(viewer._journal, request.person, request.side)


def _request(viewer: Viewer, key: str, side: str) -> JoinRequest:
    """`side` is the one that the reader saw beside that name."""
    found = JoinRequest.objects.filter(campaign=viewer.campaign, person__key=key, side=side).first()
    if found is None or not may_answer(viewer, side):
        raise changed_meanwhile()
    return found


def move(viewer: Viewer, key: str, side: str) -> None:
    request = _request(viewer, key, side)
    request.side = viewer._journal.position.enemy_of(side)
    if not may_answer(viewer, request.side):
        raise changed_meanwhile()
    request.save()


def set_refused(viewer: Viewer, key: str, side: str, refused: bool) -> None:
    JoinRequest.objects.filter(pk=_request(viewer, key, side).pk).update(refused=refused)


def admit(viewer: Viewer, key: str, side: str) -> bool:
    """After the start. A side's first player is its staff. Return whether the newcomer got any formation."""
    request, journal = _request(viewer, key, side), viewer._journal
    assert viewer.seat
    _require_in_play(journal)
    if request.refused or not has_started(viewer.campaign):
        raise changed_meanwhile()
    facts = {"name": request.person.name, "side": side, "maker": viewer.seat.person.name}
    journal.note("admitted", facts, [side] if viewer.own_side in ("", side) else None)
    role = "officer" if has_staff(viewer.campaign, side) else "staff"
    seat = seats.add_seat(journal, request.person, role=role, side=side, inviter=viewer.seat.person)
    return dealing.deal_latecomer(journal, seat)


def has_staff(campaign: Campaign, side: str) -> bool:
    return Seat.objects.filter(campaign=campaign, side=side).exclude(role="officer").exists()


def line_up(campaign: Campaign) -> dict[str, str]:
    """The side of each account that Start would seat."""
    asked = JoinRequest.objects.filter(campaign=campaign, refused=False).order_by("pk")
    return dict(asked.values_list("person__key", "side"))


def start(journal: Journal, shown: Mapping[str, str], staffs: Mapping[str, str], most: int) -> None:
    """Seat those of the line-up that the umpire was `shown`, and deal. `staffs` has an account's key for a side."""
    campaign = journal.rows.campaign
    if has_started(campaign) or line_up(campaign) != shown:
        raise changed_meanwhile()
    if not shown and not Seat.objects.filter(campaign=campaign).exclude(side="").exists():
        raise refusal(Message("no one has joined yet; share the link first"))
    JoinLink.objects.filter(campaign=campaign).update(started=True)
    journal.note("started", {})
    for key, side in shown.items():
        seat = seats.add_seat(journal, Person.objects.get(key=key), role="officer", side=side)
        if staffs.get(side) == key:
            seats.make_staff(journal, seat)
    for side in journal.position.sides:
        dealing.deal_side(journal, side, most)
    schedule = deadlines.schedule_of(journal)
    if schedule.automatic and not schedule.deadline:
        zone = ZoneInfo(schedule.timezone)
        day = journals.now().astimezone(zone).date() + datetime.timedelta(days=schedule.days)
        deadlines.configure(journal, datetime.datetime.combine(day, _FIRST_DEADLINE_AT, zone))


def _require_in_play(journal: Journal) -> None:
    if journal.state.books.ended:
        raise refusal(Message("this campaign has ended, so no one can join it"))
