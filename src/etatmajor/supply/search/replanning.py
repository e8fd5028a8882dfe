"""The plan again, after a few claims have changed. Only the contests that they touch are decided anew."""

from collections.abc import Mapping
from functools import lru_cache

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.search.plan import Claim, Contest, Planner, contests_of, dumps_of, pieces_of
from etatmajor.supply.search.suppliers import PartyKey

OUT, EATS, TRACES = range(3)  # how well a unit is supplied

Claims = Mapping[PartyKey, Claim | None]
Grades = Mapping[str, int]


class Replanner:
    def __init__(self, planner: Planner, claims: Claims, grades: Grades) -> None:
        """`grades` are every unit's, under those claims."""
        self._planner, self._claims, self._grades = planner, claims, grades
        self._pieces = {key: set(pieces_of(claim)) for key, claim in claims.items() if claim}
        self._contests = contests_of([piece for own in self._pieces.values() for piece in own if dumps_of(piece)])
        self._contest_at = {
            dump: index for index, contest in enumerate(self._contests) for piece in contest for dump in dumps_of(piece)
        }
        self._regraded = lru_cache(256)(self._regrade)
        self._decided = lru_cache(256)(self._decide)

    def regraded(self, claims: Claims) -> Grades:
        """The new grade of each unit that has one, once some parties claim this instead. None asks for nothing."""
        return self._regraded(frozenset(item for item in claims.items() if item[1] != self._claims.get(item[0])))

    def _regrade(self, claims: frozenset[tuple[PartyKey, Claim | None]]) -> Grades:
        check_deadline()
        before = set[Claim]().union(*(self._pieces.get(key, ()) for key, _ in claims))
        after = {piece for _, claim in claims if claim for piece in pieces_of(claim)}
        gone, come = before - after, after - before
        grades = {eater.name: TRACES for piece in gone for hungry in piece for eater in hungry if not eater.levels}
        rivals = []
        for piece in come:
            if dumps_of(piece):
                rivals.append(piece)
            elif not piece[0][0].levels:
                grades[piece[0][0].name] = OUT
        dumps = {dump for piece in (*gone, *rivals) for dump in dumps_of(piece)}
        for index in {self._contest_at[dump] for dump in dumps if dump in self._contest_at}:
            rivals += [piece for piece in self._contests[index] if piece not in gone]
        for contest in contests_of(rivals):
            grades |= self._decided(contest)
        old = self._grades
        return {name: grade for name, grade in grades.items() if grade != old[name]}

    def _decide(self, contest: Contest) -> Grades:
        verdict = self._planner.decide(contest)
        grades = {each.name: TRACES for piece in contest for hungry in piece for each in hungry if not each.levels}
        return grades | dict.fromkeys(verdict.hungry, OUT) | {eater.name: EATS for eater in verdict.meal.fed}
