"""The game's words and numbers in a language."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache

from etatmajor.core import Message, Term, fold, terms
from etatmajor.core.numbers import figure
from etatmajor.reports.language import Language
from etatmajor.supply import Position

Number = float | Fraction

STATUSES = {
    "draw": Term("supply status", "draws"),
    "throw": Term("supply status", "is thrown to"),
    "eats": Term("supply status", "eats off the map"),
    "out": Term("supply status", "out of supply"),
}
MODES = {
    "combat": Term("mode", "combat mode"),
    "move": Term("mode", "move mode"),
    "strat": Term("mode", "strat mode"),
    "reserve": Term("mode", "reserve mode"),
    "disorganized": Term("mode", "disorganized mode"),
    "exploit": Term("mode", "exploit mode"),
}
FACES = {"combat": Term("face", "combat face"), "move": Term("face", "move face")}
STOCKS = {"full": Term("stocks", "full"), "low": Term("stocks", "low"), "exhausted": Term("stocks", "exhausted")}
MOBILITIES = {"leg": Term("mobility", "leg"), "track": Term("mobility", "track"), "truck": Term("mobility", "truck")}
# A map names its own kinds. These usual ones are translated; any other is shown as it is written.
_KINDS = {
    **terms("hex kind", ("open", "desert", "hills", "rough", "mountain", "lava", "woods", "forest", "swamp", "city")),
    **terms("hex kind", ("lake", "sea", "river", "stream", "wadi", "escarpment", "road", "trail")),
    "major river": Term("hex kind", "major river"),
    "void": Term("hex kind", "off the map"),
    "rail": Term("hex kind", "railway"),
}
# The titles and notes of the bundled positions. A user's own are shown as they are written.
_CAPTIONS = terms(
    "example",
    (
        "Levant, June 1941",
        "Our own map, made with Natural Earth: not that of the published game.",
        "Lesson 1: a direct draw",
        "Lesson 2: a throw",
        "Lesson 3: a formation",
    ),
)


class Words:
    def __init__(self, position: Position, language: Language | None = None) -> None:
        self.position = position
        self.language = language = language or Language()
        self.say, self.show, self.join, self.count = language.say, language.show, language.join, language.count
        self.points = cache(self._points)  # every unit's sentence has one of a few

    def title(self) -> str:
        return self._caption(self.position.title)

    def note(self) -> str:
        return self._caption(self.position.note)

    def _caption(self, text: str | None) -> str:
        return self.language.show(_CAPTIONS.get(text, text)) if text else ""

    def header(self, columns: Mapping[str, Message]) -> list[str]:
        return list(map(self.show, columns.values()))

    def place(self, hex: str) -> str:
        """A hex, with the name of its place if it has one."""
        name = self.position.map.place_at.get(hex)
        return f"{name} ({hex})" if name else hex

    def places(self, hexes: Iterable[str]) -> str:
        return self.join(map(self.place, hexes))

    def kind(self, kind: str) -> str:
        return self.show(_KINDS.get(fold(kind), kind))

    def gauge(self, gauge: str) -> str:
        return {"standard": self.say("standard gauge"), "narrow": self.say("narrow gauge")}.get(gauge, gauge)

    def side(self, side: str) -> str:
        """Two sides never look alike, even if one is named as the other is translated."""
        shown = self.show(self.position.side_label(side))
        return side if any(fold(shown) == fold(other) for other in self.position.sides if other != side) else shown

    def kinds(self, kinds: Iterable[str]) -> str:
        return " + ".join(map(self.kind, kinds))

    def status(self, status: str) -> str:
        return self.show(STATUSES[status])

    def _points(self, number: Number, mobility: str) -> str:
        values = {"number": figure(number), "mobility": MOBILITIES[mobility]}
        count = math.floor(number) if self.language.code == "fr" else math.ceil(number)  # 1½ is singular in French
        return self.count("{number} {mobility} point", "{number} {mobility} points", count, **values)

    def re(self, number: Number) -> str:
        return self.say("{number} RE", number=figure(number))

    def hexes(self, count: int) -> str:
        return self.count("{n} hex", "{n} hexes", count)

    def units(self, count: int) -> str:
        return self.count("{n} unit", "{n} units", count)

    def tokens(self, count: int) -> str:
        return self.count("{n} token", "{n} tokens", count)

    def stock(self, tokens: int) -> str:
        """A dump's stock in supply points and tokens, as its marker shows it."""
        return " + ".join(self._points_and_rest(tokens, self.tokens))

    def sp(self, tokens: int) -> str:
        """Tokens as players say them: "5 SP 1T"."""
        return " ".join(self._points_and_rest(tokens, lambda rest: self.say("{n}T", n=rest)))

    def _points_and_rest(self, tokens: int, say_rest: Callable[[int], str]) -> Iterator[str]:
        points, rest = divmod(tokens, self.position.settings.tokens_per_point)
        if points:
            yield self.say("{n} SP", n=points)
        if rest or not points:
            yield say_rest(rest)

    def transport_points(self, count: int) -> str:
        return self.count("{n} point", "{n} points", count)

    def some(self, names: Iterable[str], most: int = 8) -> str:
        """A list, cut short if it is long."""
        names = list(names)
        if len(names) <= most + 1:
            return self.join(names)
        return self.join([*names[:most], self.count("{n} other", "{n} others", len(names) - most)])
