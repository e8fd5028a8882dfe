"""The moves to consider for each formation. The rules themselves say which are legal."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import chain, islice

from etatmajor.campaign import NEUTRAL, Attitude, Formation, Order, Posture, Way
from etatmajor.campaign.legal_moves import Choice, flight, legal, voyage
from etatmajor.computer.assessment import Assessment
from etatmajor.computer.plan import Task

HOLD = Choice(Way.LAND, ())
LONGEST_MARCH, MOST_FLIGHTS, MOST_VOYAGES = 3, 3, 2
SHIPPING = 10  # one formation in so many may sail in a turn


class Options:
    def __init__(self, assessment: Assessment, keys: Collection[str], defensive: bool = False) -> None:
        """For those formations, of either side. If it is `defensive`, its own never enter the enemy's land."""
        self.assessment, self.position = assessment, assessment.position
        self._tasks: dict[tuple[object, ...], Task] = {}
        self._marches, self._flights, self._voyages = map(
            cache, (self._find_marches, self._find_flights, self._find_voyages)
        )
        self._coasts = cache(self._find_coasts)
        tried, ashore = {}, self._kept_ashore(keys)
        for key in keys:
            formation = self.position.formations[key]
            moves = [HOLD, *self._marches(formation.side, formation.region)]
            if 3 * formation.strength >= formation.size:  # a remnant is not sent on an expedition
                moves += self._voyages(formation.side, formation.region) if key not in ashore else []
                if formation.type in self.position.settings.flying_types:
                    moves += self._flights(formation.side, formation.region)
            if defensive and formation.side == assessment.side:
                moves = [
                    move for move in moves if all(self.position.owners[name] == formation.side for name in move.to)
                ]
            tried[key] = moves
        self.moves = legal(self.position, tried)
        self.into: defaultdict[tuple[str, str], dict[str, Choice]] = defaultdict(dict)  # by side and region, then key
        for key, moves in self.moves.items():
            formation = self.position.formations[key]
            for move in moves:
                self.into[formation.side, move.to[-1] if move.to else str(formation.region)].setdefault(key, move)

    def _kept_ashore(self, keys: Collection[str]) -> set[str]:
        """The rules put no limit on shipping, but an army that can march to the enemy lets only its idlest few sail."""
        assessment, position = self.assessment, self.position
        own = [f for f in position.formations.values() if f.side == assessment.side and f.region and not f.territorial]
        mainland = {name for name, owner in position.owners.items() if owner == assessment.enemy}
        for name in (queue := [*mainland]):
            beyond = [each for each in assessment.regions[name].borders if position.owners[each] == assessment.side]
            queue += [each for each in beyond if each not in mainland]
            mainland.update(beyond)
        if 3 * sum(f.region not in mainland for f in own) > len(own):
            return set()

        def need(formation: Formation) -> tuple[bool, float]:
            region = str(formation.region)
            mobile = sum(not each.territorial for each in assessment.stacks[assessment.side, region])
            return assessment.is_prize(region) and mobile == 1, assessment.pull[assessment.side][region]

        in_port = sorted((f for f in own if f.key in keys and assessment.regions[str(f.region)].port), key=need)
        return {formation.key for formation in in_port[max(3, len(own) // SHIPPING) :]}

    def task(self, key: str, move: Choice = HOLD, posture: Posture | str = Posture.HEROIC) -> Task:
        """Always concerted: friends in one region then fight as one force."""
        name = key, move.by, move.to, posture
        if name not in self._tasks:
            formation = self.position.formations[key]
            source = "computer" if formation.side == self.assessment.side else ""
            order = Order(
                formation.side, formation.number, posture, Attitude.CONCERTED, move.to, move.by, source=source
            )
            self._tasks[name] = Task(len(self._tasks), formation, order, self.position.owners, move.cancels)
        return self._tasks[name]

    def changed(self, task: Task, posture: Posture) -> Task:
        assert task.order
        return self.task(task.key, Choice(task.order.by, task.order.to, task.cancels), posture)

    def fixed(self, formation: Formation, order: Order | None = None) -> Task:
        """For one that is not the computer's to order."""
        return self._tasks.setdefault((formation.key,), Task(len(self._tasks), formation, order, self.position.owners))

    def _find_marches(self, side: str, start: str) -> list[Choice]:
        """To each region, the shortest way, and the way that takes most ground in passing. An attack in place too."""
        owners, regions, worth = self.position.owners, self.position.map.regions, self.assessment.worth
        enemies = self.position.occupied[self.position.enemy_of(side)]
        found: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
        routes: list[tuple[str, ...]] = [(start,)]
        for _ in range(min(self.position.settings.movement_points, LONGEST_MARCH)):
            routes = [
                (*route, name)
                for route in routes
                if len(route) == 1 or route[-1] not in enemies
                for name in regions[route[-1]].borders
                if name not in route and owners[name] != NEUTRAL and name not in self.position.at_war
            ]
            for route in routes:
                found[route[-1]].append(route[1:])

        def taken(route: tuple[str, ...]) -> float:
            return sum(worth[name] for name in route if owners[name] != side)

        best = (route for each in found.values() for route in (each[0], max(each, key=taken)))
        in_place = [(start,)] if start in enemies and start not in self.position.at_war else []
        return [Choice(Way.LAND, route) for route in dict.fromkeys(chain(best, in_place))]

    def _find_flights(self, side: str, start: str) -> list[Choice]:
        """Only to a valuable region that it could not march to."""
        marches = {move.to[-1] for move in self._marches(side, start)}
        reached = chain(*islice(self.position.map.rings(start, by_air=True), self.position.settings.air_range))
        ends = (name for name in self._open(reached) if name not in marches and self.assessment.is_prize(name))
        best = sorted(ends, key=lambda name: -self._appeal(side, name))[:MOST_FLIGHTS]
        return [move for name in best if (move := flight(self.position, name)).cancels < 4]

    def _find_voyages(self, side: str, start: str) -> list[Choice]:
        """The best of its own coasts, to reach the front, and the best of the enemy's, to land on."""
        regions, owners = self.position.map.regions, self.position.owners
        if not regions[start].port or owners[start] != side:
            return []
        marches = {start, *(move.to[-1] for move in self._marches(side, start))}
        own, others = (self._best_coasts(side, start, is_own, marches) for is_own in (True, False))
        found = (voyage(self.position, side, start, to) for to in own + others)
        return [move for move in found if move and move.cancels < 4 and (not move.slow or move.to[0] in own)]

    def _best_coasts(self, side: str, start: str, own: bool, left_out: Collection[str]) -> list[str]:
        """Each sea on the way lessens a coast's appeal, so the search stops where none could beat those found."""
        (by_sea, highest), seas = self._coasts(side, own), self.assessment.seas(side, start)
        best: list[tuple[float, int, str]] = []
        seen = set(left_out)
        for sea, distance in self.assessment.sailing(start).items():  # the nearest first
            nearness = 0.6**distance
            if len(best) == MOST_VOYAGES and -highest * nearness > best[-1][0]:
                break
            for appeal, rank, name in by_sea.get(sea, ()):
                if name not in seen and not seas.isdisjoint(self.assessment.regions[name].seas):
                    seen.add(name)
                    best.append((-appeal * nearness, rank, name))
            best = sorted(best)[:MOST_VOYAGES]
        return [name for _, _, name in best]

    def _find_coasts(self, side: str, own: bool) -> tuple[dict[str, list[tuple[float, int, str]]], float]:
        """By sea, each coast's appeal, its rank in a tie and its name; and the highest appeal."""
        by_sea: dict[str, list[tuple[float, int, str]]] = {}
        for rank, name in enumerate(self._open(self.assessment.land)):
            for sea in self.assessment.regions[name].seas if (self.position.owners[name] == side) == own else ():
                appeal = self.assessment.pull[side][name] if own else self._appeal(side, name)
                by_sea.setdefault(sea, []).append((appeal, rank, name))
        return by_sea, max([0.0, *(appeal for coasts in by_sea.values() for appeal, _, _ in coasts)])

    def _open(self, names: Iterable[str]) -> Iterator[str]:
        return (name for name in names if self.position.owners[name] != NEUTRAL and name not in self.position.at_war)

    def _appeal(self, side: str, name: str) -> float:
        assessment = self.assessment
        defenders = assessment.threat[side][name] + assessment.unit * (
            name in self.position.occupied[self.position.enemy_of(side)]
        )
        return assessment.worth[name] * (1 + (self.position.owners[name] != side)) / (assessment.unit + defenders)
