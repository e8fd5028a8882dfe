"""S19 by brute force: every move, load, unload and train, in every order. It shares no code with the product."""

import math
import random
from fractions import Fraction
from functools import cache
from itertools import pairwise, permutations

import networkx as nx

from etatmajor.supply import HQ, Map, Position, Side, Transport, Unit
from etatmajor.supply.grid import Grid, Sheet
from etatmajor.supply.map import Line
from tests.supply.positions import corridor


def small_position(seed):
    """With its target. The side controls all its connected rail."""
    rng = random.Random(seed)
    grid = Grid((Sheet((10, 10), (12, 17)),))
    hexes = list(grid.labels(grid.cells))
    line = [f"10.{row}" for row in range(10, 17)]
    cut = rng.randint(1, 6)
    rails = Line("rail", tuple(line[: cut + 1]), multi_track=rng.random() < 0.6), Line("rail", tuple(line[cut:]))
    terrain = {hex: rng.choice(["rough", "hills", "swamp", "lake"]) for hex in rng.sample(hexes, 5)}
    towns = rng.sample(line, 2)
    map = Map(grid, "open", corridor("").map.costs, terrain, {}, rails, {f"Town {hex}": hex for hex in towns})
    enemies = rng.sample([hex for hex in hexes if hex.startswith("12")], rng.randint(0, 1))
    free = [hex for hex in hexes if hex not in enemies]
    # In most, the supply is at one end and the target at the other, so that relays matter.
    rows = [(10, 11), (13, 14), (16, 17)] if seed % 3 else [range(10, 18)] * 3
    rear, middle, front = ([hex for hex in free if int(hex[3:]) in own] for own in rows)
    hqs = [None, HQ(Fraction(8), "truck")]
    units = [
        Unit(f"U{index}", rng.choice(own), formation="F", hq=rng.choice(hqs))
        for index, own in enumerate((front, middle))
    ]
    dumps = {rng.choice(own): rng.choice([1, 2, 3, 5]) for own in (rear, rear + towns * 3)}
    transports = [
        Transport(
            f"T{index}",
            rng.choice([rng.choice(free), *[units[1].hex if index else next(iter(dumps))] * 2]),
            points,
            Fraction(rng.choice([6, 7, 8, 10, 15])),
            rng.choice(["truck", "truck", "leg"]),
            rng.choice([0, 0, 0, 1, 4 * points - 1]),
            rng.choice([None] * 5 + ["F"]),
            Fraction(rng.choice([0, 0, 3])),
        )
        for index, points in enumerate(rng.choice([[1], [2], [1, 1], [1, 1], [1, 1]]))
    ]
    allies = Side(
        {unit.name: unit for unit in units},
        (line[0],),
        dumps=dumps,
        transports={each.name: each for each in transports},
        rail_capacity=Fraction(rng.choice([0, 0, 1, 2]), 2),
    )
    axis = Side({hex: Unit(hex, hex) for hex in enemies}, trainbusting=tuple(rng.sample(hexes, rng.randint(0, 1))))
    target = rng.choice([units[0].hex, units[0].hex, rng.choice(towns), rng.choice(free)])
    return Position(map, {"allies": allies, "axis": axis}, "connected"), target


class Rules:
    def __init__(self, position):
        self.map, self.side, axis = position.map, position.sides["allies"], position.sides["axis"]
        self.hexes = set(self.map.grid.label.values())
        self.held = {unit.hex for unit in axis.units.values()}
        self.friends = {unit.hex for unit in self.side.units.values()}
        self.zones = {near for hex in self.held for near in self.touching(hex)}
        self.busted = {near for hex in axis.trainbusting for near in {hex, *self.touching(hex)}}
        self.rails = nx.Graph()
        for line in self.map.lines:
            self.rails.add_edges_from(pairwise(line.hexes), multi=line.multi_track)
        self.rails.remove_nodes_from(self.held | (self.zones - self.friends))
        halts = {*self.map.places.values(), *(unit.hex for unit in self.side.units.values() if unit.hq)}
        (source,) = self.side.sources
        self.ends = halts & (nx.node_connected_component(self.rails, source) if source in self.rails else set())
        self.rails.remove_nodes_from(self.zones)  # a negated zone connects a line, but no train runs through it
        self.ends -= self.zones
        self.distances, self.step = cache(self.distances), cache(self.step)

    def touching(self, hex):
        column, row = map(int, hex.split("."))
        beside = row - 1 if column % 2 == 0 else row + 1
        near = [(column, row - 1), (column, row + 1), *((column + by, at) for by in (-1, 1) for at in (row, beside))]
        return {f"{column}.{row}" for column, row in near} & self.hexes

    def stops(self, hex, mobility):
        return mobility == "truck" and hex in self.zones - self.friends

    def step(self, here, there, mobility):
        def price(kind):
            return math.inf if (cost := self.map.costs[kind][mobility]) is None else cost

        ways = [price(line.kind) for line in self.map.lines if {here, there} in map(set, pairwise(line.hexes))]
        if price(self.map.hexes.get(here, "open")) < math.inf:
            ways.append(price(self.map.hexes.get(there, "open")))
        return min(ways, default=math.inf) if there in self.touching(here) - self.held else math.inf

    def distances(self, start, mobility):
        graph = nx.DiGraph()
        for here in self.hexes:
            if here == start or not self.stops(here, mobility):
                graph.add_weighted_edges_from((here, to, self.step(here, to, mobility)) for to in self.touching(here))
        costs = nx.single_source_dijkstra_path_length(graph, start, cutoff=1000)
        return {hex: int(2 * cost) for hex, cost in costs.items()}  # in halves

    def rail_factor(self, route):
        multi = all(self.rails.edges[pair]["multi"] for pair in pairwise(route))
        return (Fraction(1, 2) if multi else 1) * (2 if self.busted.intersection(route) else 1)


