"""The mutable state of one turn or one settlement: its pieces, the owners, and the rulings so far."""

import math
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, Unpack

from etatmajor.campaign.model.orders import LAND, Posture
from etatmajor.campaign.model.outcome import Move, MoveKind
from etatmajor.campaign.model.position import Formation, Position
from etatmajor.campaign.model.rulings import CampaignRuling, Code, Facts
from etatmajor.campaign.model.settings import Settings
from etatmajor.core.rulings import Ruling, new_ruling

NEVER = (math.inf, math.inf)  # the time of an order that was not given
_DISCREET = Posture.DISCREET  # an enum is slow to look in


class Piece:
    """A formation during one command."""

    __slots__ = (
        "by", "came_from", "claim", "concerted", "formation", "key", "manoeuvre", "moved", "path", "place", "points",
        "posted", "posture", "region", "side", "size", "territorial", "verdicts", "withdrew",
    )  # fmt: skip

    def __init__(self, formation: Formation, settings: Settings) -> None:
        self.formation = formation
        self.key = formation.key
        self.side = formation.side
        self.size = formation.size
        self.manoeuvre = settings.manoeuvre[formation.type]
        self.territorial = formation.type == "territorial"
        self.region = formation.region
        # C4: what it does with no order.
        self.posture = _DISCREET
        self.concerted = False
        self.by = LAND
        self.path: tuple[str, ...] = ()
        self.posted: tuple[float, float] = NEVER
        # C6: the lower claim goes first, and equal claims are a tie. No two places are equal.
        self.claim: tuple[Any, ...] = ()
        self.place = 0
        self.points = settings.movement_points
        self.moved = False
        self.withdrew = False
        self.verdicts: tuple[str, ...] = ()  # the umpire's
        self.came_from: str | None = None  # the region that it last left by land


by_place, _side = attrgetter("place"), attrgetter("side")


class Board:
    def __init__(self, position: Position) -> None:
        self.position = position
        self.settings = position.settings
        self.regions = position.map.regions
        self.owners = dict(position.owners)
        self.changed_hands: set[str] = set()
        self.at_war = set(position.at_war)
        self.continued = set(position.continued)
        self.pieces = {key: Piece(formation, self.settings) for key, formation in position.formations.items()}
        self.stacks: defaultdict[str, list[Piece]] = defaultdict(list)
        self.rulings: list[CampaignRuling] = []
        self.moves: list[Move] = []
        self.sent_to: dict[str, str] = {}  # where the umpire has a formation withdraw
        self._ties: set[tuple[str, str]] = set()
        for piece in self.pieces.values():
            if piece.region:
                self.stacks[piece.region].append(piece)

    def put(self, piece: Piece, region: str | None) -> None:
        if piece.region:
            self.stacks[piece.region].remove(piece)
        if region:
            self.stacks[region].append(piece)
        piece.region = region

    def displace(self, piece: Piece, region: str, kind: MoveKind) -> None:
        """A move that was not ordered. It ends any entrenchment."""
        assert piece.region is not None
        self.moves.append(Move(piece.key, kind, (piece.region, region)))
        self.put(piece, region)
        piece.withdrew = True
        piece.formation = piece.formation.changed(region=region, entrenched=False, still=0)

    def remove(self, piece: Piece) -> None:
        self.put(piece, None)
        del self.pieces[piece.key]

    def load(self, side: str, region: str) -> int:
        return sum(piece.size for piece in self.stacks.get(region, ()) if piece.side == side)

    def holds_both(self, region: str) -> bool:
        return len({*map(_side, self.stacks.get(region, ()))}) > 1

    def owns_neighbour(self, side: str, region: str) -> bool:
        return side in map(self.owners.__getitem__, self.regions[region].borders)

    def order_by_claim(self, pieces: Iterable[Piece]) -> list[Piece]:
        """C6: give the pieces their places. A tie goes to the lower number, then to the side listed first."""
        second = self.position.sides[1]
        ordered = sorted(pieces, key=lambda piece: 2 * piece.formation.number + (piece.side == second))
        ordered.sort(key=attrgetter("claim"))
        for place, piece in enumerate(ordered):
            piece.place = place
        return ordered

    def flag_tie(self, first: Piece, second: Piece, rule: str, region: str | None) -> None:
        """Call where processing order decided between two pieces: if only a tie did, the umpire is told."""
        if first.claim == second.claim and (first.key, second.key) not in self._ties:
            self._ties.add((first.key, second.key))
            # A tie with an enemy would tell that enemy's rank and the line of its order.
            seen_by = (first.side,) if first.side == second.side else ()
            facts: Facts = {"region": region, "other": second.key, "under": rule}
            self.rulings.append(Ruling("C6", Code.TIE, first.key, facts, seen_by))

    def rule(self, rule: str, code: Code, piece: Piece, hidden: Facts | None = None, **facts: Unpack[Facts]) -> None:
        """A ruling for the piece's own side. Of the enemy, `facts` may hold only sizes and what that side saw."""
        self.rulings.append(new_ruling(rule, code, piece.key, facts, (piece.side,), hidden or {}))

    def tell(
        self, sides: tuple[str, ...], rule: str, code: Code, about: Piece | None = None, **facts: Unpack[Facts]
    ) -> None:
        """A ruling for the given sides; with none, it is for the umpire alone."""
        self.rulings.append(new_ruling(rule, code, about.key if about else None, facts, sides, {}))

    def seen_leaving(self, piece: Piece, region: str) -> None:
        """C27: the enemy sees it go, but neither why nor where."""
        self.tell((self.position.enemy_of(piece.side),), "C27", Code.SEEN_LEAVING, piece, region=region)
