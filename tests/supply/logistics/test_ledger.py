"""No token appears or vanishes without an entry."""

import contextlib
import random
from collections import Counter
from dataclasses import replace

import pytest

from etatmajor import supply
from etatmajor.core import InputError, RandomDice
from etatmajor.formats.supply import parse_position, position_to_toml, stored
from etatmajor.supply import Expense, Transport
from etatmajor.supply.logistics import ledger
from tests.supply.logistics.test_bill_against_naive import random_bill
from tests.supply.positions import corridor, corridor_text


def unexplained(position):
    """For each side's dumps and loads: what is there, less all that its entries have put there."""
    tokens = Counter()
    for name, side in position.sides.items():
        tokens.update({(name, hex, None): count for hex, count in side.dumps.items()})
        tokens.update({(name, None, each.name): each.load for each in side.transports.values()})
        for entry in side.ledger:
            tokens[name, entry.dump, entry.transport] -= entry.tokens
    return {store: count for store, count in tokens.items() if count}


def acts(position, expenses, rng):
    own, dice = position.sides["allies"], RandomDice(rng.random())
    dump, unit = rng.choice(list(own.dumps)), rng.choice(list(own.units.values()))
    truck = rng.choice([*own.transports, "gone"])
    raider = rng.choice([*position.sides["axis"].units, "nobody"])
    held = rng.choice([*own.dumps, *(each.hex for each in own.transports.values())])
    return [
        lambda: supply.bill(position, "allies", expenses).position,
        lambda: supply.bill(position, "allies", [Expense("defend", [unit.name])]).position,
        lambda: supply.after_phase(supply.trace(position, "allies")),
        lambda: supply.next_turn(position),
        lambda: supply.apply(position, supply.AddDump("allies", unit.hex, 2), supply.MoveDump("allies", dump, held)),
        lambda: supply.haul(position, "allies", unit.hex).position,
        lambda: supply.drive(position, "allies", truck, dump, load=rng.choice([-1, 1, 2])).position,
        lambda: supply.demolish(position, "allies", dump, dice=dice).position,
        lambda: supply.capture(position, "axis", raider, held, dice=dice).position,
        lambda: supply.break_out(supply.trace(position, "allies"), [unit.name], dice).position,
    ]


@pytest.mark.slow
def test_every_token_is_accounted_for_through_random_play(monkeypatch):
    monkeypatch.setattr(ledger, "MOST_ENTRIES", 6)
    seen = set()
    for seed in range(25):
        rng, (position, expenses) = random.Random(seed), random_bill(seed)
        own = position.sides["allies"]
        trucks = {"Pool": Transport("Pool", next(iter(own.dumps)), 2, load=3)}
        dumps = {hex: tokens + 6 for hex, tokens in own.dumps.items()}
        position = position.with_side("allies", dumps=dumps, transports=trucks)
        start = unexplained(position)
        for _ in range(12):
            with contextlib.suppress(InputError):  # many a random act is illegal
                position = rng.choice(acts(position, expenses, rng))()
            assert unexplained(position) == start, seed
            entries = [entry for side in position.sides.values() for entry in side.ledger]
            assert all(entry.rule or entry.purpose in ("edit", "earlier") for entry in entries), seed
            seen |= {entry.purpose for entry in entries}
        saved = stored.pieces_from_stored(stored.pieces_to_stored(position), position.map)
        assert saved.sides["allies"].ledger == position.sides["allies"].ledger
    assert seen >= {
        "fuel",
        "attack",
        "defence",
        "refill",
        "eating",
        "load",
        "unload",
        "capture",
        "demolition",
        "earlier",
    }


def test_whole_turns_are_summed_once_the_ledger_is_full(monkeypatch):
    monkeypatch.setattr(ledger, "MOST_ENTRIES", 3)
    position = corridor('A = { hex = "10.11" }', side='dumps = { "10.10" = 9 }')
    for _ in range(2):
        position = supply.next_turn(supply.bill(position, "allies", [Expense("attack", ["A"])] * 2).position)
    entries = parse_position(position_to_toml(position)).sides["allies"].ledger
    assert [(each.turn, each.purpose, each.tokens) for each in entries] == [
        (1, "earlier", -2),
        *[(2, "attack", -1)] * 2,
    ]


def test_a_position_that_has_eaten_equals_one_with_the_same_tokens_and_no_ledger():
    position = corridor('A = { hex = "10.20" }', side='dumps = { "10.20" = 3 }')
    after = supply.after_phase(supply.trace(position, "allies"))
    assert after == position.with_side("allies", dumps={"10.20": 2})
    assert after.sides["allies"].ledger == (supply.Entry(1, "S10", "eating", -1, "10.20", units=("A",)),)


def test_a_store_cannot_give_more_than_it_has():
    position = corridor("", side='dumps = { "10.20" = 3 }')
    entry = supply.Entry(1, "S18", "fuel", -2, "10.20")
    with pytest.raises(InputError, match=r"10\.20: it has too few tokens: 3 of 4"):
        ledger.post(position, "allies", [entry, replace(entry, purpose="attack")])


def test_the_errors_of_a_ledger_and_of_markers_come_at_once():
    side = 'ledger = [{ turn = 0, purpose = "fuel", tokens = -1 }]\nfueled = { Nobody = "hq" }'
    with pytest.raises(InputError) as caught:
        parse_position(corridor_text("", side=side))
    assert len(caught.value.problems) == 3
