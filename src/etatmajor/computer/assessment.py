"""What the regions and the formations are worth, as one side sees the map. The unit is a point of the score."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from statistics import median

from etatmajor.campaign import NEUTRAL, Formation, Position
from etatmajor.campaign.aftermath.by_dice import POWER_SCALE, formation_power
from etatmajor.campaign.model.calendar import turns_until
from etatmajor.campaign.turn.supply import supplied_regions
from etatmajor.campaign.turn.voyages import seas_reached

HORIZON = 8  # the most turns that it looks ahead to
INFLUENCE = (1.0, 0.85, 0.6, 0.3, 0.12)  # the share of a formation's strength that counts that many borders away
REACH, PRIZE_REACH = (1, 1, 0.15, 0), (1, 1, 0.9, 0.5)  # how open a region lies, by its distance from the enemy
PLAIN_REGION = 0.06  # a plain region, against the average objective
DISCOUNT = 0.8  # each later turn of a region's score counts this much of the one before
ARMY_VALUE = 1.0  # an army, against all the score that is within its reach
POSITION_WEIGHT = 2.8  # how much it matters where a formation stands
HINTERLAND = 0.25  # the share of its neighbours that falls with a region
DEEP_REGION = 0.25  # what ground is worth in the depths of the enemy's land
FRONT = 0.3  # the backing of an enemy region just across a straight front
MARCH_DECAY = 0.85  # what is left of a place's attraction one border away
VOYAGE_COST = 0.1  # about the share of a formation's value that a voyage costs


class Assessment:
    def __init__(self, position: Position, side: str, presence: Mapping[str, float], take: str | None = None) -> None:
        """`presence` has the chance that each guessed formation of the position is really there."""
        self.position, self.side, self.enemy = position, side, position.enemy_of(side)
        self.regions, self.settings = position.map.regions, position.settings
        self.near = cache(self._near)
        self._sailing = cache(self._find_sailing)
        self._beside = {name: list(sea.joins) for name, sea in position.map.seas.items()}
        for strait in position.map.straits.values():
            for name in strait.seas:
                self._beside[name] += strait.seas
        self.seas = cache(lambda side, port: seas_reached(position, side, port))
        self._powers: dict[tuple[str, str, bool], float] = {}
        self.presence = presence
        self.stacks: dict[tuple[str, str | None], list[Formation]] = {}  # by side and region
        for formation in position.formations.values():
            self.stacks.setdefault((formation.side, formation.region), []).append(formation)
        percents = self.settings.defence_percent
        self.standing, self.dug_in = percents["reconnaissance"] / 100, percents["attack"] / 100
        self.land = [name for name, owner in position.owners.items() if owner != NEUTRAL]
        self.fed = {
            each: supplied_regions(position, each) if position.supply else {*self.land} for each in position.sides
        }
        self.turns_left = _turns_left(position)
        self.future = max(0.3, sum(DISCOUNT**turn for turn in range(self.turns_left)))
        self.present = 1.0  # this turn is scored before its battles, but for the last (C34)
        if self.settings.ends_by_itself and not self.turns_left:
            self.present, self.future = 0.0, 1.0
        self.backing = self._backing()
        enemy_land = (name for name in self.land if position.owners[name] == self.enemy)
        self.has_front = any(self.backing[side][name] > FRONT / 2 for name in enemy_land)
        self.prizes, self.worth = self._worth(take)
        self.hinterland = self._hinterland()
        self.unit = self.settings.stack_limit / 3.5  # a usual formation
        self.influence = self._influence(presence)
        self.threat: dict[str, dict[str, float]] = {}  # these are by the side that is in danger
        self.exposure: dict[str, dict[str, float]] = {}
        for each in position.sides:
            self.threat[each], self.exposure[each] = self._danger(position.enemy_of(each))
        self.point = self._point_value()
        self.pull = {each: self._pull(each) for each in position.sides}

    def is_prize(self, region: str) -> bool:
        return region in self.prizes

    def power(self, formation: Formation, region: str, by_air: bool = False) -> float:
        """C30, in points, if it fights there."""
        key = formation.key, region, by_air
        if (power := self._powers.get(key)) is None:
            terrain, supplied = self.regions[region].terrain, region in self.fed[formation.side]
            parts = formation_power(formation, terrain, self.settings, by_air=by_air, supplied=supplied)
            power = self._powers[key] = parts / POWER_SCALE
        return power

    def defence(self, stack: Iterable[Formation], region: str) -> float:
        """Their power if they stand still there."""
        power, percent = 0.0, self.standing
        for formation in stack:
            power += self.power(formation, region) * self.presence.get(formation.key, 1)
            percent = self.dug_in if formation.entrenched else percent
        return power * percent

    def _near(self, start: str) -> dict[str, int]:
        """The regions that a formation there has an influence on, with their distances."""
        found, ring, owners = {start: 0}, [start], self.position.owners
        for distance in range(1, len(INFLUENCE)):
            beyond = (other for name in ring for other in self.regions[name].borders if other not in found)
            ring = [name for name in dict.fromkeys(beyond) if owners[name] != NEUTRAL]
            found |= dict.fromkeys(ring, distance)
        return found

    def seas_between(self, port: str, coast: str) -> int:
        """How many more a voyage must cross than the one that it starts in."""
        far = self.sailing(port)
        return min((far[sea] for sea in self.regions[coast].seas if sea in far), default=len(far))

    def sailing(self, port: str) -> dict[str, int]:
        return self._sailing(self.regions[port].seas)

    def _find_sailing(self, starts: tuple[str, ...]) -> dict[str, int]:
        found = dict.fromkeys(starts, 0)
        for sea in (queue := [*found]):
            for other in self._beside[sea]:
                if other not in found:
                    found[other] = found[sea] + 1
                    queue.append(other)
        return found

    def _backing(self) -> dict[str, dict[str, float]]:
        """By side, the share of the land within two borders of each region that is its own."""
        owners, shares = self.position.owners, {}
        for name in self.land:
            around = [(other, 3 - distance) for other, distance in self.near(name).items() if distance < 3]
            own = sum(weight for other, weight in around if owners[other] == self.side)
            shares[name] = own / sum(weight for _, weight in around)
        return {self.side: shares, self.enemy: {name: 1 - share for name, share in shares.items()}}

    def _worth(self, take: str | None) -> tuple[set[str], dict[str, float]]:
        """The regions that matter, and what each region is worth for each turn that it is held.

        Ground that scores nothing by itself is worth less the deeper it lies in the enemy's land, where it could not be
        kept. That is what makes the computer hold a front, instead of scattering on raids.
        """
        objectives, backing = self.settings.objectives, self.backing[self.side]
        usual = sum(objectives.values()) / len(objectives) if any(objectives.values()) else 0
        extra = {name: float(points) for name, points in objectives.items() if points}
        for regions in self.settings.sudden_end.values():
            extra |= {name: extra.get(name, 0) + 4 * (usual or 3) / len(regions) for name in regions}
        if take:
            extra[take] = extra.get(take, 0) + 6 * (usual or 3)
        prizes, worth = set(extra), {}
        for name in self.land:
            region = self.regions[name]
            if usual:
                ground, more = PLAIN_REGION * usual, 0.5 * usual * bool(region.depot and self.position.supply)
            else:
                ground, more = 1.0, 1.5 * region.depot + 1.0 * region.stronghold
            kept = (
                min(1, DEEP_REGION + 1.5 * max(backing[name], 0 if self.has_front else FRONT)) if self.turns_left else 1
            )
            if usual and not self.turns_left:  # only the objectives can still score
                kept = 0
            worth[name] = (ground + more) * kept + extra.get(name, 0)
            prizes |= {name} if more else set()
        return prizes, worth

    def _hinterland(self) -> dict[str, dict[str, float]]:
        """By side, the worth that lies open to the enemy once it is in each region of the front."""
        owners = self.position.owners
        return {
            side: {
                name: HINTERLAND * sum(self.worth[each] for each in self.regions[name].borders if owners[each] == side)
                for name in self.land
                if owners[name] == side and self.position.enemy_of(side) in map(owners.get, self.regions[name].borders)
            }
            for side in self.position.sides
        }

    def _influence(self, presence: Mapping[str, float]) -> dict[str, defaultdict[str, float]]:
        """By side and region, the strength that could be brought there before long."""
        influence = {side: defaultdict[str, float](float) for side in self.position.sides}
        for formation in self.position.formations.values():
            if formation.region and not formation.territorial:
                strength, field = formation.strength * presence.get(formation.key, 1), influence[formation.side]
                for name, distance in self.near(formation.region).items():
                    field[name] += strength * INFLUENCE[distance]
        return influence

    def _danger(self, attacker: str) -> tuple[dict[str, float], dict[str, float]]:
        """The force that could fall on each region next turn, and how open the region lies to it, from 0 to 1."""
        owners, present = self.position.owners, self.position.occupied[attacker]
        seas = {sea for port in self._ports(attacker) for sea in self.seas(attacker, port)}
        threat, exposure = {}, {}
        for name in self.land:
            region, is_prize = self.regions[name], self.is_prize(name)
            gaps = (gap for other, gap in self.near(name).items() if owners[other] == attacker or other in present)
            gap = min(next(gaps, len(REACH)), len(REACH) - 1)
            raid = is_prize and (not seas.isdisjoint(region.seas) or attacker in map(owners.get, region.air_links))
            threat[name] = min(self.settings.stack_limit, 0.6 * self.influence[attacker][name] + raid * self.unit)
            reach = max((PRIZE_REACH if is_prize else REACH)[gap], 0.7 * raid)
            exposure[name] = reach * min(1, threat[name] / self.unit)
        return threat, exposure

    def _ports(self, side: str) -> list[str]:
        return [name for name in self.land if self.regions[name].port and self.position.owners[name] == side]

    def _point_value(self) -> float:
        """A point of strength, wherever it is. It is worth less as the end comes near."""
        own = [f for f in self.position.formations.values() if f.side == self.side and not f.territorial]
        at_stake = sum(self.worth[name] for name in self.land if self.influence[self.side][name])
        turns = max(0.3, sum(0.92**turn for turn in range(self.turns_left)))
        return ARMY_VALUE * at_stake * turns / max(4 * self.unit, sum(formation.strength for formation in own))

    def _pull(self, side: str) -> dict[str, float]:
        """What a point of strength gains by standing in each region: most where it could tip a valuable one."""
        pull = dict.fromkeys(self.land, 0.0)
        if not self.turns_left:
            return pull
        ours, theirs = self.influence[side], self.influence[self.position.enemy_of(side)]
        for name in self.land:
            owned = self.position.owners[name] == side
            own, other = ours[name] + self.unit, theirs[name] + self.unit * (not owned)
            doubt = own * other / (own + other) ** 2
            doubt = doubt * self.exposure[side][name] if owned else max(doubt, 0.12)
            gain = POSITION_WEIGHT * self.worth[name] * self.future * doubt / (own + 3 * self.unit)
            for place, distance in self.near(name).items() if gain else ():
                if distance <= 2 * self.turns_left:
                    pull[place] += gain * INFLUENCE[distance]
        # A hot spot calls on those near it, and not on the whole front.
        front = [
            pull[name] for name in self.land if self.exposure[side][name] > 0.5 and name in self.position.occupied[side]
        ]
        most = median(front or [0]) or max(pull.values(), default=0)
        self._spread(pull, most)
        best: defaultdict[str, float] = defaultdict(float)
        for name in self.land:
            for sea in self.regions[name].seas if self.position.owners[name] == side else ():
                best[sea] = max(best[sea], min(most, pull[name]))
        for port in self._ports(side):
            far = self.sailing(port)
            gains = (
                MARCH_DECAY ** (1 + far[sea]) * best[sea] - VOYAGE_COST * self.point for sea in self.seas(side, port)
            )
            pull[port] = max([pull[port], *gains])
        self._spread(pull, most)
        return pull

    def _spread(self, pull: dict[str, float], most: float) -> None:
        """Far from any fighting, it still slopes towards the front."""
        queue = sorted((-min(most, value), name) for name, value in pull.items() if value)
        while queue:
            value, name = heapq.heappop(queue)
            for other in self.regions[name].borders if -value == min(most, pull[name]) else ():
                if other in pull and pull[other] < -value * MARCH_DECAY:
                    pull[other] = -value * MARCH_DECAY
                    heapq.heappush(queue, (-pull[other], other))


def _turns_left(position: Position) -> int:
    """After the open one."""
    end, days = position.settings.end_date, position.settings.turn_days
    return min(HORIZON, max(0, turns_until(position.date, end, days) - 1)) if end else HORIZON
