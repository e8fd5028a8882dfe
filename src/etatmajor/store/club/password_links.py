"""Links to choose a new password. Each works once, for three days, and none is stored."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator

from etatmajor.core import is_number
from etatmajor.store.club.models import Person, Seat
from etatmajor.store.club.viewer import Viewer, changed_meanwhile


def may_reset(umpire: Seat, person: Person) -> bool:
    """An umpire who resets a password can enter the account, so it must hold nothing that he or she cannot see."""
    mine = dict(Seat.objects.filter(person=umpire.person_id, role="umpire").values_list("campaign", "side"))
    # A solo game has no secret worth locking its player out for.
    theirs = dict(Seat.objects.filter(person=person, campaign__solo=None).values_list("campaign", "side"))
    covered = all(mine.get(campaign) in ("", side) for campaign, side in theirs.items())
    return covered and umpire.campaign_id in theirs and not person.is_admin


def own_token(person: Person) -> str:
    """For the account's own mailbox, or for the site's host."""
    return PasswordResetTokenGenerator().make_token(person)


def umpires_token(viewer: Viewer, seat: Seat) -> str:
    """It works only while its maker could still make it. The player's side is told."""
    if not (viewer.seat and may_reset(viewer.seat, seat.person)):
        raise changed_meanwhile()
    facts = {"name": seat.person.name, "maker": viewer.seat.person.name}
    viewer._journal.note("password_link", facts, [seat.side] if seat.side else None)
    return f"{viewer.seat.pk}_{_generator(viewer.seat).make_token(seat.person)}"


def is_valid(person: Person, token: str) -> bool:
    maker, _, signed = token.rpartition("_")
    if not maker:
        return PasswordResetTokenGenerator().check_token(person, token)
    umpire = Seat.objects.filter(pk=maker).first() if is_number(maker) else None
    return umpire is not None and may_reset(umpire, person) and _generator(umpire).check_token(person, signed)


def _generator(umpire: Seat) -> PasswordResetTokenGenerator:
    generator = PasswordResetTokenGenerator()
    generator.key_salt = f"etatmajor umpire {umpire.pk} {umpire.person_id}"
    return generator
