"""The supply phase of one side: who traces, eats or is out, attrition (S12) and rail control (S13)."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import Literal, get_args

from etatmajor.core import Dice, InputError, Message, Problem, TooFewDice, refuse
from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.ledger import post, totals
from etatmajor.supply.position import STOCKS, Entry, Position, Stocks, Unit
from etatmajor.supply.search.dumps import GRAIN
from etatmajor.supply.search.paths import Link
from etatmajor.supply.search.piles import Pile
from etatmajor.supply.search.plan import Plan
from etatmajor.supply.search.reuse import kept_choices
from etatmajor.supply.search.spending import Spending
from etatmajor.supply.search.suppliers import Choice, Option, Party, Survey
from etatmajor.supply.settings import Mobility, Settings
from etatmajor.supply.stations import settle_stations

Status = Literal["draw", "throw", "eats", "out"]
STATUSES: tuple[Status, ...] = get_args(Status)
GRADE: Mapping[Status, int] = {"draw": 2, "throw": 2, "eats": 1, "out": 0}


@dataclass(frozen=True, slots=True)
class Route:
    """A path that ends on or next to its target."""

    hexes: tuple[str, ...]
    cost: Fraction
    mobility: Mobility
    bridges: tuple[str, ...] = ()  # those of its hexes where a unit bridges a hexside that it crosses (S14)


@dataclass(frozen=True, slots=True)
class Share:
    """What a unit eats from one dump."""

    dump: str
    re: Fraction
    hq: str | None  # if it is thrown
    route: Route  # from the unit to the dump, or from the HQ to the unit
    transports: tuple[str, ...] = ()  # those in that hex whose load is eaten (S19)


@dataclass(frozen=True, slots=True)
class Supply:
    """How one unit is supplied, if it is."""

    status: Status
    railhead: str | None = None  # for a throw, the HQ's
    hq: str | None = None
    route: Route | None = None  # of the draw, from the unit; or of the throw, from the HQ
    shares: tuple[Share, ...] = ()
    rail: str | None = None  # the connected rail hex that an extender works from, if it began with no railhead (S8)

    @property
    def traces(self) -> bool:
        return self.status in ("draw", "throw")


@dataclass(frozen=True)
class Refill:
    """What becomes of the stocks of a unit that is low or exhausted (S17)."""

    before: Stocks
    after: Stocks
    cost: int  # of one level
    paid: Mapping[str, int]  # by hex
    dumps: tuple[str, ...]  # the hexes with tokens in its reach


@dataclass(frozen=True)
class Attrition:
    """The check of one stack that is out of supply (S12)."""

    units: tuple[str, ...]
    rating: int
    steps: int
    modifier: int
    roll: int | None = None  # two dice, before the modifier
    lost: int | None = None


@dataclass(frozen=True)
class Trace:
    """The supply phase of one side."""

    position: Position = field(repr=False)
    side: str
    units: Mapping[str, Supply] = field(repr=False)
    railheads: tuple[str, ...]
    controlled_rail: tuple[str, ...]
    open_rail: tuple[str, ...]  # controlled and in no zone, so that units may ride it
    stretches: tuple[tuple[str, ...], ...]  # the controlled rail in runs, each from a source or a junction outward
    extenders: Mapping[str, Supply]  # by hex: "draw" if it works, else "out"
    tokens: Mapping[str, int]  # spent, by dump, on refills and eating
    attrition: Mapping[str, Attrition]  # by hex
    exact: bool  # whether the plan is proved to be the best
    survey: Survey = field(repr=False, compare=False)  # the searches, kept for explanations and advice
    refills: Mapping[str, Refill] = field(default_factory=dict, repr=False)  # by unit
    wasted: Mapping[str, int] = field(default_factory=dict)  # by hex, the tokens spent that were too few for a refill
    loads: Mapping[str, int] = field(default_factory=dict)  # spent, by transport
    entries: tuple[Entry, ...] = field(default=(), repr=False)  # all that is spent, for the ledger

    @property
    def spent(self) -> int:
        """The tokens of dumps and transports together."""
        return sum(self.tokens.values()) + sum(self.loads.values())

    def re(self, *statuses: Status) -> Fraction:
        """The RE that have any of these statuses."""
        units = self.position.sides[self.side].units
        return sum((units[name].re for name, supply in self.units.items() if supply.status in statuses), Fraction())


def trace(position: Position, side: str, *, dice: Dice | None = None) -> Trace:
    """Check the supply of one side. Without dice, attrition is listed but not rolled."""
    side = position.side_name(side)
    return conclude(Survey(position, side), side, dice)


def conclude(survey: Survey, side: str, dice: Dice | None = None, before: Trace | None = None) -> Trace:
    """`before` is the trace whose survey this one was made from. What the changes have not touched is taken from it."""
    grid, network = survey.grid, survey.network
    kept = kept_choices(survey, before.survey) if before else {}
    for key, party in survey.parties.items():
        survey.choices[key] = kept.get(key) or Choice(options := survey.options(party), survey.claim(party, options))
    plan = survey.planner.plan(claim for _, claim in survey.choices.values() if claim)

    found: dict[str, Supply] = {}
    for key, party in survey.parties.items():
        options = survey.choices[key].options
        if before and key in kept and len(options) == 1:
            for name in options[0].served:
                found[name] = before.units[name]
        elif option := chosen(party, options, plan.hungry):
            found.update(_traced(survey, option))
    spending = Spending(survey, plan)
    for name, taken in spending.eaten.items():
        eaten = (_share(survey, survey.units[name], pile, amount, spending) for pile, amount in taken.items())
        found[name] = Supply("eats", shares=tuple(eaten))

    used = {grid.cell[supply.railhead] for supply in found.values() if supply.railhead} & network.railheads
    controlled = network.traced(used) if survey.position.rail_control == "traced" else set(network.connected)
    spent = totals(spending.entries)
    out = Supply("out")
    return Trace(
        position=survey.position,
        side=side,
        units={name: found.get(name, out) for name in survey.units},
        railheads=grid.labels(network.railheads),
        controlled_rail=grid.labels(controlled),
        open_rail=grid.labels(controlled - survey.zones),
        stretches=tuple(tuple(grid.label[cell] for cell in run) for run in network.runs(controlled)),
        extenders={extender.hex: _extended(survey, grid.cell[extender.hex]) for extender in survey.side.extenders},
        tokens={store.dump: -change for store, change in spent.items() if store.dump},
        attrition=_attrition(survey, [unit for name, unit in survey.units.items() if name not in found], side, dice),
        exact=all(meal.exact for meal in plan.meals),
        survey=survey,
        refills=_refills(survey, plan),
        wasted={grid.label[pile]: tokens for pile, tokens in sorted(spending.wasted.items())},
        loads={store.transport: -change for store, change in spent.items() if store.transport},
        entries=tuple(spending.entries),
    )


def without_searches(result: Trace) -> Trace:
    """The same answers in half the memory, once `result` is dropped. It serves for drawing, but not for advice."""
    survey = result.survey
    survey.grid.around.clear()
    for steps in (*survey.ground.steps.values(), *survey.ground.unbridged.steps.values()):
        steps.clear()
    return replace(result, survey=Survey(result.position, result.side))


def chosen(party: Party, options: list[Option], hungry: set[str]) -> Option | None:
    """The option that the plan took, known by whom it leaves hungry."""
    if len(options) > 1:
        served = {unit.name for unit in party} - hungry
        return next(option for option in options if option.served.keys() == served)
    return options[0] if options else None


def route_of(survey: Survey, link: Link) -> Route:
    check_deadline()
    ground, label, path = survey.ground, survey.grid.label, link.path
    bridges: tuple[str, ...] = ()
    if not ground.bridges.isdisjoint(path):
        near = (step for step in pairwise(path) if not ground.bridges.isdisjoint(step))
        crossed = {cell for step in near if ground.spanned(*step, link.mobility) for cell in step}
        bridges = tuple(label[cell] for cell in path if cell in crossed and cell in ground.bridges)
    return Route(tuple(map(label.__getitem__, path)), ground.points[link.cost], link.mobility, bridges)


def _traced(survey: Survey, option: Option) -> dict[str, Supply]:
    railhead = survey.feed(survey.units[option.hq]) if option.thrown else option.cell
    assert railhead is not None
    label = survey.grid.label[railhead]
    return {
        name: Supply("throw", label, option.hq, route_of(survey, link))
        if option.thrown and name != option.hq
        else Supply("draw", label, None, route_of(survey, link))
        for name, link in option.served.items()
    }


def _extended(survey: Survey, cell: Cell) -> Supply:
    network, label = survey.network, survey.grid.label
    if cell not in network.working:
        return Supply("out")
    first, supplied = network.working[cell], network.supplied.get(cell)
    rail = None if first is supplied or cell in network.on_railheads else label[first.target]
    if supplied:
        return Supply("draw", label[supplied.target], None, route_of(survey, supplied.link), rail=rail)
    return Supply("draw", route=route_of(survey, first.link), rail=rail) if rail else Supply("draw", label[cell])


def _share(survey: Survey, unit: Unit, pile: Pile, amount: int, spending: Spending) -> Share:
    cell = survey.piles.cell[pile]
    hq, link = survey.way_to(unit, cell)
    return Share(survey.grid.label[cell], Fraction(amount, GRAIN), hq, route_of(survey, link), spending.carriers[pile])


def _refills(survey: Survey, plan: Plan) -> dict[str, Refill]:
    levels = {name: count for each in plan.refills for name, count in each.levels.items()}
    paid, label = {name: piles for each in plan.refills for name, piles in each.paid.items()}, survey.grid.label
    return {
        name: Refill(
            unit.stocks,
            STOCKS[need.levels - levels.get(name, 0)],
            need.weight,
            {label[pile]: tokens for pile, tokens in paid.get(name, {}).items()},
            survey.grid.labels(need.dumps),
        )
        for name, unit in survey.units.items()
        if unit.stocks != "full" and (need := survey.refill(unit))
    }


def _attrition(survey: Survey, out: list[Unit], side: str, dice: Dice | None) -> dict[str, Attrition]:
    settings, stacks = survey.position.settings, defaultdict(list)
    for unit in out:
        stacks[survey.grid.cell[unit.hex]].append(unit)
    rolls = _rolls(dice, side, survey.grid.labels(stacks)) if dice else {}
    checks = {}
    for cell, units in sorted(stacks.items()):
        hex, steps = survey.grid.label[cell], sum(unit.steps for unit in units)
        modifier = settings.large_stack_modifier if steps >= settings.large_stack else 0
        rating = max(0 if unit.mode == "strat" else unit.rating for unit in units)
        check = Attrition(tuple(unit.name for unit in units), rating, steps, modifier)
        if roll := rolls.get(hex):
            check = replace(check, roll=roll, lost=_loss(check, roll + modifier, settings))
        checks[hex] = check
    return checks


def _rolls(dice: Dice, side: str, hexes: tuple[str, ...]) -> dict[str, int]:
    try:
        return {hex: dice.roll(f"{side} {hex} (1/2)") + dice.roll(f"{side} {hex} (2/2)") for hex in hexes}
    except TooFewDice as error:
        cause = Message(
            "too few dice: {given} given, and attrition takes {total}, two for each of these in turn: {hexes}",
            given=error.given,
            total=2 * len(hexes),
            hexes=hexes,
        )
        raise InputError(Problem(cause, rule="S12")) from None


def _loss(check: Attrition, total: int, settings: Settings) -> int:
    row = zip(settings.attrition[check.rating], settings.attrition_losses, strict=True)
    return min(check.steps, next((loss for highest, loss in row if total <= highest), check.steps))


def after_phase(result: Trace) -> Position:
    """The position with tokens spent, stocks refilled, marks set and lifted, and losses for the owner to choose."""
    side = result.position.sides[result.side]
    units = {name: replace(unit, out_of_supply=result.units[name].status == "out") for name, unit in side.units.items()}
    units |= {name: replace(units[name], stocks=refill.after) for name, refill in result.refills.items()}
    losses = dict(side.losses)
    for hex, check in result.attrition.items():
        if check.lost:
            losses[hex] = min(check.steps, losses.get(hex, 0) + check.lost)
    position = post(result.position, result.side, result.entries).with_side(result.side, units=units, losses=losses)
    return settle_stations(position)


def take_losses(position: Position, side: str, steps: Mapping[str, int]) -> Position:
    """Remove the steps that the owner picks, by unit, from those owed (S12). A unit with none left is removed."""
    side = position.side_name(side)
    problems: list[Problem] = []
    for name, count in steps.items():
        try:
            position = _lose(position, side, position.unit(side, name), count)
        except InputError as error:
            problems += error.problems
    refuse(problems)
    return position


def _lose(position: Position, side: str, unit: Unit, count: int) -> Position:
    losses = dict(position.sides[side].losses)
    owed = losses.pop(unit.hex, 0)
    if not owed:
        cause = Message("no loss is owed at {hex}", hex=unit.hex)
    elif not unit.out_of_supply:
        cause = Message("only units marked out of supply take these losses")
    elif not 1 <= count <= (most := min(owed, unit.steps)):
        cause = Message("the steps that it can lose are 1 to {most}, not {count}", most=most, count=count)
    else:
        position = position.with_side(side, losses=losses | ({unit.hex: owed - count} if owed > count else {}))
        if count == unit.steps:
            return position.with_units(side, without=[unit.name])
        return position.with_units(side, [unit.after_loss(count)])
    raise InputError(Problem(cause, unit.name, "S12"))
