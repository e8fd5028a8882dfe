"""A campaign turn, beside the adjudicator of the `diplomacy` package: another game, but the nearest peer."""

import random
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from diplomacy import Game

from benchmarks.timing import Figure, command_seconds, function_calls, peak_memory, seconds
from etatmajor.campaign import Order, Position, resolve, view
from etatmajor.core.dice import RandomDice
from etatmajor.formats.campaign import read_example, read_orders, write_position
from etatmajor.formats.examples import example_folder
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language
from tests.campaign.generators import both_sides_orders, random_position

REPEATS = 21


def run() -> Iterator[Figure]:
    yield from _beside_diplomacy()
    yield from _growth()
    yield _command("Europe 1941", example_folder("campaign", "europe-1941"))
    position, orders = _crowded(1)
    cuts = sum(ruling.rule == "C9" for ruling in resolve(position, orders, dice=RandomDice(0)).rulings)
    with tempfile.TemporaryDirectory() as folder:
        write_position(position, Path(folder, "position.toml"))
        words = Wording(view(position), Language())
        for side in position.sides:
            lines = [words.order(order) for order in orders if order.side == side]
            Path(folder, f"{side}.txt").write_text("\n".join(lines), encoding="utf-8")
        yield _command(f"250 regions, 400 formations, {cuts} cuts", Path(folder))


def _beside_diplomacy() -> Iterator[Figure]:
    position, folder = read_example("europe-1941"), example_folder("campaign", "europe-1941")
    orders = [order for side in position.sides for order in read_orders(folder / f"{side}.txt", side, position)]
    turns = [_diplomacy_turn(seed) for seed in range(REPEATS)]
    unset, ready = iter(turns), iter(turns)

    def check() -> None:
        game, by_power = next(unset)
        for power, given in by_power.items():
            game.set_orders(power, given)

    # `resolve` checks the orders and adjudicates them. The peer has a call for each.
    works = (lambda: resolve(position, orders, dice=RandomDice(0)), check, lambda: next(ready)[0].process())
    ours, checking, judging = seconds(*works, repeats=REPEATS)
    rate, count = len(orders) / ours, sum(map(len, turns[0][1].values()))
    yield Figure("Europe 1941, checked and resolved", rate, "orders/s")
    yield Figure("diplomacy's opening turn, checked and resolved", count / (checking + judging), "orders/s")
    yield Figure("Ours against diplomacy", rate * (checking + judging) / count, "times", at_least=6)
    yield Figure("The same, with diplomacy's checking left out but not ours", rate * judging / count, "times")


def _diplomacy_turn(seed: int) -> tuple[Game, dict[str, list[str]]]:
    game, chance = Game(), random.Random(seed)
    possible = game.get_all_possible_orders()
    places = game.get_orderable_locations()
    return game, {power: [chance.choice(sorted(possible[place])) for place in places[power]] for power in game.powers}


def _crowded(scale: int, seed: int = 1) -> tuple[Position, list[Order]]:
    chance = random.Random(seed)
    position = random_position(chance, 250 * scale, 400 * scale, sizes=(2000, 3000, 3000, 5000))
    return position, both_sides_orders(chance, position)


def _growth() -> Iterator[Figure]:
    """Against the mean of ten small fronts, since one alone may have a fifth more or fewer orders to cut."""
    small, large = [_crowded(1, seed) for seed in range(10)], _crowded(10, 10)

    def turn(position: Position, orders: list[Order]) -> None:
        resolve(position, orders, dice=RandomDice(0))

    ten_small, one_large = seconds(lambda: [turn(*each) for each in small], lambda: turn(*large), repeats=REPEATS)
    yield Figure("Ten times the regions and formations: time", one_large / (ten_small / 10), "times", at_most=12)
    calls = function_calls(lambda: turn(*large)) / function_calls(lambda: [turn(*each) for each in small]) * 10
    yield Figure("Ten times the regions and formations: function calls", calls, "times", at_most=12)
    memory = peak_memory(lambda: turn(*large)) / statistics.mean(peak_memory(partial(turn, *each)) for each in small)
    yield Figure("Ten times the regions and formations: memory", memory, "times", at_most=12)


def _command(name: str, folder: Path) -> Figure:
    orders = [f"--orders={side}={folder / side}.txt" for side in ("axis", "allies")]
    taken = command_seconds("campaign", "resolve", folder / "position.toml", *orders, "--json")
    return Figure(f"Whole command, {name}", taken, "s", at_most=0.5)
