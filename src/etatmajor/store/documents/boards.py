"""A supply board as a document.

| Key of a step | Content |
| `map`, `pieces` | Two texts of a position file: one with its map and costs, and one with all the rest. |
| `scan` | Null, or the fields of a `Scan`. |
| `phase` | If any: the `side`, `tokens` and `rolls` (hex, roll, modifier, steps lost) of the last one. |
| `phases` | If any: the side and the file of each phase that was run, as `board_phases` keeps them. |
| `just_run` | If any: by side, the number of its phase, until anything but a phase or a loss changes the board. |
| `lost_stations` | If any: by hex, the owner of each station that was rubbed out, while only the map has changed. |
| `breakout` | If any: the `side`, `turn` and `rolls` (unit, die, turns away) of the last one. |
| `save`, `renamed` | If any: the pieces of the last VASSAL save, and rows of a name there and its name here. |
| `vassal` | If any: the texts of `pieces.toml` and `map.toml`. The module is the document's file `module.vmod`. |
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Concatenate, NamedTuple, ParamSpec

from etatmajor import supply
from etatmajor.core import Dice, Message, Problem, refusal, refuse
from etatmajor.formats.spreadsheets.supply import Units
from etatmajor.formats.supply import stored
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.supply.sides import check_counts
from etatmajor.formats.supply.uploads import scan_from
from etatmajor.formats.supply.writing import pieces_to_data, position_to_data
from etatmajor.formats.validation import Source
from etatmajor.store.documents import board_phases
from etatmajor.store.documents.board_phases import Fetch, Listed, Phase
from etatmajor.store.documents.content import Content, Files
from etatmajor.supply import Map, Position, Settings, Trace, Unit
from etatmajor.supply.editing.fitting import Point, fit
from etatmajor.supply.editing.losses import cancel_loss, check_debtors_stay, check_nothing_owed
from etatmajor.supply.editing.map import change_map
from etatmajor.supply.editing.next_save import Merged, Name, Renamed, next_save
from etatmajor.supply.editing.pieces import set_sides, set_unit
from etatmajor.supply.editing.summary import summary
from etatmajor.supply.logistics.ledger import record_edits
from etatmajor.supply.logistics.transport import check_transports
from etatmajor.supply.map import MapImage
from etatmajor.supply.position import RailControl
from etatmajor.supply.stations import lost_stations, owner_of

MODULE = "module.vmod"
_POSITION = ("map", "pieces")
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
    _summary: Message | None = None

    @classmethod
    def new(cls, position: Position) -> "Board":
        """From a position that was read from a file. If that is only a map, it is given sides to show."""
        sides = position.sides or {"A": supply.Side(), "B": supply.Side()}
        bare = replace(change_map(position, image=None, file=None), sides=sides)
        return cls({})._with_position(bare).with_scan(position.map.image)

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

    @cached_property
    def _loaded(self) -> dict[Listed, Phase]:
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

    @property
    def lost_stations(self) -> Mapping[str, str]:
        """By hex, the side that owned each station that has just been rubbed out."""
        lost: Mapping[str, str] = self.data.get("lost_stations", {})
        return {hex: side for hex, side in lost.items() if not owner_of(self.position, hex)}

    def last_phase(self, side: str) -> Mapping[str, Any] | None:
        phase = self.data.get("phase")
        return phase if phase and phase["side"] == side else None

    @property
    def phases(self) -> list[Listed]:
        """Those that were run. The first is number 1."""
        return [Listed(*each) for each in self.data.get("phases", ())]

    def just_run(self, side: str) -> int | None:
        """The number of that side's phase, if the board is still as it left it."""
        number: int | None = self.data.get("just_run", {}).get(side)
        return number

    def phase(self, number: int, fetch: Fetch) -> Phase:
        if (listed := self.phases[number - 1]) not in self._loaded:
            self._loaded.clear()  # each holds its searches
            self._loaded[listed] = board_phases.load(listed, fetch, self.data["map"], self.map)
        return self._loaded[listed]

    def side(self, wanted: str | None, strict: bool = False) -> str:
        """The one asked for, or else the first. A change must be `strict`, or it would go to the wrong side."""
        if wanted and strict:
            return self.position.side_name(wanted)
        return wanted if wanted and wanted in self.position.sides else next(iter(self.position.sides))

    def trace(self, side: str) -> Trace:
        if side not in self._traces:
            self._traces[side] = supply.trace(self.position, side)
        return self._traces[side]

    def whole(self, files: Fetch) -> Position:
        """With its scan, which `files` fetches by name."""
        if not (scan := self.scan):
            return self.position
        image = scan_from(files(scan.file)[scan.file], scan.file)
        first, last = (end and (end[0], end[1]) for end in (scan.first, scan.last))
        return change_map(self.position, image=replace(image, first=first, last=last))

    def edited(self, edit: Callable[Concatenate[Position, P], Position], *given: P.args, **named: P.kwargs) -> "Board":
        return self._checked(record_edits(self.position, edit(self.position, *given, **named)))

    def played(self, position: Position, summary: Message, **data: object) -> "Board":
        """After an act of logistics, which its own rule has checked. `summary` names it for Undo."""
        check_debtors_stay(self.position, position)
        made = self._with_position(record_edits(self.position, position), None, **data)
        made._summary = summary
        return made

    def _checked(self, position: Position) -> "Board":
        _check_size(position)
        check_debtors_stay(self.position, position)
        if position.map is self.map:
            return self._with_position(position_from(Source(pieces_to_data(position)), on=self.map))
        made = self._with_position(position_from(Source(position_to_data(position))))
        return made if made.map.grid == self.map.grid else made._fitted_to(None, None)

    def tried(self, side: str, *changes: supply.Change) -> Trace:
        """The rules check these changes themselves, and work out again only what they touch."""
        after = supply.what_if(self.trace(side), *changes).after
        check_debtors_stay(self.position, after.position)
        check_transports(after.position)
        return after

    def changed(self, side: str, *changes: supply.Change) -> "Board":
        after = self.tried(side, *changes)
        made = self._with_position(after.position)
        made._traces[side] = after
        return made

    def after_phase(self, side: str, dice: Dice) -> "Board":
        check_nothing_owed(self.position.sides[side])
        result = supply.trace(self.position, side, dice=dice)
        rolls = [[hex, check.roll, check.modifier, check.lost] for hex, check in result.attrition.items()]
        phase = {"side": side, "rolls": rolls, "tokens": result.spent}
        listed, files = board_phases.record(result, self.data["map"], self.data["pieces"])
        phases = [list(each) for each in (*self.phases, listed)]
        just_run = self.data.get("just_run", {}) | {side: len(phases)}
        return self._with_position(supply.after_phase(result), files, phase=phase, phases=phases, just_run=just_run)

    def after_loss(self, side: str, unit: str) -> "Board":
        return self._within_phase(supply.take_losses(self.position, side, {unit: 1}))

    def without_loss(self, side: str, hex: str) -> "Board":
        return self._within_phase(cancel_loss(self.position, side, hex))

    def _within_phase(self, position: Position) -> "Board":
        return self._with_position(position, just_run=self.data.get("just_run", {}))

    def with_unit(self, old: Name, side: str, unit: Unit) -> "Board":
        """The next save still finds a unit that is renamed. The name of a new one was ""."""
        made = self.edited(set_unit, *old, side, unit)
        return made._renaming({old: (side, unit.name)} if old[1] else {})

    def with_sides(self, sides: Sequence[tuple[str, Sequence[str]]], rail_control: RailControl) -> "Board":
        made = self._checked(set_sides(self.position, sides, rail_control))
        pairs = zip(self.position.sides.items(), made.position.sides, strict=False)
        return made._renaming({(old, unit): (new, unit) for (old, own), new in pairs for unit in ("", *own.units)})

    @property
    def _renamed(self) -> Renamed:
        return {(side, unit): (to, name) for side, unit, to, name in self.data.get("renamed", ())}

    def _renaming(self, names: Renamed) -> "Board":
        if not self.vassal or not (names := {old: new for old, new in names.items() if old != new}):
            return self
        known = {name: saved for saved, name in self._renamed.items()}
        renamed = {**self._renamed, **{known.get(old, old): new for old, new in names.items()}}
        return self._with_position(self.position, renamed=_rows(renamed))

    def fitted(self, clicks: Mapping[str, Point]) -> "Board":
        found = fit(self.map, clicks)
        return self.edited(change_map, grid=found.grid)._fitted_to(found.first, found.last)

    def with_scan(self, image: MapImage | None) -> "Board":
        if image is None:
            return self._with_position(self.position, scan=None)
        file = f"scan-{hashlib.sha256(image.data).hexdigest()[:20]}"
        scan = Scan(file, image.media_type, image.size, image.first, image.last)
        return self._with_position(self.position, {scan.file: image.data}, scan=scan._asdict())

    def with_next_save(self, save: Position) -> tuple["Board", Merged]:
        earlier = stored.pieces_from_stored(text, self.map) if (text := self.data.get("save")) else None
        merged = next_save(self.position, save, earlier, self._renamed)
        position = record_edits(self.position, merged.position, "import")
        made = self._with_position(position_from(Source(position_to_data(position))), renamed=_rows(merged.renamed))
        return made if made.map.grid == self.map.grid else made._fitted_to(None, None), merged

    def from_vassal(self, save: Position, remembered: Mapping[str, str], module: bytes | None) -> "Board":
        files = {MODULE: module} if module else {}
        return self._with_position(
            self.position, files, vassal=remembered, save=stored.pieces_to_stored(save), phase=None
        )

    def in_place_of(self, old: "Board") -> "Board":
        """The phases that were run stay readable."""
        return self._with_position(self.position, phases=old.data.get("phases", []))

    def _fitted_to(self, first: Point | None, last: Point | None) -> "Board":
        return self._with_position(
            self.position, scan=self.scan and self.scan._replace(first=first, last=last)._asdict()
        )

    def _with_position(self, position: Position, files: Files | None = None, **data: object) -> "Board":
        _check_size(position)
        if not self.data or position.map is not self.map:
            data["map"] = stored.map_to_stored(position.map)
        if not self.data or position is not self.position:
            data["pieces"] = stored.pieces_to_stored(position)
        changed = [key for key in _POSITION if self.data and data.get(key, self.data[key]) != self.data[key]]
        if changed and self.data.get("just_run"):
            data.setdefault("just_run", {})
        if changed and ((lost := lost_stations(self.position, position)) or self.data.get("lost_stations")):
            # A line is rubbed out in several strokes, and the next one must not take the warning away.
            data["lost_stations"] = {**self.lost_stations, **lost} if "map" in changed else lost
        made = Board(self.data | data, {**self.files, **(files or {})})
        made.map, made.position = position.map, position
        return made

    def reuse(self, other: "Board") -> None:
        if other.data["map"] == self.data["map"]:
            self.map = other.map

    def megabytes(self) -> float:
        if not (traces := [*self._traces.values(), *(phase.trace for phase in self._loaded.values())]):
            return 0
        searched = sum(len(search.cost) for trace in traces for search in trace.survey.field.searches.values())
        units = sum(len(side.units) for side in self.position.sides.values())
        return (900 * len(self.map.grid.cells) + 80 * searched + 1500 * units * len(traces)) / 2**20

    def summary(self, earlier: "Board") -> Message:
        def differs(key: str) -> bool:
            return (self.data.get(key) or None) != (earlier.data.get(key) or None)

        if self._summary:
            return self._summary
        if differs("phases"):
            return Message("supply phase of {side}", side=self.position.side_label(self.phases[-1].side))
        if differs("save") or differs("vassal") or (differs("map") and self.position.title != earlier.position.title):
            return Message("import of a file")
        if differs("map"):
            return Message("change to the map")
        if differs("scan"):
            return Message("change to the scan")
        return summary(earlier.position, self.position) or super().summary(earlier)

    def table(self, name: str) -> Units | None:
        return Units(self.position) if name == "units" else None

    def with_table(self, result: Position, files: Files) -> "Board":
        return self.edited(lambda _: result)


def _rows(renamed: Renamed) -> list[list[str]]:
    return [[*saved, *name] for saved, name in renamed.items() if saved != name]


def settings_problems(settings: Settings) -> list[Problem]:
    """Those that a file would not have."""
    cause = Message("on the site, this is at most {most}", most=MOST_EFFORT)
    return [Problem(cause, "settings.plan_effort")] if settings.plan_effort > MOST_EFFORT else []


def _check_size(position: Position) -> None:
    units = sum(len(side.units) for side in position.sides.values())
    if len(position.map.grid.cells) > MOST_HEXES or units > MOST_UNITS:
        cause = Message(
            "a board on the site has at most {hexes} hexes and {units} units; the commands take more",
            hexes=MOST_HEXES,
            units=MOST_UNITS,
        )
        raise refusal(cause)
    check_counts(position)
    refuse(settings_problems(position.settings))
