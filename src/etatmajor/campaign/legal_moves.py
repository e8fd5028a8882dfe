"""A formation's legal moves, and the forecast of a turn. Both run the real rules on only what one side knows."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice

from etatmajor.campaign.model.battle import Battle
from etatmajor.campaign.model.orders import Attitude, Order, Posture, Refusal, Way
from etatmajor.campaign.model.outcome import Outcome
from etatmajor.campaign.model.position import Formation, Position, key_order
from etatmajor.campaign.secrecy import View
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.campaign.turn.resolution import resolve
from etatmajor.campaign.turn.supply import supplied_regions
from etatmajor.campaign.turn.voyages import sea_route


@dataclass(frozen=True)
class Choice:
    """A legal move."""

    by: Way | str
    to: tuple[str, ...]
    cancels: int = 0  # on how many faces of the die (C13)
    slow: bool = False  # it takes two turns (C11)


def known_position(seen: View) -> Position:
    """The position as that side knows it: the enemy in sight is at full strength, and there is no other.

    It has no standing orders: a forecast is given all the orders that it is to play.
    """
    formations = {key: replace(f, standing=None) if f.standing else f for key, f in seen.formations.items()}
    for enemy in seen.sightings:
        men = seen.settings.fresh_men(enemy.type, enemy.size)
        guessed = Formation(enemy.side, enemy.number, enemy.type, enemy.size, men, enemy.size - men, enemy.region)
        formations[guessed.key] = replace(guessed, caught=True) if guessed.key in seen.caught_enemies else guessed
    battles = (Battle(sheet, {key: 1 for side in seen.sides for key in sheet.keys(side)}) for sheet in seen.battles)
    return Position(
        seen.date,
        seen.sides,
        seen.map,
        seen.owners,
        {key: formations[key] for key in sorted(formations, key=key_order)},
        tuple(battles),
        settings=seen.settings,
        supply=seen.supply,
        title=seen.title,
        turn_name=seen.turn_name,
    )


def choices(position: Position, key: str) -> list[Choice]:
    """Every move that the formation may be ordered to make, but those into a region at war, which would be cut."""
    formation = position.formations[key]
    if not position.takes_orders(formation):
        return []
    return legal(
        position, {key: (each for each in _candidates(position, formation) if position.at_war.isdisjoint(each.to))}
    )[key]


def legal(position: Position, tried: Mapping[str, Iterable[Choice]]) -> dict[str, list[Choice]]:
    """By formation, those of the moves that the rules accept."""
    moves = [(position.formations[key], each) for key, given in tried.items() for each in given]
    orders = (
        Order(f.side, f.number, Posture.DISCREET, Attitude.AUTONOMOUS, each.to, each.by, line)
        for line, (f, each) in enumerate(moves)
    )
    illegal = {refusal.line for refusal in standing_orders(position, orders)[1]}
    found: dict[str, list[Choice]] = {key: [] for key in tried}
    for line, (formation, each) in enumerate(moves):
        if line not in illegal:
            found[formation.key].append(each)
    return found


def _candidates(position: Position, formation: Formation) -> Iterator[Choice]:
    regions, settings, start = position.map.regions, position.settings, formation.region
    assert start is not None
    yield from (Choice(Way.LAND, ()), Choice(Way.LAND, (start,)))
    routes: list[tuple[str, ...]] = [(start,)]
    for _ in range(min(settings.movement_points, 3)):  # longer routes can be typed
        routes = [(*route, other) for route in routes for other in regions[route[-1]].borders if other not in route]
        yield from (Choice(Way.LAND, route[1:]) for route in routes)
    coasts = (name for name, region in regions.items() if region.seas and regions[start].port)
    yield from filter(None, (voyage(position, formation.side, start, to) for to in coasts))
    yield from (
        flight(position, to) for to in chain(*islice(position.map.rings(start, by_air=True), settings.air_range))
    )


def voyage(position: Position, side: str, port: str, to: str) -> Choice | None:
    route = sea_route(position, side, port, to)
    return Choice(Way.SEA, (to,), _cancelling_faces(position, route.modifier), route.slow) if route else None


def flight(position: Position, to: str) -> Choice:
    settings = position.settings
    modifier = settings.air_modifiers[position.map.regions[to].front][settings.season(position.date)]
    return Choice(Way.AIR, (to,), _cancelling_faces(position, modifier))


def _cancelling_faces(position: Position, modifier: int) -> int:
    return sum(die + modifier >= position.settings.cancel_on for die in range(1, 7))


def outruns_supply(position: Position, side: str, route: tuple[str, ...]) -> bool:
    """C28: whether that route ends out of supply, once its undefended regions are taken and if no one else moves."""
    if not position.supply or not route:
        return False
    taken = set(route) - position.occupied[position.enemy_of(side)]
    after = replace(position, owners={**position.owners, **dict.fromkeys(taken, side)})
    return route[-1] not in supplied_regions(after, side)


def left_unsupplied(outcome: Outcome, side: str) -> dict[str, str]:
    """C28: that side's formations whose orders end out of supply, each with its region or the one that it sails to."""
    position, found = outcome.position, {}
    fed = supplied_regions(position, side)
    for order in outcome.orders if position.supply else ():
        formation = position.formations.get(order.key)
        if not formation or order.side != side or not order.to:
            continue
        if formation.region and formation.region not in fed:
            found[order.key] = formation.region
        elif formation.voyage and outruns_supply(position, side, (formation.voyage.to,)):
            found[order.key] = formation.voyage.to
    return found


def forecast(seen: View, orders: Iterable[Order | Refusal]) -> Outcome:
    """The enemy's orders are guesses. An enemy with none stands and fights, and every die is a 1."""
    position = known_position(seen)
    enemies = (position.formations[f"{enemy.side}/{enemy.number}"] for enemy in seen.sightings)
    ready = filter(position.takes_orders, enemies)
    standing = [Order(f.side, f.number, Posture.HEROIC, Attitude.CONCERTED, line=-1) for f in ready]
    return resolve(position, [*standing, *orders], dice=Ones())


class Ones:
    """Dice for looking ahead, with which nothing goes wrong."""

    in_turn = False

    def roll(self, purpose: str, faces: int = 6) -> int:
        return 1
