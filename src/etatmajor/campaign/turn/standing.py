"""C31: standing orders, to hold or to march. They are laid around a turn, which sees only ordinary orders."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import takewhile

from etatmajor.campaign.model.map import NEUTRAL
from etatmajor.campaign.model.orders import Attitude, Order, Posture, Refusal, Standing, Way
from etatmajor.campaign.model.outcome import Outcome
from etatmajor.campaign.model.position import Formation, Position, StandingOrder
from etatmajor.campaign.model.rulings import CampaignRuling, Code, Facts
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.core import Message, Ruling, with_hint

Kept = Mapping[str, StandingOrder | None]  # by formation; None where one is ended


def march_route(position: Position, side: str, start: str, goal: str) -> tuple[str, ...] | None:
    if (key := (side, start, goal)) not in position.searches:
        position.searches[key] = march_routes(position, side, start, [goal]).get(goal)
    route: tuple[str, ...] | None = position.searches[key]
    return route


def march_routes(position: Position, side: str, start: str, goals: Collection[str]) -> dict[str, tuple[str, ...]]:
    """For each goal that has a route, the regions to enter: all are the side's own, but perhaps the goal.

    A route goes round enemies and battles on the side's own ground if it can, and uses only what the side sees.
    """
    wanted = {goal for goal in goals if position.owners[goal] != NEUTRAL}
    own, clear = _ground(position, side)
    routes = _shortest(position, start, wanted, clear)
    return routes if own is clear else routes | _shortest(position, start, wanted - routes.keys(), own)


def _ground(position: Position, side: str) -> tuple[frozenset[str], frozenset[str]]:
    """The side's own regions, and those of them that have no enemy and no battle."""
    ground: tuple[frozenset[str], frozenset[str]] | None = position.searches.get(("ground", side))
    if ground is None:
        own = frozenset(region for region, owner in position.owners.items() if owner == side)
        clear = own - position.at_war - position.occupied[position.enemy_of(side)]
        ground = position.searches["ground", side] = own, own if clear == own else clear
    return ground


def _shortest(position: Position, start: str, goals: set[str], passable: frozenset[str]) -> dict[str, tuple[str, ...]]:
    """Of two equal routes, it takes the one that first turns to a lower id."""
    regions, came_from, queue, missing = position.map.regions, {start: start}, [start], goals - {start}
    for here in queue:
        if not missing:
            break
        for there in regions[here].borders:
            if there not in came_from:
                came_from[there] = here
                missing.discard(there)
                if there in passable:
                    queue.append(there)
    return {goal: _route_to(goal, came_from) for goal in goals if goal in came_from}


def _route_to(region: str, came_from: Mapping[str, str]) -> tuple[str, ...]:
    route = []
    while came_from[region] != region:
        route.append(region)
        region = came_from[region]
    return tuple(reversed(route))


def clear_part(position: Position, side: str, route: tuple[str, ...]) -> tuple[str, ...]:
    """As much of a route as stops short of the enemy."""
    return tuple(takewhile(_ground(position, side)[1].__contains__, route))


def standing_fault(position: Position, formation: Formation, order: Order) -> Message | None:
    """Why a standing order cannot be given to a formation that is ready for one."""
    if order.standing not in list(Standing):
        return with_hint(Message("unknown value {value}", value=order.standing), order.standing, list(Standing))
    if not position.settings.standing_orders:
        return Message("this campaign is played without standing orders; its umpire can turn them on in the settings")
    marches = order.standing == Standing.MARCH
    if order.by != Way.LAND or marches != (order.goal is not None) or (order.to and not marches):
        return Message("a standing order is either to hold, or to march by land to one region")
    start, goal = formation.region, order.goal
    if goal is None or start is None or order.source:  # one that is already running waits for a route
        return None
    if goal not in position.owners:
        return Message("unknown region {region}", region=goal)
    if position.owners[goal] == NEUTRAL:
        return Message("{region} is neutral", region=goal)
    if goal == start:
        return Message("it is already in {region}", region=goal)
    if march_route(position, order.side, start, goal) is None:
        return Message("no route by land leads from {start} to {to} through your side's regions", start=start, to=goal)
    return None


