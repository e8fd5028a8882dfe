"""A throwaway Europe 1941, a few turns in, with an account for the umpire and for each side.

The computer plays both sides. A visitor takes one officer's place from it, on opening that side's link.
"""

import datetime
from dataclasses import replace

from etatmajor import store
from etatmajor.campaign import View, view
from etatmajor.formats.campaign import read_example, read_orders
from etatmajor.formats.examples import example_folder
from etatmajor.store import journal as journals
from etatmajor.store.club import accounts, handover, seats
from etatmajor.store.club.models import Seat
from etatmajor.store.club.schedule import deadlines
from etatmajor.store.due_battles import pick_battle, roll_due_battles

NAME, EXAMPLE, TURNS = "Europe 1941", "europe-1941", 3


def create_demo(language: str) -> list[Seat]:
    """Return the seats of the umpire and of each side."""
    position = read_example(EXAMPLE)
    store.create(NAME, replace(position, settings=replace(position.settings, by_dice=("unpicked",))), "umpire")
    with store.writing(NAME, "umpire") as journal:  # nothing is being served yet, so no one waits for this lock
        for side in position.sides:
            store.use_power(journal, "computer-side", side=side)
            store.use_power(journal, "computer-level", side=side, level="easy")  # which takes no time
            store.post(journal, side, read_orders(example_folder("campaign", EXAMPLE) / f"{side}.txt", side, position))
        for _ in range(TURNS):
            roll_due_battles(journal, at_once=True)
            store.advance(journal)
        taken = [seats.take_charge(journal, accounts.create_person("umpire", None, is_admin=True, language=language))]
        evening = journals.now().replace(hour=20, minute=0, second=0, microsecond=0)
        deadlines.configure(journal, evening + datetime.timedelta(days=9), public=True, early=True)
        for side in position.sides:
            officer, battle = _busiest_officer(view(journal.position, side), side)
            person = accounts.create_person(side, None, language=language)
            taken.append(seats.add_seat(journal, person, role="staff", side=side, officer=officer))
            if battle:
                pick_battle(journal, battle, side)
        roll_due_battles(journal, at_once=True)
    return taken


def _busiest_officer(seen: View, side: str) -> tuple[str, str | None]:
    """One who commands a battle and still has orders to give, if there is one; and that battle."""
    battles = {seen.formations[f"{side}/{sheet.commanders[side]}"].officer: sheet.id for sheet in seen.battles}
    ready = [officer for key in seen.ready if (officer := seen.formations[key].officer)]
    officer = max(sorted(set(ready)), key=lambda name: (name in battles, ready.count(name)))
    return officer, battles.get(officer)


def take_place(seat: Seat) -> None:
    with store.writing(NAME, seat.person.name) as journal:
        handover.player_came(journal, seat)
