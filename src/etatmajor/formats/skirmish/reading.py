"""Reading a roster."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from math import comb
from typing import Any

from etatmajor.core import Message, Problem, fold, refuse
from etatmajor.formats.examples import example_folder
from etatmajor.formats.skirmish.error_places import placed
from etatmajor.formats.skirmish.figures import FigureReader
from etatmajor.formats.skirmish.settings import fire, read_settings
from etatmajor.formats.skirmish.words import OBSTACLE_KINDS, UNIT_KINDS, nation, side_among
from etatmajor.formats.text import FilePath, file_error, read_text
from etatmajor.formats.toml import check_length
from etatmajor.formats.validation import Source, Table
from etatmajor.formats.values import BadValue, as_list, flag, optional_text, points, text, whole
from etatmajor.skirmish import Entry, Figure, Obstacle, Roster, Settings, Unit
from etatmajor.skirmish.roster import Point, Split, ids
from etatmajor.skirmish.settings import WEAPONS
from etatmajor.skirmish.validation import MOST_FIGURES, position_faults, unit_faults

FORMAT = 1
MOST_CHARACTERS = 3_000_000
MOST_IN_ALL = 10_000  # figures
MOST_PAIRS = 100_000  # of figures on the table, within their units: what a check may have to test
MOST_SIDES = 20
MOST_OBSTACLES = 2_000
MOST_CORNERS = 500


def read_roster(path: FilePath, *, rules: FilePath | None = None) -> Roster:
    """`rules` is a file of `[weapons]` and `[settings]`, which win over the roster's own."""
    return _roster(_source(read_text(path), str(path)), Settings(), rules)


def read_example(name: str) -> Roster:
    """A bundled roster: "village", "german", "us", "british" or "soviet"."""
    return read_roster(example_folder("skirmish", name) / f"{name}.toml")


def read_rules(path: FilePath | None) -> Settings:
    """The settings of a rules file, or ours if there is none."""
    problems: list[Problem] = []
    settings = Settings() if path is None else _with_rules(Settings(), path, problems)
    refuse(problems)
    return settings


def read_character(row: Mapping[str, Any], settings: Settings) -> Figure:
    """A character as typed in a form, with the keys of its row in a roster. A value of None is left out."""
    data = {"side": "-", "kind": "crew", "figures": [{key: value for key, value in row.items() if value is not None}]}
    source = Source({})  # so that `placed` leaves the row's number in each place, to be cut off below
    figures = _UnitReader(source.open({"units": {"-": data}}, ()), settings).units()["-"].figures
    refuse([replace(found, place=found.place.partition("].")[2]) for found in placed(source)])
    return figures[0]


def parse_roster(content: str, *, name: str = "") -> Roster:
    """The text of a roster file. `name` is for errors."""
    return _roster(_source(content, name), Settings())


def roster_from_data(data: Mapping[str, Any], *, name: str = "") -> Roster:
    """A roster from the tables and lists of its file, as a form or a spreadsheet would give them."""
    return _roster(Source(data, name), Settings())


def roster_under(own: Settings, data: Mapping[str, Any]) -> Roster:
    """As `roster_from_data`, for data that was written with these settings. Today's defaults add nothing to them."""
    # A stand-in is left out of the data, where it would count as confirmed.
    weapons = {name: row for name, row in data.get("weapons", {}).items() if not own.weapons[name].stand_in}
    values = {name: value for name, value in data.get("settings", {}).items() if not own.stands_in(name)}
    usual = {name: weapon for name, weapon in own.weapons.items() if weapon.stand_in or name in WEAPONS}
    return _roster(Source({**data, "weapons": weapons, "settings": values}), replace(own, weapons=usual))


def _source(content: str, name: str) -> Source:
    check_length(content, MOST_CHARACTERS, name)
    return Source.from_toml(content, name)


def _with_rules(settings: Settings, path: FilePath, problems: list[Problem]) -> Settings:
    source = _source(read_text(path), str(path))
    source.require_format(FORMAT)
    settings = read_settings(source.root, settings)
    problems += placed(source)
    return settings


def _roster(source: Source, usual: Settings, rules: FilePath | None = None) -> Roster:
    source.require_format(FORMAT)
    root, problems = source.root, list[Problem]()
    settings = read_settings(root, usual)
    if rules is not None:
        settings = _with_rules(settings, rules, problems)
    reader = _UnitReader(root, settings)
    units, splits = reader.units(), reader.splits()
    units = {name: reader.on_its_side(unit) for name, unit in units.items()}
    splits = {name: replace(split, squad=reader.on_its_side(split.squad)) for name, split in splits.items()}
    roster = Roster(
        units=units,
        obstacles=tuple(_obstacles(root)),
        settings=settings,
        title=root.get("title", optional_text, ""),
        morale=reader.morale,
        turn=root.get("turn", whole(), 0),
        in_action=root.get("in_action", flag, False),
        splits=splits,
    )
    for path, cause in _split_faults(roster):
        source.note(path, cause, "K11")
    problems += placed(source)
    if sum(comb(len(unit.positions), 2) for unit in units.values()) > MOST_PAIRS:
        problems.append(Problem(Message("there are too many very large units to check their links"), file=source.name))
    refuse(problems)
    return roster


