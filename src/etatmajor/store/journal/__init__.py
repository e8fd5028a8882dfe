"""One campaign's journal, open for reading or for one operation."""

import datetime
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from etatmajor.campaign import Outcome, Position
from etatmajor.campaign.model.records import Roll
from etatmajor.core import Message, argument_hint, refusal
from etatmajor.formats.canonical_json import plain
from etatmajor.store.database import connected
from etatmajor.store.journal.clock import SteadyClock
from etatmajor.store.journal.entry import Entry
from etatmajor.store.journal.outcomes import decode_outcome, encode_outcome
from etatmajor.store.journal.state import State, load_state, save_state

if TYPE_CHECKING:
    from etatmajor.store.journal.queries import Rows

# Changes to who can read a side's secrets. They are recorded even after the end, which can be undone.
ACCESS = (
    "neutral",
    "invited",
    "joined",
    "admitted",
    "changed_sides",
    "staffed",
    "unseated",
    "password_link",
    "webhook",
    "no_webhook",
)
HOUSEKEEPING = ("renamed", "archived", "deleted", "restored", "export")
_AFTER_THE_END = ("undo", "rollback", *HOUSEKEEPING, *ACCESS)
_TICK = datetime.timedelta(microseconds=2)
FAR_AHEAD = datetime.timedelta(days=30)  # a record that is dated further ahead was made while the clock was wrong

_clock = SteadyClock()


def now() -> datetime.datetime:
    return _clock.now()


@contextmanager
def reading(name: str) -> Iterator["Journal"]:
    """The campaign as it is now. What others write meanwhile is not seen."""
    with connected():
        from etatmajor.store.journal.queries import Rows

        rows = Rows.find(name, lock=False)
        yield Journal(rows, rows.last(), author=None)


@contextmanager
def writing(name: str, author: str = "umpire") -> Iterator["Journal"]:
    """The campaign, locked. All that is done in the block is kept, or none of it."""
    with connected():
        from etatmajor.store.journal.queries import Rows, atomic

        with atomic():
            rows = Rows.find(name, lock=True)
            yield Journal(rows, rows.last(), author)


