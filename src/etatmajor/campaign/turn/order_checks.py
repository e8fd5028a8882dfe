"""C4: which orders stand, and why the others are refused."""

from collections.abc import Iterable
from operator import itemgetter

from etatmajor.campaign.model.map import NEUTRAL
from etatmajor.campaign.model.orders import ATTITUDES, LAND, POSTURES, WAYS, Order, Refusal, Standing, Way
from etatmajor.campaign.model.position import Formation, Position, StandingOrder
from etatmajor.campaign.turn import voyages
from etatmajor.campaign.turn.standing import follow, kept_orders, standing_fault
from etatmajor.campaign.turn.supply import unsupplied
from etatmajor.core import Message, with_hint

Fault = tuple[Message, str]  # the cause and the rule


def check_order(position: Position, order: Order) -> Refusal | None:
    """Why the order would be refused, if it would. The cause tells nothing that its side cannot see."""
    advances = any(position.owners.get(region) != order.side for region in order.to)  # only then does supply matter
    return _refusal(position, order, order.key, unsupplied(position) if advances else frozenset())


def standing_orders(position: Position, given: Iterable[Order | Refusal]) -> tuple[dict[str, Order], list[Refusal]]:
    """Each formation's last valid order, earliest first, and the refusals by side and line."""
    starved = unsupplied(position)
    valid, refused = list[tuple[tuple[float, float], str, Order]](), []
    for order in given:
        if isinstance(order, Refusal):
            refused.append(order)
        elif refusal := _refusal(position, order, key := order.key, starved):
            refused.append(refusal)
        else:
            valid.append((order.posted, key, order))
    standing: dict[str, Order] = {}
    for _, key, order in sorted(valid, key=itemgetter(0)):
        if order.source and key in standing and not standing[key].source:  # C31: a typed order comes first
            continue
        if order.standing and order.standing == Standing.END:  # it takes back only a standing order
            if key in standing and standing[key].standing:
                del standing[key]
            continue
        standing.pop(key, None)
        standing[key] = order
    return standing, sorted(refused, key=lambda refusal: (refusal.side, refusal.line))


def with_standing_orders(
    position: Position, given: Iterable[Order | Refusal], side: str | None
) -> tuple[dict[str, Order], dict[str, StandingOrder]]:
    """C31: by formation, the orders that the turn would play, and the standing orders. One side's, or all."""
    own = [each for each in given if side in (None, each.side)]
    valid = standing_orders(position, own)[0]
    kept = {
        key: standing
        for key, standing in kept_orders(position, own, valid).items()
        if standing and side in (None, position.formations[key].side)
    }
    return follow(position, valid, kept), kept


def _refusal(position: Position, order: Order, key: str, starved: frozenset[str]) -> Refusal | None:
    formation = position.formations.get(key)
    fault = (
        _unknown_formation(position, order)
        if formation is None
        else _bad_standing_order(position, formation, order)
        if order.standing
        else _malformed(order) or _unavailable(position, formation) or _bad_move(position, formation, order)
    )
    if not fault and key in starved:
        fault = _outruns_supply(position, order)
    return Refusal(order.side, order.line, order.text, *fault) if fault else None


def _unknown_formation(position: Position, order: Order) -> Fault:
    if (key := ("unknown", order.key)) not in position.searches:  # a hint is slow to find, and orders are checked often
        if (army := ("ready", order.side)) not in position.searches:
            own = (f for f in position.formations.values() if f.side == order.side and position.takes_orders(f))
            position.searches[army] = [str(number) for number in sorted(f.number for f in own)]
        cause = Message("your side has no formation {number}", number=order.number)
        position.searches[key] = with_hint(cause, str(order.number), position.searches[army])
    return position.searches[key], "C4"


def _bad_standing_order(position: Position, formation: Formation, order: Order) -> Fault | None:
    """One can be ended even while its formation is in battle or at sea."""
    needs_to_be_ready = order.standing != Standing.END or formation.territorial
    if fault := _malformed(order) or (needs_to_be_ready and _unavailable(position, formation)):
        return fault
    cause = standing_fault(position, formation, order)
    return (cause, "C31") if cause else None


