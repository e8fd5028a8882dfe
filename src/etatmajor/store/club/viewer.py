"""Who is looking at a campaign, and so what they may see and do. Every page and reply starts from a `Viewer`.

A viewer gives out only what its reader may know. Its journal is private to `store.club`.
"""

import datetime
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Concatenate, ParamSpec, TypeVar

from etatmajor.campaign import NEUTRAL, Atlas, Formation, Outcome, Position, Sheet, View, view
from etatmajor.campaign.aftermath.result_checks import find_battle
from etatmajor.campaign.editing.settings import depends_on_secrets
from etatmajor.campaign.model.records import BattleFile, Notice
from etatmajor.campaign.model.standings import Books
from etatmajor.campaign.secrecy import public_view
from etatmajor.core import InputError, Message, Problem, refusal
from etatmajor.store import journal as journals
from etatmajor.store.battles import battle_file, sheet_of, subject_of
from etatmajor.store.campaigns import artwork_of, atlas_of
from etatmajor.store.club.models import Seat, SoloGame
from etatmajor.store.club.schedule.deadlines import is_due_early, is_in_time, schedule_of
from etatmajor.store.journal import Journal
from etatmajor.store.journal.entry import RESOLUTIONS
from etatmajor.store.orders import phase
from etatmajor.store.powers import change_settings
from etatmajor.store.visibility import notice

P = ParamSpec("P")
T = TypeVar("T")

BOTH_SIDES_FOR = datetime.timedelta(hours=1)
_WHILE_ARCHIVED = ("unveiled", *journals.HOUSEKEEPING, *journals.ACCESS)


@contextmanager
def viewing(campaign: str, seat: Seat | None, author: str | None = None) -> Iterator["Viewer"]:
    """A spectator has no seat. With an `author`, the campaign is locked and can be changed."""
    with journals.reading(campaign) if author is None else journals.writing(campaign, author) as journal:
        viewer = Viewer(journal, seat)
        yield viewer
        if viewer.schedule.shelf and any(entry.kind not in _WHILE_ARCHIVED for entry in journal.written):
            raise archived_refusal()


def archived_refusal() -> InputError:
    return refusal(Message("this campaign is archived, so nothing in it can change until it is restored"))


def changed_meanwhile() -> InputError:
    return refusal(Message("the campaign has changed since you opened this page; open it again"))


def _needs_both_sides() -> InputError:
    return refusal(Message("this change depends on the other side's forces, so it needs an umpire who sees both sides"))


def has_neutral_umpire(journal: Journal) -> bool:
    return Seat.objects.filter(campaign=journal.rows.campaign, role="umpire", side="").exists()


