"""C19, C20: a pairing becomes a battle and its sheet."""

from bisect import bisect_left
from collections.abc import Collection
from operator import attrgetter, eq
from typing import get_args

from etatmajor.campaign.model.battle import Battle, Sheet
from etatmajor.campaign.model.orders import Posture, Way
from etatmajor.campaign.model.rulings import Code, CommandReason, Facts, Stance
from etatmajor.campaign.model.settings import SHEETS, Settings
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.campaign.turn.pairing import Force, Pairing

_STANCES: tuple[Stance, ...] = get_args(Stance)
_REASONS: tuple[CommandReason, ...] = get_args(CommandReason)
_number, _strength, _size, _moved = map(attrgetter, ("formation.number", "formation.strength", "size", "moved"))
_key, _claim = attrgetter("key"), attrgetter("claim")
_AIR, _HEROIC = Way.AIR, Posture.HEROIC  # an enum is slow to look in


def begin_battle(board: Board, region: str, number: int, pairing: Pairing, continued: bool) -> Battle:
    settings, position = board.settings, board.position
    battle, (one, other), (first, second) = f"{region}-{number}", position.sides, pairing
    stances, leaders = (_stance(first), _stance(second)), [_commander(board, force, battle) for force in pairing]
    ours, theirs = sorted(first, key=_number), sorted(second, key=_number)
    fighters = ours + theirs if one < other else theirs + ours
    kind, size = _type(stances), max(sum(map(_size, first)), sum(map(_size, second)))
    column = min(bisect_left(settings.battle_sizes, size), len(settings.battle_sizes) - 1)
    on_a_table = settings.sheet == "tabletop"
    turns = _figure(settings.table_turns if on_a_table else settings.battle_turns[kind], column)
    depths = settings.table_depths if on_a_table else settings.map_depths
    widths = settings.table_widths if on_a_table else settings.map_widths
    sheet = Sheet(
        region=region,
        number=number,
        date=position.date,
        type=kind,
        attacker=_attacker(pairing, stances),
        forces={one: tuple(map(_number, ours)), other: tuple(map(_number, theirs))},
        commanders={one: leaders[0].formation.number, other: leaders[1].formation.number},
        points={one: sum(map(_strength, first)), other: sum(map(_strength, second))},
        airborne=tuple([piece.key for piece in fighters if piece.by is _AIR and piece.moved]),
        turns=turns,
        setup_turns=turns if on_a_table else turns + settings.extra_turns,
        map=(_figure(depths, column), _figure(widths, column)),
        title=_title(board, region),
        continued=continued,
        preset=settings.sheet,
        mission=settings.missions.get(kind, "") if on_a_table else "",
        men={force[0].side: sum(p.formation.men for p in force) for force in pairing} if settings.has_yields else {},
    )
    for index, force in enumerate((ours, theirs)):
        # The enemy's own stance is part of its orders. The battle's type is all that a side is told of it.
        hidden: Facts = {"theirs": stances[1 - index]}
        board.rule(
            "C20", Code.BATTLE, leaders[index], hidden, region=region, force=[*map(_key, force)], battle=battle,
            type=kind, stance=stances[index], size=size, turns=turns,
        )  # fmt: skip
    claims = sorted(dict.fromkeys(map(_claim, fighters)))
    return Battle(
        sheet,
        precedence={piece.key: bisect_left(claims, piece.claim) + 1 for piece in fighters},
        steadfast=tuple([p.key for p in fighters if p.posture is _HEROIC and not (p.moved or p.territorial)]),
        encircled=tuple([side for side in position.sides if not board.owns_neighbour(side, region)]),
    )


def _figure(row: tuple[int, ...], column: int) -> int:
    return row[column] if column < len(row) else row[-1]


def _stance(force: Force) -> Stance:
    if all(map(_moved, force)):
        return "moving"
    return "entrenched" if any(piece.formation.entrenched and not piece.moved for piece in force) else "immobile"


def _type(stances: Collection[Stance]) -> str:
    if "entrenched" in stances:
        return "attack"
    return "reconnaissance" if "immobile" in stances else "meeting"


def _attacker(pairing: Pairing, stances: tuple[Stance, Stance]) -> str | None:
    first, second = pairing
    if (moved := any(map(_moved, first))) != any(map(_moved, second)):
        return (first if moved else second)[0].side
    if stances[0] == stances[1]:
        return None
    return (first if _STANCES.index(stances[0]) < _STANCES.index(stances[1]) else second)[0].side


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
    if board.settings.sheet != SHEETS[0] and board.settings.titles == Settings.titles:
        return "Tabletop" if board.settings.sheet == "tabletop" else "Combat Mission"
    front, date = board.regions[region].front, board.position.date
    for title in board.settings.titles:
        if (front in title.fronts or not title.fronts) and date >= (title.since or date):
            return title.name
    return board.settings.titles[-1].name
