"""Reading `[map]` and `[costs]`."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from etatmajor.core import Message, fold, with_hint
from etatmajor.formats.supply.named_files import Folder, read_image
from etatmajor.formats.supply.numbering import read_grid
from etatmajor.formats.supply.values import cost, hex_on
from etatmajor.formats.validation import Table
from etatmajor.formats.values import BadValue, Convert, as_list, expected, flag, list_of, text
from etatmajor.supply.grid import Grid
from etatmajor.supply.map import NO_COST, RAIL, Costs, Line, Map, split_terrain
from etatmajor.supply.settings import MOBILITIES

MOST_TICKS = 10**12  # to a point: the searches count in the common denominator of all the costs
_COST: Convert[Any] = cost  # its None is a value, which `need` cannot tell from a missing one


def read_costs(table: Table) -> dict[str, Costs]:
    """By kind. Kinds are compared without case or accents."""
    rows, costs, seen = dict(table.tables()), dict[str, Costs](), set()
    for key in table:
        if (folded := fold(kind := table.name(key))) in seen:
            table.complain(key, Message("this name is given twice"))
        seen.add(folded)
        # A row that is no table has had its complaint: its kind is not unknown as well.
        row = {mobility: rows[key].need(mobility, _COST) if key in rows else None for mobility in MOBILITIES}
        costs[RAIL if folded == RAIL else kind] = row
    denominators = {each.denominator for row in costs.values() for each in row.values() if isinstance(each, Fraction)}
    if any(common > MOST_TICKS for common in accumulate(denominators, math.lcm)):
        table.complain(None, Message("these costs use too many different fractions; round some of them"))
    return costs


def read_map(table: Table, costs: Mapping[str, Costs], folder: Folder) -> Map | None:
    """None if it has no usable grid."""
    grid = read_grid(table)
    kind = _kind_in(costs)
    terrain = table.need("terrain", kind) or ""
    painted = table.table("hexes")
    hexes, more = split_terrain(((painted.name(key, kind), painted.items(key, hex_on(grid))) for key in painted), costs)
    hexsides = _hexsides(table.table("hexsides"), kind, grid)
    lines = tuple(_line(row, kind, grid) for row in table.rows("lines"))
    named = table.table("places")
    places = {named.name(name): hex for name in named if (hex := named.get(name, hex_on(grid)))}
    image = read_image(table, folder)
    bridged = _bridged(table.table("bridged"), kind) if "bridged" in table else None
    return Map(grid, terrain, costs, hexes, hexsides, lines, places, image, None, bridged, more) if grid else None


def _bridged(table: Table, kind: Convert[str]) -> dict[str, str]:
    def lesser(value: object) -> str:
        return NO_COST if fold(text(value)) == NO_COST else kind(value)

    bridged: dict[str, str] = {}
    for key in table:
        if (name := table.name(key, kind)) in bridged:
            table.complain(key, Message("this name is given twice"))
        bridged[name] = table.get(key, lesser, NO_COST)
    return bridged


def _kind_in(costs: Mapping[str, Costs]) -> Convert[str]:
    known = {fold(kind): kind for kind in costs}

    def convert(value: object) -> str:
        if fold(word := text(value)) not in known:
            raise BadValue(with_hint(Message("{kind} has no line in [costs]", kind=word), word, costs))
        return known[fold(word)]

    return convert


def _hexsides(table: Table, kind: Convert[str], grid: Grid | None) -> dict[str, tuple[tuple[str, str], ...]]:
    hexes = list_of(hex_on(grid))

    def hexside(value: object) -> tuple[str, str]:
        if not isinstance(value, list) or len(value) != 2:
            raise expected(Message('two hexes, such as ["44.30", "44.31"]'), value)
        one, other = hexes(value)
        if apart := _apart(grid, one, other):
            raise BadValue(apart)
        return one, other

    found: dict[str, tuple[tuple[str, str], ...]] = {}
    for key in table:
        name = table.name(key, kind)
        found[name] = (*found.get(name, ()), *table.items(key, hexside))
    return found


def _line(table: Table, kind: Convert[str], grid: Grid | None) -> Line:
    name, gauge = table.need("kind", kind), table.get("gauge", text)
    if gauge and name and name != RAIL:
        table.complain("gauge", Message('only a line of kind "rail" has a gauge'))
    if (multi_track := table.get("multi_track", flag, False)) and name and name != RAIL:
        table.complain("multi_track", Message('only a line of kind "rail" can be multi-track'))
    listed = table.need("hexes", as_list)
    if listed == []:
        table.complain("hexes", Message("a line needs at least one hex"))
    hexes = table.items("hexes", hex_on(grid)) if listed else []
    if len(hexes) == len(listed or ()):  # a bad hex leaves a gap that is no second error
        for one, other in pairwise(hexes):
            if apart := _apart(grid, one, other):
                table.complain("hexes", apart)
    return Line(name or "", tuple(hexes), (gauge or "standard").lower(), multi_track)


def _apart(grid: Grid | None, one: str, other: str) -> Message | None:
    if grid is None or grid.touch(grid.cell[one], grid.cell[other]):
        return None
    near = grid.labels(grid.around[grid.cell[one]][1:])
    return Message("hexes {one} and {other} do not touch; {one} touches {near}", one=one, other=other, near=near)