class Viewer:
    def __init__(self, journal: Journal, seat: Seat | None) -> None:
        self._journal = journal
        self._views: dict[str, View] = {}  # by state, which a write may change
        self.seat = seat
        self.campaign = journal.rows.campaign
        self.schedule = schedule_of(journal)

    def read(self, query: Callable[Concatenate[Journal, str | None, P], T], /, *args: P.args, **more: P.kwargs) -> T:
        """Call a function of the store that takes a journal and a reader's side, with this reader's."""
        return query(self._journal, self.side, *args, **more)

    def do(self, operation: Callable[Concatenate[Journal, P], object], /, *args: P.args, **more: P.kwargs) -> None:
        """Call a function of the store that changes the journal. Its result may hold secrets, and is not given."""
        try:
            operation(self._journal, *args, **more)
        except InputError as error:
            if all(map(self._may_read, error.problems)):
                raise
            raise _needs_both_sides() from None

    def _may_read(self, problem: Problem) -> bool:
        """A change is checked on the whole position, so its refusal could name one of the enemy's formations."""
        return self.side is None or problem.keys[:1] != ("formations",) or problem.keys[1:2] == (self.side,)

    def change_settings(self, changes: Mapping[str, object], reason: str) -> None:
        if self.side is not None and depends_on_secrets(self._journal.position.settings, changes):
            raise _needs_both_sides()
        self.do(change_settings, changes, reason)

    @property
    def role(self) -> str:
        return self.seat.role if self.seat else "spectator"

    @property
    def own_side(self) -> str:
        """The side that he or she plays for, if any."""
        return self.seat.side if self.seat else ""

    @property
    def ended(self) -> bool:
        return self._journal.state.books.ended

    @property
    def is_umpire(self) -> bool:
        return self.role == "umpire"

    @cached_property
    def is_seeing_both_sides(self) -> bool:
        """Read once, so that the hour cannot end between a cache's key and its value."""
        until = self.seat.unveiled_until if self.seat else None
        return until is not None and until > journals.now()

    @property
    def umpires_all(self) -> bool:
        """A neutral umpire, or a playing one who has told both sides that he or she is looking."""
        return self.is_umpire and (not self.own_side or self.is_seeing_both_sides or self.ended)

    @property
    def is_staff(self) -> bool:
        return bool(self.own_side) and self.role != "officer"

    @cached_property
    def solo(self) -> SoloGame | None:
        return SoloGame.objects.filter(campaign=self.campaign).first() if self.is_staff else None

    @property
    def leads(self) -> bool:
        """Other players, whom he or she may invite. A solo game has none."""
        return (self.is_staff and not self.solo) or self.is_umpire

    @property
    def side(self) -> str | None:
        """Whose view this is: a side's, None for all of it, or neutral for the public's."""
        return None if self.umpires_all or self.ended else self.own_side or NEUTRAL

    @property
    def sees_history(self) -> bool:
        return self.side != NEUTRAL

    @cached_property
    def has_neutral_umpire(self) -> bool:
        return has_neutral_umpire(self._journal)

    def require_sight(self, side: str | None) -> None:
        """Of one side's secrets or, with None, of both sides', which a playing umpire loses after an hour."""
        if self.side not in (None, side):
            raise changed_meanwhile()

    @property
    def turn(self) -> datetime.date:
        return self._journal.position.date

    def require_turn(self, turn: datetime.date) -> None:
        """A form that is sent late must not act on the next turn."""
        if turn != self.turn:
            raise changed_meanwhile()

    @property
    def phase(self) -> str:
        return phase(self._journal)

    @property
    def takes_orders(self) -> bool:
        """Whether the turn was open to the players when this request reached the server."""
        in_play = not self.schedule.shelf and self.phase not in ("over", "ended")
        return in_play and is_in_time(self._journal, self.schedule)

    @property
    def is_ready(self) -> bool:
        return bool(self.seat and self.seat.ready_for == self.turn)

    @property
    def is_turn_coming(self) -> bool:
        """This player and all the others are ready, so the turn will be resolved within seconds."""
        return self.is_ready and is_due_early(self._journal, self.schedule)

    def has_lost_readiness(self) -> bool:
        """Since the request began: a turn or a roll has come meanwhile, which this viewer may not show."""
        return bool(self.seat and self.is_ready and not Seat.objects.filter(pk=self.seat.pk, ready_for=self.turn))

    @property
    def now(self) -> View:
        if (state := self._journal.last.state) not in self._views:
            self._views[state] = self.sees(self._journal.position)
        return self._views[state]

    @property
    def own_view(self) -> View:
        """Orders are given on one's own side's view, even by an umpire who can see more just now."""
        return self.now if self.side == self.own_side else self.sees(self._journal.position, self.own_side)

    def sees(self, seen: Position | Outcome, side: str | None = None) -> View:
        """One who sees both sides may ask for a single `side`."""
        if self.side == NEUTRAL:
            return public_view(seen if isinstance(seen, Position) else seen.position)
        whole = view(seen, self.side or side)
        return replace(whole, battles=tuple(map(self._as_set_up, whole.battles)))

    @property
    def books(self) -> Books:
        """Less the enemy's officers, replacements and directives to the computer."""
        books, reader = self._journal.state.books, self.side
        return replace(
            books,
            officers={key: each for key, each in books.officers.items() if reader in (None, each.side)},
            reserve={side: points for side, points in books.reserve.items() if reader in (None, side)},
            men={side: points for side, points in books.men.items() if reader in (None, side)},
            materiel={side: points for side, points in books.materiel.items() if reader in (None, side)},
            directives={side: each for side, each in books.directives.items() if reader in (None, side)},
        )

    @property
    def written(self) -> list[Notice]:
        """What has been added to the journal through this viewer."""
        return [told for entry in self._journal.written if (told := notice(entry, self.side))]

    def atlas(self) -> Atlas:
        return atlas_of(self._journal)

    @property
    def has_picture(self) -> bool:
        return "image" in self._journal.state.artwork

    def artwork(self) -> dict[str, bytes]:
        return artwork_of(self._journal)

    @cached_property
    def map_key(self) -> str:
        """For caches, like the next two. They never leave the server. No edit changes the first state's map."""
        return self._journal.entry(1).state

    @cached_property
    def view_key(self) -> tuple[int, str, str | None]:
        return self.campaign.pk, self._journal.head.hash, self.side  # a restored copy has its original's hashes

    @property
    def orders_key(self) -> str:
        return self._journal.last.hash

    def sheet(self, battle: str) -> Sheet:
        """C27: a commander also gets the enemy's points."""
        whole = sheet_of(self._journal, battle)
        return self._as_set_up(whole) if self.commands(whole) else next(s for s in self.now.battles if s.id == battle)

    def battle_file(self, sheet: Sheet) -> BattleFile:
        return battle_file(self._journal, sheet, self.side)

    def preload_battles(self) -> None:
        """Before a page asks about every battle in turn."""
        self._journal.entries(*RESOLUTIONS)
        self._journal.preload([subject_of(sheet) for sheet in self.now.battles])

    def steadfast(self, sheet: Sheet) -> list[str]:
        """C24: the reader's formations in that battle that were heroic, and had not moved."""
        return [key for key in find_battle(self._journal.position, sheet.id).steadfast if key in self.now.formations]

    def _as_set_up(self, sheet: Sheet) -> Sheet:
        """With no neutral umpire to read the last turn's file, a battle is played to its true end."""
        return sheet if self.has_neutral_umpire else replace(sheet, setup_turns=sheet.turns)

    def owns(self, formation: Formation) -> bool:
        return self.seat is not None and (formation.side, formation.officer) == (self.own_side, self.seat.officer)

    def may_order(self, formation: Formation) -> bool:
        return self.owns(formation) or (self.is_staff and formation.side == self.own_side)

    def commands(self, sheet: Sheet) -> bool:
        """The staff stands in for a commanding formation that no one plays."""
        if not self.own_side:
            return False
        leader = self._journal.position.formations[f"{self.own_side}/{sheet.commanders[self.own_side]}"]
        return self.owns(leader) or (self.is_staff and not self.is_played(leader))

    def is_played(self, formation: Formation) -> bool:
        return (formation.side, formation.officer) in self._played

    @cached_property
    def _played(self) -> set[tuple[str, str]]:
        return {(seat.side, seat.officer) for seat in self._seats}

    @cached_property
    def _seats(self) -> list[Seat]:
        return list(Seat.objects.filter(campaign=self.campaign).select_related("person").order_by("pk"))

    def fighters(self, sheet: Sheet) -> list[Formation]:
        """Those in that battle that he or she may decide for."""
        keys = sheet.keys(self.own_side) if self.own_side else []
        return [each for key in keys if self.may_order(each := self._journal.position.formations[key])]

    def see_both_sides(self, reason: str) -> None:
        """A playing umpire sees everything for an hour, and both sides are told."""
        journals.require_reason(reason)
        self._journal.note("unveiled", {"side": self.own_side}, reason=reason)
        self._see_both_sides_until(journals.now() + BOTH_SIDES_FOR)

    def see_own_side(self) -> None:
        self._see_both_sides_until(None)

    def _see_both_sides_until(self, time: datetime.datetime | None) -> None:
        assert self.seat
        Seat.objects.filter(pk=self.seat.pk).update(unveiled_until=time)
