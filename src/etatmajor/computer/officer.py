"""A side's orders for the open turn, from its view alone."""

import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice, takewhile

from etatmajor.campaign import Order, Position, View
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.computer.assessment import Assessment
from etatmajor.computer.guesses import guessed_position
from etatmajor.computer.options import Options
from etatmajor.computer.plan import Plan, Task
from etatmajor.computer.reasons import reason
from etatmajor.computer.script import CAREFUL, Style, scripted
from etatmajor.computer.search import Search
from etatmajor.computer.trials import Trials
from etatmajor.core import Message, refusal, with_hint


@dataclass(frozen=True)
class Effort:
    """A search is bounded by these counts, and never by the clock."""

    samples: int  # plans of the enemy's, by its script
    rounds: int
    shortlist: int  # moves of each formation that meet every sample
    work: int  # formations played in trials, for each that it orders
    replies: int = 0  # plans that the enemy would find by a search of its own


EFFORTS = {"easy": Effort(0, 0, 0, 0), "normal": Effort(8, 2, 3, 260), "hard": Effort(10, 3, 4, 1300, replies=9)}
REPLY = Effort(6, 2, 3, 170)  # a little less than the normal level's
LEVELS = tuple(EFFORTS)
# The enemies that it prepares for, in turn.
STYLES = (
    Style(still=1),
    Style(noise=0.3),
    Style(odds=1.1, guards=0.8, raids=True, noise=1),
    Style(still=0.4, rash=0.6),
    Style(noise=1, still=0.3),
    Style(odds=1.4, raids=True, noise=0.5),
    Style(odds=1.2, guards=0.5, noise=1, rash=0.15),
    Style(odds=2, noise=0.5, still=0.15),
)


def check_level(level: str) -> str:
    if level not in LEVELS:
        raise refusal(with_hint(Message("unknown level {level}", level=level), str(level), LEVELS))
    return level


def suggest(
    view: View,
    *,
    level: str = "normal",
    seed: int | str = 0,
    given: Iterable[Order] = (),
    only: Collection[str] | None = None,
    hold: bool = False,
    take: str | None = None,
) -> list[Order]:
    """An order, with its reason, for each of the side's formations that is ready and has no valid one in `given`.

    `only` limits it to some formations, named as in "axis/180". With `hold` it stays out of the enemy's land, and
    `take` is a region that it wants above all others. The same arguments always give the same orders.
    """
    effort, side = EFFORTS[check_level(level)], view.side
    if side is None or side not in view.sides:
        raise refusal(Message("the computer plays one side, and needs that side's view"))
    if take is not None and take not in view.owners:
        raise refusal(Message("unknown region {region}", region=take))
    position, presence = guessed_position(view, side)
    standing = standing_orders(position, (order for order in given if order.side == side))[0]
    keys = [key for key in view.ready if key not in standing and (only is None or key in only)]
    if not keys:
        return []
    planner = _Planner(Assessment(position, side, presence, take), keys, standing, hold, effort, seed)
    plan = planner.plan()
    tasks = [plan.tasks[key] for key in keys]
    return [
        replace(task.order, line=line, reason=reason(task, plan, planner.assessment))
        for line, task in enumerate(tasks, 1)
        if task.order
    ]


class _Planner:
    def __init__(
        self,
        assessment: Assessment,
        keys: Sequence[str],
        given: Mapping[str, Order],
        hold: bool,
        effort: Effort,
        seed: int | str,
    ) -> None:
        self.assessment, self.effort, self.rng = (
            assessment,
            effort,
            random.Random(f"{seed} {assessment.side} {assessment.position.date}"),
        )
        position = assessment.position
        enemies = [f for f in position.formations.values() if f.side == assessment.enemy and position.takes_orders(f)]
        # An enemy that is out of sight matters if it could arrive this turn.
        near = {name for name, owner in position.owners.items() if owner == assessment.side} | position.occupied[
            assessment.side
        ]
        for _ in range(2):
            near |= {other for name in near for other in assessment.regions[name].borders}
        self.keys = {
            assessment.side: keys,
            assessment.enemy: [f.key for f in enemies if effort.samples and f.region in near],
        }
        self.options = Options(assessment, [*keys, *self.keys[assessment.enemy]], defensive=hold)
        self.trials = Trials(assessment)
        self._draws = dict.fromkeys(assessment.presence, 0.5)
        self.fixed: dict[str, list[Task]] = {side: [] for side in position.sides}
        for key, formation in position.formations.items():
            if key not in self.options.moves and key not in position.engaged:
                stands = formation.side == assessment.enemy and position.takes_orders(formation)
                task = (
                    self.options.task(key)
                    if stands
                    else self.options.fixed(formation, _stopped_before_battles(given.get(key), position))
                )
                self.fixed[formation.side].append(task)

    def plan(self) -> Plan:
        side, enemy, effort = self.assessment.side, self.assessment.enemy, self.effort
        if not effort.samples:
            return self._script(side, CAREFUL)
        theirs = self._samples(enemy, effort.samples)
        if effort.replies:
            # Each meets other guesses at our plan, or they would all share the same blind spots.
            still, *ours = self._samples(side, 2 * len(STYLES))
            guesses = ([still, *self.rng.sample(ours, REPLY.samples - 1)] for _ in range(effort.replies))
            replies = [self._search(enemy, guessed, REPLY) for guessed in guesses]
            mixed = [plan for pair in zip(theirs[1:], cycle(replies)) for plan in pair]
            theirs = [theirs[0], *mixed]
        return self._search(side, theirs, effort)

    def _samples(self, side: str, count: int) -> list[Plan]:
        return [self._script(side, style) for style in islice(cycle(STYLES), count)]

    def _script(self, side: str, style: Style) -> Plan:
        """Each of the enemy's plans draws anew which of the guessed formations exist."""
        absent = set[str]()
        for key, chance in self.assessment.presence.items() if side == self.assessment.enemy else ():
            # Steps near the golden ratio give each nearly its true share of a few plans, where dice would leave gaps.
            if self._draws[key] >= chance:
                absent.add(key)
            self._draws[key] = (self._draws[key] + 0.57 + 0.1 * self.rng.random()) % 1
        keys = [key for key in self.keys[side] if key not in absent]
        fixed = [task for task in self.fixed[side] if task.key not in absent]
        return scripted(self.options, side, keys, fixed, style, self.rng)

    def _search(self, side: str, against: Sequence[Plan], effort: Effort) -> Plan:
        plan = self._script(side, CAREFUL)
        keys = [key for key in self.keys[side] if key in plan.tasks]
        Search(self.options, self.trials, side, keys, plan, against).improve(
            effort.rounds, effort.shortlist, effort.work, self.rng
        )
        return plan


def _stopped_before_battles(order: Order | None, position: Position) -> Order | None:
    """C17: a player's order as far as it will go."""
    if order is None or position.at_war.isdisjoint(order.to):
        return order
    return replace(order, to=tuple(takewhile(lambda name: name not in position.at_war, order.to)), by="land")
