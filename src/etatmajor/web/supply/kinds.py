"""Which kinds of a map's cost table the forms and the brushes offer for what."""

from etatmajor.formats.importing.terrain import HEXSIDES, LINES, kind_of, words
from etatmajor.supply import Map


def kinds_by_use(map: Map) -> dict[str, list[str]]:
    """The kinds that may be terrain, hexsides or lines: a cost table does not say which are.

    Only a usual word on its own tells. "River valley" may be any of the three, until the map uses it as one.
    """
    used = {
        "terrain": {map.terrain, *map.hexes.values()}.union(*map.more_terrain.values()),
        "hexsides": {*map.hexsides, *(map.bridged or ())},
        "line": {line.kind for line in map.lines},
    }
    kinds: dict[str, list[str]] = {use: [] for use in used}
    for kind in map.costs:
        uses = {use for use, own in used.items() if kind in own}
        if len(words(kind)) == 1 and (usual := kind_of(kind)):
            uses.add("line" if usual in LINES else "hexsides" if usual in HEXSIDES else "terrain")
        for use in uses or used:
            kinds[use].append(kind)
    return kinds
