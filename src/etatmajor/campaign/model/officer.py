"""An officer of a stored campaign."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Officer:
    side: str
    name: str
    rank: int = 1
    excused: bool = False
    computer: bool = False  # C31: the computer plays in his or her place
    points: int = 0  # C33: read them with `careers.points_of`

    @property
    def key(self) -> str:
        return f"{self.side}/{self.name}"
