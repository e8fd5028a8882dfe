"""C19, C20: a pairing becomes a battle and its sheet."""

from bisect import bisect_left
from typing import get_args

from etatmajor.campaign.model.battle import Battle, Sheet
from etatmajor.campaign.model.orders import Posture, Way
from etatmajor.campaign.model.position import key_order
from etatmajor.campaign.model.rulings import Code, CommandReason, Facts, Stance
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.campaign.turn.pairing import Force, Pairing

_STANCES: tuple[Stance, ...] = get_args(Stance)
_REASONS: tuple[CommandReason, ...] = get_args(CommandReason)


def begin_battle(board: Board, region: str, number: int, pairing: Pairing, continued: bool) -> Battle:
    settings, position = board.settings, board.position
    forces = dict(zip(position.sides, pairing, strict=True))
    fighters = sorted(pairing[0] + pairing[1], key=lambda piece: key_order(piece.key))
    stances = {side: _stance(force) for side, force in forces.items()}
    kind = _type(set(stances.values()))
    size = max(sum(piece.size for piece in force) for force in pairing)
    column = min(bisect_left(settings.battle_sizes, size), len(settings.battle_sizes) - 1)

    def figure(row: tuple[int, ...]) -> int:
        return row[min(column, len(row) - 1)]

    battle = f"{region}-{number}"
    sheet = Sheet(
        region=region,
        number=number,
        date=position.date,
        type=kind,
        attacker=_attacker(forces, stances),
        forces={side: tuple(sorted(piece.formation.number for piece in force)) for side, force in forces.items()},
        commanders={side: _commander(board, force, battle).formation.number for side, force in forces.items()},
        points={side: sum(piece.formation.strength for piece in force) for side, force in forces.items()},
        airborne=tuple(piece.key for piece in fighters if piece.by == Way.AIR and piece.moved),
        turns=figure(settings.battle_turns[kind]),
        setup_turns=figure(settings.battle_turns[kind]) + settings.extra_turns,
        map=(figure(settings.map_depths), figure(settings.map_widths)),
        title=_title(board, region),
        continued=continued,
    )
    for side in position.sides:
        # The enemy's own stance is part of its orders. The battle's type is all that a side is told of it.
        hidden: Facts = {"theirs": stances[position.enemy_of(side)]}
        leader = board.pieces[f"{side}/{sheet.commanders[side]}"]
        facts: Facts = {"region": region, "force": sheet.keys(side), "battle": battle, "type": kind}
        facts |= {"stance": stances[side], "size": size, "turns": sheet.turns}
        board.rule("C20", Code.BATTLE, leader, hidden, **facts)
    claims = sorted({piece.claim for piece in fighters})
    return Battle(
        sheet,
        precedence={piece.key: claims.index(piece.claim) + 1 for piece in fighters},
        steadfast=tuple(piece.key for piece in fighters if _is_steadfast(piece)),
        encircled=tuple(side for side in position.sides if not board.owns_neighbour(side, region)),
    )


def _is_steadfast(piece: Piece) -> bool:
    return piece.posture == Posture.HEROIC and not piece.moved and not piece.formation.territorial


def _stance(force: Force) -> Stance:
    if any(piece.formation.entrenched and not piece.moved for piece in force):
        return "entrenched"
    return "moving" if all(piece.moved for piece in force) else "immobile"


def _type(stances: set[Stance]) -> str:
    if "entrenched" in stances:
        return "attack"
    return "meeting" if stances == {"moving"} else "reconnaissance"


def _attacker(forces: dict[str, Force], stances: dict[str, Stance]) -> str | None:
    movers = [side for side, force in forces.items() if any(piece.moved for piece in force)]
    if len(movers) == 1:
        return movers[0]
    if len(set(stances.values())) == 1:
        return None
    return min(stances, key=lambda side: _STANCES.index(stances[side]))


def _commander(board: Board, force: Force, battle: str) -> Piece:
    def merit(piece: Piece) -> tuple[object, ...]:
        formation = piece.formation
        return "commands" not in piece.verdicts, formation.territorial, -formation.rank, piece.posted, piece.place

    if len(force) == 1:
        return force[0]
    first, second, *_ = sorted(force, key=merit)
    why = next(why for why, a, b in zip(_REASONS, merit(first), merit(second), strict=True) if a != b)
    board.rule("C19", Code.COMMANDS, first, region=first.region, battle=battle, why=why, rank=first.formation.rank)
    if why == "precedence":
        board.flag_tie(first, second, "C19", first.region)
    return first


def _title(board: Board, region: str) -> str:
    front, date = board.regions[region].front, board.position.date
    suited = (t.name for t in board.settings.titles if front in (t.fronts or (front,)) and date >= (t.since or date))
    return next(suited, board.settings.titles[-1].name)
