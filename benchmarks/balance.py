"""Whether each scenario is fair and alive: 200 games of `normal` against itself, on every core.

They are the games of `campaign simulate NAME --games 200`.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

from benchmarks.timing import Figure
from etatmajor.computer.self_play import play_game
from etatmajor.formats.campaign import read_example

GAMES = 200
MOST_PLAYERS = {"desert-1942": 4, "stalingrad-1942": 8, "normandy-1944": 12}


def run() -> Iterator[Figure]:
    with ProcessPoolExecutor() as pool:
        for name, players in MOST_PLAYERS.items():
            position = read_example(name)
            games = list(pool.map(partial(play_game, position, {}), (f"0/{number}" for number in range(GAMES))))
            for side in position.sides:
                share = 100 * fmean(game.winner == side for game in games)
                yield Figure(f"{name}: won by the {side}", share, "%", at_least=40, at_most=60)
            taken = fmean(len(game.owners.items() - position.owners.items()) for game in games)
            yield Figure(f"{name}: regions that end in other hands", taken, "", at_least=len(position.owners) / 5)
            battles, aim = fmean(game.battles / len(game.scores) for game in games), players / 2
            yield Figure(f"{name}: battles in a turn", battles, "", at_least=0.75 * aim, at_most=1.25 * aim)
