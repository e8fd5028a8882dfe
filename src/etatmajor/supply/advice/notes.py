"""Notes on the keys that a position lacks, where they could change its result."""

from collections.abc import Iterable, Iterator

from etatmajor.core import Ruling
from etatmajor.supply.phase import Trace
from etatmajor.supply.position import Unit
from etatmajor.supply.stations import nearest_sides, stations_of


def notes(result: Trace) -> list[Ruling]:
    """Each names the `units` or the `hexes` that it is about."""
    found = [
        ("S14", "no_bridged", "units", _at_hexsides(result)),
        ("S15", "no_face", "units", _faceless(result)),
        ("S15", "no_move_range", "units", _moving_throwers(result)),
        ("S15", "no_full_steps", "units", _worn(result)),
        ("S16", "no_stations", "hexes", _doubtful_stations(result)),
    ]
    listed = ((rule, code, key, tuple(names)) for rule, code, key, names in found)
    return [Ruling(rule, code, result.side, {key: names}) for rule, code, key, names in listed if names]


def _engineers(result: Trace) -> list[Unit]:
    return [unit for unit in result.survey.units.values() if unit.hq or unit.engineer]


def _at_hexsides(result: Trace) -> Iterable[str]:
    map = result.position.map
    if map.bridged is not None:
        return ()
    banks = {hex for pairs in map.hexsides.values() for pair in pairs for hex in pair}
    return [unit.name for unit in _engineers(result) if unit.hex in banks and unit.engineer is not False]


def _faceless(result: Trace) -> Iterator[str]:
    """Those under a marker that would do more on their combat face."""
    survey = result.survey
    for unit in _engineers(result):
        if unit.mode == "disorganized" and unit.face is None and (turned := unit.in_mode(unit.mode, "combat")).bridges:
            cell = survey.grid.cell[unit.hex]
            halts = turned.makes_railhead and cell in survey.network.connected and cell not in survey.network.railheads
            if halts or cell in survey.ground.banks:
                yield unit.name


def _moving_throwers(result: Trace) -> Iterable[str]:
    supplies = result.units.values()
    throwing = {supply.hq for supply in supplies} | {share.hq for supply in supplies for share in supply.shares}
    hqs = [hq for hq in result.survey.hqs if hq.name in throwing and hq.shown_face == "move"]
    return [hq.name for hq in hqs if hq.hq and hq.hq.move_range is None]


def _worn(result: Trace) -> Iterator[str]:
    """Those with more RE than steps, as release 1.0 left a unit that had lost some, if that costs or gains them."""
    units = result.survey.units
    for name, supply in result.units.items():
        if (unit := units[name]).full_steps is None and unit.re >= unit.steps + 1:
            thrower = units[supply.hq].hq if supply.hq else None
            if supply.shares or name in result.refills or (thrower and thrower.division not in (None, unit.division)):
                yield name


def _doubtful_stations(result: Trace) -> Iterable[str]:
    """The places on the rail that its units trace over, which no side lists, and which are nearer to the enemy."""
    position, survey = result.position, result.survey
    listed = {hex for side in position.sides.values() for hex in side.stations}
    heads = {survey.grid.cell[supply.railhead] for supply in result.units.values() if supply.railhead}
    used = survey.grid.labels(survey.network.traced(heads & survey.network.railheads))
    if not survey.enemies:
        return ()
    unowned = stations_of(position) - listed
    return [
        hex
        for hex, side in nearest_sides(position, [*filter(unowned.__contains__, used)]).items()
        if side != result.side
    ]
