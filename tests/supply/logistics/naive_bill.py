"""S18 by brute force: every legal way to pay, token by token. Only the naive referee says what is in reach."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

from tests.supply.naive import Naive, order, subsets

LEVELS = ["full", "low", "exhausted"]
TABLES = {
    "barrage": [(2, 1), (11, 2), (24, 3), (40, 4), (68, 6), (116, 8), (math.inf, 10)],
    "facility": [(10, 1), (20, 2), (40, 4), (80, 6), (math.inf, 8)],
}


class NaiveBill:
    """A store is an index into `stores`. An outcome is (units paid, units on stocks, paid by store, left, markers)."""

    def __init__(self, position, side):
        self.naive, self.side, self.settings = Naive(position, side), position.sides[side], position.settings
        rows = [(order(hex), "", hex, tokens, None) for hex, tokens in self.side.dumps.items()]
        rows += [(order(t.hex), t.name, t.hex, t.load, t.formation) for t in self.side.transports.values()]
        rows = sorted(row for row in rows if row[2] not in self.naive.held)
        self.stores = [row[1] or row[2] for row in rows]
        self.hexes, self.tokens, self.organic = (tuple(row[column] for row in rows) for column in (2, 3, 4))
        self.reach, self.drawn, self.throws = map(cache, (self.reach, self.drawn, self.throws))
        self.hqs = [unit for unit in self.side.units.values() if unit.hq]

    def drawn(self, drawer, formation):
        near = [i for i, hex in enumerate(self.hexes) if self.naive.draw(drawer, hex) is not None]
        return {i for i in near if self.organic[i] in (None, formation)}

    def throws(self, hq, unit):
        return hq is unit or self.naive.throw(hq, unit) is not None

    def reach(self, unit):
        drawers = [unit, *(hq for hq in self.hqs if self.throws(hq, unit))]
        return set().union(*(self.drawn(drawer, unit.formation) for drawer in drawers))

    def sources(self, units, formation):
        """Each HQ and each hex: the units that it serves, and its stores."""
        for hq in self.hqs:
            yield [unit for unit in units if self.throws(hq, unit)], self.drawn(hq, formation)
        for hex in set(self.hexes):
            stores = {i for i, at in enumerate(self.hexes) if at == hex and self.organic[i] in (None, formation)}
            yield [unit for unit in units if self.naive.draw(unit, hex) is not None], stores

    def spendings(self, left, payments):
        """What may be left after each (cost, stores) is paid."""
        found = {left}
        for cost, stores in payments:
            ways = list(combinations_with_replacement(stores, cost))
            found = {tuple(n - way.count(i) for i, n in enumerate(before)) for before in found for way in ways}
            found = {after for after in found if min(after, default=0) >= 0}
        return found

    def fuel(self, units, left, markers, levels):
        def covered(unit, marks):
            lone = unit.formation is None and (unit.full_steps or unit.steps) == 1
            by_hq = any(
                (hq.name, "hq") in marks and (hq is unit or (lone and self.throws(hq, unit))) for hq in self.hqs
            )
            return unit.mobility == "leg" or by_hq or (unit.name, "formation") in marks

        waiting, choices = [unit for unit in units if not covered(unit, markers)], []
        for formation in {unit.formation for unit in waiting} - {None}:
            members = [unit for unit in self.side.units.values() if unit.formation == formation]
            offers = {
                (self.settings.formation_fuel, frozenset(stores), frozenset((u.name, "formation") for u in served))
                for served, stores in self.sources(members, formation)
                if stores and any(unit in waiting for unit in served)
            }
            choices += [[None, offer] for offer in offers]
        for hq in self.hqs:
            if any(covered(unit, {(hq.name, "hq")}) for unit in waiting):
                choices.append([None, (self.settings.hq_fuel, self.drawn(hq, None), {(hq.name, "hq")})])
        seen = set()
        for picked in product(*choices):
            bought = list(filter(None, picked))
            if sum(each[0] for each in bought) > sum(left):
                continue
            marks = markers.union(*(each[2] for each in bought))
            if (key := (marks, *sorted((cost, *sorted(stores)) for cost, stores, _ in bought))) in seen:
                continue
            seen.add(key)
            lasting = {unit.name for unit in units if covered(unit, marks)}
            for singles in subsets([unit for unit in waiting if unit.name not in lasting and self.reach(unit)]):
                paid = lasting | {unit.name for unit in singles}
                payments = [*(each[:2] for each in bought), *((1, self.reach(unit)) for unit in singles)]
                for after in self.spendings(left, payments):
                    yield paid, set(), after, after, marks

    def barrage(self, kind, units, left, markers):
        yield set(), set(), left, left, markers
        for firing in subsets([unit for unit in units if unit.mode not in ("reserve", "strat")])[1:]:
            total = sum(unit.barrage / (2 if unit.mode == "disorganized" else 1) for unit in firing)
            cost = next(tokens for top, tokens in TABLES[kind] if math.floor(total + Fraction(1, 2)) <= top)
            formations = {unit.formation for unit in firing}
            for served, stores in self.sources(firing, formations.pop() if len(formations) == 1 else None):
                for after in self.spendings(left, [(cost, stores)]) if len(served) == len(firing) else ():
                    yield {unit.name for unit in firing}, set(), after, after, markers

    def combat(self, kind, units, left, markers, levels):
        if kind == "attack":
            ways = [(paid, [(unit.steps, self.reach(unit)) for unit in paid]) for paid in subsets(units)]
        else:
            cost = 1 if sum(unit.re for unit in units) <= 1 else 2
            paid = [unit for unit in units if any(left[i] for i in self.reach(unit))]
            ways = [([], []), (paid, [(cost, set().union(*map(self.reach, units)))])]
        for paid, payments in ways:
            falling = [unit for unit in units if unit not in paid and levels[unit.name] != "exhausted"]
            lost = {i for unit in falling for i in self.reach(unit) if not self.organic[i]}
            for after in self.spendings(left, payments):
                rest = tuple(0 if i in lost else n for i, n in enumerate(after))
                yield {unit.name for unit in paid}, {unit.name for unit in falling}, after, rest, markers

    def best(self, expenses):
        """For each expense: who is unpaid, who is on stocks, and what each store spends."""
        start = (
            self.tokens,
            tuple(unit.stocks for unit in self.side.units.values()),
            frozenset(self.side.fueled.items()),
        )
        last_move = max((n for n, expense in enumerate(expenses) if expense.kind == "fuel"), default=-1)
        states = {start: (((), 0, (), ()), ())}  # the score: units up to the last move, fuel, units after it, hexes
        for number, expense in enumerate(expenses):
            kind, units, reached = expense.kind, [self.side.units[name] for name in expense.units], {}
            for (left, stocks, markers), ((early, fuel, late, hexes), story) in states.items():
                levels = dict(zip(self.side.units, stocks, strict=True))
                if kind == "fuel":
                    outcomes = self.fuel(units, left, markers, levels)
                elif kind in TABLES:
                    outcomes = self.barrage(kind, units, left, markers)
                else:
                    outcomes = self.combat(kind, units, left, markers, levels)
                for paid, falling, after, rest, marks in outcomes:
                    served = [[name in group for name in expense.units] for group in (paid | falling, paid)]
                    merit = ((*map(sum, served), *served),)
                    merit, later = (merit, ()) if number <= last_move else ((), merit)
                    if kind in ("attack", "defend") and number < last_move:
                        merit, later = (((sum(each), each),) for each in served)
                    payment, spent = ([a - b for a, b in zip(left, end, strict=True)] for end in (after, rest))
                    score = (
                        early + merit,
                        fuel - sum(payment) * (kind == "fuel"),
                        late + later,
                        (*hexes, payment),
                    )
                    now = tuple(LEVELS[LEVELS.index(level) + (name in falling)] for name, level in levels.items())
                    told = (
                        set(expense.units) - paid - falling,
                        falling,
                        {s: n for s, n in zip(self.stores, spent, strict=True) if n},
                    )
                    if (state := (rest, now, marks)) not in reached or score > reached[state][0]:
                        reached[state] = score, (*story, told)
            # What comes later cannot make up for a unit left out, so only the best for the units go on.
            top = max(score[0] for score, _ in reached.values())
            states = {state: own for state, own in reached.items() if own[0][0] == top}
            if number >= last_move:
                top = max(score[:3] for score, _ in states.values())
                states = {state: own for state, own in states.items() if own[0][:3] == top}
        return list(max(states.values(), key=lambda each: each[0])[1])
