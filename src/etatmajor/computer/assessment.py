"""What the regions and the formations are worth, as one side sees the map. The unit is a point of the score."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from etatmajor.campaign import NEUTRAL, Formation, Position
from etatmajor.campaign.aftermath.by_dice import POWER_SCALE, formation_power
from etatmajor.campaign.model.calendar import next_turn
from etatmajor.campaign.turn.supply import supplied_regions
from etatmajor.campaign.turn.voyages import seas_reached

HORIZON = 8  # the most turns that it looks ahead to
INFLUENCE = (1.0, 0.85, 0.6, 0.3, 0.12)  # the share of a formation's strength that counts that many borders away
GROUND = 0.06  # a plain region, against the average objective
KEEPING = 0.8  # each later turn of a region's score counts this much of the one before
ARMY = 0.8  # an army, against all the score that is within its reach
PLACING = 2.0  # how much it matters where a formation stands
MARCH, VOYAGE = 0.85, 0.65  # what is left of a place's attraction one border, or one voyage, away


class Assessment:
    def __init__(self, position: Position, side: str, presence: Mapping[str, float], take: str | None = None) -> None:
        """`presence` has the chance that each guessed formation of the position is really there."""
        self.position, self.side, self.enemy = position, side, position.enemy_of(side)
        self.regions, self.settings = position.map.regions, position.settings
        self.near = cache(self._near)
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
        self.future = max(0.3, sum(KEEPING**turn for turn in range(self.turns_left)))
        self.present = 1.0  # this turn is scored before its battles, but for the last (C34)
        if self.settings.ends_by_itself and not self.turns_left:
            self.present, self.future = 0.0, 1.0
        self.plain, self.worth = self._worth(take)
        self.unit = self.settings.stack_limit / 3.5  # a usual formation
        self.influence = self._influence(presence)
        self.threat = {each: self._threat(position.enemy_of(each)) for each in position.sides}
        self.point = self._point()
        self.pull = {each: self._pull(each) for each in position.sides}

    def is_prize(self, region: str) -> bool:
        return self.worth[region] > 1.5 * self.plain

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

    def _worth(self, take: str | None) -> tuple[float, dict[str, float]]:
        """For each turn that it is held: a plain region, and every region."""
        objectives = {name: points for name, points in self.settings.objectives.items() if points}
        usual = sum(objectives.values()) / len(objectives) if objectives else 3.0
        plain = GROUND * usual if objectives else 1.0
        worth = {}
        for name in self.land:
            region = self.regions[name]
            feeds = region.depot and (self.position.supply or not objectives)
            worth[name] = (
                plain
                + objectives.get(name, 0)
                + usual * (0.5 * bool(feeds) + 0.3 * region.stronghold * (not objectives))
            )
        for regions in self.settings.sudden_end.values():
            for name in worth.keys() & regions:
                worth[name] += 4 * usual / len(regions)
        if take in worth:
            worth[take] += 6 * usual
        return plain, worth

    def _influence(self, presence: Mapping[str, float]) -> dict[str, defaultdict[str, float]]:
        """By side and region, the strength that could be brought there before long."""
        influence = {side: defaultdict[str, float](float) for side in self.position.sides}
        for formation in self.position.formations.values():
            if formation.region and not formation.territorial:
                strength, field = formation.strength * presence.get(formation.key, 1), influence[formation.side]
                for name, distance in self.near(formation.region).items():
                    field[name] += strength * INFLUENCE[distance]
        return influence

    def _threat(self, attacker: str) -> dict[str, float]:
        """The force that each region may have to face next turn. Any coast may see a small landing."""
        seas = {sea for port in self._ports(attacker) for sea in self.seas(attacker, port)}
        landing, limit = 0.15 * self.unit, self.settings.stack_limit
        return {
            name: min(
                limit, 0.6 * self.influence[attacker][name] + landing * (not seas.isdisjoint(self.regions[name].seas))
            )
            for name in self.land
        }

    def _ports(self, side: str) -> list[str]:
        return [name for name in self.land if self.regions[name].port and self.position.owners[name] == side]

    def _point(self) -> float:
        """A point of strength, wherever it is. It is worth less as the end comes near."""
        own = [f for f in self.position.formations.values() if f.side == self.side and not f.territorial]
        at_stake = sum(self.worth[name] for name in self.land if self.influence[self.side][name])
        turns = max(0.3, sum(0.92**turn for turn in range(self.turns_left)))
        return ARMY * at_stake * turns / max(4 * self.unit, sum(formation.strength for formation in own))

    def _pull(self, side: str) -> dict[str, float]:
        """What a point of strength gains by standing in each region: most where it could tip a valuable one."""
        pull = dict.fromkeys(self.land, 0.0)
        if not self.turns_left:
            return pull
        ours, theirs = self.influence[side], self.influence[self.position.enemy_of(side)]
        for name in self.land:
            owned = self.position.owners[name] == side
            own, other = ours[name] + self.unit, theirs[name] + self.unit * (not owned)
            doubt = max(own * other / (own + other) ** 2, 0.12 * (not owned))
            gain = PLACING * self.worth[name] * self.future * doubt / (own + self.unit)
            for place, distance in self.near(name).items() if gain else ():
                if distance <= 2 * self.turns_left:
                    pull[place] += gain * INFLUENCE[distance]
        self._spread(pull)
        best: defaultdict[str, float] = defaultdict(float)
        for name in self.land:
            for sea in self.regions[name].seas if self.position.owners[name] == side else ():
                best[sea] = max(best[sea], pull[name])
        for port in self._ports(side):
            pull[port] = max([pull[port], *(VOYAGE * best[sea] for sea in self.seas(side, port))])
        self._spread(pull)
        return pull

    def _spread(self, pull: dict[str, float]) -> None:
        """Far from any fighting, it still slopes towards the front."""
        queue = sorted((-value, name) for name, value in pull.items() if value)
        while queue:
            value, name = heapq.heappop(queue)
            for other in self.regions[name].borders if -value == pull[name] else ():
                if other in pull and pull[other] < -value * MARCH:
                    pull[other] = -value * MARCH
                    heapq.heappush(queue, (-pull[other], other))


def _turns_left(position: Position) -> int:
    """After the open one."""
    end, date, count = position.settings.end_date, next_turn(position.date), 0
    while count < HORIZON and (end is None or date <= end):
        date, count = next_turn(date), count + 1
    return count
