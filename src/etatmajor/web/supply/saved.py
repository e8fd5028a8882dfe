"""A board as it is saved. What it was parsed to is kept between requests.

| Key of a step | Content |
| `map`, `pieces` | Two texts of a position file: one with its map and costs, and one with all the rest. |
| `scan` | Null, or the name of the work's `file`, its `type` and `size`, and the `first` and `last` hex in pixels. |
| `phase` | If any: the `side`, `tokens` and `rolls` (hex, roll, modifier, steps lost) of the last one. |
| `vassal` | If any: the texts of `pieces.toml` and `map.toml`. The module is the work's file `module.vmod`. |
"""

import hashlib
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from django.db import transaction

from etatmajor import supply
from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message
from etatmajor.formats.supply import parse_position, position_to_toml
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.supply.uploads import scan_from
from etatmajor.formats.supply.writing import pieces_to_toml
from etatmajor.formats.toml import parse_toml
from etatmajor.formats.validation import Source
from etatmajor.store.club.models import Person, Work
from etatmajor.store.documents import storage
from etatmajor.supply import Map, Position, Trace
from etatmajor.supply.map import MapImage
from etatmajor.web.common import time_limit

KIND = "supply"
MOST_SCANS = 10  # the earlier ones stay, for undo
# Lower than the limits of a file: a link is enough to have the server trace a board.
MOST_HEXES, MOST_UNITS, MOST_EFFORT = 60_000, 10_000, 300_000

Data = dict[str, Any]


@dataclass
class Board:
    """`position` has no scan: that is a file of the work, described by `data["scan"]`."""

    work: Work
    data: Data
    position: Position
    traces: dict[str, Trace] = field(default_factory=dict)
    new_files: Mapping[str, bytes] = field(default_factory=dict)  # to be saved with it

    def trace(self, side: str) -> Trace:
        if side not in self.traces:
            self.traces[side] = supply.trace(self.position, side)
        return self.traces[side]

    def side(self, wanted: str | None) -> str:
        """The one asked for, or else the first."""
        return wanted if wanted and wanted in self.position.sides else next(iter(self.position.sides))

    def having(self, position: Position, **data: object) -> "Board":
        check_size(position)
        map = self.data["map"] if position.map is self.position.map else _map_text(position.map)
        return Board(self.work, self.data | {"map": map, "pieces": pieces_to_toml(position), **data}, position)

    def with_pieces(self, text: str) -> "Board":
        return self.having(position_from(Source.from_toml(text), on=self.position.map))

    def changed(self, side: str, *changes: supply.Change) -> "Board":
        """Only the searches that the changes touch are made again."""
        after = supply.what_if(self.trace(side), *changes).after
        return replace(self.having(after.position), traces={side: after})

    def edited(self, edit: Callable[[Data], object]) -> "Board":
        """`edit` changes the keys of the position's file, which then passes the checks of any file."""
        keys = parse_toml(position_to_toml(self.position))
        edit(keys)
        return self.having(position_from(Source(keys)))

    def replaced(self, position: Position, **data: object) -> "Board":
        """By a position that brings its own scan, or none."""
        check_size(position)
        image, scans = position.map.image, {name for name in storage.file_names(self.work) if name.startswith("scan")}
        if image and len(scans | {_file_name(image)}) > MOST_SCANS:
            raise refusal(Message("a board takes {most} scans; download it and start a new one", most=MOST_SCANS))
        return replace(self.having(_bare(position), scan=_described(image), **data), new_files=_files(image))

    def whole(self) -> Position:
        """With its scan."""
        if not (scan := self.data["scan"]):
            return self.position
        image = scan_from(storage.files_of(self.work, scan["file"])[scan["file"]], scan["file"])
        first, last = (scan[end] and tuple(scan[end]) for end in ("first", "last"))
        return replace(self.position, map=replace(self.position.map, image=replace(image, first=first, last=last)))


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)  # a trace fills its tables as it is read
    board: Board | None = None


@lru_cache(maxsize=8)
def _slot(token: str) -> _Slot:
    return _Slot()


@contextmanager
def _held(work: Work) -> Iterator[_Slot]:
    slot = _slot(work.token)
    if not slot.lock.acquire(timeout=time_limit.MOST_SECONDS):
        raise time_limit.too_long()
    try:
        yield slot
    finally:
        slot.lock.release()


@contextmanager
def _computing(slot: _Slot, work: Work) -> Iterator[Board]:
    """A board whose searches were stopped midway is not kept."""
    kept, data, slot.board = slot.board, storage.data_of(work), None
    with time_limit.limited():
        board = _loaded(work, data, kept)
        try:
            yield board
        except InputError:
            slot.board = board
            raise
    slot.board = board


@contextmanager
def reading(work: Work) -> Iterator[Board]:
    with _held(work) as slot, _computing(slot, work) as board:
        yield board


def board_of(work: Work) -> Board:
    """For what needs no trace."""
    with reading(work) as board:
        return board


def change(work: Work, make: Callable[[Board], Board], version: int | None = None) -> None:
    """One step to undo. The rules run before the database is locked, so a change made meanwhile is a refusal."""
    with _held(work) as slot:
        work.refresh_from_db()
        seen = work.version if version is None else version
        with _computing(slot, work) as board:
            made = make(board)
        with transaction.atomic():
            storage.change(work, lambda _: made.data, seen)
            for name, content in made.new_files.items():
                storage.put_file(work, name, content)
        slot.board = made


def create(
    person: Person, name: str, position: Position, files: Mapping[str, bytes] | None = None, **more: Any
) -> Work:
    check_size(position)
    image, position = position.map.image, _bare(position)
    data = {"map": _map_text(position.map), "pieces": pieces_to_toml(position), "scan": _described(image), **more}
    return storage.create(person, KIND, name, data, {**(files or {}), **_files(image)})


def check_size(position: Position) -> None:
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


def _loaded(work: Work, data: Data, kept: Board | None) -> Board:
    same_map = kept and kept.data["map"] == data["map"]
    if kept and same_map and kept.data["pieces"] == data["pieces"]:
        return Board(work, data, kept.position, kept.traces)
    map = kept.position.map if kept and same_map else parse_position(data["map"]).map
    return Board(work, data, position_from(Source.from_toml(data["pieces"]), on=map))


def _bare(position: Position) -> Position:
    """With no scan or file of its own, and with a side to show even if it is only a map."""
    sides = position.sides or {"A": supply.Side(), "B": supply.Side()}
    return replace(position, map=replace(position.map, image=None, file=None), sides=sides)


def _map_text(map: Map) -> str:
    return position_to_toml(Position(map, {}))


def _file_name(image: MapImage) -> str:
    return f"scan-{hashlib.sha256(image.data).hexdigest()[:20]}"


def _files(image: MapImage | None) -> dict[str, bytes]:
    return {_file_name(image): image.data} if image else {}


def _described(image: MapImage | None) -> Data | None:
    if image is None:
        return None
    return {
        "file": _file_name(image),
        "type": image.media_type,
        "size": image.size,
        "first": image.first,
        "last": image.last,
    }
