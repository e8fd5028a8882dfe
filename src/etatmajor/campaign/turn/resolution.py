"""A turn, from its orders to the next position."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from etatmajor.campaign.model.battle import Battle
from etatmajor.campaign.model.calendar import last_day, next_turn
from etatmajor.campaign.model.orders import POSTURES, WAYS, Attitude, Order, Posture, Refusal, Way
from etatmajor.campaign.model.outcome import Outcome
from etatmajor.campaign.model.position import Formation, Position, key_order
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.model.verdicts import VERDICTS, Verdict, standing_verdicts
from etatmajor.campaign.turn import absence
from etatmajor.campaign.turn.arrivals import bring_on
from etatmajor.campaign.turn.battle_sheets import begin_battle
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.campaign.turn.contact import regions_in_contact, withdraw_the_unwilling
from etatmajor.campaign.turn.control import announce_control, take_control
from etatmajor.campaign.turn.departures import cut_at_war, roll_hazards
from etatmajor.campaign.turn.movement import move_everyone
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.campaign.turn.pairing import pair_off
from etatmajor.campaign.turn.standing import carry_over, follow, kept_orders
from etatmajor.campaign.turn.supply import unsupplied
from etatmajor.core import Dice, RandomDice, id_order


def resolve(
    position: Position,
    orders: Iterable[Order | Refusal] = (),
    *,
    dice: Dice | None = None,
    verdicts: Iterable[Verdict] = (),
) -> Outcome:
    """Resolve the open turn, from both sides' orders. A bad order is refused and the turn goes on.

    Without `dice`, each call rolls afresh. By `verdicts`, the umpire overrules a rule for single formations.
    """
    standing, refused = standing_orders(position, orders := list(orders))
    if kept := kept_orders(position, orders, standing):
        standing = follow(position, standing, kept)
    absent = absence.absentees(position, standing)
    board = Board(position)
    _take_verdicts(board, standing_verdicts(position, verdicts))
    absence.count_absences(board, standing, absent)

    pieces = _take_orders(board, standing)
    cut_at_war(board, pieces)
    slow = roll_hazards(board, pieces, dice or RandomDice())
    move_everyone(board, [piece for piece in pieces if piece.key in board.pieces], slow)
    battles = _fight(board)
    date = next_turn(position.date, days := position.settings.turn_days)
    arrivals = bring_on(board, last_day(date, days)) if position.arrivals else {}
    announce_control(board)

    fighting = {*position.engaged, *(key for battle in battles for key in battle.precedence)}
    keys = sorted(board.pieces, key=key_order) if position.arrivals else board.pieces
    following = replace(
        position,
        date=date,
        turn_name="",
        owners=board.owners,
        formations={key: _at_turn_end(board, board.pieces[key], key in fighting) for key in keys},
        arrivals=arrivals,
        battles=tuple(sorted([*position.battles, *battles], key=lambda b: (id_order(b.sheet.region), b.sheet.number))),
        continued=frozenset(board.continued),
    )
    outcome = Outcome(
        position,
        following,
        tuple(board.rulings),
        tuple(board.moves),
        orders=tuple(standing.values()),
        refused=tuple(refused),
        participation=absence.participation(position, standing, absent),
        absent=tuple(absent),
    )
    return carry_over(outcome, kept) if kept else outcome


def _take_verdicts(board: Board, verdicts: list[Verdict]) -> None:
    for verdict in verdicts:
        piece = board.pieces[verdict.formation]
        piece.verdicts += (verdict.kind,)
        if verdict.to:
            board.sent_to[piece.key] = verdict.to
        if verdict.kind != "commands":  # that one is the officers' own, and C19 tells of it
            board.rule(VERDICTS[verdict.kind][0], Code.OVERRULED, piece, verdict=verdict.kind)


def _take_orders(board: Board, orders: Mapping[str, Order]) -> list[Piece]:
    """Tell each piece what it is to do, and return them all in processing order (C6)."""
    concerted, heroic = Attitude.CONCERTED, Posture.HEROIC
    for key, order in orders.items():
        piece = board.pieces[key]
        piece.posture, piece.concerted = POSTURES[order.posture], order.attitude == concerted
        piece.by, piece.path, piece.posted = WAYS[order.by], order.to, order.posted
    regions, ease = board.regions, {terrain: place for place, terrain in enumerate(board.settings.terrains)}
    for piece in board.pieces.values():
        formation, origin, verdicts = piece.formation, piece.region, piece.verdicts
        if piece.territorial or formation.caught:
            piece.posture, piece.concerted = heroic, True
        if formation.caught:
            piece.moved, piece.points = True, 0
        if voyage := formation.voyage:
            piece.posture, piece.concerted = POSTURES[voyage.posture], voyage.attitude == Attitude.CONCERTED
            piece.by, piece.path, origin = Way.SEA, (voyage.to,), voyage.port
        assert origin is not None
        terrain, (time, line) = ease[regions[origin].terrain], piece.posted
        piece.claim = (
            "priority" not in verdicts, -piece.manoeuvre, -piece.size, terrain, -formation.rank, time, line,
            "first" not in verdicts,
        )  # fmt: skip
    return board.order_by_claim(board.pieces.values())


def _fight(board: Board) -> list[Battle]:
    regions = regions_in_contact(board)
    continued = board.continued.intersection(regions)
    board.continued -= continued
    held_fast = unsupplied(board.position) if regions and board.position.supply != "mcp" else ()
    withdraw_the_unwilling(board, regions, held_fast)
    pairings = pair_off(board, regions)
    take_control(board)
    return [
        begin_battle(board, region, number, pairing, region in continued)
        for region, paired in pairings.items()
        for number, pairing in enumerate(paired, 1)
    ]


def _at_turn_end(board: Board, piece: Piece, fighting: bool) -> Formation:
    """C16: a formation digs in by keeping still."""
    formation = piece.formation
    if piece.moved or piece.withdrew or not piece.region:
        return formation.changed(region=piece.region, entrenched=False, still=0, caught=False)
    entrenched = formation.entrenched
    still = 0 if fighting or entrenched else formation.still + 1
    if still >= board.settings.entrench_turns:
        board.rule("C16", Code.ENTRENCHED, piece, region=piece.region, turns=still)
        entrenched, still = True, 0
    if still == formation.still and entrenched == formation.entrenched:
        return formation
    return formation.changed(entrenched=entrenched, still=still)
