"""A turn, from the orders to the next position."""

import datetime

from tests.campaign.referee.contact import make_contact
from tests.campaign.referee.movement import move
from tests.campaign.referee.orders import is_valid, roll_hazards, takes_orders
from tests.campaign.referee.table import TERRAINS, Table, Verdict


def resolve(position, orders, dice):
    table = Table(position)
    standing, refused = _check(table, orders)
    participation = _participation(table, standing)
    _count_absences(table, standing)
    for piece in table.pieces:
        _instruct(table, piece, standing.get(piece.key))
    # From here on, every list of pieces is in processing order.
    table.pieces.sort(key=lambda piece: _processing_order(table, piece))
    for piece in table.pieces:
        if piece.path and piece.by != "land" and not piece.voyage:
            roll_hazards(table, piece, dice)
    move(table)
    make_contact(table)
    table.lapse_marks()
    for piece in table.pieces:
        _end_turn(table, piece)
    return Verdict(table.position(_next(position.date)), table.owed, refused, participation)


def _check(table, orders):
    pieces = {piece.key: piece for piece in table.pieces}
    standing, refused = {}, []
    for order in sorted(orders, key=lambda order: order.line):
        if order.key in pieces and is_valid(table, pieces[order.key], order):
            standing[order.key] = order
        else:
            refused.append((order.side, order.line))
    return standing, sorted(refused)


def _participation(table, standing):
    """C5."""
    able = [piece for piece in table.pieces if piece.officer and takes_orders(table, piece)]
    return {(p.side, p.officer) for p in able} - {(p.side, p.officer) for p in able if p.key not in standing}


def _count_absences(table, standing):
    """C5."""
    for piece in list(table.pieces):
        if piece.key in standing:
            piece.idle = 0
        elif takes_orders(table, piece) and piece.officer and not piece.excused:
            piece.idle += 1
            if piece.idle >= 6:
                table.pieces.remove(piece)
                table.owed.add((piece.key, "C5"))


def _instruct(table, piece, order):
    if order:
        piece.posture, piece.attitude, piece.line = order.posture, order.attitude, order.line
        piece.by, piece.path = order.by, list(order.to)
    elif piece.voyage:
        piece.posture, piece.attitude = piece.voyage.posture, piece.voyage.attitude
        piece.by, piece.path = "sea", [piece.voyage.to]
    elif piece.territorial or piece.caught:
        piece.posture, piece.attitude = "heroic", "C"
    while any(table.at_war(region) for region in piece.path):
        piece.path.pop()
        table.owed.add((piece.key, "C17"))


def _processing_order(table, piece):
    """C6."""
    terrain = TERRAINS.index(table.regions[piece.origin or piece.voyage.port].terrain)
    return -piece.manoeuvre, -piece.size, terrain, -piece.rank, piece.line, piece.number, table.sides.index(piece.side)


def _end_turn(table, piece):
    """C16 and C23."""
    piece.caught = False
    piece.still = 0 if piece.moved or table.engaged(piece) else piece.still + 1
    piece.entrenched = not piece.moved and (piece.entrenched or piece.still >= 2)


def _next(date):
    return date.replace(day=15) if date.day == 1 else (date + datetime.timedelta(days=20)).replace(day=1)