def _malformed(order: Order) -> Fault | None:
    if order.posture in POSTURES and order.attitude in ATTITUDES and order.by in WAYS:
        return None
    for value, choices in ((order.posture, POSTURES), (order.attitude, ATTITUDES), (order.by, WAYS)):
        if value not in choices:
            return with_hint(Message("unknown value {value}", value=value), value, choices), "C4"
    return None


def _unavailable(position: Position, formation: Formation) -> Fault | None:
    number = formation.number
    if formation.territorial:
        return Message("{number} is a territorial unit, and takes no orders", number=number), "C2"
    if battle := position.engaged.get(formation.key):
        return Message("{number} is engaged in battle {battle} until its result", number=number, battle=battle), "C17"
    if formation.voyage:
        return Message("{number} is at sea, and takes no orders until it lands", number=number), "C11"
    if formation.caught:
        return Message("{number} is caught up in a pursuit, and takes no orders this turn", number=number), "C23"
    return None


def _bad_move(position: Position, formation: Formation, order: Order) -> Fault | None:
    by_land = order.by == LAND
    if by_land and not order.to:
        return None
    for region in order.to:
        if region not in position.owners:
            return Message("unknown region {region}", region=region), "C4"
        if position.owners[region] == NEUTRAL:
            return Message("{region} is neutral", region=region), "C4"
    start = formation.region
    assert start is not None
    if by_land:
        return _bad_march(position, start, order)
    by_sea = order.by == Way.SEA
    rule = "C11" if by_sea else "C12"
    if len(order.to) != 1:
        return Message("a move by sea or air takes the whole turn, and names one region"), rule
    cause = _bad_voyage(position, start, order) if by_sea else _bad_flight(position, formation, start, order)
    cause = cause or _bad_departure(position, start, order)
    return (cause, rule) if cause else None


def _bad_march(position: Position, start: str, order: Order) -> Fault | None:
    most = position.settings.movement_points
    if len(order.to) > most:
        return Message("an order names at most {most} regions", most=most), "C7"
    if order.to == (start,):
        if start in position.occupied[position.enemy_of(order.side)]:
            return None
        return Message(
            "it is already in {region}, with no enemy to attack; to stay, order it to hold", region=start
        ), "C16"
    here = start
    for there in order.to:
        if there not in position.map.regions[here].borders:
            return _no_border(position, here, there), "C4"
        here = there
    return None


def _no_border(position: Position, here: str, there: str) -> Message:
    borders = position.map.regions[here].borders
    if here == there:
        return Message("it would already be in {region}: name only the regions that it enters", region=here)
    if not borders:
        return Message("{there} does not border {here}, which can only be left by sea or air", there=there, here=here)
    if len(borders) == 1:
        return Message("{there} does not border {here}; its neighbour is {last}", there=there, here=here, last=borders)
    return Message(
        "{there} does not border {here}; its neighbours are {others} and {last}",
        there=there,
        here=here,
        others=borders[:-1],
        last=borders[-1],
    )


def _bad_departure(position: Position, start: str, order: Order) -> Message | None:
    if order.to == (start,):
        return Message("it is already in {region}", region=start)
    if start in position.occupied[position.enemy_of(order.side)]:
        return Message("it cannot embark with the enemy in {region}", region=start)
    if position.owners[start] != order.side:
        return Message("it cannot embark in {region}, which its side does not own", region=start)
    return None


def _bad_voyage(position: Position, start: str, order: Order) -> Message | None:
    (to,) = order.to
    if not position.map.regions[start].port:
        return Message("{region} is not a port; march to one first", region=start)
    if not position.map.regions[to].seas:
        return Message("{region} has no coast", region=to)
    if not voyages.sea_route(position, order.side, start, to):
        return Message("no sea route from {start} to {to} is open to your side", start=start, to=to)
    return None


def _bad_flight(position: Position, formation: Formation, start: str, order: Order) -> Message | None:
    (to,) = order.to
    if formation.type not in position.settings.flying_types:
        return Message("{number} is of a type that cannot fly", number=formation.number)
    if to != start and not voyages.within_flight(position, start, to):
        most = position.settings.air_range
        return Message("{to} is more than {most} regions from {start}", to=to, most=most, start=start)
    return None


def _outruns_supply(position: Position, order: Order) -> Fault | None:
    for region in order.to:
        if position.owners[region] == position.enemy_of(order.side):
            return Message("it is out of supply, and cannot advance into {region}", region=region), "C28"
    return None
