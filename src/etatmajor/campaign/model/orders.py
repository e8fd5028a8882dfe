"""C4: an order, the words that it is made of, and its refusal."""

import datetime
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto

from etatmajor.core import Message


class Posture(StrEnum):
    """C14: how large an enemy a formation is willing to fight, from none to any."""

    DISCREET = auto()
    CAUTIOUS = auto()
    REGULAR = auto()
    BRAVE = auto()
    HEROIC = auto()


class Attitude(StrEnum):
    AUTONOMOUS = "A"  # it counts only itself, and fights alone
    CONCERTED = "C"  # it counts its friends in the region, and fights beside them


class Way(StrEnum):
    LAND = auto()
    SEA = auto()
    AIR = auto()


class Standing(StrEnum):
    """C31: what an order says about the turns after this one."""

    HOLD = auto()
    MARCH = auto()
    END = auto()  # it only ends the standing order, and is no order for the turn


# The members by their values. A turn looks up every order's, and calling an enum is slow.
POSTURES = {posture.value: posture for posture in Posture}
ATTITUDES = {attitude.value: attitude for attitude in Attitude}
WAYS = {way.value: way for way in Way}
LAND = Way.LAND  # so is looking in one


@dataclass(frozen=True, slots=True)
class Order:
    """C4: what one formation is to do this turn. A member's string will do for it, and any other is refused."""

    side: str
    number: int
    posture: Posture | str
    attitude: Attitude | str
    to: tuple[str, ...] = ()  # region ids; none to hold
    by: Way | str = Way.LAND
    line: int = 0
    text: str = ""  # as it was written
    time: datetime.datetime | None = None  # of posting, with its zone
    author: str = ""  # who posted it, where its source says
    source: str = ""  # C31: "standing" or "computer", if no one typed it for this turn
    reason: Message | None = None  # the computer's, in which `region` and `to` are ids
    doubt: Message | None = field(default=None, compare=False)  # why it may not be what its officer meant
    standing: Standing | str = ""  # C31; empty for an order that lasts one turn
    goal: str | None = None  # where a march leads. The rules then work out `to`

    @property
    def key(self) -> str:
        return f"{self.side}/{self.number}"

    @property
    def posted(self) -> tuple[float, float]:
        """C6: by time, then by line. Orders with no time come after those with one, and those of C31 come last."""
        if self.source:
            return math.inf, math.inf
        return self.time.timestamp() if self.time else math.inf, self.line

    @property
    def said(self) -> tuple[object, ...]:
        """What it says, however and whenever it was written."""
        return self.side, self.number, self.posture, self.attitude, self.by, self.goal or self.to, self.standing

    def is_same(self, other: "Order | None") -> bool:
        return other is not None and self.said == other.said


@dataclass(frozen=True, slots=True)
class Refusal:
    """An order that does not count, and why."""

    side: str
    line: int
    text: str
    cause: Message
    rule: str = "C4"


@dataclass(frozen=True, slots=True)
class Caution:
    """An order that is taken, but that someone should look at."""

    side: str
    line: int
    text: str
    cause: Message


def doubts(orders: Iterable[Order]) -> list[Caution]:
    return [Caution(order.side, order.line, order.text, order.doubt) for order in orders if order.doubt]
