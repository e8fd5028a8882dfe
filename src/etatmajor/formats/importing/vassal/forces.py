"""From pieces on hexes to the units, dumps, sources and extenders of each side."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from etatmajor.core import Message, fold, tidy
from etatmajor.formats.importing.result import Names, Warnings
from etatmajor.formats.importing.vassal.kinds import KINDS, Meaning
from etatmajor.formats.importing.vassal.replay import Place
from etatmajor.supply import Side, Unit
from etatmajor.supply.logistics.transport import part_name
from etatmajor.supply.position import MARKERS

UNKNOWN_SIDE = "unknown"


@dataclass(frozen=True)
class PieceOnHex:
    """A piece on a hex."""

    name: str
    kind: str
    hex: str
    place: Place
    height: int
    meaning: Meaning


def make_sides(pieces: list[PieceOnHex], given: Mapping[str, Side], warnings: Warnings) -> dict[str, Side]:
    """`given` has what the user wrote about each side, which the pieces add to."""
    stacks = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: piece.height):
        if piece.meaning.role in ("marker", "unit"):
            stacks[piece.place].append(piece)
    spelling = _Spelling()
    sides = {spelling("side", name): side for name, side in given.items()}
    armies = _armies([piece for piece in pieces if piece.meaning.role not in ("marker", "ignore")], spelling, warnings)
    for name, army in sorted(armies.items()):
        names = Names()
        units = (
            spelling.respelled(
                replace(_marked(piece, stacks[piece.place]), name=names.unique(piece.name), hex=piece.hex)
            )
            for piece in army
            if piece.meaning.role == "unit"
        )
        sides[name] = _supplied(replace(sides.get(name, Side()), units={unit.name: unit for unit in units}), army)
    return sides


def _armies(pieces: list[PieceOnHex], spelling: "_Spelling", warnings: Warnings) -> dict[str, list[PieceOnHex]]:
    # With no side known at all there is nothing to mislead, and the user can at least see the pieces.
    fallback = "" if any(piece.meaning.side for piece in pieces) else UNKNOWN_SIDE
    sides = [spelling("side", piece.meaning.side or fallback) for piece in pieces]
    present: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for piece, side in zip(pieces, sides, strict=True):
        if side and piece.meaning.role == "unit":
            present[piece.hex][side] += 1
    holders = {hex: units.most_common(1)[0][0] for hex, units in present.items()}
    armies, unknown, in_enemy_hex = defaultdict(list), [], []
    for piece, side in zip(pieces, sides, strict=True):
        is_unit = piece.meaning.role == "unit"
        owner = side if is_unit else side or holders.get(piece.hex, "")  # both sides often share their supply counters
        if owner and piece.meaning.role in ("unit", "transport") and owner != holders.get(piece.hex, owner):
            in_enemy_hex.append(f"{piece.name} ({piece.hex})")  # a position cannot have enemies in one hex
        elif owner:
            armies[owner].append(piece)
        if fallback or not owner:
            unknown.append(piece.kind)
    cause = Message("these kinds have no side, and take no part until you give them one in {file}", file=KINDS)
    warnings.about(cause, sorted(unknown))
    warnings.about(Message("these units share a hex with the enemy, and are left out"), in_enemy_hex)
    return armies


def _marked(piece: PieceOnHex, stack: list[PieceOnHex]) -> Unit:
    """A marker counts for the units under it in its stack. One of stocks or lost steps counts only for the nearest."""
    unit, lost, nearest = piece.meaning.unit, piece.meaning.steps_lost, True
    for above in (each.meaning for each in stack if each.height > piece.height):
        if above.role == "unit":
            nearest = False
            continue
        mark = above.unit
        unit = replace(unit, out_of_supply=True) if mark.out_of_supply else unit
        if mark.mode != "combat":
            shown = unit.shown_face if mark.mode in MARKERS and piece.meaning.two_faced else None
            unit = unit.in_mode(mark.mode, shown)
        if nearest:
            unit, lost = replace(unit, stocks=mark.stocks) if mark.stocks != "full" else unit, lost + above.steps_lost
    lost = min(lost, unit.steps - 1)  # it is still on the map
    return unit.after_loss(lost) if lost else unit


def _supplied(side: Side, army: list[PieceOnHex]) -> Side:
    dumps, sources, extenders = Counter(side.dumps), list(side.sources), list(side.extenders)
    transports = dict(side.transports)
    for piece in army:
        if piece.meaning.role == "transport" and piece.meaning.transport:
            name = part_name(tidy(piece.name) or "Trucks", transports)
            transports[name] = replace(piece.meaning.transport, name=name, hex=piece.hex)
        elif piece.meaning.role == "dump":
            dumps[piece.hex] += piece.meaning.tokens
        elif piece.meaning.role == "source":
            sources.append(piece.hex)
        elif piece.meaning.role == "extender" and piece.meaning.extender:
            extenders.append(replace(piece.meaning.extender, hex=piece.hex))
    return replace(
        side,
        transports=transports,
        dumps=dict(dumps),
        sources=tuple(dict.fromkeys(sources)),
        extenders=tuple(extenders),
    )


class _Spelling:
    """The first spelling of each name, as "Axis" and "axis" would be enemies."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], str] = {}

    def __call__(self, what: str, name: str) -> str:
        return self._first.setdefault((what, fold(name)), name)

    def respelled(self, unit: Unit) -> Unit:
        return replace(
            unit,
            formation=unit.formation and self("formation", unit.formation),
            division=unit.division and self("division", unit.division),
            nation=unit.nation and self("nation", unit.nation),
            hq=unit.hq
            and replace(
                unit.hq,
                division=unit.hq.division and self("division", unit.hq.division),
                nations=unit.hq.nations and tuple(self("nation", nation) for nation in unit.hq.nations),
            ),
        )
