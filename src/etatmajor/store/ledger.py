"""Each officer's service and each formation's history, from the steps in force: what is undone leaves no trace."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from etatmajor.campaign.model.officer import Officer
from etatmajor.campaign.model.outcome import MoveKind
from etatmajor.campaign.model.position import key_order
from etatmajor.campaign.model.records import Event, Service
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.secrecy import told_rulings
from etatmajor.core import fold
from etatmajor.store.history import lineage
from etatmajor.store.journal import Journal
from etatmajor.store.journal.entry import Entry
from etatmajor.store.journal.outcomes import Record, decode_outcome
from etatmajor.store.visibility import notice


def _steps(journal: Journal) -> Iterator[tuple[Entry, Record | None]]:
    for step in lineage(journal.entries()):
        yield step, decode_outcome(journal.rows.get(step.outcome)) if step.outcome else None


def _side(key: str) -> str:
    return key.partition("/")[0]


def services(journal: Journal, side: str | None = None) -> list[Service]:
    """Each officer's line of the ledger, even if he or she has left."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, record in _steps(journal):
        for key, name, amount in _credits(record) if record else ():
            counts[key][name] += amount
    roster, formations = journal.state.books.officers, journal.position.formations.values()
    lines = []
    for key in sorted({*roster, *counts}, key=lambda key: (_side(key), fold(key))):
        if side in (None, _side(key)):
            officer = roster.get(key) or Officer(_side(key), key.partition("/")[2])
            numbers = tuple(f.number for f in formations if (f.side, f.officer) == (officer.side, officer.name))
            lines.append(Service(officer, key in roster, numbers, dict(counts[key])))
        elif journal.position.settings.careers and key in roster:
            lines.append(Service(Officer(_side(key), roster[key].name, roster[key].rank), True, public=True))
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
        return {f"{_side(key)}/{record.officers[key]}" for key in keys if key in record.officers}

    for side, names in record.participation.items():
        yield from ((f"{side}/{name}", "participation", 1) for name in names)
    yield from ((officer, "absences", 1) for officer in officers(record.absent))
    for ruling in record.rulings:
        if ruling.code == Code.BATTLE:
            yield from ((officer, "battles", 1) for officer in officers(ruling.facts["force"]))
        elif ruling.about and "materiel" in ruling.facts:
            for officer in officers([ruling.about]):
                yield from ((officer, name, ruling.facts[name]) for name in ("men", "materiel"))
    if result := record.result:
        yield from ((officer, "commanded", 1) for officer in officers(record.fighters[:2]))
        for officer in officers(record.fighters):
            decided = "won" if result.winner == _side(officer) else "lost"
            yield officer, "abandoned" if result.abandoned else decided if result.winner else "drawn", 1


def formation_history(journal: Journal, side: str | None = None, formation: str | None = None) -> list[Event]:
    """What happened to each formation, oldest first."""
    events: list[Event] = []
    for step, record in _steps(journal):
        if record:
            events += _events(step, record, side)
        elif "formation" in step.facts and (told := notice(step, side)):
            key = step.facts["formation"]
            new = f"{_side(key)}/{step.facts.get('number')}"
            keys = {"merge": [key, step.facts.get("into")], "split": [key, new]}.get(step.kind, [key])
            events += [Event(step.turn, each, None, told) for each in keys]
            if step.kind == "rename":
                events = [replace(event, formation=new) if event.formation == key else event for event in events]
    wanted = [each for each in events if side in (None, _side(each.formation)) and formation in (None, each.formation)]
    return sorted(wanted, key=lambda event: key_order(event.formation))


def _events(step: Entry, record: Record, side: str | None) -> list[Event]:
    found: list[Event] = [Event(step.turn, order.key, None, order) for order in record.orders]
    found += [Event(step.turn, move.formation, None, move) for move in record.moves if move.kind == MoveKind.LAND]
    for ruling in told_rulings(record.rulings, side):
        # A battle and its result concern every formation that fights it.
        fighters = record.fighters if "battle" in ruling.facts else ()
        keys = ruling.facts.get("force") or ([ruling.about] if ruling.about else fighters)
        found += [Event(step.turn, key, None, ruling) for key in keys if ruling.code != Code.SEEN_LEAVING]
    return [replace(event, officer=record.officers.get(event.formation)) for event in found]
