"""What a player is offered and warned of. It takes a view, and gives back no position."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from etatmajor.campaign.aftermath.by_dice import Odds, odds
from etatmajor.campaign.aftermath.result_checks import find_battle
from etatmajor.campaign.legal_moves import Choice, choices, forecast, known_position, left_unsupplied, outruns_supply
from etatmajor.campaign.model.battle import Sheet
from etatmajor.campaign.model.orders import Attitude, Order, Posture, Way
from etatmajor.campaign.model.position import Position, StandingOrder
from etatmajor.campaign.secrecy import Sighting, View, view
from etatmajor.campaign.turn.board import Board
from etatmajor.campaign.turn.control import obstacle
from etatmajor.campaign.turn.standing import clear_part, march_route, march_routes


@dataclass(frozen=True)
class RetreatOptions:
    """What the rules could allow a formation after its battle. This may change before the result is in."""

    regions: dict[str, bool]  # C22: its side's neighbouring regions, and whether each is open now (C10)
    may_hold: bool  # C24
    may_pursue: bool  # C23


@dataclass(frozen=True)
class Prospect:
    """C30: a battle that a side's orders may bring, with estimated odds."""

    sheet: Sheet
    odds: Odds
    if_entrenched: Odds | None  # a side cannot see whether the enemy that it attacks has dug in


@dataclass(frozen=True)
class March:
    """C31: where a march would go, as things stand."""

    route: tuple[str, ...]  # from where it is to its goal; empty if there is no way
    halts: str | None = None  # the region where it would stop short of the enemy


def marches(seen: View, standing: Mapping[str, StandingOrder]) -> dict[str, March]:
    """For each of those standing orders that is a march, and whose formation is on land."""
    goals = {key: order.to for key, order in standing.items() if order.to}
    position, found = known_position(seen) if goals else None, {}
    for key, goal in goals.items():
        side, start = seen.formations[key].side, seen.formations[key].region
        if position and start and (route := march_route(position, side, start, goal)) is not None:
            clear = clear_part(position, side, route)
            found[key] = March((start, *route), None if clear == route else (start, *clear)[-1])
        elif start:
            found[key] = March(())
    return found


def march_goals(seen: View, key: str) -> dict[str, tuple[str, ...]]:
    """Each region that a formation can be told to march to, with the regions that it would enter."""
    position, formation = known_position(seen), seen.formations[key]
    if not (start := formation.region):
        return {}
    routes = march_routes(position, formation.side, start, seen.owners)
    return {goal: routes[goal] for goal in seen.owners if routes.get(goal)}


def moves(seen: View, key: str) -> list[tuple[Choice, bool]]:
    """Each legal move of a formation, and whether it ends out of supply."""
    position, side = known_position(seen), seen.formations[key].side
    return [(choice, outruns_supply(position, side, choice.to)) for choice in choices(position, key)]


def expected(seen: View, side: str, orders: Iterable[Order]) -> tuple[View, dict[str, str]]:
    """The turn if the enemy in sight stands and fights, and the formations that it leaves out of supply."""
    outcome = forecast(seen, orders)
    return view(outcome, side), left_unsupplied(outcome, side)


def estimated_odds(seen: View, battle: str) -> Odds:
    """C30: those of a battle in sight, if the enemy is at full strength."""
    return replace(odds(known_position(seen), battle), estimate=True)


def prospects(after: View, side: str) -> list[Prospect]:
    """The new battles in a view of that side's forecast."""
    position = known_position(after)
    return [_prospect(position, sheet, side) for sheet in after.battles if sheet.date == after.resolved]


def _prospect(position: Position, sheet: Sheet, side: str) -> Prospect:
    dug_in = None
    if sheet.attacker == side and sheet.type == "reconnaissance":
        harder = replace(find_battle(position, sheet.id), sheet=replace(sheet, type="attack"))
        others = (battle for battle in position.battles if battle.sheet.id != sheet.id)
        dug_in = replace(odds(replace(position, battles=(harder, *others)), sheet.id), estimate=True)
    return Prospect(sheet, replace(odds(position, sheet.id), estimate=True), dug_in)


def attacks(seen: View, key: str, orders: Iterable[Order]) -> dict[tuple[Choice, Attitude], Prospect]:
    """The battle that each move of a formation would bring, beside the side's other `orders`, if everyone fights."""
    formation = seen.formations[key]
    others, enemies = [order for order in orders if order.key != key], {each.region for each in seen.sightings}
    tried: dict[tuple[str, bool, Attitude], Prospect | None] = {}  # the way there hardly matters, but for a flight
    found = {}
    for choice in choices(known_position(seen), key):
        met = next((region for region in choice.to if region in enemies), "")
        for attitude in Attitude if met and not choice.slow else ():
            if (attack := (met, choice.by == Way.AIR, attitude)) not in tried:
                order = Order(formation.side, formation.number, Posture.HEROIC, attitude, choice.to, choice.by, 10**6)
                tried[attack] = _attack(seen, order, others)
            if prospect := tried[attack]:
                found[choice, attitude] = prospect
    return found


def _attack(seen: View, order: Order, others: list[Order]) -> Prospect | None:
    """A panel asks this for every coast in reach, so only the formations that it could meet are played."""
    route = set(order.to)
    near = {key for key, formation in seen.formations.items() if formation.region in route or key == order.key}
    near |= {other.key for other in others if not route.isdisjoint(other.to)}
    if not seen.supply:  # which any formation could cut
        others = [other for other in others if other.key in near]
        passed = route.union(*(other.to for other in others))
        sightings = tuple(each for each in seen.sightings if each.region in passed)
        seen = replace(seen, formations={key: seen.formations[key] for key in near}, sightings=sightings)
    position = forecast(seen, [*others, order]).position
    sheet = next((battle.sheet for battle in position.battles if order.key in battle.precedence), None)
    return _prospect(position, sheet, order.side) if sheet else None


def free_enemies(seen: View) -> list[Sighting]:
    """Those in sight that can be given an order."""
    position = known_position(seen)
    return [each for each in seen.sightings if position.takes_orders(position.formations[f"{each.side}/{each.number}"])]


def retreat_options(seen: View, sheet: Sheet, key: str, steadfast: Collection[str]) -> RetreatOptions:
    board = Board(known_position(seen))
    piece, place = board.pieces[key], board.regions[sheet.region]
    enemies = [board.pieces[each] for each in sheet.keys(board.position.enemy_of(piece.side))]
    return RetreatOptions(
        {name: not obstacle(board, piece, name) for name in place.borders if seen.owners[name] == piece.side},
        may_hold=key in steadfast and (place.stronghold or place.port),
        may_pursue=any(piece.manoeuvre > each.manoeuvre for each in enemies if not each.formation.territorial),
    )
