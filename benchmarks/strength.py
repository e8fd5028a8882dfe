"""How strong the computer is: 100 pairs of games for each match, on every core.

The two games of a pair are on the same mirrored front, with the sides swapped. The higher total score wins the pair.
"""

import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.timing import Figure
from etatmajor.campaign import Attitude, Order, Posture, View, Way
from etatmajor.campaign.legal_moves import choices, known_position
from etatmajor.computer.self_play import play_game
from tests.computer.fronts import mirrored_front

PAIRS = 100
MATCHES = (("normal", "random", 95), ("normal", "easy", 70), ("hard", "easy", 85), ("hard", "normal", 60))


def run() -> Iterator[Figure]:
    with ProcessPoolExecutor() as pool:
        for one, other, aim in MATCHES:
            won = sum(pool.map(partial(pair, one, other), range(PAIRS)))
            yield Figure(f"Pairs that {one} wins against {other}", 100 * won / PAIRS, "%", at_least=aim)


def pair(one: str, other: str, seed: int) -> float:
    """1 if the first player wins, and a half for a tie."""
    chance, margin = random.Random(seed), 0
    position = mirrored_front(
        seed, width=chance.randint(3, 5), depth=chance.randint(3, 4), formations=chance.randint(6, 10)
    )
    for side, enemy in (position.sides, position.sides[::-1]):
        players = {side: one, enemy: _random_officer if other == "random" else other}
        score = play_game(position, players, f"{seed} {side}").scores[-1]
        margin += score[side] - score[enemy]
    return 0.5 if margin == 0 else float(margin > 0)


def _random_officer(seen: View, seed: str) -> list[Order]:
    """A formation beside the enemy's land marches into it six times in ten. The others hold."""
    position, orders, chance = known_position(seen), list[Order](), random.Random(f"{seed} {seen.date}")
    for line, key in enumerate(seen.ready, 1):
        formation = seen.formations[key]
        marches = [each.to for each in choices(position, key) if each.by == Way.LAND and len(each.to) == 1]
        forward = [to for to in marches if seen.owners[to[-1]] == position.enemy_of(formation.side)]
        to = chance.choice(forward) if forward and chance.random() < 0.6 else ()
        posture = chance.choice((Posture.REGULAR, Posture.BRAVE, Posture.HEROIC))
        orders.append(Order(formation.side, formation.number, posture, Attitude.CONCERTED, to, line=line))
    return orders
