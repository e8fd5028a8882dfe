"""Who commands in a battle. Its thread, its files and its mail are for them."""

from typing import NamedTuple

from etatmajor.campaign import Sheet
from etatmajor.store.battles import subject_of
from etatmajor.store.club.models import Seat
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.powers import use_power


class Command(NamedTuple):
    officer: str | None
    seats: list[Seat]  # as in `Viewer.commands`, the staff stands in for an officer whom no one plays


def open_sheet(viewer: Viewer, subject: str) -> Sheet | None:
    return next((sheet for sheet in viewer.now.battles if subject_of(sheet) == subject), None)


def commands_in(viewer: Viewer, subject: str) -> dict[str, Command]:
    """By side, now or when the battle was settled. Empty if there is no such battle."""
    journal = viewer._journal
    position = journal.position
    if not open_sheet(viewer, subject) and (results := journal.entries("result", subject=subject)):
        position = journal.state_at(journal.entry(results[-1].follows)).position if results[-1].follows else position
    sheet = next((battle.sheet for battle in position.battles if subject_of(battle.sheet) == subject), None)
    found = {}
    for side, number in sheet.commanders.items() if sheet else ():
        own = [seat for seat in viewer._seats if seat.side == side]
        officer = position.formations[f"{side}/{number}"].officer
        played = [seat for seat in own if seat.officer == officer]
        found[side] = Command(officer, played or [seat for seat in own if seat.role != "officer"])
    return found


def commanded(viewer: Viewer, subject: str) -> bool:
    """Whether the reader commands in that battle, or did when it was settled."""
    own = commands_in(viewer, subject).get(viewer.own_side) if viewer.own_side else None
    return own is not None and viewer.seat in own.seats


def opponent(viewer: Viewer, sheet: Sheet) -> tuple[str | None, list[str]]:
    """The enemy's commanding officer, and who plays that force: the two commanders must find each other."""
    assert viewer.commands(sheet)
    officer, seats = commands_in(viewer, subject_of(sheet))[viewer._journal.position.enemy_of(viewer.own_side)]
    return officer, [seat.person.name for seat in seats]


def back_commander(viewer: Viewer, sheet: Sheet, formation: str) -> None:
    """C19: the command changes once all the force's players back the same formation, or if the staff says so."""
    journal, side = viewer._journal, viewer.own_side
    assert viewer.seat
    facts = {"battle": sheet.id, "name": viewer.seat.officer or viewer.seat.person.name, "formation": formation}
    journal.note("backs", facts, [side], subject=subject_of(sheet))
    backed = {
        e.facts["name"]: e.facts["formation"]
        for e in journal.entries("backs", subject=subject_of(sheet))
        if side in e.audience
    }
    force = [journal.position.formations[key] for key in sheet.keys(side)]
    agreed = viewer.is_staff or all(
        backed.get(f.officer) == formation for f in force if f.officer and viewer.is_played(f)
    )
    if agreed and formation != f"{side}/{sheet.commanders[side]}":
        use_power(journal, "battle-commander", battle=sheet.id, formation=formation)