def kept_orders(position: Position, given: Iterable[Order | Refusal], valid: Mapping[str, Order]) -> Kept:
    """The standing orders once this turn's are counted. `valid` has each formation's last valid order."""
    kept: dict[str, StandingOrder | None] = dict(position.standing_orders)
    for order in given:
        if isinstance(order, Order) and order.standing and not order.source:
            if (last := valid.get(order.key)) and last.standing and not last.source:
                kept[order.key] = StandingOrder(last.posture, last.attitude, last.goal)
            elif order.standing == Standing.END and order.key in kept:
                kept[order.key] = None
    return kept


def as_order(formation: Formation, standing: StandingOrder) -> Order:
    """As it would be typed."""
    kind = Standing.MARCH if standing.to else Standing.HOLD
    return Order(formation.side, formation.number, standing.posture, standing.attitude, standing=kind, goal=standing.to)


def ending_order(side: str, number: int) -> Order:
    """It ends a standing order. Its posture and attitude count for nothing."""
    return Order(side, number, Posture.DISCREET, Attitude.AUTONOMOUS, standing=Standing.END)


def follow(position: Position, valid: Mapping[str, Order], kept: Kept) -> dict[str, Order]:
    """The turn's orders, with the standing ones where no one has typed any, and with each march's next steps."""
    orders = dict(valid)
    for key, standing in kept.items():
        formation, order = position.formations[key], orders.get(key)
        if standing is None or not position.takes_orders(formation):
            continue
        if order is None or order.source:
            order = replace(as_order(formation, standing), source="standing")
        if order.goal and formation.region:
            route = march_route(position, order.side, formation.region, order.goal) or ()
            order = replace(order, to=clear_part(position, order.side, route)[: position.settings.movement_points])
        orders[key] = order
    return orders


def carry_over(outcome: Outcome, kept: Kept) -> Outcome:
    """Put the standing orders in the next position, and tell each side how they went."""
    before, formations, rulings = outcome.before, dict(outcome.position.formations), list(outcome.rulings)
    orders = {order.key: order for order in outcome.orders}
    heard = {_voice(before.formations[key]) for key, order in orders.items() if not order.source}
    for key, standing in kept.items():
        if not (formation := formations.get(key)):
            continue
        order = orders.get(key)
        if standing and _voice(formation) in heard:
            standing = replace(standing, turns=0)
        elif standing and order and order.source == "standing":
            standing = replace(standing, turns=standing.turns + 1)
            if standing.turns % before.settings.standing_turns == 0:
                rulings.append(_ruling(Code.UNHEARD, formation, {"turns": standing.turns}))
        if standing and standing.to and standing.to == formation.region:
            standing = None if computer_plays(formation, before.settings) else replace(standing, to=None)
            rulings.append(_ruling(Code.ARRIVED, formation, {"holds": standing is not None}))
        elif order and order.goal:
            rulings += _hindrance(before, formation, order.goal)
        formations[key] = replace(formation, standing=standing)
    return replace(outcome, position=replace(outcome.position, formations=formations), rulings=tuple(rulings))


def _voice(formation: Formation) -> tuple[str, str | None]:
    """Who speaks for it: its officer, or the staff."""
    return formation.side, formation.officer


def _hindrance(before: Position, formation: Formation, goal: str) -> list[CampaignRuling]:
    """What kept a march from its goal, as the turn began. `formation` is as the turn leaves it."""
    start = before.formations[formation.key].region
    assert start is not None
    if (route := march_route(before, formation.side, start, goal)) is None:
        return [_ruling(Code.ROUTE_CUT, formation, {"to": goal})]
    clear = clear_part(before, formation.side, route)
    if clear != route and formation.region == (start, *clear)[-1]:
        return [_ruling(Code.HALTED, formation, {"to": route[len(clear)]})]
    return []


def _ruling(code: Code, formation: Formation, facts: Facts) -> CampaignRuling:
    facts["region"] = formation.region
    return Ruling("C31", code, formation.key, facts, (formation.side,))
