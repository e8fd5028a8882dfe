"""Dealing a side's formations to its players: hands of about the same strength, each kept together on the map."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil

from etatmajor.campaign.model.position import Formation, Position

Hand = list[Formation]

_UNFAIRNESS = 100  # a hand that is a tenth off its due strength is as bad as one that lies a border further out
_FAR = 30  # borders, where there is no way by land
_ROUNDS, _NEAREST = 4, 40  # these bound the search for better hands, which runs under the campaign's lock


def deal(position: Position, free: Sequence[Formation], players: int, most: int, due: float = 0) -> list[Hand]:
    """One hand for each player, from formations of one side. Those that are left over lie furthest from the hands.

    A hand has at `most` that many formations on the map, with a like share of those that are yet to arrive. `due` is
    the strength to aim at on the map, if it is not simply the hands' average.
    """
    if not free or not players:
        return [[] for _ in range(players)]
    present, coming = [f for f in free if not f.arrives], [f for f in free if f.arrives]
    dealer = _Dealer(position, present or coming, players)
    rest = dealer.draw(present, min(len(present), players * most), most)
    dealer.even_out(rest, most, due)
    share = 1 - len(rest) / len(present) if present else min(1, players * most / len(coming))
    dealer.draw(coming, ceil(len(coming) * share), len(free))
    return dealer.hands


def strength(hand: Sequence[Formation]) -> int:
    return sum(formation.strength for formation in hand)


def _place(formation: Formation) -> str:
    return formation.voyage.to if formation.voyage else formation.region or ""


class _Dealer:
    """Each hand gathers around a centre. The centres lie on the front, as far from one another as they can."""

    def __init__(self, position: Position, formations: Sequence[Formation], players: int) -> None:
        self._map, self._distances = position.map, cache(self._search)
        enemy = position.enemy_of(formations[0].side)
        front = {name for name, owner in position.owners.items() if owner == enemy}
        places = sorted({_place(f) for f in formations})
        on_front = [name for name in places if name in front or front & set(self._map.regions[name].borders)]
        places = on_front if len(on_front) >= players else places
        # The first is where the side's weight lies.
        self._centres = [min(places, key=lambda name: sum(f.strength * self._away(name, f) for f in formations))]
        while len(self._centres) < players:
            self._centres.append(max(places, key=self._remoteness))
        self.hands: list[Hand] = [[] for _ in range(players)]

    def _search(self, start: str) -> dict[str, int]:
        return {start: 0} | {name: n for n, ring in enumerate(self._map.rings(start), 1) for name in ring}

    def _away(self, centre: str, formation: Formation) -> int:
        return self._distances(centre).get(_place(formation), _FAR)

    def _remoteness(self, place: str) -> int:
        return min(self._distances(centre).get(place, _FAR) for centre in self._centres)

    def draw(self, formations: Sequence[Formation], count: int, most: int) -> Hand:
        """The weakest hand takes the nearest formation, that many times. Return the rest."""
        rest = list(formations)
        for _ in range(count):
            with_room = [pair for pair in zip(self._centres, self.hands, strict=True) if len(pair[1]) < most]
            centre, hand = min(with_room, key=lambda pair: strength(pair[1]))
            hand.append(min(rest, key=lambda f: (self._away(centre, f), -f.strength)))
            rest.remove(hand[-1])
        return rest

    def even_out(self, rest: Hand, most: int, due: float) -> None:
        """Exchange formations between two hands, or a hand and the rest, while that makes the hands better."""
        due = due or sum(map(strength, self.hands)) / len(self.hands) or 1

        def cost(centre: str | None, hand: Hand) -> float:
            if centre is None or not hand:
                return 0
            spread = sum(self._away(centre, f) for f in hand) / len(hand)
            return _UNFAIRNESS * (strength(hand) / due - 1) ** 2 + spread

        for _ in range(_ROUNDS):
            for centre, hand in zip(self._centres, self.hands, strict=True):
                near = sorted(rest, key=lambda f: self._away(centre, f))[:_NEAREST]
                far = [f for f in rest if f not in near]
                others: list[tuple[str | None, Hand]] = [*zip(self._centres, self.hands, strict=True), (None, near)]
                for there, other in (pair for pair in others if pair[1] is not hand):
                    options = _exchanges(hand, other, most)
                    hand[:], other[:] = min(options, key=lambda two: cost(centre, two[0]) + cost(there, two[1]))
                rest[:] = near + far


def _exchanges(hand: Hand, other: Hand, most: int) -> Iterator[tuple[Hand, Hand]]:
    """The two as they are; then with a formation taken, or two exchanged. No hand is emptied."""
    yield list(hand), list(other)
    for taken in other:
        left = [f for f in other if f is not taken]
        if left and len(hand) < most:
            yield [*hand, taken], left
        for given in hand:
            yield [*(f for f in hand if f is not given), taken], [*left, given]
