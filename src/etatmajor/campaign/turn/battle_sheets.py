"""C19, C20: a pairing becomes a battle and its sheet."""

from bisect import bisect_left
from collections.abc import Collection
from operator import attrgetter, eq
from typing import get_args

from etatmajor.campaign.model.battle import Battle, Sheet
from etatmajor.campaign.model.orders import Posture, Way
from etatmajor.campaign.model.rulings import Code, CommandReason, Facts, Stance
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.campaign.turn.pairing import Force, Pairing

_STANCES: tuple[Stance, ...] = get_args(Stance)
_REASONS: tuple[CommandReason, ...] = get_args(CommandReason)
_number, _strength, _size, _moved = map(attrgetter, ("formation.number", "formation.strength", "size", "moved"))
_key_order = attrgetter("side", "formation.number")


def begin_battle(board: Board, region: str, number: int, pairing: Pairing, continued: bool) -> Battle:
    settings, position = board.settings, board.position
    battle, forces = f"{region}-{number}", dict(zip(position.sides, pairing, strict=True))
    stances, numbers, leaders, points, size = {}, {}, {}, {}, 0
    for side, force in forces.items():
        stances[side], leaders[side] = _stance(force), _commander(board, force, battle)
        numbers[side] = tuple(sorted(map(_number, force)))
        points[side], size = sum(map(_strength, force)), max(size, sum(map(_size, force)))
    fighters = sorted(pairing[0] + pairing[1], key=_key_order)
    kind = _type(stances.values())
    column = min(bisect_left(settings.battle_sizes, size), len(settings.battle_sizes) - 1)
    turns = _figure(settings.battle_turns[kind], column)
    sheet = Sheet(
        region=region,
        number=number,
        date=position.date,
        type=kind,
        attacker=_attacker(forces, stances),
        forces=numbers,
        commanders={side: leader.formation.number for side, leader in leaders.items()},
        points=points,
        airborne=tuple([piece.key for piece in fighters if piece.moved and piece.by == Way.AIR]),
        turns=turns,
        setup_turns=turns + settings.extra_turns,
        map=(_figure(settings.map_depths, column), _figure(settings.map_widths, column)),
        title=_title(board, region),
        continued=continued,
    )
    for side, leader in leaders.items():
        # The enemy's own stance is part of its orders. The battle's type is all that a side is told of it.
        hidden: Facts = {"theirs": stances[position.enemy_of(side)]}
        board.rule(
            "C20", Code.BATTLE, leader, hidden, region=region, force=sheet.keys(side), battle=battle, type=kind,
            stance=stances[side], size=size, turns=turns,
        )  # fmt: skip
    claims = sorted({piece.claim for piece in fighters})
    return Battle(
        sheet,
        precedence={piece.key: claims.index(piece.claim) + 1 for piece in fighters},
        steadfast=tuple([piece.key for piece in fighters if _is_steadfast(piece)]),
        encircled=tuple([side for side in position.sides if not board.owns_neighbour(side, region)]),
    )


def _figure(row: tuple[int, ...], column: int) -> int:
    return row[column] if column < len(row) else row[-1]


def _is_steadfast(piece: Piece) -> bool:
    return not piece.moved and not piece.territorial and piece.posture == Posture.HEROIC


def _stance(force: Force) -> Stance:
    if all(map(_moved, force)):
        return "moving"
    return "entrenched" if any(piece.formation.entrenched and not piece.moved for piece in force) else "immobile"


def _type(stances: Collection[Stance]) -> str:
    if "entrenched" in stances:
        return "attack"
    return "reconnaissance" if "immobile" in stances else "meeting"


def _attacker(forces: dict[str, Force], stances: dict[str, Stance]) -> str | None:
    movers = [side for side, force in forces.items() if any(map(_moved, force))]
    if len(movers) == 1:
        return movers[0]
    if len(set(stances.values())) == 1:
        return None
    return min(stances, key=lambda side: _STANCES.index(stances[side]))


def _commander(board: Board, force: Force, battle: str) -> Piece:
    if len(force) == 1:
        return force[0]
    merits = [("commands" not in p.verdicts, p.territorial, -p.formation.rank, p.posted, p.place, p) for p in force]
    best, next_best, *_ = sorted(merits)  # no two places are equal
    why, first, second = _REASONS[[*map(eq, best, next_best)].index(False)], best[-1], next_best[-1]
    board.rule("C19", Code.COMMANDS, first, region=first.region, battle=battle, why=why, rank=first.formation.rank)
    if why == "precedence":
        board.flag_tie(first, second, "C19", first.region)
    return first


def _title(board: Board, region: str) -> str:
    front, date = board.regions[region].front, board.position.date
    for title in board.settings.titles:
        if (front in title.fronts or not title.fronts) and date >= (title.since or date):
            return title.name
    return board.settings.titles[-1].name
