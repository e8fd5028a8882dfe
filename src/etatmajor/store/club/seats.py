"""Seats, and the invitations that give them."""

import datetime
import secrets

from django.db import transaction
from django.db.models import QuerySet

from etatmajor.campaign import Sheet
from etatmajor.campaign.editing.books import find_officer
from etatmajor.core import Message, refusal
from etatmajor.store import journal as journals
from etatmajor.store.club.accounts import token_hash
from etatmajor.store.club.models import Invitation, Person, Place, Schedule, Seat
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.journal import Journal
from etatmajor.store.powers import use_power

INVITATION_DAYS = 14


def take_charge(journal: Journal, person: Person, side: str = "") -> Seat:
    """Seat the first umpire of a campaign, which puts it on the site."""
    campaign = journal.rows.campaign
    if Seat.objects.filter(campaign=campaign, role="umpire").exists():
        raise refusal(Message("this campaign has an umpire already"))
    Schedule.objects.get_or_create(
        campaign=campaign, defaults={"told": journal.last.number, "timezone": person.timezone}
    )
    return Seat.objects.update_or_create(campaign=campaign, person=person, defaults={"role": "umpire", "side": side})[0]


def enrol(journal: Journal, side: str, name: str) -> str:
    """The roster's spelling of an officer's name. A new name is added to the roster."""
    if officer := find_officer(journal.state.books, side, name.strip()):
        return officer.name
    return str(use_power(journal, "officer-add", "—", side=side, name=name).facts["name"])


def invite(journal: Journal, role: str, side: str, officer: str = "", front: str = "") -> str:
    """A token that can be used once, for two weeks."""
    if role != "umpire" and not side:
        raise refusal(Message("an officer or a member of the staff needs a side"))
    if role == "officer" and not officer.strip():
        raise refusal(Message("give the officer's name: one of the campaign's, or a new one"))
    Invitation.objects.create(
        campaign=journal.rows.campaign,
        role=role,
        side=side,
        officer=enrol(journal, side, officer) if side and officer.strip() else "",
        front=front if role == "umpire" else "",
        token_hash=token_hash(token := secrets.token_urlsafe(24)),
        expires=journals.now() + datetime.timedelta(days=INVITATION_DAYS),
    )
    return token


def invite_to(viewer: Viewer, place: Place) -> str:
    return invite(viewer._journal, place.role, place.side, place.officer, place.front)


def find_invitation(token: str) -> Invitation:
    found = Invitation.objects.filter(token_hash=token_hash(token), expires__gt=journals.now()).first()
    if found is None:
        raise refusal(Message("this invitation has been used, or has expired; ask your umpire for another"))
    return found


def accept(token: str, person: Person) -> Seat:
    invitation = find_invitation(token)
    with journals.writing(invitation.campaign.name, person.name) as journal:
        find_invitation(token).delete()  # again, now that no one else can
        if Seat.objects.filter(campaign=invitation.campaign, person=person).exists():
            raise refusal(Message("you already have a place in this campaign"))
        if invitation.role == "umpire" and not invitation.side and not journal.state.books.ended:
            journal.note("neutral", {"name": person.name})
        place = {name: getattr(invitation, name) for name in ("role", "side", "officer", "front")}
        return add_seat(journal, person, **place)


def add_seat(journal: Journal, person: Person, **place: str) -> Seat:
    return Seat.objects.create(campaign=journal.rows.campaign, person=person, **place)


def remove_seat(seat: Seat) -> None:
    with transaction.atomic():
        others = Seat.objects.filter(campaign=seat.campaign, role="umpire").exclude(pk=seat.pk)
        if seat.role == "umpire" and not others.exists():
            raise refusal(Message("a campaign keeps at least one umpire"))
        seat.delete()


def unused_invitations(viewer: Viewer) -> QuerySet[Invitation]:
    """All of them, or only those of the officers of the reader's side."""
    found = Invitation.objects.filter(campaign=viewer.campaign, expires__gt=journals.now()).order_by("pk")
    return found if viewer.umpires_all else found.filter(side=viewer.own_side, role="officer")


def cancel_invitations(viewer: Viewer) -> None:
    unused_invitations(viewer).delete()


def opponent(viewer: Viewer, sheet: Sheet) -> tuple[str | None, list[str]]:
    """The enemy's commanding officer, and who plays that force: the two commanders must find each other."""
    assert viewer.commands(sheet)
    position = viewer._journal.position
    enemy = position.enemy_of(viewer.own_side)
    officer = position.formations[f"{enemy}/{sheet.commanders[enemy]}"].officer
    enemies = Seat.objects.filter(campaign=viewer.campaign, side=enemy).order_by("pk")
    names = enemies.values_list("person__name", flat=True)
    return officer, list(names.filter(officer=officer) if officer else []) or list(names.exclude(role="officer"))


def may_reset(umpire: Person, person: Person) -> bool:
    """An umpire who resets a password can enter the account, so it must hold nothing that he or she cannot see."""
    mine = Seat.objects.filter(person=umpire, role="umpire", side="").values("campaign")
    return not person.is_admin and not Seat.objects.filter(person=person).exclude(campaign__in=mine).exists()
