"""A hill climb: a change to the plan is kept if it does better, on average, against several of the enemy's plans.

A change is judged on only the formations that it could affect, so the work grows in step with the front.
"""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence

from etatmajor.campaign import Posture, Way
from etatmajor.campaign.legal_moves import Choice
from etatmajor.computer.options import HOLD, Options
from etatmajor.computer.plan import Place, Plan, Task
from etatmajor.computer.trials import Trials
from etatmajor.core.time_limit import check_deadline

Change = list[Task]

POSTURES = (Posture.HEROIC, Posture.BRAVE, Posture.REGULAR, Posture.CAUTIOUS)
HOPELESS = 0.45  # a share of the power of the defenders


class Search:
    def __init__(
        self, options: Options, trials: Trials, side: str, keys: Collection[str], plan: Plan, enemy: Sequence[Plan]
    ) -> None:
        """It improves `plan` in place. The first of the enemy's plans is the one on which moves are shortlisted."""
        self.options, self.trials, self.assessment = options, trials, options.assessment
        self.side, self.keys, self.plan, self.enemy = side, dict.fromkeys(keys), plan, enemy
        self._sign = 1 if side == self.assessment.side else -1
        self._least = 1e-4 * self.assessment.point * self.assessment.unit  # a smaller gain is a rounding error
        self._most_work = 0

    def improve(self, rounds: int, shortlist: int, work: int, rng: random.Random) -> None:
        """It stops early once it has played `work` formations in trials for each one that it orders.

        Those past the twentieth get half as much. On a long front, each trial drags in more neighbours.
        """
        count = max(8, len(self.keys))
        waiting, self._most_work = dict(self.keys), self.trials.work + work * (count + min(count, 20)) // 2
        for _ in range(rounds):
            before = dict(self.plan.tasks)
            regions = list(dict.fromkeys(move.to[-1] for key in waiting for move in self.options.moves[key] if move.to))
            rng.shuffle(regions)
            for region in regions:
                self._try(self._joint_attacks(region), shortlist - 1)
            for key in rng.sample([*waiting], len(waiting)):
                self._try(self._moves(key), shortlist)
            for region in dict.fromkeys(self.plan.tasks[key].end for key in waiting):
                self._try(self._joint_moves(region), shortlist - 1)
            for region in dict.fromkeys(self.plan.tasks[key].end for key in waiting):
                self._try(self._postures(region), len(POSTURES))
            # Only those near a change have anything to think about again.
            changed = {
                name
                for key, task in self.plan.tasks.items()
                if task is not before[key]
                for name in (task.end, before[key].end)
            }
            waiting = {
                key: None
                for key in self.keys
                if any(m.to and m.to[-1] in changed for m in self.options.moves[key])
                or self.plan.tasks[key].end in changed
            }

    def _try(self, changes: Iterable[Change], most: int) -> None:
        """Make the best of the few that look best, if it gains anything. One that is far behind is dropped early."""
        if self.trials.work > self._most_work:
            return
        check_deadline()
        fitting = [each for each in changes if each and self.plan.fits(each) and not self._is_hopeless(each)]
        if len(fitting) > most:
            fitting = sorted(fitting, key=lambda change: -self._gains(change, range(1))[0])[:most]
        best, best_gain, count = None, self._least, len(self.enemy)
        for change in fitting:
            gains = self._gains(change, range(count // 3 + 1))
            if max(gains) > best_gain / 2 or min(gains) == 0:
                gains += self._gains(change, range(len(gains), count))
                if (gain := sum(gains) / count) > best_gain:
                    best, best_gain = change, gain
        if best:
            self.plan.swap(best)

    def _is_hopeless(self, change: Change) -> bool:
        """Whether it sends a force against a far stronger one, in the mere hope that the enemy will have left."""
        assessment, keys = self.assessment, {task.key for task in change}
        for region in dict.fromkeys(task.end for task in change if task.moves):
            if defenders := assessment.stacks.get((assessment.position.enemy_of(self.side), region)):
                force = [*(task for task in self.plan.ending_in(region) if task.key not in keys), *change]
                power = sum(assessment.power(task.formation, region) for task in force if task.end == region)
                if power < HOPELESS * assessment.defence(defenders, region):
                    return True
        return False

    def _gains(self, change: Change, samples: range) -> list[float]:
        old = [self.plan.tasks[task.key] for task in change]
        tasks = (*old, *change)
        places = [*dict.fromkeys(place for task in tasks for place in task.places)]
        before = [self._value(places, sample) for sample in samples]
        self.plan.swap(change)
        gains = [self._sign * (self._value(places, sample) - was) for sample, was in zip(samples, before, strict=True)]
        self.plan.swap(old)
        if risk := max(task.cancels for task in change) / 6:  # C13: it may stay where it is
            return [gain * (1 - risk) - self._least for gain in gains]
        return gains

    def _value(self, places: Iterable[Place], sample: int) -> float:
        """That of every group of formations that could meet, among those that pass through these places."""
        ours, theirs, total = self.plan.at, self.enemy[sample].at, 0.0
        counted: set[Task] = set()
        for start in places:
            for first in ours[start] + theirs[start]:
                if first in counted:
                    continue
                counted.add(first)
                group = [first]
                for task in group:
                    for place in task.places:
                        own, other = ours[place], theirs[place]
                        if (is_met := own and other) or place in task.shares:
                            for each in own + other:
                                if each not in counted and (is_met or place in each.shares):
                                    counted.add(each)
                                    group.append(each)
                total += self.trials.value(frozenset(group))
        return total

    def _task(self, key: str, move: Choice) -> Task:
        """With the posture of those that it joins."""
        end = move.to[-1] if move.to else str(self.assessment.position.formations[key].region)
        friends = (task.order.posture for task in self.plan.ending_in(end) if task.key in self.keys and task.order)
        is_guard = self.assessment.is_prize(end) and self.assessment.position.owners[end] == self.side
        return self.options.task(key, move, next(friends, Posture.HEROIC if is_guard else Posture.BRAVE))

    def _changed(self, moves: Iterable[tuple[str, Choice]]) -> Change:
        return [task for key, move in moves if (task := self._task(key, move)) is not self.plan.tasks[key]]

    def _moves(self, key: str) -> Iterator[Change]:
        """Each of its moves. Where there is no room, it changes places with a friend."""
        here = self.plan.tasks[key].end
        for move in self.options.moves[key]:
            change = self._changed([(key, move)])
            yield change
            if change and not self.plan.fits(change):
                for other in self.plan.ending_in(change[0].end):
                    if other.key in self.keys and other.key != key:
                        yield change + self._changed(
                            [(other.key, self.options.into[self.side, here].get(other.key, HOLD))]
                        )

    def _joint_attacks(self, region: str) -> Iterator[Change]:
        """Ever larger forces sent to a region with the enemy in it. No single move would show their worth."""
        formations = self.assessment.position.formations
        if (self.assessment.position.enemy_of(self.side), region) not in self.assessment.stacks:
            return
        in_place = Choice(Way.LAND, (region,))
        able = {
            key: move if move.to else in_place
            for key, move in self.options.into[self.side, region].items()
            if key in self.keys
        }
        able = {key: move for key, move in able.items() if move in self.options.moves[key]}

        def is_needed(key: str) -> bool:
            end = self.plan.tasks[key].end
            return self.assessment.is_prize(end) and len(self.plan.ending_in(end)) == 1

        def power(key: str) -> float:
            return self.assessment.power(formations[key], region, able[key].by == Way.AIR)

        orders = (
            lambda key: (is_needed(key), bool(able[key].cancels), -power(key)),
            lambda key: -power(key) / formations[key].size - power(key) * 1e-5,
        )
        tried = []
        for order in orders:
            change: Change = []
            for key in sorted(able, key=order):
                if self.plan.fits(more := change + self._changed([(key, able[key])])) and len(more) > len(change):
                    change = more
                    if len(change) > 1 and set(change) not in tried:
                        tried.append(set(change))
                        yield change

    def _joint_moves(self, region: str) -> Iterator[Change]:
        """All who end in a region go somewhere else, or stay where they are."""
        keys = [task.key for task in self.plan.ending_in(region) if task.key in self.keys]
        if len(keys) < 2:
            return
        yield self._changed((key, HOLD) for key in keys)
        for end in dict.fromkeys(move.to[-1] for move in self.options.moves[keys[0]] if move.to):
            able = self.options.into[self.side, end]
            if all(key in able for key in keys):
                yield self._changed((key, able[key]) for key in keys)

    def _postures(self, region: str) -> Iterator[Change]:
        tasks = [task for task in self.plan.ending_in(region) if task.key in self.keys]
        if any(plan.at.get(place) for plan in self.enemy for task in tasks for place in task.places):
            for posture in POSTURES:
                yield [new for task in tasks if (new := self.options.changed(task, posture)) is not task]
