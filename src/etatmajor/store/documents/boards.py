"""A supply board as a document.

| Key of a step | Content |
| `map`, `pieces` | Two texts of a position file: one with its map and costs, and one with all the rest. |
| `scan` | Null, or the fields of a `Scan`. |
| `phase` | If any: the `side`, `tokens` and `rolls` (hex, roll, modifier, steps lost) of the last one. |
| `vassal` | If any: the texts of `pieces.toml` and `map.toml`. The module is the document's file `module.vmod`. |
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Concatenate, NamedTuple, ParamSpec

from etatmajor import supply
from etatmajor.core import Dice, Message, refusal
from etatmajor.formats.spreadsheets.supply import Units
from etatmajor.formats.supply import stored
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.supply.uploads import scan_from
from etatmajor.formats.supply.writing import pieces_to_data, position_to_data
from etatmajor.formats.validation import Source
from etatmajor.store.documents.content import Content, Files
from etatmajor.supply import Map, Position, Trace
from etatmajor.supply.editing.fitting import Point, fit
from etatmajor.supply.editing.map import change_map
from etatmajor.supply.map import MapImage

MODULE = "module.vmod"
# Lower than the limits of a file: a link is enough to have the server trace a board.
MOST_HEXES, MOST_UNITS, MOST_EFFORT = 60_000, 10_000, 300_000

P = ParamSpec("P")


class Scan(NamedTuple):
    file: str  # of the document
    type: str
    size: Point
    first: Point | None  # the centres of the first and last hex, in pixels
    last: Point | None


class Board(Content):
    kind = "supply"
    read_with = (MODULE,)

    @classmethod
    def new(cls, position: Position) -> "Board":
        """From a position that was read from a file. If that is only a map, it is given sides to show."""
        sides = position.sides or {"A": supply.Side(), "B": supply.Side()}
        bare = replace(change_map(position, image=None, file=None), sides=sides)
        return cls({})._having(bare).with_scan(position.map.image)

    @cached_property
    def map(self) -> Map:
        return stored.map_from_stored(self.data["map"])

    @cached_property
    def position(self) -> Position:
        """Without its scan. A board has no secrets, so this is every reader's view."""
        return stored.pieces_from_stored(self.data["pieces"], self.map)

    @cached_property
    def _traces(self) -> dict[str, Trace]:
        return {}

    @property
    def scan(self) -> Scan | None:
        return Scan(**self.data["scan"]) if self.data.get("scan") else None

    @property
    def vassal(self) -> dict[str, str] | None:
        """What the next save is read with."""
        return self.data.get("vassal")

    @property
    def map_key(self) -> str:
        """It changes whenever the map or its scan does."""
        return hashlib.sha256(f"{self.data['map']}{self.data['scan']}".encode()).hexdigest()[:16]

    def last_phase(self, side: str) -> Mapping[str, Any] | None:
        phase = self.data.get("phase")
        return phase if phase and phase["side"] == side else None

    def side(self, wanted: str | None, strict: bool = False) -> str:
        """The one asked for, or else the first. A change must be `strict`, or it would go to the wrong side."""
        if wanted and strict:
            return self.position.side_name(wanted)
        return wanted if wanted and wanted in self.position.sides else next(iter(self.position.sides))

    def trace(self, side: str) -> Trace:
        if side not in self._traces:
            self._traces[side] = supply.trace(self.position, side)
        return self._traces[side]

    def whole(self, files: Callable[[str], Files]) -> Position:
        """With its scan, which `files` fetches by name."""
        if not (scan := self.scan):
            return self.position
        image = scan_from(files(scan.file)[scan.file], scan.file)
        first, last = (end and (end[0], end[1]) for end in (scan.first, scan.last))
        return change_map(self.position, image=replace(image, first=first, last=last))

    def edited(self, edit: Callable[Concatenate[Position, P], Position], *given: P.args, **named: P.kwargs) -> "Board":
        position = edit(self.position, *given, **named)
        _check_size(position)
        if position.map is self.map:
            return self._having(position_from(Source(pieces_to_data(position)), on=self.map))
        made = self._having(position_from(Source(position_to_data(position))))
        return made if made.map.grid == self.map.grid else made._fitted_to(None, None)

    def changed(self, side: str, *changes: supply.Change) -> "Board":
        """The rules check these changes themselves, and make again only the searches that they touch."""
        after = supply.what_if(self.trace(side), *changes).after
        made = self._having(after.position)
        made._traces[side] = after
        return made

    def after_phase(self, side: str, dice: Dice) -> "Board":
        result = supply.trace(self.position, side, dice=dice)
        rolls = [[hex, check.roll, check.modifier, check.lost] for hex, check in result.attrition.items()]
        phase = {"side": side, "rolls": rolls, "tokens": sum(result.tokens.values())}
        return self._having(supply.after_phase(result), phase=phase)

    def fitted(self, clicks: Mapping[str, Point]) -> "Board":
        found = fit(self.map, clicks)
        return self.edited(change_map, grid=found.grid)._fitted_to(found.first, found.last)

    def with_scan(self, image: MapImage | None) -> "Board":
        if image is None:
            return self._having(self.position, scan=None)
        file = f"scan-{hashlib.sha256(image.data).hexdigest()[:20]}"
        scan = Scan(file, image.media_type, image.size, image.first, image.last)
        return self._having(self.position, {scan.file: image.data}, scan=scan._asdict())

    def from_vassal(self, remembered: Mapping[str, str], module: bytes | None) -> "Board":
        return self._having(self.position, {MODULE: module} if module else {}, vassal=remembered, phase=None)

    def _fitted_to(self, first: Point | None, last: Point | None) -> "Board":
        return self._having(self.position, scan=self.scan and self.scan._replace(first=first, last=last)._asdict())

    def _having(self, position: Position, files: Files | None = None, **data: object) -> "Board":
        _check_size(position)
        if not self.data or position.map is not self.map:
            data["map"] = stored.map_to_stored(position.map)
        if not self.data or position is not self.position:
            data["pieces"] = stored.pieces_to_stored(position)
        made = Board(self.data | data, {**self.files, **(files or {})})
        made.map, made.position = position.map, position
        return made

    def reuse(self, other: "Board") -> None:
        if other.data["map"] == self.data["map"]:
            self.map = other.map

    def table(self, name: str) -> Units | None:
        return Units(self.position) if name == "units" else None

    def with_table(self, result: Position, files: Files) -> "Board":
        return self.edited(lambda _: result)


def _check_size(position: Position) -> None:
    units = sum(len(side.units) for side in position.sides.values())
    if len(position.map.grid.cells) > MOST_HEXES or units > MOST_UNITS:
        cause = Message(
            "a board on the site has at most {hexes} hexes and {units} units; the commands take more",
            hexes=MOST_HEXES,
            units=MOST_UNITS,
        )
        raise refusal(cause)
    if position.settings.plan_effort > MOST_EFFORT:
        raise refusal(Message("on the site, this is at most {most}", most=MOST_EFFORT), "settings.plan_effort")
