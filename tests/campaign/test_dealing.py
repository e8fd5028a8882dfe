"""Dealing a side's formations to its players."""

from statistics import mean

import pytest

from etatmajor.campaign.editing.dealing import deal, strength
from etatmajor.formats.campaign import parse_position, read_example


def line(sizes, more=""):
    """One Axis formation in each region of a line, with the enemy's ground beside all of them."""
    regions = "".join(f'{n} = {{ owner = "axis", borders = [{n + 1}] }}\n' for n in range(1, len(sizes) + 1))
    forces = "".join(f'{n} = {{ type = "infantry", size = {size}, region = {n} }}\n' for n, size in enumerate(sizes, 1))
    return parse_position(
        f'date = 1941-11-01\nsides = ["axis", "allies"]\n[regions]\n{regions}'
        f'{len(sizes) + 1} = {{ owner = "allies" }}\n[formations.axis]\n{forces}{more}'
    )


def numbers(position, players, most):
    hands = deal(position, list(position.order_of_battle.values()), players, most)
    return sorted(sorted(f.number for f in hand) for hand in hands)


def test_hands_are_neighbours():
    assert numbers(line([1000] * 6), 2, 6) == [[1, 2, 3], [4, 5, 6]]


def test_strength_counts_and_not_number():
    assert numbers(line([3000, 1000, 1000, 1000]), 2, 6) == [[1], [2, 3, 4]]


def test_a_lone_player_gets_the_front_and_leaves_the_rear():
    assert numbers(line([1000] * 6), 1, 2) == [[5, 6]]


def test_arrivals_are_dealt_and_go_first_to_a_player_who_has_nothing():
    position = line(
        [1000], '[arrivals.axis]\n9 = { type = "infantry", size = 1000, region = 1, arrives = 1941-12-01 }\n'
    )
    assert numbers(position, 2, 6) == [[1], [9]]
    assert numbers(position, 3, 6) == [[], [1], [9]]


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4, 8])
def test_europe_is_dealt_evenly_and_together(players):
    position = read_example("europe-1941")

    def apart(formations):
        def borders(start):
            return {start: 0} | {name: n for n, ring in enumerate(position.map.rings(start), 1) for name in ring}

        return mean(away.get(b.region, 30) for away in (borders(a.region) for a in formations) for b in formations)

    for side in position.sides:
        free = [f for f in position.formations.values() if f.side == side and not f.territorial]
        hands = deal(position, free, players, 6)
        dealt = [f.key for hand in hands for f in hand]
        assert len(dealt) == len(set(dealt))
        assert all(0 < len(hand) <= 6 for hand in hands)
        assert max(map(strength, hands)) <= 1.25 * min(map(strength, hands))
        assert mean(map(apart, hands)) < apart(free) / 2
