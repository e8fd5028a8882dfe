"""The links that each give one person one seat."""

import datetime
import secrets
from collections.abc import Collection

from django.db.models import Q, QuerySet

from etatmajor.campaign.editing.books import find_officer
from etatmajor.core import Message, fold, refusal, tidy
from etatmajor.store import journal as journals
from etatmajor.store.club import handover
from etatmajor.store.club.accounts import token_hash
from etatmajor.store.club.models import (
    Invitation,
    Person,
    Place,
    Schedule,
    Seat,
)
from etatmajor.store.club.seats import add_seat
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.history import INVITED
from etatmajor.store.journal import Journal
from etatmajor.store.powers import use_power

INVITATION_DAYS = 14


def invite(
    journal: Journal, role: str, side: str, officer: str = "", front: str = "", maker: Seat | None = None
) -> str:
    """A token that can be used once, for two weeks. It replaces any other for the same officer."""
    if role != "umpire" and not side:
        raise refusal(Message("an officer or a member of the staff needs a side"))
    if role == "officer" and not officer.strip():
        raise refusal(Message("give the officer's name: one of the campaign's, or a new one"))
    if officer := _free_officer(journal, side, officer):
        Invitation.objects.filter(campaign=journal.rows.campaign, side=side, officer=officer).delete()
    invitation = Invitation.objects.create(
        campaign=journal.rows.campaign,
        role=role,
        side=side,
        officer=officer,
        front=front if role == "umpire" else "",
        token_hash=token_hash(token := secrets.token_urlsafe(24)),
        expires=journals.now() + datetime.timedelta(days=INVITATION_DAYS),
        maker=maker,
    )
    if is_from_enemy(invitation):
        journal.note("invited", _origin(invitation))
    return token


def _free_officer(journal: Journal, side: str, name: str) -> str:
    """The roster's spelling of an officer that no one plays. No name gives none."""
    if not name.strip():
        return ""
    officer = find_officer(journal.state.books, side, name.strip())
    if officer is None:
        raise refusal(Message("the officer {name} is no longer in the campaign", name=name))
    _require_unplayed(journal, side, officer.name)
    return officer.name


def _require_unplayed(journal: Journal, side: str, name: str) -> None:
    played = Seat.objects.filter(campaign=journal.rows.campaign, side=side).values_list("officer", flat=True)
    if fold(name) in map(fold, played):
        raise refusal(Message("someone already plays the officer {name}", name=name))


def is_from_enemy(invitation: Invitation) -> bool:
    """Whether it would show its holder secrets that its maker may not keep."""
    return invitation.maker is not None and invitation.maker.side not in ("", invitation.side)


def _origin(invitation: Invitation) -> dict[str, str | None]:
    maker = invitation.maker
    return {
        "side": invitation.side or None,
        "maker": maker.person.name if maker else None,
        "plays": maker.side if maker else None,
    }


def add_officer(viewer: Viewer, side: str, name: str) -> str:
    """Put a new officer in the roster, and give the name as it is kept. A name that is taken is refused."""
    if not side:
        raise refusal(Message("an officer or a member of the staff needs a side"))
    viewer.require_sight(side)
    name = tidy(name)
    _require_unplayed(viewer._journal, side, name)
    if known := find_officer(viewer._journal.state.books, side, name):
        cause = Message("there is already an officer named {name}; tick that name, or give another", name=known.name)
        raise refusal(cause)
    return str(use_power(viewer._journal, "officer-add", INVITED, side=side, name=name).facts["name"])


def invite_to(viewer: Viewer, place: Place) -> str:
    viewer.require_sight(place.side or None)
    earlier = _unused(viewer).filter(side=place.side, officer=place.officer).exclude(officer="")
    if not all(may_cancel(viewer, each) for each in earlier):
        raise refusal(Message("an umpire has already invited someone to play {name}", name=place.officer))
    return invite(viewer._journal, place.role, place.side, place.officer, place.front, viewer.seat)


def find_invitation(token: str) -> Invitation:
    found = Invitation.objects.filter(token_hash=token_hash(token), expires__gt=journals.now()).first()
    if found is None or Schedule.objects.filter(campaign=found.campaign).exclude(shelf="").exists():
        cause = Message(
            "this invitation has been used, has expired or was cancelled; if you have already joined, your campaign "
            "is on the home page once you are signed in, and otherwise ask for another"
        )
        raise refusal(cause)
    return found


def accept(token: str, person: Person) -> Seat:
    with journals.writing(find_invitation(token).campaign.name, person.name) as journal:
        invitation = find_invitation(token)  # again, now that no one else can
        if Seat.objects.filter(campaign=invitation.campaign, person=person).exists():
            raise refusal(Message("you already have a place in this campaign"))
        officer = _free_officer(journal, invitation.side, invitation.officer)
        if not invitation.side:
            journal.note("neutral", {"name": person.name})
        elif invitation.maker is None or is_from_enemy(invitation):
            journal.note("joined", {"name": person.name, **_origin(invitation)})
        invitation.delete()
        place = {"role": invitation.role, "side": invitation.side, "officer": officer, "front": invitation.front}
        seat = add_seat(journal, person, **place, inviter=invitation.maker and invitation.maker.person)
        handover.player_came(journal, seat)
        return seat


def _unused(viewer: Viewer) -> QuerySet[Invitation]:
    return Invitation.objects.filter(campaign=viewer.campaign, expires__gt=journals.now())


def unused_invitations(viewer: Viewer) -> QuerySet[Invitation]:
    """All of them, or only those to the reader's side and those that he or she made."""
    found = _unused(viewer).select_related("maker__person").order_by("pk")
    return found if viewer.umpires_all else found.filter(Q(side=viewer.own_side) | Q(maker=viewer.seat))


def may_cancel(viewer: Viewer, invitation: Invitation) -> bool:
    """Of those that the reader sees. A staff can keep the enemy's guests out, but not a neutral umpire's."""
    return viewer.is_umpire or invitation.role == "officer" or is_from_enemy(invitation)


def cancel_invitations(viewer: Viewer, handles: Collection[str]) -> None:
    for invitation in unused_invitations(viewer):
        if may_cancel(viewer, invitation) and handle(invitation) in handles:
            invitation.delete()


def handle(invitation: Invitation) -> str:
    """Names it in a form. Its number would count the enemy's invitations."""
    return invitation.token_hash[:12]
