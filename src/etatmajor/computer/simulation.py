"""Playing a scenario many times, on every core."""

import multiprocessing
import os
import signal
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from functools import partial
from multiprocessing.connection import Connection

from etatmajor.campaign import Position
from etatmajor.campaign.model.simulation import Simulation
from etatmajor.campaign.model.standings import USUAL_TURNS, playable
from etatmajor.computer.self_play import Game, play_game
from etatmajor.core import Message, refusal

MOST_GAMES = 10_000
_MOST_WORKERS = 61  # on Windows

_play: list[Callable[[int], Game]] = []  # in a worker, so that the position is sent to it only once


def simulate(
    position: Position,
    games: int,
    *,
    levels: Mapping[str, str] = {},
    seed: int = 0,
    turns: int = USUAL_TURNS,
    workers: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Simulation:
    """Each game has its own seed, so the result is the same with any number of `workers`. By default, one a core.

    `progress` is told how many games are done. It may raise an exception, which stops them all.
    """
    if not 1 <= games <= MOST_GAMES:
        raise refusal(Message("a simulation has 1 to {most} games", most=MOST_GAMES))
    levels = {side: levels.get(side, "normal") for side in position.sides}
    play = partial(_numbered_game, playable(position, turns), levels, seed)
    workers = min(games, workers or os.cpu_count() or 1, _MOST_WORKERS)
    progress(0, games)
    results = _in_parallel(play, games, workers) if workers > 1 else ((each, play(each)) for each in range(games))
    with closing(results):
        return summed_up(results, levels, seed, lambda done: progress(done, games))


def summed_up(
    games: Iterable[tuple[int, Game]],
    levels: Mapping[str, str],
    seed: int,
    counted: Callable[[int], None] | None = None,
) -> Simulation:
    """The games come with their numbers, in any order."""
    winners, scores, holders = {}, {}, defaultdict[str, Counter[str]](Counter)
    for number, game in games:
        winners[number], scores[number] = game.winner, game.scores
        for region, owner in game.owners.items():
            holders[region][owner] += 1
        if counted:
            counted(len(winners))
    return Simulation(
        levels,
        seed,
        [winners[number] for number in sorted(winners)],
        [scores[number] for number in sorted(winners)],
        {region: dict(sorted(held.items())) for region, held in holders.items()},
    )


def play_games(position: Position, levels: Mapping[str, str], numbers: range) -> list[Game]:
    """Some of the games that `simulate` plays with its first seed."""
    return [_numbered_game(position, levels, 0, number) for number in numbers]


def _numbered_game(position: Position, levels: Mapping[str, str], seed: int, number: int) -> Game:
    return play_game(position, levels, f"{seed}/{number}")


def _in_parallel(play: Callable[[int], Game], games: int, workers: int) -> Generator[tuple[int, Game], None, None]:
    context = multiprocessing.get_context("spawn")  # as Windows must; and a server's threads cannot be forked
    child_end, parent_end = context.Pipe(duplex=False)
    # The parent's end is closed first. Otherwise the pool would wait for the games that are under way.
    with child_end, ProcessPoolExecutor(workers, context, _start_worker, (play, child_end)) as pool, parent_end:
        try:
            numbers = {pool.submit(_play_in_worker, number): number for number in range(games)}
            for future in as_completed(numbers):
                yield numbers.pop(future), future.result()
        except BrokenProcessPool:
            raise refusal(Message("a game stopped unexpectedly; the computer may be short of memory")) from None


def _start_worker(play: Callable[[int], Game], child_end: Connection) -> None:
    def end_with_parent() -> None:
        multiprocessing.connection.wait([child_end])  # until the parent closes its end, or is killed
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the parent answers it
    threading.Thread(target=end_with_parent, daemon=True).start()
    _play.append(play)


def _play_in_worker(number: int) -> Game:
    return _play[0](number)
