"""Paying for the chosen purchases in turn, and what becomes of the units that none covers (S18)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from etatmajor.supply.logistics.ledger import Store
from etatmajor.supply.logistics.spending.expenses import COMBAT, Expense, holds_fire
from etatmajor.supply.logistics.spending.purchases import Choice, Market, Need, Purchase, Stage
from etatmajor.supply.logistics.stores import Access, Way
from etatmajor.supply.position import STOCKS, Entry, FuelMarker, Purpose, Stocks, Unit

# No tokens were in its reach; too few were left; it shares no HQ or dump with the others of a barrage; or its mode
# keeps it from firing.
Why = Literal["no reach", "too few", "apart", "mode"]


@dataclass(frozen=True)
class Payment:
    entry: Entry
    ways: tuple[Way, ...] = field(repr=False)  # that the tokens take


@dataclass(frozen=True)
class Charge:
    """One expense, as it is paid."""

    expense: Expense
    cost: int  # in full
    payments: tuple[Payment, ...]
    free: tuple[str, ...]  # the units that walk, or have fuel already
    stocks: Mapping[str, Stocks]  # the units that use theirs, and the new level
    unpaid: Mapping[str, Why]
    strengths: Mapping[str, Fraction]  # the units that fight at less than their own

    @property
    def spent(self) -> int:
        return -sum(payment.entry.tokens for payment in self.payments)


class Payer:
    """It pays only what the stores hold, so a bill is legal even where the choice was not proved best."""

    def __init__(self, market: Market, choices: Sequence[Choice]) -> None:
        self._market, self._left = market, Counter(market.tokens)
        self._chosen = {purchase for choice in choices for purchase in choice.purchases}
        self._shares = {pool: Counter(own) for choice in choices for pool, own in choice.shares.items()}
        self._exact = all(choice.exact for choice in choices)
        self._met: set[Need] = set()
        self._lines: dict[tuple[Purpose, object, Store, str | None], _Line] = {}  # of the stage in hand
        self.bought: list[Purchase] = []
        self.charges: list[Charge] = []
        self.stocks: dict[str, Stocks] = {}
        self.fueled: dict[str, FuelMarker] = {}

    def settle(self, stage: Stage, expense: Expense) -> None:
        self._lines, self.fueled = {}, {**stage.stores.survey.side.fueled, **self.fueled}
        earlier = set(self._met)
        offers = [each for each in self._market.purchases if each.stage == stage.number]
        for purchase in sorted(filter(self._chosen.__contains__, offers), key=lambda each: not each.group):
            self._buy(stage, purchase)
        # A choice that is not the best may have left out something that can be paid for.
        for purchase in [] if self._exact else sorted(offers, key=lambda each: Fraction(each.cost, len(each.covers))):
            if any(need.stage == stage.number for need in purchase.covers - self._met):
                self._buy(stage, purchase)

        short = [unit for unit in stage.units if Need(stage.number, unit.name) not in self._met]
        stocks = self._fall_back(stage, short) if stage.kind in COMBAT else {}
        unpaid = {unit.name: self._why(stage, unit) for unit in short if unit.name not in stocks}
        unpaid |= {name: "mode" for name in expense.units if holds_fire(stage.kind, stage.stores.survey.units[name])}
        paying = {unit.name for unit in stage.units if Need(stage.number, unit.name) not in earlier}
        turn = stage.stores.survey.position.turn
        payments = tuple(
            Payment(store.entry(turn, "S18", purpose, -line.tokens, hq, line.units), tuple(line.ways))
            for (purpose, _, store, hq), line in self._lines.items()
        )
        free = tuple(name for name in expense.units if name not in paying and name not in unpaid)
        self.charges.append(Charge(expense, 0, payments, free, stocks, unpaid, _strengths(stage, unpaid)))

    def _buy(self, stage: Stage, purchase: Purchase) -> None:
        units = [unit for unit in stage.units if Need(stage.number, unit.name) in purchase.covers]
        if purchase.purpose == "defence":
            units = [unit for unit in units if any(self._left[store] for store in self._reach(stage, unit))]
        needs = stage.needs(units) if purchase.purpose == "defence" else purchase.covers
        if needs <= self._met or sum(self._left[store] for store in purchase.stores) < purchase.cost:
            return
        if purchase.group and any(other.group == purchase.group for other in self.bought):
            return
        owed, planned = purchase.cost, self._shares.get((stage.number, purchase.stores), Counter())
        for most in (planned, self._left):
            for store in purchase.stores:
                if (tokens := min(owed, most[store], self._left[store])) > 0:
                    planned[store] -= tokens
                    owed -= tokens
                    self._take(stage, purchase.purpose, store, tokens, units, purchase)
        self._met |= needs
        self.bought.append(purchase)
        for name in purchase.marks:
            self.fueled[name] = "hq" if purchase.purpose == "hq fuel" else self.fueled.get(name, "formation")

    def _take(
        self,
        stage: Stage,
        purpose: Purpose,
        store: Store,
        tokens: int,
        units: Iterable[Unit],
        purchase: Purchase | None = None,
    ) -> None:
        group = purchase and purchase.group
        accesses = [(unit, _access(stage, unit, store, purchase if group else None)) for unit in units]
        hq = purchase.hq if purchase and group else next(access.hq for _, access in accesses if access)
        line = self._lines.setdefault((purpose, group, store, hq), _Line())
        line.tokens += tokens
        self._left[store] -= tokens
        for unit, access in accesses:
            line.units[unit.name] = None
            line.ways |= dict.fromkeys(stage.stores.ways(unit, access) if access else ())

    def _fall_back(self, stage: Stage, units: Iterable[Unit]) -> dict[str, Stocks]:
        fallen = {}
        for unit in units:
            if (level := self.stocks.get(unit.name, unit.stocks)) != STOCKS[-1]:
                fallen[unit.name] = self.stocks[unit.name] = STOCKS[STOCKS.index(level) + 1]
                for store in self._reach(stage, unit):
                    if self._left[store] and not stage.stores.formation(store):
                        self._take(stage, "spent anyway", store, self._left[store], [unit])
        return fallen

    def _reach(self, stage: Stage, unit: Unit) -> Sequence[Store]:
        return self._market.needs[Need(stage.number, unit.name)]

    def _why(self, stage: Stage, unit: Unit) -> Why:
        if not self._reach(stage, unit):
            return "no reach"
        fired = [each for each in self.bought if each.group == ("barrage", stage.number)]
        return "apart" if fired and not any(_access(stage, unit, s, fired[0]) for s in fired[0].stores) else "too few"


@dataclass
class _Line:
    tokens: int = 0
    units: dict[str, None] = field(default_factory=dict)
    ways: dict[Way, None] = field(default_factory=dict)


def _access(stage: Stage, unit: Unit, store: Store, purchase: Purchase | None) -> Access | None:
    """Its first way to the store. With a purchase, only by that one's HQ or by its direct draw."""
    for access in stage.stores.accesses(unit):
        if access.store == store and (not purchase or access.hq == (None if purchase.hq == unit.name else purchase.hq)):
            return access
    return None


def _strengths(stage: Stage, unpaid: Mapping[str, Why]) -> dict[str, Fraction]:
    """Halved for the out-of-supply mark (S12), and halved for an unpaid defence."""
    fighting = [unit for unit in stage.units if stage.kind == "defend" or unit.name not in unpaid]
    halvings = {unit.name: unit.out_of_supply + (unit.name in unpaid) for unit in fighting if stage.kind in COMBAT}
    return {name: Fraction(1, 2**count) for name, count in halvings.items() if count}
