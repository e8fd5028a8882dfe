"""C19 and C20: the battle sheet."""

import datetime
import math

from etatmajor.campaign import Battle, Sheet

MAPS = [(1000, 1000), (1200, 1500), (1400, 2200), (1800, 2900), (2200, 3600), (2500, 3800), (2700, 4000)]
MOVING, IMMOBILE, ENTRENCHED = range(3)


def battle(table, region, number, forces):
    fighters = [piece for piece in table.pieces if any(piece in force for force in forces.values())]
    stances = {side: _stance(force) for side, force in forces.items()}
    kind = ("meeting", "reconnaissance", "attack")[max(stances.values())]
    thousands = math.ceil(max(sum(piece.size for piece in force) for force in forces.values()) / 1000)
    turns = 15 + 5 * min(thousands, 5) + 5 * (kind == "attack")
    sheet = Sheet(
        region=region,
        number=number,
        date=table.before.date,
        type=kind,
        attacker=_attacker(forces, stances),
        forces={side: tuple(sorted(piece.number for piece in force)) for side, force in forces.items()},
        commanders={side: _commander([piece for piece in fighters if piece.side == side]) for side in forces},
        points={side: sum(piece.strength for piece in force) for side, force in forces.items()},
        airborne=tuple(piece.key for piece in sorted(fighters, key=lambda p: (p.side, p.number)) if piece.flew),
        turns=turns,
        setup_turns=turns + 10,
        map=MAPS[thousands - 1],
        title=_title(table.regions[region].front, table.before.date),
        continued=region in table.continued,
    )
    return Battle(
        sheet,
        precedence={piece.key: place for place, piece in enumerate(fighters)},
        steadfast=tuple(p.key for p in fighters if p.posture == "heroic" and not p.moved and not p.territorial),
        encircled=tuple(side for side in table.sides if not table.neighbours_owned(region, side)),
    )


def _stance(force):
    if any(piece.entrenched and not piece.moved for piece in force):
        return ENTRENCHED
    return MOVING if all(piece.moved for piece in force) else IMMOBILE


def _attacker(forces, stances):
    movers = [side for side, force in forces.items() if any(piece.moved for piece in force)]
    if len(movers) == 1:
        return movers[0]
    return min(stances, key=stances.get) if len(set(stances.values())) == 2 else None


def _commander(force):
    return min(force, key=lambda piece: (piece.territorial, -piece.rank, piece.line)).number


def _title(front, date):
    if front.startswith("east"):
        return "CMBB"
    return "CMBO" if front.startswith("west") and date >= datetime.date(1944, 6, 1) else "CMAK"