def handling(transport):
    return int(transport.allowance + 5) // 10


def changed(ground, hex, by):
    return frozenset({**dict(ground), hex: dict(ground).get(hex, 0) + by}.items())


def moves(rules, places, transport, point, ground):
    """Where one point can go next, and what it can do there."""
    (hex, left, load, stopped), stock, cost = point, dict(ground), 2 * handling(transport)
    for there in [hex] if stopped else places:
        if (after := left - rules.distances(hex, transport.mobility).get(there, math.inf)) >= 0:
            halted = stopped or (there != hex and rules.stops(there, transport.mobility))
            yield from [((there, after, load, halted), ground)] if there == places[0] else ()
            may_unload = not transport.formation and (there in rules.friends or there in stock)
            for amount in range(-load if may_unload else 0, min(4 - load, stock.get(there, 0)) + 1):
                if amount and after >= cost:
                    yield (there, after - cost, load + amount, halted), changed(ground, there, -amount)


def most(position, target, aboard=True, states=20_000):
    """None if it takes more states. Organic trucks take part. Costs are in halves, and rail capacity in eighths."""
    rules, side = Rules(position), position.sides["allies"]
    pieces = [(each, index) for each in side.transports.values() for index in range(each.points)]
    places = [target, *sorted({*rules.friends, *side.dumps, *rules.ends} - {target})]
    trains = [
        (start, end, int(2 * min(map(rules.rail_factor, nx.all_simple_paths(rules.rails, start, end)))))
        for start, end in permutations(rules.ends, 2)
        if nx.has_path(rules.rails, start, end)
    ]
    moves_of = cache(lambda index, point, ground: list(moves(rules, places, pieces[index][0], point, ground)))

    def following(points, ground, capacity):
        for index, before in enumerate(points):
            for point, after in moves_of(index, before, ground):
                yield (*points[:index], point, *points[index + 1 :]), after, capacity
        for start, end, cost in trains:
            if dict(ground).get(start) and cost <= capacity:
                yield points, changed(changed(ground, start, -1), end, 1), capacity - cost

    def there(points, ground, _):
        return dict(ground).get(target, 0) + sum(load for hex, _, load, _ in points if hex == target and aboard)

    points = tuple(
        (each.hex, int(2 * (each.allowance - each.spent)), min(4, max(0, each.load - 4 * index)), False)
        for each, index in pieces
    )
    seen = set(queue := [(points, frozenset(side.dumps.items()), int(8 * side.rail_capacity))])
    for state in queue:
        queue += (new := set(following(*state)) - seen)
        seen |= new
        if len(seen) > states:
            return None
    return max(there(*state) for state in queue) - there(*queue[0])


def replay(position, plan, aboard=True):
    """Check each leg against the rules, and that the plan's position and figure are what the legs give."""
    rules, side, after = Rules(position), position.sides["allies"], plan.position.sides["allies"]
    ground, capacity = dict(side.dumps), side.rail_capacity
    loads = {name: each.load for name, each in side.transports.items()}
    for entry in plan.entries:
        if entry.purpose == "transfer":
            loads[entry.transport] = loads.get(entry.transport, 0) + entry.tokens
    starts = {name: side.transports[name.partition(" #")[0]] for name in after.transports}
    where, spent = ({name: getattr(each, key) for name, each in starts.items()} for key in ("hex", "spent"))
    stopped = set()
    for leg in plan.legs:
        start, end, name = leg.hexes[0], leg.hexes[-1], leg.transport
        if name is None:
            assert {start, end} <= rules.ends
            assert leg.cost == rules.rail_factor(leg.hexes) * Fraction(leg.carried, 4)
            ground |= {start: ground[start] - leg.carried, end: ground.get(end, 0) + leg.carried}
            capacity -= leg.cost
        else:
            piece = after.transports[name]
            assert (start, leg.carried) == (where[name], loads.get(name, 0))
            assert leg.cost == sum(rules.step(*pair, piece.mobility) for pair in pairwise(leg.hexes))
            assert not any(rules.stops(hex, piece.mobility) for hex in leg.hexes[1:-1])
            if start != end:
                assert name not in stopped
                stopped |= {name} if rules.stops(end, piece.mobility) else set()
            assert leg.loaded >= 0 or (not piece.formation and (end in rules.friends or end in ground))
            where[name], loads[name] = end, loads.get(name, 0) + leg.loaded
            spent[name] += leg.cost + (handling(piece) if leg.loaded else 0)
            ground |= {end: ground.get(end, 0) - leg.loaded} if leg.loaded else {}
            assert spent[name] <= piece.allowance and 0 <= loads[name] <= 4 * piece.points
        assert capacity >= 0 and min(ground.values()) >= 0
    assert (after.dumps, after.rail_used) == (ground, side.rail_capacity - capacity)
    for name, piece in after.transports.items():
        assert (piece.hex, piece.load) == (where[name], loads.get(name, 0))
        assert piece.spent == (piece.allowance if name in stopped else spent[name])
    assert sum(each.points for each in after.transports.values()) == sum(t.points for t in side.transports.values())

    def there(own):
        return own.dumps.get(plan.to, 0) + sum(t.load for t in own.transports.values() if t.hex == plan.to and aboard)

    assert plan.tokens == there(after) - there(side)
