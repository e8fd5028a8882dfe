"""The bill (S18): what some moves, barrages and combats cost, who pays, and who goes without."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from etatmajor.supply.logistics.ledger import Store, holdings, post, totals
from etatmajor.supply.logistics.spending.barrage import barrage_cost, barrage_purchases
from etatmajor.supply.logistics.spending.expenses import BARRAGE, COMBAT, Expense, Kind, checked, holds_fire, moved
from etatmajor.supply.logistics.spending.fuel import fuel_purchases, needs_fuel
from etatmajor.supply.logistics.spending.payments import Charge, Payer
from etatmajor.supply.logistics.spending.plenty import fits, with_plenty
from etatmajor.supply.logistics.spending.purchases import (
    Choice,
    Market,
    Need,
    Purchase,
    Stage,
    combat_purchases,
    connected,
)
from etatmajor.supply.logistics.spending.shortage import with_shortage
from etatmajor.supply.logistics.stores import Stores
from etatmajor.supply.position import Entry, Position, Stocks
from etatmajor.supply.search.suppliers import Survey


@dataclass(frozen=True)
class Bill:
    """What some expenses cost, and how they are paid."""

    side: str
    charges: tuple[Charge, ...]  # one for each expense
    entries: tuple[Entry, ...]
    exact: bool  # whether it is proved to be the best
    position: Position = field(repr=False)  # once it is paid
    survey: Survey = field(repr=False, compare=False)  # of the position before

    def cost(self, *kinds: Kind) -> int:
        """The tokens that the expenses of these kinds, or all of them, would cost in full."""
        return sum(charge.cost for charge in self.charges if not kinds or charge.expense.kind in kinds)

    @property
    def spent(self) -> dict[Store, int]:
        """From the lowest hex."""
        spent = totals(self.entries)
        return {store: -spent[store] for store in Stores(self.survey).in_order(spent)}

    @property
    def left(self) -> dict[Store, int]:
        """In each dump and transport that had any tokens."""
        after = holdings(self.position.sides[self.side])
        return {store: after[store] for store in Stores(self.survey).tokens}

    @property
    def stocks(self) -> dict[str, Stocks]:
        """The units whose stocks fall, and the level that they end at."""
        return {name: level for charge in self.charges for name, level in charge.stocks.items()}

    @property
    def unpaid(self) -> tuple[str, ...]:
        return tuple(sorted({name for charge in self.charges for name in charge.unpaid}))

    @cached_property
    def exposed(self) -> tuple[str, ...]:
        """The hexes near the enemy where the bill leaves too little in reach to pay for one defence."""
        before, after = Stores(self.survey), Stores(Survey(self.position, self.side, self.survey))
        around, stacks = self.survey.grid.around, dict[str, list[str]]()
        near = {far for held in self.survey.field.held for close in around[held] for far in around[close]}
        for name, unit in after.survey.units.items():
            if self.survey.grid.cell[unit.hex] in near:
                stacks.setdefault(unit.hex, []).append(name)
        found = [hex for hex, names in stacks.items() if _can_defend(before, names) and not _can_defend(after, names)]
        return tuple(sorted(found, key=self.survey.grid.cell.__getitem__))


def bill(position: Position, side: str, expenses: Iterable[Expense], *, spare_organic: bool = False) -> Bill:
    """Pay for these in turn. With `spare_organic`, organic trucks pay for no attack or defence (S19)."""
    side = position.side_name(side)
    expenses = checked(position, side, expenses)
    survey, stuck = Survey(position, side), set[Need]()
    while True:
        payer, exact = _pay(_stages(survey, side, expenses, stuck), expenses, spare_organic)
        # A unit without fuel stays where it is, which may change what the later stages reach.
        unmoved = {
            Need(n, name) for n, own in enumerate(payer.charges) for name in own.unpaid if name in own.expense.to
        }
        if unmoved <= stuck:
            break
        stuck |= {need for need in unmoved - stuck if need.stage == min(unmoved - stuck).stage}
    entries = tuple(payment.entry for charge in payer.charges for payment in charge.payments)
    after = post(position, side, entries).with_side(side, fueled=payer.fueled)
    after = after.with_units(side, [replace(survey.units[name], stocks=level) for name, level in payer.stocks.items()])
    for number, expense in enumerate(expenses):
        after = moved(after, side, {name: to for name, to in expense.to.items() if Need(number, name) not in stuck})
    return Bill(side, tuple(payer.charges), entries, exact and not stuck, after, survey)


def _stages(survey: Survey, side: str, expenses: Sequence[Expense], stuck: set[Need]) -> list[Stage]:
    stages, stores = [], Stores(survey, empty=True)
    for number, expense in enumerate(expenses):
        units = [survey.units[name] for name in expense.units if not holds_fire(expense.kind, survey.units[name])]
        units = [unit for unit in units if expense.kind != "fuel" or needs_fuel(survey, unit)]
        barred = frozenset(need.unit for need in stuck if need.stage == number)
        stages.append(Stage(number, expense.kind, units, stores, barred))
        if to := {name: hex for name, hex in expense.to.items() if name not in barred}:
            survey = Survey(moved(survey.position, side, to), side, survey)
            stores = Stores(survey, empty=True)
    return stages


def _pay(stages: Sequence[Stage], expenses: Sequence[Expense], spare_organic: bool) -> tuple[Payer, bool]:
    tokens = {store: count for store, count in stages[0].stores.tokens.items() if count} if stages else {}

    def usable(stage: Stage, reach: Iterable[Store]) -> tuple[Store, ...]:
        spared = spare_organic and stage.kind in COMBAT
        return tuple(store for store in reach if store in tokens and not (spared and stage.stores.formation(store)))

    needs = {Need(s.number, unit.name): usable(s, s.reach(unit)) for s in stages for unit in s.units}
    barred = {Need(stage.number, name) for stage in stages for name in stage.barred}
    offers = list(_purchases(stages))
    purchases = [
        replace(each, stores=stores, covers=each.covers - barred)
        for each in offers
        if (stores := usable(stages[each.stage], each.stores)) and each.covers - barred
    ]
    choices = [_choose(market, stages) for market in _markets(Market(needs, purchases, tokens))]
    payer = Payer(Market(needs, purchases, tokens), choices)
    for stage, expense in zip(stages, expenses, strict=True):
        payer.settle(stage, expense)
    prices = _prices(stages, offers, payer)
    payer.charges[:] = [replace(charge, cost=price) for charge, price in zip(payer.charges, prices, strict=True)]
    return payer, all(choice.exact for choice in choices)


def _purchases(stages: Sequence[Stage]) -> Iterator[Purchase]:
    yield from fuel_purchases([stage for stage in stages if stage.kind == "fuel"])
    for stage in stages:
        if stage.kind != "fuel":
            yield from combat_purchases(stage) if stage.kind in COMBAT else barrage_purchases(stage)


def _markets(whole: Market) -> Iterator[Market]:
    """Parts that share no store and no unit, each of which can be chosen by itself."""
    needs = list(whole.needs)
    links: list[list[object]] = [[need.unit, *whole.needs[need]] for need in needs]
    links += [[*(need.unit for need in each.covers), *each.stores, each.group or each] for each in whole.purchases]
    for indexes in connected(links):
        if purchases := [whole.purchases[index - len(needs)] for index in indexes if index >= len(needs)]:
            own = {needs[index]: whole.needs[needs[index]] for index in indexes if index < len(needs)}
            used = {link for index in indexes for link in links[index]}
            yield Market(own, purchases, {store: count for store, count in whole.tokens.items() if store in used})


def _choose(market: Market, stages: Sequence[Stage]) -> Choice:
    plain = with_plenty(market)
    return plain if plain.exact and fits(market, plain.purchases) else with_shortage(market, stages)


def _prices(stages: Sequence[Stage], offers: Sequence[Purchase], payer: Payer) -> list[int]:
    """In full. Fuel costs what was paid or, if some went without, what it would with dumps that never ran out."""
    moves = [stage.number for stage in stages if stage.kind == "fuel"]
    fuel = [each for each in payer.bought if each.stage in moves]
    if any(payer.charges[number].unpaid for number in moves):
        legal = [each for each in offers if each.stage in moves and (each.stores or not each.group)]
        fuel = list(with_plenty(Market({}, legal, {})).purchases)
    priced = [*fuel, *(each for each in offers if stages[each.stage].kind in COMBAT)]
    return [
        barrage_cost(stage, stage.units)
        if stage.kind in BARRAGE
        else sum(each.cost for each in priced if each.stage == stage.number)
        for stage in stages
    ]


def _can_defend(stores: Stores, names: Iterable[str]) -> bool:
    [defence] = combat_purchases(Stage(0, "defend", [stores.survey.units[name] for name in names], stores))
    return sum(stores.tokens[store] for store in defence.stores) >= defence.cost
