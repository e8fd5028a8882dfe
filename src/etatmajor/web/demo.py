"""A throwaway Europe 1941, a few turns in, with an account for the umpire and for each side."""

import datetime
import random
import secrets

from django.conf import settings
from django.urls import reverse

from etatmajor import store
from etatmajor.campaign import Order, Position, Result, view
from etatmajor.campaign.legal_moves import choices, known_position
from etatmajor.formats.campaign import read_example, read_orders
from etatmajor.formats.examples import example_folder
from etatmajor.store import journal as journals
from etatmajor.store.club import accounts, deadlines, seats
from etatmajor.web.skirmish import examples as tabletop
from etatmajor.web.supply import examples as board

NAME, EXAMPLE, TURNS = "Europe 1941", "europe-1941", 3
_BOLDNESS = {"axis": 0.6, "allies": 0.1}  # it is the summer of 1941


def build(language: str) -> dict[str, str]:
    """Return the sign-in link of the umpire and of each side."""
    store.create(NAME, read_example(EXAMPLE), "umpire")
    chance = random.Random(1941)
    with store.writing(NAME, "umpire") as journal:
        for turn in range(TURNS):
            _play_turn(journal, chance, opening=turn == 0)
        umpire = accounts.create_person("umpire", None, is_admin=True, language=language)
        seats.take_charge(journal, umpire)
        evening = journals.now().replace(hour=20, minute=0, second=0, microsecond=0)
        deadlines.configure(journal, evening + datetime.timedelta(days=9), public=True)
        for side in journal.position.sides:
            officer = _busiest_officer(journal.position, side)
            person = accounts.create_person(side, None, language=language)
            seats.add_seat(journal, person, role="staff", side=side, officer=officer)
            others = [
                o
                for o in _orders(journal.position, side, chance)
                if journal.position.formations[o.key].officer != officer
            ]
            store.post(journal, side, others[::2])
    links = {name: secrets.token_urlsafe(24) for name in ("umpire", *journal.position.sides)}
    for person in map(accounts.find_person, links):
        board.add_example(person)
        tabletop.add_example(person)
    settings.DEMO_LINKS.update({token: (name, journal.rows.campaign.pk) for name, token in links.items()})
    return {name: settings.SITE_URL + reverse("demo", args=[token]) for name, token in links.items()}


def _play_turn(journal: store.Journal, chance: random.Random, opening: bool) -> None:
    for battle in journal.position.battles:
        points = battle.sheet.points
        winner = max(points, key=lambda side: points[side] * chance.uniform(1, 1.5 + _BOLDNESS[side]))
        lost = {side: total * chance.randint(8, 20 if side == winner else 40) // 100 for side, total in points.items()}
        store.enter_result(journal, Result(battle.sheet.id, winner, lost=lost))
    for side in journal.position.sides:
        path = example_folder("campaign", EXAMPLE) / f"{side}.txt"
        store.post(
            journal,
            side,
            read_orders(path, side, journal.position) if opening else _orders(journal.position, side, chance),
        )
    store.advance(journal)


def _orders(whole: Position, side: str, chance: random.Random) -> list[Order]:
    """Those near the enemy's land tend to advance into it, and the others hold."""
    position, orders = known_position(view(whole, side)), list[Order]()
    enemy = position.enemy_of(side)
    for formation in (f for f in position.formations.values() if f.side == side and position.takes_orders(f)):
        marches = [each.to for each in choices(position, formation.key) if each.by == "land" and len(each.to) == 1]
        forward = [to for to in marches if position.owners[to[-1]] == enemy]
        to = chance.choice(forward) if forward and chance.random() < _BOLDNESS[side] else ()
        orders.append(
            Order(side, formation.number, chance.choice(("regular", "brave", "heroic")), "C", to, line=len(orders) + 1)
        )
    return orders


def _busiest_officer(position: Position, side: str) -> str:
    """One who commands a battle and still has orders to give, if there is one."""
    leaders = {position.formations[f"{side}/{b.sheet.commanders[side]}"].officer for b in position.battles}
    ready = [
        f.officer for f in position.formations.values() if f.side == side and f.officer and position.takes_orders(f)
    ]
    return max(sorted(set(ready)), key=lambda name: (name in leaders, ready.count(name)))
