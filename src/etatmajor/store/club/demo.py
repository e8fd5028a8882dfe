"""A throwaway Europe 1941, a few turns in, with an account for the umpire and for each side."""

import datetime
import random

from etatmajor import store
from etatmajor.campaign import Order, Result, View, view
from etatmajor.computer.random_officer import random_orders
from etatmajor.formats.campaign import read_example, read_orders
from etatmajor.formats.examples import example_folder
from etatmajor.store import journal as journals
from etatmajor.store.club import accounts, seats
from etatmajor.store.club.models import Seat
from etatmajor.store.club.schedule import deadlines

NAME, EXAMPLE, TURNS = "Europe 1941", "europe-1941", 3
_BOLDNESS = {"axis": 0.6, "allies": 0.1}  # it is the summer of 1941


def create_demo(language: str) -> list[Seat]:
    """Return the seats of the umpire and of each side."""
    store.create(NAME, read_example(EXAMPLE), "umpire")
    chance = random.Random(1941)
    with store.writing(NAME, "umpire") as journal:
        for turn in range(TURNS):
            _play_turn(journal, chance, opening=turn == 0)
        taken = [seats.take_charge(journal, accounts.create_person("umpire", None, is_admin=True, language=language))]
        evening = journals.now().replace(hour=20, minute=0, second=0, microsecond=0)
        deadlines.configure(journal, evening + datetime.timedelta(days=9), public=True)
        for side in journal.position.sides:
            seen = view(journal.position, side)
            person, officer = accounts.create_person(side, None, language=language), _busiest_officer(seen, side)
            taken.append(seats.add_seat(journal, person, role="staff", side=side, officer=officer))
            others = [each for each in _orders(journal, side, chance) if seen.formations[each.key].officer != officer]
            store.post(journal, side, others[::2])
    return taken


def _play_turn(journal: store.Journal, chance: random.Random, opening: bool) -> None:
    for battle in journal.position.battles:
        points = battle.sheet.points
        winner = max(points, key=lambda side: points[side] * chance.uniform(1, 1.5 + _BOLDNESS[side]))
        lost = {side: total * chance.randint(8, 20 if side == winner else 40) // 100 for side, total in points.items()}
        store.enter_result(journal, Result(battle.sheet.id, winner, lost=lost))
    for side in journal.position.sides:
        path = example_folder("campaign", EXAMPLE) / f"{side}.txt"
        given = read_orders(path, side, journal.position) if opening else _orders(journal, side, chance)
        store.post(journal, side, given)
    store.advance(journal)


def _orders(journal: store.Journal, side: str, chance: random.Random) -> list[Order]:
    return random_orders(view(journal.position, side), chance, _BOLDNESS[side])


def _busiest_officer(seen: View, side: str) -> str:
    """One who commands a battle and still has orders to give, if there is one."""
    leaders = {seen.formations[f"{side}/{sheet.commanders[side]}"].officer for sheet in seen.battles}
    ready = [officer for key in seen.ready if (officer := seen.formations[key].officer)]
    return max(sorted(set(ready)), key=lambda name: (name in leaders, ready.count(name)))
