"""Integer programs, solved by HiGHS. It takes a while to load, so it is imported only when a model is solved."""

import math
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from etatmajor.core.time_limit import check_deadline, seconds_left

Variable = int
Sum = Mapping[Variable, int]  # the factor of each variable
Goal = tuple[Sum, int]  # an objective, and how far apart its best and worst values can be
_WIDEST = 2**16  # the range of an objective that floats still tell apart safely


@dataclass(frozen=True)
class Solution:
    values: Sequence[int]  # by variable
    proved: int  # how many of the objectives, from the first, are proved best
    exact: bool  # whether they all are
    work: int = 0  # the simplex steps that it took, which are the same on any machine

    def __getitem__(self, variable: Variable) -> int:
        return self.values[variable]

    def total(self, terms: Sum) -> int:
        return sum(factor * self.values[variable] for variable, factor in terms.items())


class Model:
    """Whole numbers from zero up, and linear constraints with whole factors."""

    def __init__(self, *, short_search: bool = False) -> None:
        """`short_search` spares the work that pays off only in a long search."""
        self._options = {"mip_pscost_minreliable": 0, "mip_allow_restart": False} if short_search else {}
        self._most: list[int] = []
        self._rows: list[tuple[Sum, float, float]] = []

    def variable(self, most: int = 1) -> Variable:
        self._most.append(most)
        return len(self._most) - 1

    def require(self, terms: Sum, *, least: float = -math.inf, most: float = math.inf) -> None:
        self._rows.append((terms, least, most))

    def maximize(self, *objectives: Sum, nodes: int, start: Mapping[Variable, int] | None = None) -> Solution:
        """The best for the first objective, then for the next among those, and so on. Negate one to minimize it.

        `start` must meet the constraints; a variable that it leaves out is zero. The answer is never worse than it.
        Each objective may search `nodes` branches, a limit that gives the same answer on a slow machine as on a fast.
        """
        best = self._starting(start)
        if not self._most:
            return Solution([], len(objectives), True)
        import highspy

        highs, proofs, work = self._load(nodes), list[bool](), 0
        for objective in objectives:
            _set_objective(highs, objective)
            _start_from(highs, best)
            highs.setOptionValue("time_limit", seconds_left())
            found = _run(highs)
            work += max(highs.getInfo().simplex_iteration_count, 0)
            # HiGHS works in floats, so its answer is checked again in whole numbers.
            earlier = objectives[: len(proofs) + 1]
            sound = self._allows(found) and all(found.total(each) >= best.total(each) for each in earlier)
            best = found if sound else best
            proofs.append(sound and highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)
            _add_row(highs, objective, best.total(objective))
        return Solution(best.values, [*proofs, False].index(False), all(proofs), work)

    def rank(self, goals: Sequence[Goal], *, nodes: int, runs: int, start: Mapping[Variable, int]) -> Solution:
        """Like `maximize`, for a small model with hundreds of objectives. After `runs` of the solver, it gives up."""
        best, waiting, proved = self._starting(start), deque(goals), len(goals)
        # These two steps take longer than such a model takes to solve.
        highs = self._load(nodes, presolve="off", mip_heuristic_run_feasibility_jump=False)
        while waiting:
            done = len(goals) - len(waiting)
            if best.total(terms := waiting[0][0]) == sum(max(terms[each], 0) * self._most[each] for each in terms):
                batch = [waiting.popleft()[0]]  # it could be no better
            elif (runs := runs - 1) < 0:
                return Solution(best.values, min(proved, done), False)
            else:
                batch, objective = _packed(waiting)
                _set_objective(highs, objective)
                best, optimal = self._improved(highs, best, objective, [terms for terms, _ in goals[:done]])
                proved = proved if optimal else min(proved, done)
            for terms in batch:
                _add_row(highs, terms, best.total(terms))
        return Solution(best.values, proved, proved == len(goals))

    def _improved(self, highs: Any, best: Solution, objective: Sum, held: Sequence[Sum]) -> tuple[Solution, bool]:
        """First without asking for whole numbers, which is far quicker and often settles it."""
        import highspy

        for relaxed in (True, False):
            highs.setOptionValue("solve_relaxation", relaxed)
            highs.setOptionValue("time_limit", highs.getRunTime() * relaxed + seconds_left())
            if not relaxed:
                _start_from(highs, best)
            found = _run(highs)
            better = len(found.values) == len(best.values) and found.total(objective) > best.total(objective)
            if better and self._allows(found) and all(found.total(each) >= best.total(each) for each in held):
                best = found
            optimal = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
            if optimal and -highs.getObjectiveValue() < best.total(objective) + 0.9:
                return best, True
        return best, False

    def _starting(self, start: Mapping[Variable, int] | None) -> Solution:
        found = Solution([(start or {}).get(variable, 0) for variable in range(len(self._most))], 0, False)
        assert self._allows(found)
        return found

    def _allows(self, found: Solution) -> bool:
        return (
            len(found.values) == len(self._most)
            and all(0 <= value <= most for value, most in zip(found.values, self._most, strict=True))
            and all(least <= found.total(terms) <= most for terms, least, most in self._rows)
        )

    def _load(self, nodes: int, **options: object) -> Any:
        import highspy

        highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        count = len(self._most)
        usual = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "mip_max_nodes": nodes}
        for option, value in {**usual, **self._options, **options}.items():
            highs.setOptionValue(option, value)
        highs.addVars(count, [0] * count, self._most)
        highs.changeColsIntegrality(count, list(range(count)), [highspy.HighsVarType.kInteger] * count)
        for terms, least, most in self._rows:
            _add_row(highs, terms, least, most)
        return highs


def _add_row(highs: Any, terms: Sum, least: float, most: float = math.inf) -> None:
    highs.addRow(least, most, len(terms), list(terms), list(terms.values()))


def _set_objective(highs: Any, objective: Sum) -> None:
    columns = list(range(highs.getNumCol()))
    highs.changeColsCost(len(columns), columns, [-objective.get(column, 0) for column in columns])


def _start_from(highs: Any, start: Solution) -> None:
    highs.setSolution(len(start.values), list(range(len(start.values))), start.values)


def _run(highs: Any) -> Solution:
    highs.run()
    check_deadline()
    return Solution([round(value) for value in highs.getSolution().col_value], 0, False)


def _packed(waiting: deque[Goal]) -> tuple[list[Sum], Sum]:
    """Take as many goals as fit in one objective, as the digits of a number."""
    batch, packed, width = list[Sum](), Counter[Variable](), 1
    while waiting and (not batch or width * (waiting[0][1] + 1) <= _WIDEST):
        terms, span = waiting.popleft()
        packed = Counter({variable: factor * (span + 1) for variable, factor in packed.items()})
        packed.update(terms)
        batch.append(terms)
        width *= span + 1
    return batch, packed
