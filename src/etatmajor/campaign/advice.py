"""What a player is offered and warned of. It takes a view, and gives back no position."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from etatmajor.campaign.legal_moves import Choice, choices, forecast, known_position, left_unsupplied, outruns_supply
from etatmajor.campaign.model.battle import Sheet
from etatmajor.campaign.model.orders import Order
from etatmajor.campaign.model.position import StandingOrder
from etatmajor.campaign.secrecy import Sighting, View, view
from etatmajor.campaign.turn.board import Board
from etatmajor.campaign.turn.control import obstacle
from etatmajor.campaign.turn.standing import clear_part, march_route


@dataclass(frozen=True)
class RetreatOptions:
    """What the rules could allow a formation after its battle. This may change before the result is in."""

    regions: dict[str, bool]  # C22: its side's neighbouring regions, and whether each is open now (C10)
    may_hold: bool  # C24
    may_pursue: bool  # C23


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
    routes = {goal: march_route(position, formation.side, start, goal) for goal in seen.owners}
    return {goal: route for goal, route in routes.items() if route}


def moves(seen: View, key: str) -> list[tuple[Choice, bool]]:
    """Each legal move of a formation, and whether it ends out of supply."""
    position, side = known_position(seen), seen.formations[key].side
    return [(choice, outruns_supply(position, side, choice.to)) for choice in choices(position, key)]


def expected(seen: View, side: str, orders: Iterable[Order]) -> tuple[View, dict[str, str]]:
    """The turn if the enemy in sight stands and fights, and the formations that it leaves out of supply."""
    outcome = forecast(seen, orders)
    return view(outcome, side), left_unsupplied(outcome, side)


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
