"""A whole campaign with no person in it. This module umpires: it holds the position, and hands each side its view."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from etatmajor.campaign import Battle, Order, Outcome, Position, Result, View, resolve, view
from etatmajor.campaign.aftermath.by_dice import settle_by_dice
from etatmajor.campaign.editing import books as editing
from etatmajor.campaign.model.reinforcements import POOLS
from etatmajor.campaign.model.standings import (
    USUAL_TURNS,
    Books,
    after_outcome,
    is_finished,
    lasting,
    open_books,
    winner,
)
from etatmajor.computer import after_battle, replacements
from etatmajor.computer.officer import suggest
from etatmajor.core import RandomDice

Player = str | Callable[[View, str], list[Order]]  # a level, or a function of a view and a seed


@dataclass(frozen=True)
class Game:
    winner: str | None
    scores: tuple[Mapping[str, int], ...]  # by side, once each turn's battles are settled
    owners: Mapping[str, str]  # at the end
    battles: int


def play_game(position: Position, players: Mapping[str, Player], seed: int | str) -> Game:
    """A side that is not among the `players` is played at the normal level. `lasting` sets the number of turns."""
    scores, battles, books = {}, 0, open_books(position)
    for outcome, books in play(position, players, seed):
        position, battles = outcome.position, battles + bool(outcome.settled)
        scores[position.date] = books.score
    return Game(winner(books, position), tuple(scores.values()), position.owners, battles)


def play(position: Position, players: Mapping[str, Player], seed: int | str) -> Iterator[tuple[Outcome, Books]]:
    """Each turn and each battle, to the end."""
    position, books = lasting(position, USUAL_TURNS), open_books(position)
    while not is_finished(position):
        dice = RandomDice(f"{seed} {position.date}")
        if position.battles:
            outcome = settle_by_dice(position, _choices(position, position.battles[0]), dice=dice)
        else:
            position, books = _replace_losses(position, books)
            orders = [
                order
                for side in position.sides
                for order in _orders(view(position, side), players.get(side, "normal"), f"{seed}")
            ]
            outcome = resolve(position, orders, dice=dice)
        position, books = outcome.position, after_outcome(books, outcome)
        yield outcome, books


def _orders(seen: View, player: Player, seed: str) -> list[Order]:
    return suggest(seen, level=player, seed=seed) if isinstance(player, str) else player(seen, seed)


def _choices(position: Position, battle: Battle) -> Result:
    one, other = (
        after_battle.choose(
            view(position, side), battle.sheet.id, set(battle.steadfast).intersection(battle.sheet.keys(side))
        )
        for side in position.sides
    )
    return replace(
        one, retreats={**one.retreats, **other.retreats}, hold=one.hold + other.hold, pursue=one.pursue + other.pursue
    )


def _replace_losses(position: Position, books: Books) -> tuple[Position, Books]:
    campaign = editing.Campaign(position, books)
    for pool in POOLS:
        for side, points in books.pool(pool).items():
            for key, share in replacements.allot(view(campaign.position, side), points, pool).items() if points else ():
                campaign = editing.allot(campaign, key, share, pool)
    return campaign.position, campaign.books
