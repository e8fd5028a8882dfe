"""What a player is offered and warned of. It takes a view, and gives back no position."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from etatmajor.campaign.legal_moves import Choice, choices, forecast, known_position, left_unsupplied, outruns_supply
from etatmajor.campaign.model.battle import Sheet
from etatmajor.campaign.model.orders import Order
from etatmajor.campaign.secrecy import Sighting, View, view
from etatmajor.campaign.turn.board import Board
from etatmajor.campaign.turn.control import obstacle


@dataclass(frozen=True)
class RetreatOptions:
    """What the rules could allow a formation after its battle. This may change before the result is in."""

    regions: dict[str, bool]  # C22: its side's neighbouring regions, and whether each is open now (C10)
    may_hold: bool  # C24
    may_pursue: bool  # C23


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
