"""The kinds of thread, and who may read and write each.

This goes by a reader's seat, and never by what he or she sees of the map. A playing umpire's hour of sight and the end
of the campaign, which can be undone, therefore open no one's private talk.
"""

import datetime
import re
from enum import StrEnum

from django.db.models import Q

from etatmajor.campaign.model.keys import battle_subject
from etatmajor.store.club.commanders import commanded, commands_in
from etatmajor.store.club.models import ReadMark, Seat, Thread
from etatmajor.store.club.viewer import Viewer


class Kind(StrEnum):
    SIDE = "side"  # one for each side and turn
    BATTLE = "battle"
    PUBLIC = "public"
    BULLETINS = "bulletins"


OPEN_TO_ALL = (Kind.PUBLIC, Kind.BULLETINS)

_DATED_KEY = re.compile(r"(side|battle)-(\d{4}-\d\d-\d\d)-(.+)")


def side_key(side: str, turn: datetime.date) -> str:
    return f"{Kind.SIDE}-{turn}-{side}"


def battle_key(subject: str) -> str:
    """A battle's `subject` is its date and its id."""
    return f"{Kind.BATTLE}-{subject.replace(' ', '-', 1)}"


def readable_by(seat: Seat | None) -> Q:
    """A filter for the threads of that seat's campaign. A spectator has no seat."""
    if seat is None:
        return Q(kind__in=OPEN_TO_ALL)
    if not seat.side:
        return Q(kind__in=list(Kind))
    battles = Q(kind=Kind.BATTLE, pk__in=ReadMark.objects.filter(seat=seat).values("thread"))
    return Q(kind__in=OPEN_TO_ALL) | Q(kind=Kind.SIDE, side=seat.side) | battles


def find_thread(viewer: Viewer, key: str) -> Thread | None:
    """None if it is not for this reader, whether or not it exists. One with no post yet is not saved."""
    if not (blank := blank_thread(viewer, key)):
        return None
    saved = Thread.objects.filter(campaign=viewer.campaign, key=key)
    if thread := saved.filter(readable_by(viewer.seat)).first():
        return thread
    if blank.kind == Kind.BATTLE:
        return (saved.first() or blank) if _is_party(viewer, blank) else None
    return blank if blank.kind in OPEN_TO_ALL or blank.side in sides_read(viewer) else None


def blank_thread(viewer: Viewer, key: str) -> Thread | None:
    """What a key stands for, if anything. A solo game has no one to talk to."""
    if viewer.solo or not key.isprintable():
        return None
    if key in OPEN_TO_ALL:
        return Thread(campaign=viewer.campaign, key=key, kind=key)
    if not (found := _DATED_KEY.fullmatch(key)):
        return None
    kind, date, name = found.groups()
    try:
        turn = datetime.date.fromisoformat(date)
    except ValueError:
        return None
    return Thread(campaign=viewer.campaign, key=key, kind=kind, turn=turn, **{kind: name})


def sides_read(viewer: Viewer) -> tuple[str, ...]:
    return () if viewer.seat is None else (viewer.own_side,) if viewer.own_side else viewer.now.sides


def is_past(viewer: Viewer, thread: Thread) -> bool:
    """A side talks in one place at a time: the thread of the open turn."""
    return thread.kind == Kind.SIDE and thread.turn != viewer.turn


def may_write(viewer: Viewer, thread: Thread) -> bool:
    """In a thread that `find_thread` has given."""
    if viewer.seat is None or viewer.schedule.shelf or is_past(viewer, thread):
        return False
    if thread.kind == Kind.BATTLE:
        return _is_party(viewer, thread)
    return viewer.is_umpire or thread.kind != Kind.BULLETINS


def subject_of_thread(thread: Thread) -> str:
    return battle_subject(str(thread.turn), thread.battle)


def _is_party(viewer: Viewer, thread: Thread) -> bool:
    """A commander in its battle, or a neutral umpire if there is such a battle."""
    if viewer.own_side:
        return commanded(viewer, subject_of_thread(thread))
    return viewer.seat is not None and bool(commands_in(viewer, subject_of_thread(thread)))
