"""Orders by rules of thumb: the easy level, the plan that a search begins from, and its guesses at the enemy's."""

import random
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from etatmajor.campaign import Posture, Way
from etatmajor.campaign.legal_moves import Choice
from etatmajor.computer.options import Options
from etatmajor.computer.plan import Plan, Task


@dataclass(frozen=True)
class Style:
    odds: float = 1.5  # the least at which it attacks, after the defender's bonus
    guards: float = 1.0  # the chance that it guards a valuable region that is in danger
    raids: bool = False  # it goes deep into the enemy's land, and lands or drops there
    still: float = 0.0  # the chance that a formation just holds
    rash: float = 0.0  # the chance that it just marches at the enemy
    noise: float = 0.0  # how far its idea of a region's worth may stray


CAREFUL = Style()


def scripted(
    options: Options, side: str, keys: Collection[str], fixed: Iterable[Task], style: Style, rng: random.Random
) -> Plan:
    script = _Script(options, side, keys, fixed, style, rng)
    script.hold_or_charge()
    script.guard()
    script.attack()
    script.advance()
    return script.plan


class _Script:
    def __init__(
        self,
        options: Options,
        side: str,
        keys: Collection[str],
        fixed: Iterable[Task],
        style: Style,
        rng: random.Random,
    ) -> None:
        self.options, self.side, self.style, self.rng = options, side, style, rng
        self.assessment, self.position = options.assessment, options.position
        self.plan = Plan([*fixed, *map(options.task, keys)], self.position.settings)
        self.free = dict.fromkeys(keys)
        reached = [name for (own, name), moves in options.into.items() if own == side and moves]
        worth = {name: self.assessment.worth[name] * (1 + style.noise * rng.random()) for name in reached}
        worth = {name: value for name, value in worth.items() if value}
        self.targets = sorted(worth, key=lambda name: -worth[name])

    def _give(self, moves: dict[str, Choice], posture: Posture) -> bool:
        if done := self.plan.take(*(self.options.task(key, move, posture) for key, move in moves.items())):
            for key in moves:
                del self.free[key]
        return done

    def _able(self, region: str) -> dict[str, Choice]:
        moves = self.options.into[self.side, region].items()
        return {key: move for key, move in moves if key in self.free and (self.style.raids or self._is_safe(move))}

    def _is_safe(self, move: Choice) -> bool:
        if move.by != Way.LAND:
            return not self.assessment.has_front  # there is no other way to the enemy
        return all(self.position.owners[name] == self.side for name in move.to[:-1])

    def hold_or_charge(self) -> None:
        for key in [*self.free]:
            roll = self.rng.random()
            if roll < self.style.still:
                del self.free[key]
            elif roll < self.style.still + self.style.rash:
                steps = [move for move in self.options.moves[key] if move.by == Way.LAND and len(move.to) == 1]
                if forward := [move for move in steps if self.position.owners[move.to[0]] != self.side]:
                    self._give({key: self.rng.choice(forward)}, Posture.BRAVE)

    def guard(self) -> None:
        """One formation for each valuable region that the enemy could reach: one that is there, else the weakest."""
        formations, exposure = self.position.formations, self.assessment.exposure[self.side]
        for name in self.targets:
            if self.position.owners[name] != self.side or not self.assessment.is_prize(name) or exposure[name] < 0.15:
                continue
            if (
                any(task.key not in self.free for task in self.plan.ending_in(name))
                or self.rng.random() >= self.style.guards
            ):
                continue
            able = self._able(name)
            for key in sorted(able, key=lambda key: (bool(able[key].to), formations[key].strength)):
                if self._give({key: able[key]}, Posture.HEROIC):
                    break

    def attack(self) -> None:
        formations, enemy = self.position.formations, self.position.enemy_of(self.side)
        for name in self.targets:
            defenders = self.assessment.stacks.get((enemy, name), [])
            if self.position.owners[name] == self.side and not defenders:
                continue
            needed = self.style.odds * self.assessment.defence(defenders, name)
            able, force = self._able(name), dict[str, Choice]()
            power = sum(
                self.assessment.power(t.formation, name) for t in self.plan.ending_in(name) if t.key not in self.free
            )
            for key in sorted(
                able, key=lambda key: self.assessment.power(formations[key], name) * (-1 if defenders else 1)
            ):
                if power > 0 and power >= needed:
                    break
                move = able[key] if able[key].to else Choice(Way.LAND, (name,))  # C16
                tasks = [self.options.task(*pair, Posture.BRAVE) for pair in (force | {key: move}).items()]
                if move in self.options.moves[key] and self.plan.fits(tasks):
                    force[key], power = move, power + self.assessment.power(formations[key], name)
            if force and power >= needed:
                self._give(force, Posture.BRAVE)

    def advance(self) -> None:
        """The others close up to the front, through their own land."""
        pull, fed, owners = self.assessment.pull[self.side], self.assessment.fed[self.side], self.position.owners
        enemies = self.position.occupied[self.position.enemy_of(self.side)]

        def appeal(region: str) -> tuple[bool, float]:
            return region in fed, pull[region]

        for key in sorted(self.free, key=lambda key: -pull[self.plan.tasks[key].end]):
            here = self.plan.tasks[key].end
            least = here in fed, pull[here] * (1.3 if self.position.formations[key].entrenched else 1.1)
            better = [
                move
                for move in self.options.moves[key]
                if move.to
                and move.by != Way.AIR
                and appeal(move.to[-1]) > least
                and all(owners[name] == self.side and name not in enemies for name in move.to)
                and (move.by == Way.LAND or pull[move.to[-1]] > 1.4 * pull[here])
            ]
            better.sort(key=lambda move: appeal(move.to[-1]), reverse=True)
            if not any(self._give({key: move}, Posture.BRAVE) for move in better):
                self.plan.swap([self.options.task(key, posture=Posture.BRAVE)])
        # Friends in a region that is guarded stand together.
        for task in [*self.plan.tasks.values()]:
            if (
                task.key in self.options.moves
                and task.order
                and self.assessment.is_prize(task.end)
                and owners[task.end] == self.side
            ):
                self.plan.swap([self.options.changed(task, Posture.HEROIC)])
