"""Random play of a stored campaign, for the tests and the benchmark."""

from contextlib import suppress

from etatmajor import InputError, store
from tests.campaign.generators import random_orders, random_result


def post_orders(name, chance):
    for side in ("axis", "allies"):
        with suppress(InputError), store.writing(name, side) as journal:  # a side may have nothing left to order
            store.post(journal, side, random_orders(chance, journal.position, side))


def settle_battles(name, chance):
    with store.reading(name) as journal:
        battles = journal.position.battles
    for battle in battles:
        for _ in range(chance.choice((0, 5, 5))):
            with suppress(InputError), store.writing(name) as journal:
                store.enter_result(journal, random_result(chance, journal.position, battle), reason="at random")
                break
