"""What a stored campaign keeps beside its position: officers, replacements and the score."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from etatmajor.campaign.model.position import Position


@dataclass(frozen=True)
class Officer:
    side: str
    name: str
    rank: int = 1
    excused: bool = False

    @property
    def key(self) -> str:
        return f"{self.side}/{self.name}"


@dataclass(frozen=True)
class Books:
    """The replacements and the score are this project's options, not the MCP's rules."""

    officers: Mapping[str, Officer] = field(default_factory=dict)  # those in service, by key
    reserve: Mapping[str, int] = field(default_factory=dict)  # replacement points not yet allotted, by side
    score: Mapping[str, int] = field(default_factory=dict)
    ended: bool = False
    winner: str | None = None


def open_books(position: Position) -> Books:
    """An officer has the highest rank of those given, and is excused if all his or her formations are."""
    officers: dict[str, Officer] = {}
    for formation in position.formations.values():
        if formation.officer:
            new = Officer(formation.side, formation.officer, formation.rank, formation.excused)
            old = officers.get(new.key, new)
            officers[new.key] = replace(new, rank=max(old.rank, new.rank), excused=old.excused and new.excused)
    return Books(dict(sorted(officers.items())), dict.fromkeys(position.sides, 0), dict.fromkeys(position.sides, 0))


def objectives_held(position: Position, side: str) -> int:
    return sum(points for region, points in position.settings.objectives.items() if position.owners[region] == side)


def after_turn(books: Books, position: Position) -> Books:
    """Each side scores the objectives that it owns as the turn ends, and receives its replacements."""
    return replace(
        books,
        reserve={side: points + position.settings.replacements.get(side, 0) for side, points in books.reserve.items()},
        score={side: points + objectives_held(position, side) for side, points in books.score.items()},
    )


def leader(books: Books) -> str | None:
    best = [side for side, points in books.score.items() if points == max(books.score.values())]
    return best[0] if len(best) == 1 else None


def is_past_its_end(position: Position) -> bool:
    return position.settings.end_date is not None and position.date > position.settings.end_date