class Journal:
    def __init__(self, rows: "Rows", last: Entry, author: str | None) -> None:
        self.rows = rows
        self.name = rows.name
        self.last = last
        self.written: list[Entry] = []  # since it was opened
        self._author = author
        self._states: dict[str, State] = {}
        self._read: dict[tuple[object, ...], list[Entry]] = {}  # by query, until the next entry is written

    @contextmanager
    def signed(self, author: str) -> Iterator[None]:
        """For what follows from a request, but is not its sender's doing."""
        before, self._author = self._author, self._author and author
        try:
            yield
        finally:
            self._author = before

    @property
    def writable(self) -> bool:
        return self._author is not None

    @property
    def state(self) -> State:
        return self.state_at(self.last)

    @property
    def position(self) -> Position:
        return self.state.position

    @property
    def head(self) -> Entry:
        """The latest step that has not been undone."""
        return self.entry(self.last.head)

    def entry(self, number: int) -> Entry:
        if not 1 <= number <= self.last.number:
            raise refusal(
                Message("there is no entry {number}; the last is {last}", number=number, last=self.last.number)
            )
        return self.last if number == self.last.number else self.rows.entry(number)

    def entries(self, *kinds: str, turn: datetime.date | None = None, subject: str | None = None) -> list[Entry]:
        query = kinds, turn, subject
        if query not in self._read:
            wider = self._read.get(((), None, subject), self._read.get((kinds, None, subject)))
            self._read[query] = (
                self.rows.entries(self.last.number, *query)
                if wider is None
                else [each for each in wider if (not kinds or each.kind in kinds) and turn in (None, each.turn)]
            )
        return list(self._read[query])

    def preload(self, subjects: Collection[str]) -> None:
        """Read the entries about many battles at once, so that a page makes no query for each."""
        if wanted := {subject for subject in subjects if ((), None, subject) not in self._read}:
            self._read |= {((), None, subject): [] for subject in wanted}
            for entry in self.rows.about(self.last.number, wanted):
                self._read[(), None, entry.subject].append(entry)

    def state_at(self, entry: Entry) -> State:
        if entry.state not in self._states:
            self._states[entry.state] = load_state(entry.state, self.rows.get)
        return self._states[entry.state]

    def edited_state(self) -> State:
        """The state to record with an edit of the umpire's, which counts the next entry among those in force."""
        return replace(self.state, edits=(*self.state.edits, self.last.number + 1))

    def outcome_of(self, step: Entry) -> Outcome:
        """What a step did."""
        after = self.state_at(step).position
        before = self.state_at(self.entry(step.follows)).position if step.follows else after
        return self.outcome_between(step, before, after)

    def outcome_between(self, step: Entry, before: Position, after: Position) -> Outcome:
        """As `outcome_of`, for one who has read the two positions and does not want them kept."""
        if not step.outcome:
            return Outcome(before, after)
        return decode_outcome(self.rows.get(step.outcome)).outcome(before, after)

    def note(self, kind: str, facts: Mapping[str, Any], audience: Collection[str] | None = None, **more: Any) -> Entry:
        """Record something that leaves the state as it is. By default both sides are told."""
        return self._append(kind, facts, audience, self.last.state, self.last.head, **more)

    def step(
        self,
        kind: str,
        state: State,
        facts: Mapping[str, Any],
        audience: Collection[str] | None = None,
        *,
        outcome: Outcome | None = None,
        follows: int | None = None,
        **more: Any,
    ) -> Entry:
        """Record a change of state."""
        self._check_writable(kind)
        saved, head = save_state(state, self.rows.put), self.last.head
        self._states[saved] = state
        record = self.rows.put(encode_outcome(outcome)) if outcome else None
        more |= {"outcome": record, "replaces": head, "follows": follows or head}
        return self._append(kind, facts, audience, saved, self.last.number + 1, **more)

    def go_back(
        self, kind: str, step: Entry, facts: Mapping[str, Any], audience: Collection[str], reason: str
    ) -> Entry:
        """Put an earlier step in force again."""
        self.state_at(step)  # it must still open, and the caller may want it once the database is closed
        return self._append(kind, facts, audience, step.state, step.number, reason=reason)

    def next_time(self) -> datetime.datetime:
        """Times grow even if the clock is set back, but an entry that was misdated does not take the next with it."""
        return now() if self.is_misdated(self.last) else max(now(), self.last.time + _TICK)

    def is_misdated(self, entry: Entry) -> bool:
        """If the whole campaign seems to lie in the future, it is the present time that is wrong."""
        return entry.time > now() + FAR_AHEAD and self.entry(1).time <= now()

    def next_order_time(self) -> datetime.datetime:
        """Within a turn these only ever grow, whatever the clock does: they decide who ordered first (C6)."""
        posts = self.entries("post", "order", turn=self.position.date)
        times = [order.time + _TICK for entry in posts for order in entry.orders if order.time]
        return max([self.next_time(), *times])

    def _check_writable(self, kind: str) -> None:
        if self._author is None:
            raise TypeError("this journal was opened with `reading`")
        if self.state.books.ended and kind not in _AFTER_THE_END:
            raise refusal(Message("the campaign has ended; undo that to play on"), self.name)

    def _append(
        self,
        kind: str,
        facts: Mapping[str, Any],
        audience: Collection[str] | None,
        state: str,
        head: int,
        *,
        reason: str = "",
        turn: datetime.date | None = None,
        input: Mapping[str, Any] | None = None,
        rolls: Sequence[Roll] = (),
        **more: Any,
    ) -> Entry:
        self._check_writable(kind)
        entry = Entry(
            number=self.last.number + 1,
            time=self.next_time(),
            author=self._author or "",
            kind=kind,
            reason=reason.strip(),
            turn=turn or self.position.date,
            audience=tuple(self.position.sides if audience is None else audience),
            facts=plain(facts),
            input=plain(input or {}),
            rolls=tuple(rolls),
            state=state,
            head=head,
            previous=self.last.hash,
            **more,
        )
        self.rows.append([entry])
        self.last = entry
        self._read.clear()
        self.written.append(entry)
        return entry


def begin(rows: "Rows", state: State, author: str) -> Journal:
    """Write the first entry."""
    position, saved = state.position, save_state(state, rows.put)
    entry = Entry(1, now(), author, "create", turn=position.date, audience=position.sides, state=saved, head=1)
    rows.append([entry])
    return Journal(rows, entry, author)


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise refusal(Message("give a reason, for the journal{hint}", hint=argument_hint("reason")))
