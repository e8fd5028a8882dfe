"""Trials: how each unit would be supplied after a few changes. Each answer is that of a whole new trace."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.phase import GRADE, Status, Trace, chosen
from etatmajor.supply.position import Unit
from etatmajor.supply.search.derived import Derived
from etatmajor.supply.search.replanning import EATS, OUT, TRACES, Grades, Replanner
from etatmajor.supply.search.suppliers import Option, Party, PartyKey, party_key
from etatmajor.supply.search.variants import Edit, Pieces, Variant

_MOST_CELLS_KEPT = 500_000  # about 50 MB
_MOST_GRADES_KEPT = 500_000
_ASKED_ALONE = 3  # after so many units, one plan for all of them is cheaper


class Trials:
    """Makes the trials of one trace, and keeps what they can share."""

    def __init__(self, result: Trace, repeats: bool = True) -> None:
        """Little is kept unless the same moves may be tried again."""
        self._most_kept = _MOST_CELLS_KEPT if repeats else _MOST_CELLS_KEPT // 2
        self.survey = survey = result.survey
        self.grades = {name: GRADE[supply.status] for name, supply in result.units.items()}
        self.replanner = Replanner(survey.planner, survey.claims, self.grades)
        self._pieces = Pieces(survey)
        self._lifted: dict[str, Derived] = {}
        self._opened: dict[tuple[Derived, Cell, bool], Derived] = {}
        self._placed: dict[tuple[str, Cell], Trial] = {}
        self._alike: dict[object, int] = {}
        self.kept: dict[object, Trial] = {}  # by the caller, until they take too much memory
        # These are small, and outlast the surveys above.
        self._regraded: dict[tuple[str, Cell], Grades] = {}
        self._asked = Counter[tuple[str, Cell]]()
        self._grades_kept = 0

    def edited(self, edit: Edit, parties: Iterable[PartyKey] = ()) -> "Trial":
        """`parties` are those whose pin changes."""
        self._tidy()
        return Trial(self, Variant(self._pieces.survey, self._pieces, edit), edit.placed, parties)

    def lifted(self, unit: Unit) -> Derived:
        """The survey without this unit. It is the first one, if that makes no difference to the others."""
        if unit.name not in self._lifted:
            variant = Variant(self._pieces.survey, self._pieces, Edit(lifted=[unit]))
            self._lifted[unit.name] = self._pieces.survey if variant.is_plain else variant
        return self._lifted[unit.name]

    def moved(self, unit: Unit, cell: Cell) -> "Trial":
        """With nothing changed but the cell of one unit."""
        if trial := self._placed.get((unit.name, cell)):
            return trial
        self._tidy()
        base, placed = self.lifted(unit), replace(unit, hex=self.survey.grid.label[cell])
        if unit.hq:
            survey: Derived = Variant(base, self._pieces, Edit(placed=[placed]))
        elif self._opens(unit, cell):
            # Any other unit would do the same there.
            if (key := (base, cell, unit.bridges)) not in self._opened:
                self._opened[key] = Variant(base, self._pieces, Edit(placed=[placed]))
            survey = self._opened[key]
        else:
            survey = base
        trial = Trial(self, survey, [placed])
        if unit.hq or unit.engineer:  # they are tried for the sake of others
            self._placed[unit.name, cell] = trial
            self._pieces.scratch.cells_kept += 20
        return trial

    def grade(self, name: str, mover: Unit, cell: Cell, floor: int) -> int:
        """As `moved(mover, cell).grade(name, floor)`, but quick if the same move is tried for many units."""
        if (known := self._regraded.get(key := (mover.name, cell))) is None:
            trial = self.moved(mover, cell)
            if name != mover.name:
                self._asked[key] += 1
                self._grades_kept += 5
            if self._asked[key] <= _ASKED_ALONE:
                return trial.grade(name, floor)
            known = self._regraded[key] = trial.regraded
            self._grades_kept += len(known)
        return known.get(name, self.grades[name])

    def _opens(self, unit: Unit, cell: Cell) -> bool:
        """Whether this unit, moved to that cell, would negate a zone, take a station or bridge a hexside."""
        base = self.lifted(unit)
        return cell in base.field.closed or cell in base.network.foreign or (cell in base.ground.banks and unit.bridges)

    def _tidy(self) -> None:
        """A whole map of trials would fill the memory."""
        check_deadline()
        if self._pieces.scratch.cells_kept > self._most_kept:
            self._pieces.forget()
            for table in (self._lifted, self._opened, self._placed, self._alike, self.kept):
                table.clear()
        if self._grades_kept > _MOST_GRADES_KEPT:
            self._regraded, self._asked, self._grades_kept = {}, Counter(), 0


class Trial:
    def __init__(
        self, trials: Trials, survey: Derived, placed: Sequence[Unit], parties: Iterable[PartyKey] = ()
    ) -> None:
        self._trials, self._survey = trials, survey
        self._placed = {unit.name: unit for unit in placed}
        self._changed = {*map(party_key, placed), *parties}
        self._options: dict[PartyKey, list[Option]] = {}

    @cached_property
    def regraded(self) -> Grades:
        """The new grade of each unit that has one."""
        survey = self._survey
        own = {key: survey.claim(self._party(key), self._options_of(key)) for key in self._changed}
        return self._trials.replanner.regraded({**survey.new_claims, **own} if isinstance(survey, Variant) else own)

    def grade(self, name: str, floor: int = OUT) -> int:
        """That of one unit, with no new plan if none is needed. A grade under `floor` may be given as that."""
        if "regraded" in vars(self):
            return self._planned(name)
        survey, unit = self._survey, self._unit(name)
        if survey.railheads(unit) or any(survey.feed(hq) is not None for hq, _ in survey.throws(unit)):
            return TRACES if self._whole(unit) else self._planned(name)
        if floor >= EATS or not (larder := survey.larder(unit)):
            return floor
        if unit.hq or self._placed.keys() != {name} or len(self._changed) > 1:
            return self._planned(name)
        # Its hex then tells on the plan only by the dumps that it reaches.
        alike, key = self._trials._alike, (survey, name, larder)
        if key not in alike:
            alike[key] = self._planned(name)
        return alike[key]

    def status(self, name: str) -> Status:
        if (grade := self.grade(name)) != TRACES:
            return "eats" if grade == EATS else "out"
        party, options = self._party(key := party_key(self._unit(name))), self._options_of(key)
        hungry = {unit.name for unit in party if len(options) > 1 and self._planned(unit.name) != TRACES}
        option = chosen(party, options, hungry)
        assert option
        return "throw" if option.thrown and option.hq != name else "draw"

    def _planned(self, name: str) -> int:
        return self.regraded.get(name, self._trials.grades[name])

    def _whole(self, unit: Unit) -> bool:
        """Whether it is served by every option of its party, so that no plan can leave it out."""
        return all(unit.name in option.served for option in self._options_of(party_key(unit)))

    def _options_of(self, key: PartyKey) -> list[Option]:
        if key not in self._options:
            self._options[key] = self._survey.options(self._party(key))
        return self._options[key]

    def _party(self, key: PartyKey) -> Party:
        return tuple([self._placed.get(unit.name, unit) for unit in self._survey.parties[key]])

    def _unit(self, name: str) -> Unit:
        return self._placed.get(name) or self._survey.units[name]
