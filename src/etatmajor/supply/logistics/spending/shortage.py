"""The best purchases when the stores run short, as an integer program."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from etatmajor.supply.logistics.ledger import Store
from etatmajor.supply.logistics.solver import Goal, Model, Sum, Variable
from etatmajor.supply.logistics.spending.expenses import COMBAT
from etatmajor.supply.logistics.spending.purchases import Choice, Market, Need, Purchase, Reach, Stage
from etatmajor.supply.position import STOCKS

MOST_RUNS, MOST_NODES = 60, 200  # of the solver for one market, and of the branches of each run


def with_shortage(market: Market, stages: Sequence[Stage]) -> Choice:
    program = _Program(market, stages)
    found = program.model.rank(list(program.goals()), nodes=MOST_NODES, runs=MOST_RUNS, start=program.nothing_paid)
    return Choice(
        [purchase for purchase, made in program.made.items() if found[made]],
        found.exact,
        {pool: {store: found[taken] for store, taken in own.items()} for pool, own in program.taken.items()},
    )


class _Program:
    def __init__(self, market: Market, stages: Sequence[Stage]) -> None:
        self.market, self.stages, self.model = market, stages, Model()
        affordable = [
            each for each in market.purchases if each.cost <= sum(map(market.tokens.__getitem__, each.stores))
        ]
        self.made = {purchase: self.model.variable() for purchase in affordable}
        self.taken: dict[tuple[int, Reach], dict[Store, Variable]] = {}
        self._from: defaultdict[Store, list[tuple[int, Variable]]] = defaultdict(list)  # each taking, with its stage
        self._most: dict[Store, int] = {}  # that could be taken from it in all
        self._emptied: defaultdict[Store, dict[int, Variable]] = defaultdict(dict)  # by a fall back, in which stage
        self.paid: dict[Need, Variable] = {}
        self.on_stocks: dict[Need, Variable] = {}
        self._at_risk: set[Need] = set()  # those that the unit's stocks may not last for
        self.nothing_paid: dict[Variable, int] = {}  # a solution to start from
        self._fund()
        self._meet_needs()

    def goals(self) -> Iterator[Goal]:
        """Stage by stage, the most units and then those named first. Then the lowest hexes, and the most markers.

        The cost of fuel is known at the last move. Until then, a combat counts only who is left with nothing.
        """
        fuel = {made: -each.cost for each, made in self.made.items() if self.stages[each.stage].kind == "fuel"}
        last_move = max((stage.number for stage in self.stages if stage.kind == "fuel"), default=-1)
        put_off: list[Goal] = []
        for stage in self.stages:
            needs = [need for need in self.market.needs if need.stage == stage.number]
            paid = [{self.paid[need]: 1} for need in needs if need in self.paid]
            supplied = [self._supplied(need) for need in needs if need in self._at_risk]
            if stage.kind in COMBAT and stage.number < last_move:
                yield from _most_then_first(supplied)
                put_off += _most_then_first(paid)
            else:
                yield from _most_then_first(supplied, paid)
            if stage.number == last_move:
                yield fuel, min(-sum(fuel.values()), sum(self.market.tokens.values()))
                yield from put_off
        for number in sorted({number for number, _ in self.taken}):
            for store in self.market.tokens:
                if terms := {taken: 1 for own, taken in self._from[store] if own == number}:
                    yield terms, self._most[store]
        marks = {made: len(each.marks) for each, made in self.made.items() if each.marks}
        yield marks, sum(marks.values())

    def _fund(self) -> None:
        pools: defaultdict[tuple[int, Reach], list[Purchase]] = defaultdict(list)
        groups: defaultdict[object, dict[Variable, int]] = defaultdict(dict)
        wanted = Counter[Store]()
        for purchase, made in self.made.items():
            pools[purchase.stage, purchase.stores].append(purchase)
            wanted.update(dict.fromkeys(purchase.stores, purchase.cost))
            if purchase.group:
                groups[purchase.group][made] = 1
        for rivals in groups.values():
            self.model.require(rivals, most=1)
        self._most = {store: min(tokens, wanted[store]) for store, tokens in self.market.tokens.items()}
        for (stage, stores), purchases in pools.items():
            taken = self.taken[stage, stores] = {store: self.model.variable(self._most[store]) for store in stores}
            costs = {self.made[purchase]: -purchase.cost for purchase in purchases}
            self.model.require(dict.fromkeys(taken.values(), 1) | costs, least=0, most=0)
            for store, variable in taken.items():
                self._from[store].append((stage, variable))
        for store, takings in self._from.items():
            self.model.require({taken: 1 for _, taken in takings}, most=self._most[store])

    def _meet_needs(self) -> None:
        covering: defaultdict[Need, list[Purchase]] = defaultdict(list)
        for purchase in self.made:
            for need in purchase.covers:
                covering[need].append(purchase)
        falls: defaultdict[str, list[Variable]] = defaultdict(list)
        for need, reach in self.market.needs.items():
            ways, kind = covering[need], self.stages[need.stage].kind
            if len(ways) == 1 and (kind != "defend" or reach == ways[0].stores):
                self.paid[need] = self.made[ways[0]]
            elif ways:
                paid = self.paid[need] = self.model.variable()
                self.model.require({self.made[each]: 1 for each in ways} | {paid: -1}, least=0)
                if kind == "defend":
                    self.model.require(
                        {self._has_tokens(store, need.stage): 1 for store in reach} | {paid: -1}, least=0
                    )
            if kind in COMBAT:
                if len(falls[need.unit]) >= (levels := self._levels(need)):
                    self._at_risk.add(need)
                falls[need.unit].append(self._fall_back(need, reach))
                self.model.require(dict.fromkeys(falls[need.unit], 1), most=levels)

    def _fall_back(self, need: Need, reach: Reach) -> Variable:
        """A unit on its stocks leaves nothing in its reach for later stages, but the loads of organic trucks."""
        falls = self.on_stocks[need] = self.model.variable()
        sure = self.nothing_paid[falls] = int(need not in self._at_risk)
        self.model.require(self._supplied(need), least=sure, most=1)
        for store in reach:
            if not self.stages[need.stage].stores.formation(store):
                if need.stage not in self._emptied[store]:
                    emptied = self._emptied[store][need.stage] = self.model.variable()
                    later = {taken: 1 for stage, taken in self._from[store] if stage > need.stage}
                    self.model.require(later | {emptied: self._most[store]}, most=self._most[store])
                    self.nothing_paid[emptied] = 1
                self.model.require({self._emptied[store][need.stage]: 1, falls: -1}, least=0)
        return falls

    def _has_tokens(self, store: Store, stage: int) -> Variable:
        some = self.model.variable()
        earlier = {taken: 1 for own, taken in self._from[store] if own < stage}
        self.model.require(earlier | {some: 1}, most=self.market.tokens[store])
        for own, emptied in self._emptied[store].items():
            if own < stage:
                self.model.require({emptied: 1, some: 1}, most=1)
        return some

    def _supplied(self, need: Need) -> dict[Variable, int]:
        return {table[need]: 1 for table in (self.paid, self.on_stocks) if need in table}

    def _levels(self, need: Need) -> int:
        """How often its stocks can still fall."""
        return STOCKS[::-1].index(self.stages[need.stage].stores.survey.units[need.unit].stocks)


def _most_then_first(*outcomes: Sequence[Sum]) -> list[Goal]:
    return [*((_total(each), len(each)) for each in outcomes), *((one, 1) for each in outcomes for one in each)]


def _total(sums: Iterable[Sum]) -> Sum:
    total = Counter[Variable]()
    for terms in sums:
        total.update(terms)
    return total
