"""What a few orders are worth: `resolve` plays them, and the battles that they bring count by their odds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from operator import attrgetter

from etatmajor.campaign import NEUTRAL, Battle, Position, Way, resolve
from etatmajor.campaign.aftermath.by_dice import THROWS, bonus, defence_percent, loss_percents
from etatmajor.campaign.legal_moves import Ones
from etatmajor.computer.assessment import FRONT, Assessment
from etatmajor.computer.plan import Task

ATTACK_CHANCE = 0.48  # the chance that a region is attacked next turn, when the enemy has the means
DEFEAT_LOSS = 0.25  # the share of a stack that it then loses, if it is beaten
MOVE_COST = 0.004  # the share of its value that a move must gain, so that no one wanders
SEA_COST = 0.08  # the same, for each further sea of a voyage
ISOLATION_COST = 0.18  # the share of its value that a formation loses in the depths of the enemy's land
CROWDING = 0.25  # how fast a region's attraction falls as friends gather there
GARRISON_VALUE = 0.4  # a territorial unit, against a formation that can move
UNSUPPLIED_VALUE = 0.7  # what a formation is worth out of supply

Stacks = Mapping[str, Sequence[Task]]  # by side


class Trials:
    """Values are for the assessment's side, and count from the same regions left empty."""

    def __init__(self, assessment: Assessment) -> None:
        self.assessment, self.position, self.settings = assessment, assessment.position, assessment.settings
        self.work = 0  # how many formations it has played
        self._values: dict[frozenset[Task], float] = {}
        self._sign = {assessment.side: 1, assessment.enemy: -1}
        self._results, self._around, self._empty = (
            cache(self._find_results),
            cache(self._find_around),
            cache(self._find_empty),
        )
        # No one enters a region at war, nor withdraws to one.
        self._owners = {**self.position.owners, **dict.fromkeys(self.position.at_war, NEUTRAL)}
        self._shores = {
            name: self.position.owners[name] for each in self.position.map.straits.values() for name in each.shores
        }
        self._dice = Ones()

    def value(self, group: frozenset[Task]) -> float:
        """The group has everyone whom any of its formations could meet."""
        if (value := self._values.get(group)) is None:
            tasks = sorted(group, key=attrgetter("number"))  # a set's order would change the sums' last digits
            is_opposed = any(task.side != tasks[0].side for task in tasks)
            value = (self._played(tasks) if is_opposed else self._unopposed(tasks)) - sum(map(self._cost, tasks))
            self._values[group] = value
        return value

    def _unopposed(self, tasks: Sequence[Task]) -> float:
        side = tasks[0].side
        stacks: dict[str, list[Task]] = {name: [] for task in tasks for name in task.regions}
        for task in tasks:
            stacks[task.end].append(task)
        return sum(self._region(name, side, {side: stack}) for name, stack in stacks.items())

    def _played(self, tasks: Sequence[Task]) -> float:
        owners = dict(self._shores)
        for task in tasks:
            for name in (*task.regions, task.formation.region):
                owners |= self._around(name or task.end)
        whole = self.position
        formations = {task.key: task.formation for task in tasks}
        position = Position(whole.date, whole.sides, whole.map, owners, formations, settings=self.settings)
        after = resolve(position, [task.order for task in tasks if task.order], dice=self._dice).position
        self.work += len(tasks)
        stacks: dict[str, dict[str, list[Task]]] = {name: {} for task in tasks for name in task.regions}
        for task in tasks:
            if formation := after.formations.get(task.key):
                stacks.setdefault(formation.region or task.end, {}).setdefault(task.side, []).append(task)
        battles = {battle.sheet.region: battle for battle in after.battles}
        return sum(
            self._battle(battles[name], after.owners[name], by_side)
            if name in battles
            else self._region(name, after.owners[name], by_side)
            for name, by_side in stacks.items()
        )

    def _find_around(self, region: str) -> dict[str, str]:
        """All the owners that a turn there can depend on (C15)."""
        regions = self.assessment.regions
        names = (far for near in (region, *regions[region].borders) for far in (near, *regions[near].borders))
        return {name: self._owners[name] for name in names}

    def _cost(self, task: Task) -> float:
        if not task.order or not task.order.to:
            return 0
        share = MOVE_COST
        if task.order.by != Way.LAND:
            share += sum(self.settings.hazard_percent) / 600
        if task.order.by == Way.SEA:
            share += SEA_COST * self.assessment.seas_between(str(task.formation.region), task.end)
        return self._sign[task.side] * share * task.formation.strength * self.assessment.point

    def _find_empty(self, region: str) -> float:
        owner = self.position.owners[region]
        return self._scored(region, owner) + self._future_value(region, owner, {}, {})

    def _region(self, region: str, owner: str, stacks: Stacks) -> float:
        if region in self.position.at_war:
            owner = self.position.owners[region]
        return self._scored(region, owner) + self._future_value(region, owner, stacks, {}) - self._empty(region)

    def _scored(self, region: str, owner: str) -> float:
        return self._sign[owner] * self.assessment.worth[region] * self.assessment.present

    def _future_value(self, region: str, owner: str, stacks: Stacks, left: Mapping[str, float]) -> float:
        """The region and its stacks in the turns to come. `left` is the share of each that a battle has spared."""
        assessment, total, risk = self.assessment, 0.0, self._risk(region, owner, 0)
        for side, stack in stacks.items():
            share, power = left.get(side, 1), 0.0
            for task in stack:
                power += assessment.power(task.formation, region)
            beaten = self._risk(region, side, power * share * self._defence_factor(stack, region, bool(left)))
            total += self._army_value(region, side, stack) * share * (1 - DEFEAT_LOSS * beaten)
            if side == owner and stack:
                risk = 0.8 * beaten  # even a beaten garrison keeps the region for one more turn
        if len(stacks) > 1 and assessment.turns_left:
            risk = max(risk, 0.3)
        behind = assessment.hinterland[owner].get(region, 0)
        kept = assessment.worth[region] * (1 - 2 * risk) + behind * (ATTACK_CHANCE - risk)
        return total + self._sign[owner] * assessment.future * kept

    def _risk(self, region: str, side: str, defence: float) -> float:
        """The chance that the enemy comes next turn, and wins."""
        threat, exposure = self.assessment.threat[side][region], self.assessment.exposure[side][region]
        if not exposure or not self.assessment.turns_left:
            return 0
        return ATTACK_CHANCE * exposure * threat * threat / (threat * threat + 1.5 * defence * defence)

    def _defence_factor(self, stack: Iterable[Task], region: str, fought: bool) -> float:
        """The defender's advantage that it will have next turn. Keeping still is a step towards trenches (C16)."""
        still = [task.formation for task in stack if task.formation.region == region and not task.moves]
        if any(f.entrenched or (f.still + 1 >= self.settings.entrench_turns and not fought) for f in still):
            return self.assessment.dug_in
        return (
            (2 * self.assessment.standing + self.assessment.dug_in) / 3
            if still and not fought
            else self.assessment.standing
        )

    def _army_value(self, region: str, side: str, stack: Iterable[Task]) -> float:
        """The more that are there already, and the quieter it is, the less one more gains by standing there."""
        assessment, mobile, garrison = self.assessment, 0, 0
        for task in stack:
            if task.formation.territorial:
                garrison += task.formation.strength
            else:
                mobile += task.formation.strength
        placed = assessment.pull[side][region] / (
            1 + CROWDING * mobile / (assessment.threat[side][region] + assessment.unit)
        )
        value = mobile * (assessment.point + placed) * (1 if region in assessment.fed[side] else UNSUPPLIED_VALUE)
        if assessment.turns_left:
            value *= 1 - ISOLATION_COST * max(0, 1 - assessment.backing[side][region] / FRONT)
        return self._sign[side] * (value + garrison * assessment.point * GARRISON_VALUE)

    def _battle(self, battle: Battle, owner: str, stacks: Stacks) -> float:
        assessment, region, sides = self.assessment, battle.sheet.region, self.position.sides
        first, second = (
            round(sum(assessment.power(task.formation, region, task.flies) for task in stacks[side]))
            * defence_percent(battle.sheet, side, self.settings)
            for side in sides
        )
        lead = bonus(first, second, self.settings) - bonus(second, first, self.settings)
        strengths = {side: sum(task.formation.strength for task in stacks[side]) for side in sides}
        smaller = min(strengths.values())
        total = self._scored(region, owner) - self._empty(region)
        for chance, first_wins, losses in self._results(lead):
            left = {side: 1 - lost * smaller / strengths[side] for side, lost in zip(sides, losses, strict=True)}
            if first_wins is None:
                total += chance * self._future_value(region, owner, stacks, left)
                continue
            winner, loser = sides if first_wins else sides[::-1]
            beaten = [task for task in stacks[loser] if not task.formation.territorial]
            holds_on = assessment.regions[region].stronghold and any(task.key in battle.steadfast for task in beaten)
            if beaten and (holds_on or loser in battle.encircled) and left[loser] > 0.15:
                total += chance * self._future_value(region, owner, {winner: stacks[winner], loser: beaten}, left)
            else:
                fled = self._army_value(region, loser, beaten) * left[loser] * 0.85
                total += chance * (self._future_value(region, winner, {winner: stacks[winner]}, left) + fled)
        return total

    def _find_results(self, lead: int) -> list[tuple[float, bool | None, tuple[float, float]]]:
        """C30: the chance that the first side wins, loses or draws, with the mean shares that each then loses."""
        kept = (100 - self.settings.recovery_percent) / 10_000
        found: defaultdict[bool | None, list[tuple[int, ...]]] = defaultdict(list)
        for first, second in THROWS:
            margin = first + lead - second
            found[margin > 0 if margin else None].append(
                loss_percents(margin, self.settings)[:: 1 if margin > 0 else -1]
            )
        return [
            (
                len(losses) / len(THROWS),
                wins,
                (kept * sum(a for a, _ in losses) / len(losses), kept * sum(b for _, b in losses) / len(losses)),
            )
            for wins, losses in found.items()
        ]
