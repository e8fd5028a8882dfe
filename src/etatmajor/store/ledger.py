"""Each officer's service and each formation's history, from the steps in force: what is undone leaves no trace."""

import datetime
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from cachetools import LRUCache

from etatmajor.campaign.model.keys import name_of, side_of
from etatmajor.campaign.model.officer import Officer
from etatmajor.campaign.model.outcome import MoveKind
from etatmajor.campaign.model.position import key_order
from etatmajor.campaign.model.records import Event, Notice, Service
from etatmajor.campaign.model.rulings import Code, is_loss
from etatmajor.campaign.secrecy import told_rulings
from etatmajor.core import fold
from etatmajor.store.history import lineage
from etatmajor.store.journal import Journal
from etatmajor.store.journal.entry import Entry
from etatmajor.store.journal.outcomes import Record, decode_outcome
from etatmajor.store.visibility import notice

T = TypeVar("T")

# What a page needs of each outcome, by its hash. Decoding those of a hundred turns takes seconds.
_kept: LRUCache[Hashable, Any] = LRUCache(50_000)
_lock = threading.Lock()


def _records(journal: Journal, steps: Sequence[Entry]) -> Iterator[tuple[Entry, Record]]:
    blobs = journal.rows.get_many({step.outcome for step in steps if step.outcome})
    return ((step, decode_outcome(blobs[step.outcome])) for step in steps if step.outcome)


def _summaries(
    journal: Journal, steps: Sequence[Entry], what: Hashable, summarize: Callable[[Entry, Record], T]
) -> dict[int, T]:
    """By its number, for each step that has an outcome. `what` names all that `summarize` depends on beside that."""
    with _lock:
        found = {step.number: _kept[key] for step in steps if (key := (step.outcome, what)) in _kept}
    for step, record in _records(journal, [step for step in steps if step.number not in found]):
        found[step.number] = summarize(step, record)
        with _lock:
            _kept[step.outcome, what] = found[step.number]
    return found


def services(journal: Journal, side: str | None = None) -> list[Service]:
    """Each officer's line of the ledger, even if he or she has left."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    credited = _summaries(journal, lineage(journal.entries()), "credits", lambda _, record: tuple(_credits(record)))
    for credits in credited.values():
        for key, name, amount in credits:
            counts[key][name] += amount
    roster, formations = journal.state.books.officers, journal.position.formations.values()
    lines = []
    for key in sorted({*roster, *counts}, key=lambda key: (side_of(key), fold(key))):
        if side in (None, side_of(key)):
            officer = roster.get(key) or Officer(side_of(key), name_of(key))
            numbers = tuple(f.number for f in formations if (f.side, f.officer) == (officer.side, officer.name))
            lines.append(Service(officer, key in roster, numbers, dict(counts[key])))
        elif journal.position.settings.careers and key in roster:
            lines.append(Service(Officer(side_of(key), roster[key].name, roster[key].rank), True, public=True))
    return lines


def promotions(journal: Journal, side: str | None, officer: str) -> list[tuple[datetime.date, int]]:
    """C33: the turn that brought each of an officer's new ranks. They are public."""
    steps = (notice(step, side) for step in lineage(journal.entries()))
    return [
        (each.turn, rank) for each in steps if each for key, rank in each.facts.get("promoted", ()) if key == officer
    ]


def _credits(record: Record) -> Iterator[tuple[str, str, int]]:
    """What one outcome adds: the officer's key, the count, and by how much."""

    def officers(keys: Iterable[str]) -> set[str]:
        return {f"{side_of(key)}/{record.officers[key]}" for key in keys if key in record.officers}

    for side, names in record.participation.items():
        yield from ((f"{side}/{name}", "participation", 1) for name in names)
    yield from ((officer, "absences", 1) for officer in officers(record.absent))
    for ruling in record.rulings:
        if ruling.code == Code.BATTLE:
            yield from ((officer, "battles", 1) for officer in officers(ruling.facts["force"]))
        elif ruling.about and is_loss(ruling):
            for officer in officers([ruling.about]):
                yield from ((officer, name, ruling.facts[name]) for name in ("men", "materiel"))
    if result := record.result:
        yield from ((officer, "commanded", 1) for officer in officers(record.fighters[:2]))
        for officer in officers(record.fighters):
            decided = "won" if result.winner == side_of(officer) else "lost"
            yield officer, "abandoned" if result.abandoned else decided if result.winner else "drawn", 1