class _UnitReader:
    def __init__(self, root: Table, settings: Settings) -> None:
        self._root = root
        self._settings = settings
        self._figures = FigureReader(settings)
        self._sides: dict[str, str] = {}
        self._side_meant = cache(partial(side_among, self._sides.values()))
        self._count = 0
        self.morale = root.get("morale", self._figures.morale)

    def units(self) -> dict[str, Unit]:
        tables, units = self._root.table("units"), dict[str, Unit]()
        if not list(tables):
            self._root.complain(None, Message("there is no unit; each is a table such as [units.first]"), "K3")
        for key, table in tables.tables():
            if (name := tables.name(key)) in units:
                tables.complain(key, Message("this name is given twice"), "K3")
            units[name] = self._unit(name, table)
            if table.get("figures", lambda value: value) == []:
                table.complain("figures", Message("a unit has 1 to {most} figures", most=MOST_FIGURES), "K3")
        return units

    def splits(self) -> dict[str, Split]:
        tables, splits = self._root.table("splits"), dict[str, Split]()
        for key, table in tables.tables():
            name, order = tables.name(key), tuple(table.items("order", text))
            splits[name] = Split(self._unit(name, table, apart=order), order)
        return splits

    def on_its_side(self, unit: Unit) -> Unit:
        """Once every side is read: "Aliados" is no enemy of "allies"."""
        side = self._side_meant(unit.side)
        return unit if side == unit.side else replace(unit, side=side)

    def _unit(self, name: str, table: Table, apart: tuple[str, ...] = ()) -> Unit:
        morale = table.get("morale", self._figures.morale)
        # A bad morale has had its complaint: the figures are not also told that they have none.
        given = 1 if "morale" in table or "morale" in self._root else None
        rows = self._figures.figures(table, morale or self.morale or given)
        self._count += max(len(rows), 1)
        if self._count > MOST_IN_ALL:
            raise file_error(table.source.name, Message("a roster has at most {most} figures", most=MOST_IN_ALL))
        side = table.need("side", text) or ""
        side = self._sides.setdefault(fold(side), side)  # "Axis" is no enemy of "axis"
        if len(self._sides) > MOST_SIDES:
            raise file_error(table.source.name, Message("a roster has at most {most} sides", most=MOST_SIDES))
        unit = Unit(
            name,
            side,
            table.need("kind", UNIT_KINDS) or "crew",
            tuple(figure for figure, _ in rows),
            nation=table.get("nation", nation, ""),
            name=table.get("name", optional_text, ""),
            morale=morale,
            keep=table.get("keep", text),
            half_of=table.get("half_of", text),
            sheet=tuple(map(_entry, table.rows("sheet"))),
        )
        told = set()
        for fault in unit_faults(replace(unit, keep=None) if unit.keep in apart else unit, self._settings):
            row = table if fault.figure is None else rows[fault.figure][1]
            if (row.path, fault.key, fault.cause.template) not in told:  # once for a row of many figures
                told.add((row.path, fault.key, fault.cause.template))
                row.complain(fault.key, fault.cause, fault.rule)
        return unit


def _entry(row: Table) -> Entry:
    return Entry(row.need("turn", whole()) or 0, row.need("fire", fire) or (0, 0, 0), row.need("morale", whole()) or 0)


def _split_faults(roster: Roster) -> Iterator[tuple[tuple[str, ...], Message]]:
    for unit in roster.units.values():
        if unit.half_of is not None and unit.half_of not in roster.splits:
            yield ("units", unit.id, "half_of"), Message("the table splits.{squad} is missing", squad=unit.half_of)
    for name, split in roster.splits.items():
        path, halves = ("splits", name), roster.halves(name)
        if name in roster.units:
            yield path, Message("this name is given twice")
        if [(half.kind, half.side) for half in halves] != [("half-squad", split.squad.side)] * 2:
            yield path, Message("a split squad needs two half-squads of its side that name it in half_of")
        if split.squad.living or split.squad.kind != "squad" or split.squad.half_of:
            yield path, Message("this table is for a squad, and lists only its casualties from before the split")
        counts = Counter(figure for part in (split.squad, *halves) for figure in set(ids(part.figures)))
        for figure in sorted(figure for figure, count in counts.items() if count > 1):
            yield path, Message("two figures of this unit have the id {figure}", figure=figure)


def _obstacles(root: Table) -> Iterator[Obstacle]:
    rows = root.rows("obstacles")
    if len(rows) > MOST_OBSTACLES:
        raise file_error(root.source.name, Message("a roster has at most {most} obstacles", most=MOST_OBSTACLES))
    for row in rows:
        kind, outline = row.need("kind", OBSTACLE_KINDS), row.need("outline", _outline)
        yield Obstacle(kind or "wood", outline or (), row.get("name", optional_text, ""))


def _outline(value: object) -> tuple[Point, ...]:
    from etatmajor.skirmish.obstacles import is_outline  # a roster with no obstacle does not pay for shapely

    if not 3 <= len(as_list(value)) <= MOST_CORNERS:
        raise BadValue(Message("an outline has 3 to {most} corners", most=MOST_CORNERS))
    corners = points(value)
    for fault in position_faults((min(chain(*corners)), max(chain(*corners)))):
        raise BadValue(fault.cause)
    if not is_outline(corners):
        raise BadValue(Message("this outline crosses itself or encloses nothing; list its corners in order around it"))
    return corners
