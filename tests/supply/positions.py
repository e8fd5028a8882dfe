"""Positions for the tests: random ones from a seed, and small ones written in a line or two."""

import random
from dataclasses import replace
from fractions import Fraction

from etatmajor.formats.supply import parse_position
from etatmajor.supply import HQ, Extender, Map, Pin, Port, Position, Side, Transport, Unit
from etatmajor.supply.grid import Grid, Sheet
from etatmajor.supply.map import Line, split_terrain
from etatmajor.supply.position import MARKERS, MODES
from etatmajor.supply.settings import MOBILITIES, Settings

COSTS = """
[costs]
open = { leg = 1, track = 1, truck = 1 }
rough = { leg = 2, track = 2, truck = 4 }
hills = { leg = 1.5, track = 2, truck = 2 }
swamp = { leg = 2, track = "no", truck = "no" }
lake = { leg = "no", track = "no", truck = "no" }
river = { leg = 1, track = 2, truck = "no" }
stream = { leg = 0, track = 0.5, truck = 1 }
road = { leg = "1/3", track = 0.5, truck = "1/3" }
trail = { leg = 1, track = "no", truck = 2 }
rail = { leg = 0.5, track = 0.5, truck = 1 }
"""
_MORE_COSTS = """
peak = { leg = 3, track = "all", truck = "all" }
major = { leg = "all", track = "no", truck = "no" }
"""


def corridor_text(units, enemies="", side='sources = ["10.10"]', map="", top="", length=30):
    """Column 10 is open, from row 10 upward. Column 11 is a lake, on which the enemy may stand."""
    corridor = ", ".join(f'"10.{row}"' for row in range(10, length + 1))
    return f"""format = 1
{top}
[map]
first = "10.10"
last = "11.{length}"
low_columns = "even"
terrain = "lake"
{map if "hexes.open" in map else f"hexes.open = [{corridor}]"}
{"" if "hexes.open" in map else map}
{COSTS}
[sides.allies]
{side}
[sides.allies.units]
{units}
[sides.axis.units]
{enemies}
"""


def corridor(*arguments, **parts):
    return parse_position(corridor_text(*arguments, **parts))


def rail(first, last, gauge="standard"):
    hexes = ", ".join(f'"10.{row}"' for row in range(first, last + 1))
    return f'{{ kind = "rail", gauge = "{gauge}", hexes = [{hexes}] }}'


