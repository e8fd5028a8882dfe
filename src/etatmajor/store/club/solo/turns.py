"""Moving a solo game on: a turn, and the roll of the battles that its player does not keep."""

import datetime
from collections.abc import Collection

from etatmajor.campaign import Sheet
from etatmajor.core import Message, refusal
from etatmajor.store import computer
from etatmajor.store.club import dice_battles
from etatmajor.store.club.models import SoloGame
from etatmajor.store.club.viewer import Viewer, changed_meanwhile, viewing
from etatmajor.store.orders import require_turn
from etatmajor.store.powers import use_power
from etatmajor.store.turns import advance


def is_kept(viewer: Viewer, sheet: Sheet) -> bool:
    return bool(viewer.battle_file(sheet).picks.get(viewer.own_side))


def awaits_dice(viewer: Viewer) -> bool:
    return not viewer.ended and not all(is_kept(viewer, sheet) for sheet in viewer.now.battles)


def orders_the_rest(viewer: Viewer) -> bool:
    """Whether the computer orders those of the player's formations that have no order."""
    return viewer.books.directive(viewer.own_side).unplayed


def next_turn(player: Viewer, turn: datetime.date, the_rest: bool, stop: bool) -> None:
    """Play that turn, unless it has been played. With `stop`, its battles wait for `roll_battles`.

    The campaign must not be locked, since the computer thinks first.
    """
    assert player.seat
    name, seat, author = player.campaign.name, player.seat, player.seat.person.name
    with viewing(name, seat, author) as viewer:
        _check_turn(viewer, turn)
        SoloGame.objects.filter(campaign=viewer.campaign).update(stops_before_dice=stop)
        if the_rest != orders_the_rest(viewer):
            viewer.do(use_power, "computer-side" if the_rest else "computer-return-side", side=viewer.own_side)
    computer.prepare(name)
    with viewing(name, seat, author) as viewer:
        _check_turn(viewer, turn)
        if computer.unplanned(viewer._journal):  # an order from another tab; `advance` would think under the lock
            raise changed_meanwhile()
        viewer.do(advance)
        if not stop:
            viewer.do(dice_battles.roll_due, at_once=True)


def _check_turn(viewer: Viewer, turn: datetime.date) -> None:
    if turn != viewer.turn:
        raise refusal(Message("that turn has been played already"))
    viewer.do(require_turn)
    if awaits_dice(viewer):
        raise refusal(Message("first roll the battles, or keep them to play"))


def roll_battles(viewer: Viewer, shown: Collection[str], were_kept: Collection[str], kept: Collection[str]) -> None:
    """The page had the battles `shown`, and ticked those that `were_kept`.

    So no battle is rolled unseen, nor one that has been kept since, in another tab.
    """
    battles = viewer.now.battles
    if viewer.ended or any(sheet.id not in shown for sheet in battles):
        raise changed_meanwhile()
    kept = {*kept, *(sheet.id for sheet in battles if is_kept(viewer, sheet) and sheet.id not in were_kept)}
    dice_battles.pick(
        viewer, {sheet.id: sheet.id in kept for sheet in battles if (sheet.id in kept) != is_kept(viewer, sheet)}
    )
    viewer.do(dice_battles.roll_due, at_once=True)
