"""A plan's tokens, as entries for the ledger: which dump or transport gives each, and for whom."""

from collections import defaultdict
from collections.abc import Iterable

from etatmajor.supply.position import Entry, Purpose
from etatmajor.supply.search.dumps import shares
from etatmajor.supply.search.piles import Pile
from etatmajor.supply.search.plan import Plan
from etatmajor.supply.search.suppliers import Survey


class Spending:
    def __init__(self, survey: Survey, plan: Plan) -> None:
        self._survey = survey
        self._left = {pile: dict(stores) for pile, stores in survey.piles.stores.items()}
        self.eaten = {name: parts for meal in plan.meals for name, parts in shares(meal, survey.planner.ration).items()}
        self.wasted = {pile: tokens for refills in plan.refills for pile, tokens in refills.lost.items()}
        self.entries: list[Entry] = []  # from the lowest hex, and in each the refills first
        self.carriers: dict[Pile, tuple[str, ...]] = {}  # the transports of each pile whose load is eaten

        tokens = {pile: count for meal in plan.meals for pile, count in meal.tokens.items()}
        eaters, refills = defaultdict(list), defaultdict(list)
        for name in filter(self.eaten.__contains__, survey.units):
            for pile in self.eaten[name]:
                eaters[pile].append(name)
        for name, paid in sorted(item for each in plan.refills for item in each.paid.items()):
            for pile, count in paid.items():
                refills[pile].append((name, count))
        for pile in sorted({*tokens, *refills, *self.wasted}, key=lambda pile: (survey.piles.cell[pile], pile)):
            for name, count in refills[pile]:
                self._spend(pile, count, "S17", "refill", [name], survey.way_to(survey.units[name], pile)[0])
            self._spend(pile, self.wasted.get(pile, 0), "S17", "refill")
            self.carriers[pile] = self._spend(pile, tokens.get(pile, 0), "S10", "eating", eaters[pile])

    def _spend(
        self, pile: Pile, tokens: int, rule: str, purpose: Purpose, units: Iterable[str] = (), hq: str | None = None
    ) -> tuple[str, ...]:
        """The transports that pay, once the dump is empty."""
        left, carriers = self._left[pile], []
        for store in left:
            if part := min(tokens, left[store]):
                left[store] -= part
                tokens -= part
                self.entries.append(store.entry(self._survey.position.turn, rule, purpose, -part, hq, units))
                carriers += [store.transport] if store.transport else []
        return tuple(carriers)
