"""Reading a position file, and the map file that it may name."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import get_args

from etatmajor.core import InputError, Message, Problem, refuse
from etatmajor.formats.examples import example_folder
from etatmajor.formats.format_1 import SUPPLY
from etatmajor.formats.supply.maps import read_costs, read_map
from etatmajor.formats.supply.named_files import Folder
from etatmajor.formats.supply.settings import read_settings
from etatmajor.formats.supply.sides import read_pins, read_side, too_many
from etatmajor.formats.text import FilePath, read_text
from etatmajor.formats.validation import Source, Table
from etatmajor.formats.values import choice, optional_text, whole
from etatmajor.supply.logistics.transport import transport_faults
from etatmajor.supply.map import Map
from etatmajor.supply.position import Position, RailControl
from etatmajor.supply.stations import station_faults
from etatmajor.supply.validation import clashes

FORMAT = 1
MOST_SIDES = 100


def read_position(path: FilePath) -> Position:
    """A position file, with the map file and the image that it names."""
    return parse_position(read_text(path), name=str(path), folder=Path(path).parent)


def read_example(name: str) -> Position:
    """A bundled position: "levant-1941" or "lessons"."""
    return read_position(example_folder("supply", name) / "position.toml")


def parse_position(content: str, *, name: str = "", folder: FilePath | None = None) -> Position:
    """`name` is for errors. A map file or image is looked for from `folder`; without one, no file is opened."""
    with closing(Source.from_toml(content, name)) as source:
        return position_from(source, Folder(None if folder is None else Path(folder)))


def position_from(source: Source, folder: Folder | None = None, on: Map | None = None) -> Position:
    """With `on`, the source holds only the pieces, and that is their map."""
    source.require_format(FORMAT)
    root = source.root
    map, problems = (on, []) if on else _map(root, folder or Folder(None))
    listed = root.table("sides")
    if (count := len(list(listed))) > MOST_SIDES:
        raise InputError(Problem(too_many(count, MOST_SIDES), "sides", file=source.name))
    tables: dict[str, Table] = {}
    for key, table in listed.tables():
        if tables.setdefault(listed.name(key), table) is not table:
            table.skip(table)
            listed.complain(key, Message("this name is given twice"))
    sides = {side: read_side(table, map) for side, table in tables.items()}
    control, settings = read_rail_control(root), read_settings(root.table("settings"))
    title, note = (root.get(key, optional_text) or None for key in ("title", "note"))
    turn = root.get("turn", whole(1), 1)
    position = Position(map, sides, control, settings, title, note, turn) if map else None
    for side, table in tables.items():
        pins = read_pins(table.table("pins"), position, side)
        position = position and position.with_side(side, pins=pins)
    for side, unit, cause in clashes(position) if position else ():
        if unit.hex:
            source.note((*tables[side].path, "units", unit.name), cause)
    for side, cause in station_faults(position) if position else ():
        tables[side].complain("stations", cause, "S16")
    for side, name, cause, rule in transport_faults(position) if position else ():
        source.note((*tables[side].path, "transports", name), cause, rule)
    refuse(problems + source.problems())
    assert position
    return position


def read_rail_control(root: Table) -> RailControl:
    usual: RailControl = SUPPLY.defaults(Position)["rail_control"]
    return root.get("rail_control", choice(get_args(RailControl)), usual)


def _map(root: Table, folder: Folder) -> tuple[Map | None, list[Problem]]:
    """The map, and the problems of its own file."""
    costs = read_costs(root.table("costs"))
    if root.need("map", lambda value: isinstance(value, dict)):
        return read_map(root.table("map"), costs, folder), []
    if (path := root.get("map", folder.find)) is None:
        return None, []
    try:
        source, file = folder.map_file(path)
        source.require_format(FORMAT)
    except InputError as error:
        return None, list(error.problems)
    own = source.root
    costs = read_costs(own.table("costs")) | costs
    map = read_map(own.table("map") if "map" in own else own, costs, replace(folder, path=path.parent))
    return map and replace(map, file=file), source.problems()
