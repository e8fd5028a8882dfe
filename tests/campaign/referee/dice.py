"""C30: a battle by dice, in exact fractions. It has no supply, as the rest of the referee has none."""

from dataclasses import replace
from fractions import Fraction

from etatmajor.campaign import Result
from tests.campaign.referee.settlement import _redeploy, _require, _retreat, in_processing_order, settle
from tests.campaign.referee.settlement import _share_losses as share_losses
from tests.campaign.referee.table import Table

GROUND = {"open": "5/4", "desert": "5/4", "forest": "3/4", "town": "3/4", "marsh": "1/2", "mountain": "1/2"}
DEFENCE = {"meeting": 1, "reconnaissance": "5/4", "attack": "3/2"}
BONUS = {"1.2": 1, "1.5": 2, "2": 3, "2.5": 4, "3": 5, "4": 6, "6": 8}
LOSSES = [(30, 30), (25, 40), (25, 40), (20, 55), (20, 55), (15, 70), (15, 70)] + [(10, 100)] * 7  # by margin


def power(position, sheet, side):
    total = Fraction(0)
    for number in sheet.forces[side]:
        formation = position.formations[f"{side}/{number}"]
        materiel = formation.materiel * Fraction(GROUND.get(position.map.regions[sheet.region].terrain, 1))
        total += formation.men + (materiel / 2 if formation.key in sheet.airborne else materiel)
    return total * Fraction(DEFENCE[sheet.type]) if sheet.attacker and sheet.attacker != side else total


def rolled_result(position, sheet, throw):
    totals = dict(zip(position.sides, throw, strict=True))
    weaker, stronger = sorted(position.sides, key=lambda side: power(position, sheet, side))
    ratio = power(position, sheet, stronger) / power(position, sheet, weaker)
    totals[stronger] += max((added for least, added in BONUS.items() if ratio >= Fraction(least)), default=0)
    low, high = sorted(totals, key=totals.get)
    margin = totals[high] - totals[low]
    smaller = min(sum(position.formations[key].strength for key in sheet.keys(side)) for side in totals)
    lost = {high: smaller * LOSSES[margin][0] // 100, low: smaller * LOSSES[margin][1] // 100}
    return Result(sheet.id, high if margin else None, lost=lost)


def settle_by_dice(position, choices, dice):
    battle = next(battle for battle in position.battles if battle.sheet.id == choices.battle)
    sheet = battle.sheet
    _require({*choices.retreats, *choices.hold, *choices.pursue} <= set(battle.precedence), "it does not fight here")
    _require(set(choices.retreats.values()) <= set(position.map.regions[sheet.region].borders), "not a neighbour")
    _require(not set(choices.retreats) & set(choices.hold), "it cannot do both")
    throw = [dice.roll(f"{sheet.date} {sheet.id} die of {side}") for side in position.sides]
    return settle(position, _allowed(position, battle, choices, rolled_result(position, sheet, throw)), dice)


def _allowed(position, battle, choices, result):
    """Play the result out on a spare table, and keep each choice only if it can be made when its moment comes."""
    table = Table(position)
    table.battles.remove(battle)
    fighters = [piece for key in in_processing_order(position, battle) for piece in table.pieces if piece.key == key]
    loser = result.winner and table.other(result.winner)
    _redeploy(table, battle, fighters)
    region = table.regions[fighters[0].region]
    cornered = [piece for piece in fighters if piece.side == loser and not table.open_neighbours(piece)]
    hold = tuple(
        piece.key
        for piece in fighters
        if piece.key in choices.hold and piece.key in battle.steadfast and piece.side == loser
        if region.stronghold or (region.port and piece in cornered)
    )
    for side, points in result.lost.items():
        share_losses([piece for piece in fighters if piece.side == side], points, hold, cornered)
    gone = [piece for piece in fighters if not piece.strength or (piece.territorial and piece.side == loser)]
    table.pieces = [piece for piece in table.pieces if piece not in gone]
    fighters = [piece for piece in fighters if piece not in gone]
    retreats = {}
    for piece in fighters:
        may_leave = piece.side != result.winner and not piece.territorial
        if may_leave and choices.retreats.get(piece.key) in table.open_neighbours(piece):
            retreats[piece.key] = choices.retreats[piece.key]
            piece.leave_for(retreats[piece.key])
    _retreat(table, replace(result, hold=(*hold, *retreats)), fighters, loser)
    fugitives = [piece for piece in fighters if piece.side == loser and piece.region != region.id]
    pursue = tuple(
        piece.key
        for piece in fighters
        if piece.key in choices.pursue and piece.side == result.winner and not piece.territorial
        if fugitives and piece.manoeuvre > fugitives[-1].manoeuvre
    )
    return replace(result, retreats=retreats, hold=hold, pursue=pursue)
