"""C21 to C26: the result of a battle."""

from tests.campaign.referee.table import Table, Verdict, by_id


class ForbiddenError(Exception):
    """A result that the rules refuse."""


def _require(condition, cause):
    if not condition:
        raise ForbiddenError(cause)


def in_processing_order(position, battle):
    def place(key):
        formation = position.formations[key]
        return battle.precedence[key], formation.number, position.sides.index(formation.side)

    return sorted(battle.precedence, key=place)


def settle(position, result, dice):
    table = Table(position)
    battle = next((battle for battle in table.battles if battle.sheet.id == result.battle), None)
    _require(battle, "no such battle")
    table.battles.remove(battle)
    fighters = [piece for key in in_processing_order(position, battle) for piece in table.pieces if piece.key == key]
    loser = result.winner and table.other(result.winner)
    _redeploy(table, battle, fighters)
    region = fighters[0].region
    cornered = [piece for piece in fighters if piece.side == loser and not table.open_neighbours(piece)]
    _check_result(result, fighters, loser)
    _check_holds(table.regions[region], battle, result, fighters, cornered)
    for side, points in result.lost.items():
        _share_losses([piece for piece in fighters if piece.side == side], points, result.hold, cornered)
    gone = [piece for piece in fighters if not piece.strength or (piece.territorial and piece.side == loser)]
    table.pieces = [piece for piece in table.pieces if piece not in gone]
    fighters = [piece for piece in fighters if piece not in gone]
    _retreat(table, result, fighters, loser)
    table.take_control()
    if result.pursue:
        _pursue(battle, result, fighters, region, dice)
        table.take_control()
    if any(piece.key in result.hold for piece in fighters) or loser in battle.encircled:
        table.continued.add(region)
    table.lapse_marks()
    return Verdict(table.position(position.date), table.owed)


def _check_result(result, fighters, loser):
    winners = {piece.key for piece in fighters if piece.side == result.winner}
    mobile = {piece.key for piece in fighters if not piece.territorial}
    beaten = {piece.key for piece in fighters if piece.side == loser}
    _require(not (result.abandoned and result.lost), "losses in an abandoned battle")
    _require(set(result.retreats) <= mobile - winners - set(result.hold), "cannot be given a retreat")
    _require(set(result.hold) <= beaten, "only the beaten hold on")
    _require(set(result.pursue) <= winners, "only winners pursue")


def _check_holds(region, battle, result, fighters, cornered):
    for piece in fighters:
        if piece.key in result.hold:
            _require(piece.key in battle.steadfast and not piece.territorial, "was not heroic and still")
            _require(region.stronghold or (region.port and piece in cornered), "no place to hold")


def _redeploy(table, battle, fighters):
    """C26."""
    region = table.regions[battle.sheet.region]
    cut_off = any(side not in battle.encircled and not table.neighbours_owned(region.id, side) for side in table.sides)
    if not cut_off or region.stronghold or region.port or any(piece.territorial for piece in fighters):
        return
    reached, fronts = {region.id}, []
    for _ in table.regions:
        reached |= {other for each in reached for other in table.regions[each].borders}
        fronts += sorted((each for each in reached if _is_front(table, each, fighters)), key=by_id)
    for piece in fighters if fronts else ():
        piece.leave_for(fronts[0])
        table.owed.add((piece.key, "C26"))


def _is_front(table, region, fighters):
    sizes = {side: sum(piece.size for piece in fighters if piece.side == side) for side in table.sides}
    suits = all(table.has_room(region, side, sizes[side]) and table.neighbours_owned(region, side) for side in sizes)
    return suits and table.owners[region] != "neutral" and not table.at_war(region)


def _share_losses(force, points, holding, cornered):
    """C25."""
    total = sum(piece.strength for piece in force)
    _require(0 <= points <= total, "more lost than it had")
    shares = {piece: points * piece.strength // total for piece in force}
    by_remainder = sorted(force, key=lambda piece: -(points * piece.strength % total))
    for piece in by_remainder[: points - sum(shares.values())]:
        shares[piece] += 1
    for piece, share in shares.items():
        piece.lose(share if piece.key in holding or piece in cornered else share - share // 10)


def _retreat(table, result, fighters, loser):
    """C21 and C22."""
    for piece in fighters:
        if piece.key in result.retreats:
            _require(result.retreats[piece.key] in table.open_neighbours(piece), "not an open neighbour")
            piece.leave_for(result.retreats[piece.key])
    for piece in fighters:
        stays = piece.territorial or piece.key in result.hold or not (result.abandoned or piece.side == loser)
        if not stays and piece.key not in result.retreats and table.open_neighbours(piece):
            piece.leave_for(table.open_neighbours(piece)[0])


def _pursue(battle, result, fighters, region, dice):
    """C23."""
    pursuers = [piece for piece in fighters if piece.key in result.pursue]
    fugitives = [piece for piece in fighters if piece.region != region]
    _require(len(pursuers) == len(set(result.pursue)), "a pursuer was destroyed")
    _require(fugitives, "no one left")
    quarry = fugitives[-1]
    _require(all(piece.manoeuvre > quarry.manoeuvre for piece in pursuers), "too slow")
    if dice.roll(f"{battle.sheet.date} {battle.sheet.id} pursuit") >= 4:
        for piece in pursuers + [piece for piece in fugitives if piece.region == quarry.region]:
            piece.leave_for(quarry.region)
            piece.caught = True
