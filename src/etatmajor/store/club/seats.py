"""Seats: giving one, and taking it away with all that its holder set up."""

from django.db.models import Q, QuerySet

from etatmajor.core import Message, refusal
from etatmajor.store import journal as journals
from etatmajor.store.club import dealing, handover
from etatmajor.store.club.models import (
    DELETED,
    Invitation,
    JoinRequest,
    Person,
    Schedule,
    Seat,
    SoloGame,
    Webhook,
    Work,
)
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.documents import storage
from etatmajor.store.journal import Journal


def seats_of(person: Person) -> QuerySet[Seat]:
    """Less those in campaigns that are deleted."""
    return Seat.objects.filter(person=person).exclude(campaign__schedule__shelf=DELETED).select_related("campaign")


def take_charge(journal: Journal, person: Person, side: str = "") -> Seat:
    """Seat the first umpire of a campaign, which puts it on the site."""
    campaign = journal.rows.campaign
    if SoloGame.objects.filter(campaign=campaign).exists():
        raise refusal(Message("a solo game takes no umpire"))
    if Seat.objects.filter(campaign=campaign, role="umpire").exists():
        raise refusal(Message("this campaign has an umpire already"))
    Schedule.objects.get_or_create(
        campaign=campaign, defaults={"told": journal.last.number, "timezone": person.timezone}
    )
    return Seat.objects.update_or_create(campaign=campaign, person=person, defaults={"role": "umpire", "side": side})[0]


def add_seat(journal: Journal, person: Person, **place: object) -> Seat:
    """Every way in ends here, so no account that has held another place comes to a side unannounced."""
    seat = Seat.objects.create(campaign=journal.rows.campaign, person=person, **place)
    JoinRequest.objects.filter(campaign=seat.campaign, person=person).delete()
    if seat.side and has_been_elsewhere(journal, person, seat.side):
        journal.note("changed_sides", {"name": person.name, "side": seat.side})
    return seat


def has_been_elsewhere(journal: Journal, person: Person, side: str) -> bool:
    """The end of a seat is told to its side alone, or to both if it was an umpire's."""
    has_left = any(e.facts["name"] == person.name and e.audience != (side,) for e in journal.entries("unseated"))
    return has_left or bool(journal.entries("adopted") and dealing.sides_dealt(journal, person.name) - {side})


def set_up_by(seat: Seat) -> tuple[QuerySet[Invitation], QuerySet[Webhook]]:
    """What ends with a seat. A row whose maker is not known counts as made by anyone who could have made it."""
    invitations = webhooks = Q(maker=seat)
    if seat.role == "umpire":
        invitations = webhooks = Q(maker=seat) | Q(maker=None)
    elif seat.role == "staff":
        invitations |= Q(maker=None, side=seat.side, role="officer")
        webhooks |= Q(maker=None, side=seat.side)
    if seat.officer:  # release 1.0.0 could leave its player a spare link
        invitations |= Q(side=seat.side, officer=seat.officer)
    return (
        Invitation.objects.filter(invitations, campaign=seat.campaign, expires__gt=journals.now()).order_by("pk"),
        Webhook.objects.filter(webhooks, campaign=seat.campaign).order_by("side"),
    )


def remove_seat(viewer: Viewer, seat: Seat) -> None:
    """With all that its holder set up, or could still use. A seat that has gone already is no error."""
    viewer.require_sight(None)
    _unseat(viewer._journal, seat)


def leave(viewer: Viewer) -> None:
    """The reader gives up his or her own seat, and the computer takes over if the campaign allows it."""
    assert viewer.seat
    _unseat(viewer._journal, viewer.seat, by_choice=True)
    left = Seat.objects.filter(campaign=viewer.campaign, side=viewer.own_side).order_by("pk")
    if viewer.is_staff and not left.exclude(role="officer").exists() and (successor := left.first()):
        make_staff(viewer._journal, successor)


def make_staff(journal: Journal, seat: Seat) -> None:
    Seat.objects.filter(pk=seat.pk).update(role="staff")
    journal.note("staffed", {"name": seat.person.name, "side": seat.side}, [seat.side])


def _unseat(journal: Journal, seat: Seat, by_choice: bool = False) -> None:
    others = Seat.objects.filter(campaign=seat.campaign).exclude(pk=seat.pk)
    if not Seat.objects.filter(pk=seat.pk).exists():
        return
    if seat.role == "umpire" and not others.filter(role="umpire").exists():
        raise refusal(Message("a campaign keeps at least one umpire"))
    journal.note("unseated", {"name": seat.person.name}, None if seat.role == "umpire" else [seat.side])
    invitations, webhooks = set_up_by(seat)
    for hook in webhooks:
        journal.note("no_webhook", {"side": hook.side}, [hook.side] if hook.side else None)
    invitations.delete()
    webhooks.delete()
    # Anyone may have been given a link to a battle's rosters. The commanders find the new one on the battle's page.
    rosters = Work.objects.filter(skirmish__campaign=seat.campaign)
    for work in rosters.exclude(write_token=""):
        storage.share(work, True)
    rosters.filter(person=seat.person).update(person=None)
    Seat.objects.filter(pk=seat.pk).delete()  # its waiting mail goes too, and its password links stop working
    handover.player_left(journal, seat, by_choice)
