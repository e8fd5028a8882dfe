"""Integer programs, solved by HiGHS. It takes a while to load, so it is imported only when a model is solved."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from etatmajor.core.time_limit import check_deadline, seconds_left

Variable = int
Sum = Mapping[Variable, int]  # the factor of each variable


@dataclass(frozen=True)
class Solution:
    values: Sequence[int]  # by variable
    proved: int  # how many of the objectives, from the first, are proved best
    exact: bool  # whether they all are

    def __getitem__(self, variable: Variable) -> int:
        return self.values[variable]

    def total(self, terms: Sum) -> int:
        return sum(factor * self.values[variable] for variable, factor in terms.items())


class Model:
    """Whole numbers from zero up, and linear constraints with whole factors."""

    def __init__(self) -> None:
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
        best = Solution([(start or {}).get(variable, 0) for variable in range(len(self._most))], 0, False)
        assert self._allows(best)
        if not self._most:
            return Solution([], len(objectives), True)
        import highspy

        highs, columns, proofs = self._load(nodes), list(range(len(self._most))), list[bool]()
        for objective in objectives:
            highs.changeColsCost(len(columns), columns, [-objective.get(column, 0) for column in columns])
            highs.setSolution(len(columns), columns, best.values)
            highs.setOptionValue("time_limit", seconds_left())
            highs.run()
            check_deadline()
            found = Solution([round(value) for value in highs.getSolution().col_value], 0, False)
            # HiGHS works in floats, so its answer is checked again in whole numbers.
            earlier = objectives[: len(proofs) + 1]
            sound = self._allows(found) and all(found.total(each) >= best.total(each) for each in earlier)
            best = found if sound else best
            proofs.append(sound and highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)
            highs.addRow(best.total(objective), math.inf, len(objective), list(objective), list(objective.values()))
        return Solution(best.values, [*proofs, False].index(False), all(proofs))

    def _allows(self, found: Solution) -> bool:
        return (
            len(found.values) == len(self._most)
            and all(0 <= value <= most for value, most in zip(found.values, self._most, strict=True))
            and all(least <= found.total(terms) <= most for terms, least, most in self._rows)
        )

    def _load(self, nodes: int) -> Any:
        import highspy

        highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        count = len(self._most)
        for option, value in {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "mip_max_nodes": nodes}.items():
            highs.setOptionValue(option, value)
        highs.addVars(count, [0] * count, self._most)
        highs.changeColsIntegrality(count, list(range(count)), [highspy.HighsVarType.kInteger] * count)
        for terms, least, most in self._rows:
            highs.addRow(least, most, len(terms), list(terms), list(terms.values()))
        return highs