def formation_history(journal: Journal, side: str | None = None, formation: str | None = None) -> list[Event]:
    """What happened to each formation, oldest first."""
    return history_during(journal, side, formation, None)


def history_during(
    journal: Journal, side: str | None, formation: str | None, turns: Collection[datetime.date] | None
) -> list[Event]:
    """As `formation_history`, for some turns only."""
    steps = lineage(journal.entries())
    records = _records(journal, [step for step in steps if turns is None or step.turn in turns])
    found = {step.number: _events(step, record, side) for step, record in records}
    events: list[Event] = []
    for step in steps:
        events += found.get(step.number, ())
        events += [Event(step.turn, key, None, told) for key, told in _edits(step, side)]
        if renamed := _renamed(step, side):
            events = [replace(each, formation=renamed[1]) if each.formation == renamed[0] else each for each in events]
    wanted = [
        each for each in events if side in (None, side_of(each.formation)) and formation in (None, each.formation)
    ]
    wanted = [each for each in wanted if turns is None or each.turn in turns]
    return sorted(wanted, key=lambda event: key_order(event.formation))


def eventful_turns(journal: Journal, side: str | None) -> dict[str, set[datetime.date]]:
    """For each of the reader's formations, past or present, the turns in which something happened to it."""
    steps, turns = lineage(journal.entries()), defaultdict[str, set[datetime.date]](set)
    concerned = _summaries(
        journal, steps, ("concerned", side), lambda step, record: {e.formation for e in _events(step, record, side)}
    )
    for step in steps:
        for key in (*concerned.get(step.number, ()), *(key for key, _ in _edits(step, side))):
            turns[key].add(step.turn)
        if renamed := _renamed(step, side):
            earlier = turns.pop(renamed[0])
            turns[renamed[1]] |= earlier
    return {key: dates for key, dates in turns.items() if side in (None, side_of(key))}


def _edits(step: Entry, side: str | None) -> list[tuple[str, Notice]]:
    """The formations that one of the umpire's changes is about."""
    if step.outcome or "formation" not in step.facts or not (told := notice(step, side)):
        return []
    key = step.facts["formation"]
    new = f"{side_of(key)}/{step.facts.get('number')}"
    keys = {"merge": [key, step.facts.get("into")], "split": [key, new]}.get(step.kind, [key])
    return [(each, told) for each in keys]


def _renamed(step: Entry, side: str | None) -> tuple[str, str] | None:
    if step.kind != "rename" or not notice(step, side):
        return None
    return step.facts["formation"], f"{side_of(step.facts['formation'])}/{step.facts['number']}"


def _events(step: Entry, record: Record, side: str | None) -> list[Event]:
    found: list[Event] = [Event(step.turn, order.key, None, order) for order in record.orders]
    found += [Event(step.turn, move.formation, None, move) for move in record.moves if move.kind == MoveKind.LAND]
    for ruling in told_rulings(record.rulings, side):
        # A battle and its result concern every formation that fights it.
        fighters = record.fighters if "battle" in ruling.facts else ()
        keys = ruling.facts.get("force") or ([ruling.about] if ruling.about else fighters)
        found += [Event(step.turn, key, None, ruling) for key in keys if ruling.code != Code.SEEN_LEAVING]
    return [replace(event, officer=record.officers.get(event.formation)) for event in found]
