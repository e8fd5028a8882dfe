"""C14, C15 and C18: who fights, who withdraws, and who meets whom."""

from tests.campaign.referee.sheets import battle


def make_contact(table):
    regions = [
        region
        for region in table.regions
        if not table.at_war(region) and table.shared(region) and any(piece.moved for piece in table.at(region))
    ]
    enemy_held = {side: {p.region for p in table.pieces if p.side != side} for side in table.sides}
    present = [piece for piece in table.pieces if piece.region in regions]
    willing = [piece for piece in present if _wants_to_fight(table, piece)]
    for piece in [piece for piece in present if piece not in willing and _can_leave(table, piece, willing)]:
        _withdraw(table, piece, enemy_held[piece.side], "C15")
    lists = {
        region: {side: _forces(table, region, side) for side in table.sides}
        for region in regions
        if table.shared(region)
    }
    unpaired = [piece for forces in lists.values() for piece in _take_unpaired(forces)]
    for piece in [piece for piece in table.pieces if piece in unpaired]:
        if not _withdraw(table, piece, enemy_held[piece.side], "C18"):
            lists[piece.region][piece.side][0].append(piece)
    table.take_control()
    for region, forces in lists.items():
        for number, pair in enumerate(zip(*forces.values(), strict=True), 1):
            table.battles.append(battle(table, region, number, dict(zip(table.sides, pair, strict=True))))
    table.continued -= set(regions)


def _wants_to_fight(table, piece):
    own = piece.size if piece.attitude == "A" else sum(each.size for each in table.at(piece.region, piece.side))
    enemy = sum(each.size for each in table.enemies(piece))
    return {
        "discreet": all(each.territorial for each in table.enemies(piece)),
        "cautious": enemy <= own / 2,
        "regular": enemy <= own,
        "brave": enemy <= own * 2,
        "heroic": True,
    }[piece.posture]


def _can_leave(table, piece, willing):
    pinned = any(each in willing and each.points and each.manoeuvre > piece.manoeuvre for each in table.enemies(piece))
    return piece.points > 0 and not pinned


def _withdraw(table, piece, enemy_held, rule):
    """Whether it found somewhere to go. `enemy_held` dates from step two, so it has every region in contact."""
    choices = [region for region in table.open_neighbours(piece) if region not in enemy_held]
    if choices:
        piece.leave_for(piece.left if piece.left in choices else choices[0])
        piece.moved = True
        table.owed.add((piece.key, rule))
    return bool(choices)


def _forces(table, region, side):
    garrison = [piece for piece in table.at(region, side) if piece.territorial]
    others = [piece for piece in table.at(region, side) if not piece.territorial]
    concerted = [piece for piece in others if piece.attitude == "C"]
    autonomous = sorted((piece for piece in others if piece.attitude == "A"), key=lambda piece: piece.line)
    enemy_moved = any(piece.moved for piece in table.at(region, table.other(side)))
    forces = [concerted, *([piece] for piece in autonomous)]
    forces = [force for force in forces if force and (enemy_moved or any(piece.moved for piece in force))]
    if forces:
        forces[0] += garrison
    elif garrison and enemy_moved:
        forces = [garrison]
    return forces


def _take_unpaired(lists):
    count = min(len(forces) for forces in lists.values())
    unpaired = [piece for forces in lists.values() for force in forces[count:] for piece in force]
    for forces in lists.values():
        del forces[count:]
    return unpaired