def random_position(seed, pins=False):
    """Crowded enough for zones, splits and shortages to be common."""
    rng = random.Random(seed)
    grid = Grid((Sheet((10, 10), (rng.randint(15, 21), rng.randint(15, 19))),), rng.choice(["even", "odd"]))
    hexes = list(grid.labels(grid.cells))

    def touching(hex):
        return grid.labels(grid.around[grid.cell[hex]][1:])

    def wander(length):
        line = [rng.choice(hexes)]
        for _ in range(length):
            far = sorted(touching(line[-1]), key=lambda hex: -grid.distance(grid.cell[hex], grid.cell[line[0]]))
            line.append(rng.choice(far[:3]))
        return tuple(line)

    rails = [Line("rail", wander(10), rng.choice(["standard", "standard", "narrow"])) for _ in range(3)]
    on_rail = [hex for line in rails for hex in line.hexes]
    map = Map(
        grid,
        rng.choice(["open", "hills", "hills"]),
        corridor("").map.costs,
        {hex: rng.choice(["rough", "rough", "swamp", "lake"]) for hex in rng.sample(hexes, len(hexes) // 3)},
        {
            kind: tuple((hex, rng.choice(touching(hex))) for hex in rng.sample(hexes, 14))
            for kind in ("river", "stream")
        },
        (*rails, Line("road", wander(6)), Line("trail", wander(6))),
        {f"Town {index}": rng.choice(on_rail) for index in range(3)},
    )
    held = rng.sample(hexes, rng.randint(0, 4))
    free = [hex for hex in hexes if hex not in held]
    units = [
        _unit(rng, f"U{index}", rng.choice([hex for hex in on_rail if index < 1 and hex in free] or free))
        for index in range(11)
    ]
    hqs = [unit.name for unit in units if unit.hq]
    allies = Side(
        {unit.name: unit for unit in units},
        tuple({rails[0].hexes[0]: 0, rng.choice(hexes): 0}),
        rng.choice([None, ("standard",)]),
        {hex: rng.randint(0, 2) for hex in rng.sample(hexes, 3)},
        tuple(
            Extender(rng.choice(on_rail + hexes), Fraction(rng.randint(2, 7)), rng.choice(MOBILITIES)) for _ in range(2)
        ),
        {
            unit.formation or unit.name: Pin(hq=rng.choice(hqs))
            if hqs and rng.random() < 0.5
            else Pin(map.places["Town 0"])
            for unit in units[3 : 3 + 2 * pins]
        },
    )
    return Position(map, {"allies": allies, "axis": Side({f"E{hex}": _unit(rng, f"E{hex}", hex) for hex in held})})


def full_position(seed, pins=False):
    """A random position that uses every key of S14 to S17."""
    position, rng = random_position(seed, pins), random.Random(f"full {seed}")
    map, allies, axis = position.map, position.sides["allies"], position.sides["axis"]
    grid, on_rail = map.grid, sorted(map.rail_hexes)
    hexes = grid.labels(grid.cells)
    units = [_with_new_keys(rng, unit) for unit in allies.units.values()]

    def touching(hex):
        return grid.labels(grid.around[grid.cell[hex]][1:])

    costs = parse_position(corridor_text("").replace("[costs]", "[costs]" + _MORE_COSTS)).map.costs
    painted = [(kind, [hex]) for hex, kind in map.hexes.items()]
    terrain, more = split_terrain([*painted, *((kind, rng.sample(hexes, 9)) for kind in ("hills", "peak"))], costs)
    banks = [*rng.sample(hexes, 8), *(unit.hex for unit in units if unit.hq or unit.engineer)]
    major = tuple((hex, there) for hex in banks for there in rng.sample(touching(hex), 2))
    river = (*map.hexsides["river"], *((hex, there) for hex in banks for there in rng.sample(touching(hex), 2)))
    places = {**map.places, **{f"Halt {index}": rng.choice(on_rail) for index in range(3)}}
    map = replace(
        map,
        costs=costs,
        hexes=terrain,
        more_terrain=more,
        hexsides={**map.hexsides, "river": river, "major": major},
        places=places,
        bridged={"river": "none", "major": "river"} | rng.choice([{}, {}, {"stream": "river"}]),
    )
    owners = {hex: rng.choice(["allies", "axis", "axis", None]) for hex in places.values()}
    trucks = [
        Transport(f"T{index}", hex, load=rng.randint(0, 2), formation=rng.choice([None, "A"]))
        for index, hex in enumerate([rng.choice(list(allies.dumps)), rng.choice(hexes)])
    ]
    allies = replace(
        allies,
        units={unit.name: unit for unit in units},
        dumps={hex: tokens + rng.randint(0, 3) for hex, tokens in allies.dumps.items()},
        extenders=(*allies.extenders, Extender(rng.choice(touching(rng.choice(on_rail))), Fraction(2), "leg")),
        stations=tuple(hex for hex, owner in owners.items() if owner == "allies"),
        ports={hex: Port(rng.choice([4, 6, 9]), rng.choice([0, 0, 1, 2, 3])) for hex in allies.sources},
        transports={truck.name: truck for truck in trucks},
    )
    axis = replace(
        axis,
        units={name: _with_new_keys(rng, unit) for name, unit in axis.units.items()},
        stations=tuple(hex for hex, owner in owners.items() if owner == "axis"),
    )
    return Position(map, {"allies": allies, "axis": axis})


def unusual_position(seed, pins=False):
    """A full position with some of what few games have: other settings, free steps, a third side, an odd map."""
    position, rng = full_position(seed, pins), random.Random(f"unusual {seed}")
    map, allies, axis = position.map, position.sides["allies"], position.sides["axis"]
    hexes, on_rail = map.grid.labels(map.grid.cells), sorted(map.rail_hexes)
    settings = Settings(
        zones_stop=rng.choice([("truck",), ("truck",), (), ("leg", "track"), MOBILITIES]),
        draw_range=Fraction(rng.choice([0, 3, 5, 10, 10]), 2),
        draw_mobility=rng.choice(["truck", *MOBILITIES]),
        re_per_token=Fraction(rng.choice([1, 2, 3])),
        refill_tokens=rng.choice([1, 2]),
    )
    free = rng.sample(["road", "rail", "rough", "trail"], rng.choice([0, 0, 1, 2]))
    map = replace(map, costs={**map.costs, **{kind: dict.fromkeys(MOBILITIES, Fraction(0)) for kind in free}})
    if rng.random() < 0.5:  # a second sheet along half the edge, which leaves a notch
        (sheet,) = map.grid.sheets
        other = Sheet((10, 10), (12, 12), "B", (sheet.last[0] - 9, 0))
        map = replace(map, grid=replace(map.grid, sheets=(sheet, other)))
    enemies = list(axis.units.values())
    held = {unit.hex for unit in enemies}
    units = list(allies.units.values())
    for index in rng.sample(range(len(units)), rng.choice([0, 3, 6])):  # in stacks, and on what others depend on
        spots = rng.choice([on_rail, [unit.hex for unit in units], [*allies.dumps, *(e.hex for e in allies.extenders)]])
        units[index] = replace(
            units[index], hex=rng.choice([hex for hex in spots if hex not in held] or [units[0].hex])
        )
    pinned = {
        unit.formation or unit.name: Pin(
            rng.choice([None, *allies.sources, *(extender.hex for extender in allies.extenders), units[0].hex]),
            dump=rng.choice([None, *allies.dumps]),
        )
        for unit in rng.sample(units, 3 * pins)
    }
    allies = replace(allies, units={unit.name: unit for unit in units}, pins=pinned | allies.pins)
    third = Side({unit.name: unit for unit in enemies[:1]}, stations=axis.stations[:1], dumps={rng.choice(hexes): 2})
    axis = replace(axis, units={unit.name: unit for unit in enemies[1:]}, stations=axis.stations[1:])
    sides = {"allies": allies, "axis": axis, "third": third}
    return Position(map, sides, settings=settings, rail_control=rng.choice(["traced", "connected"]))


def long_front(seed):
    """Ninety units along two railways, on ground so even that many paths tie."""
    rng, grid = random.Random(seed), Grid((Sheet((10, 10), (22, 69)),))
    hexes = grid.labels(grid.cells)
    rails = tuple(Line("rail", tuple(f"{column}.{row}" for row in range(10, 70))) for column in (11, 18))
    map = Map(
        grid,
        "open",
        corridor("").map.costs,
        dict.fromkeys(rng.sample(hexes, 150), "rough"),
        {"river": tuple((f"{column}.{row}", f"{column}.{row + 1}") for column in range(10, 23) for row in (25, 50))},
        rails,
        {hex: hex for line in rails for hex in line.hexes[5::22]},
        bridged={"river": "none"},
    )
    held = rng.sample(hexes, 98)
    units = [
        replace(
            _with_new_keys(rng, _unit(rng, f"U{index}", hex)), formation=rng.choice([None, f"F{int(hex[3:]) // 9}"])
        )
        for index, hex in enumerate(held[8:])
    ]
    sources = tuple(hex for line in rails for hex in line.hexes[::59])
    allies = Side({unit.name: unit for unit in units}, sources, None, dict.fromkeys(rng.sample(hexes, 5), 2))
    return Position(map, {"allies": allies, "axis": Side({f"E{hex}": Unit(f"E{hex}", hex) for hex in held[:8]})})


def _with_new_keys(rng, unit):
    mode = rng.choice([unit.mode] * 3 + [rng.choice(MARKERS)])
    return replace(
        unit,
        mode=mode,
        face=rng.choice([None, "combat", "combat", "move"]) if mode in MARKERS else None,
        engineer=rng.choice([None] * 5 + [not unit.hq]),
        full_steps=rng.choice([None, None, unit.steps + 1]),
        stocks=rng.choice(["full"] * 7 + ["low", "low", "exhausted"]),
        hq=unit.hq
        and replace(
            unit.hq,
            move_range=rng.choice([None, unit.hq.range / 2]),
            nations=rng.choice([None] * 4 + [("India",)]),
            source=rng.random() < 0.12,
        ),
    )


def _unit(rng, name, hex):
    division = rng.choice([None, "1 Div"])
    return Unit(
        name,
        hex,
        re=Fraction(rng.choice([1, 2, 2, 3, 6]), 2),
        steps=rng.choice([1, 1, 3]),
        rating=rng.randint(0, 5),
        mode=rng.choice(["combat"] * 9 + list(MODES)),
        can_attack=rng.random() < 0.9,
        out_of_supply=rng.random() < 0.1,
        eat=rng.random() < 0.9,
        formation=rng.choice([None, None, "A", "B"]),
        division=rng.choice([None, "1 Div"]),
        nation=rng.choice([None, None, "India"]),
        hq=HQ(Fraction(rng.randint(3, 14), 2), rng.choice(MOBILITIES), division) if rng.random() < 0.25 else None,
    )
