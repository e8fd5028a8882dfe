"""The rulebook read word for word, with no care for speed, to check the product against.

It shares no search, geometry or planning code with the product. It knows flat tops and rows that count upward.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product

import networkx as nx


def order(hex):
    return tuple(map(int, hex.split(".")))


def subsets(items):
    return [chosen for size in range(len(items) + 1) for chosen in combinations(items, size)]


class Naive:
    def __init__(self, position, side):
        self.map, self.side = position.map, position.sides[side]
        (sheet,) = self.map.grid.sheets
        columns, rows = (range(sheet.first[axis], sheet.last[axis] + 1) for axis in (0, 1))
        self.hexes = {f"{column}.{row}" for column in columns for row in rows}
        self.units = list(self.side.units.values())
        enemies = [unit for name, other in position.sides.items() if name != side for unit in other.units.values()]
        self.held = {unit.hex for unit in enemies}
        attackers = [u for u in enemies if u.mode == "combat" and u.can_attack and not u.hq and not u.out_of_supply]
        self.zones = {hex for unit in attackers for hex in self.touching(unit.hex)} - {unit.hex for unit in self.units}
        self.costs_from = cache(self.costs_from)
        self.graph = cache(self.graph)
        self.find_railheads()

    def touching(self, hex):
        column, row = order(hex)
        beside = row - 1 if (column % 2 == 0) == (self.map.grid.shifted == "even") else row + 1
        near = [(column, row - 1), (column, row + 1), *product((column - 1, column + 1), (row, beside))]
        return {f"{column}.{row}" for column, row in near} & self.hexes

    def step(self, here, there, mobility):
        def price(kind):
            return math.inf if (cost := self.map.costs[kind][mobility]) is None else cost

        if there in self.held or (mobility == "truck" and {here, there} & self.zones):
            return math.inf
        ways = [price(line.kind) for line in self.map.lines if {here, there} in map(set, pairwise(line.hexes))]
        if price(self.map.hexes.get(here, self.map.terrain)) < math.inf:
            sides = [kind for kind, pairs in self.map.hexsides.items() if {here, there} in map(set, pairs)]
            ways.append(sum(map(price, [self.map.hexes.get(there, self.map.terrain), *sides])))
        return min(ways, default=math.inf)

    def graph(self, mobility):
        graph = nx.DiGraph()
        graph.add_nodes_from(self.hexes)
        steps = [
            (here, there, self.step(here, there, mobility)) for here in self.hexes for there in self.touching(here)
        ]
        graph.add_weighted_edges_from(step for step in steps if step[2] < math.inf)
        return graph

    def costs_from(self, start, mobility, limit):
        return nx.single_source_dijkstra_path_length(self.graph(mobility), start, cutoff=limit)

    def cost(self, start, target, mobility, limit):
        costs = self.costs_from(start, mobility, limit)
        return min((costs[hex] for hex in {target} | self.touching(target) if hex in costs), default=None)

    def find_railheads(self):
        closed = self.held | self.zones
        self.rails = nx.Graph()
        for line in self.map.lines:
            if line.kind == "rail" and (self.side.gauges is None or line.gauge in self.side.gauges):
                nx.add_path(self.rails, line.hexes)
        self.rails.remove_nodes_from(closed)
        stations = {*self.map.places.values(), *(unit.hex for unit in self.units if unit.hq and unit.mode == "combat")}
        self.railheads, self.connected = set(), set()
        started = set(self.side.sources) - closed
        while started:
            for hex in started & set(self.rails):
                self.connected |= nx.node_connected_component(self.rails, hex)
            self.railheads |= started | (self.connected & stations)
            started = {
                extender.hex
                for extender in self.side.extenders
                if extender.hex not in closed | self.railheads
                and any(
                    self.cost(extender.hex, to, extender.mobility, extender.range) is not None for to in self.railheads
                )
            }

    def draw(self, unit, target):
        return self.cost(unit.hex, target, unit.hq.mobility if unit.hq else "truck", 5)

    def throw(self, hq, unit):
        small = unit.nation == hq.nation and unit.formation is None and unit.steps == 1
        if hq.mode == "strat" or (hq.hq.division and unit.division != hq.hq.division and not small):
            return None
        return self.cost(hq.hex, unit.hex, hq.hq.mobility, hq.hq.range)

    def feed(self, hq):
        draws = [(self.draw(hq, to), to != hq.hex, order(to), to) for to in self.railheads]
        return min((draw for draw in draws if draw[0] is not None), default=None)

    def options(self, party):
        """In order of preference, each as {unit: (status, railhead, hq, cost)}."""
        found = []
        for railhead in self.railheads:
            served = {
                u.name: ("draw", railhead, None, cost) for u in party if (cost := self.draw(u, railhead)) is not None
            }
            found.append((0, all(unit.hex != railhead for unit in party), order(railhead), "", served))
        for hq in self.units:
            if hq.hq and hq.mode != "strat" and (feed := self.feed(hq)):
                served = {
                    u.name: ("throw", feed[3], hq.name, cost) for u in party if (cost := self.throw(hq, u)) is not None
                }
                served |= {hq.name: ("draw", feed[3], None, feed[0])} if hq in party else {}
                found.append((1, True, order(hq.hex), hq.name, served))
        found.sort(key=lambda option: (option[0], sum(way[3] for way in option[4].values()), *option[1:4]))
        return [option[4] for option in found if option[4]] or [{}]

    def parties(self):
        keys = dict.fromkeys((unit.formation, unit.formation or unit.name) for unit in self.units)
        return [[unit for unit in self.units if (unit.formation, unit.formation or unit.name) == key] for key in keys]

    def dumps(self, unit):
        if not unit.eat or unit.mode == "strat":
            return frozenset()
        drawers = [unit, *(hq for hq in self.units if hq.hq and self.throw(hq, unit) is not None)]
        return frozenset(
            dump
            for dump, tokens in self.side.dumps.items()
            if tokens and dump not in self.held and any(self.draw(drawer, dump) is not None for drawer in drawers)
        )

    def best_totals(self):
        """RE out, tokens and RE off trace, over every choice of options."""
        choices = [{frozenset(option) for option in self.options(party)} for party in self.parties()]
        hungers = {frozenset(unit.name for unit in self.units).difference(*parts) for parts in product(*choices)}
        dumps = {unit.name: self.dumps(unit) for unit in self.units}
        scores = []
        for hungry in hungers:
            eaters = [(self.side.units[name].re, dumps[name]) for name in hungry]
            scores.append((*best_meal(eaters, self.side.dumps), sum(re for re, _ in eaters)))
        return min(scores)


def best_meal(eaters, stocks):
    """The fewest RE unfed and then tokens, over every set of eaters (RE, dumps) and every spending."""
    wanted = sum((re for re, _ in eaters), Fraction())
    groups = [frozenset(group) for group in subsets(list(stocks))]
    spendings = sorted(product(*(range(tokens + 1) for tokens in stocks.values())), key=sum)
    food = [
        [2 * sum(n for dump, n in zip(stocks, spending, strict=True) if dump in group) for group in groups]
        for spending in spendings
    ]
    best = (wanted, 0)
    for fed in sorted(subsets([eater for eater in eaters if eater[1]]), key=lambda fed: -sum(re for re, _ in fed)):
        if (unfed := wanted - sum(re for re, _ in fed)) > best[0]:
            break
        needs = [math.ceil(sum(re for re, dumps in fed if dumps <= group)) for group in groups]  # Hall's theorem
        if all(map(int.__le__, needs, food[-1])):
            tokens = next(sum(s) for s, has in zip(spendings, food, strict=True) if all(map(int.__le__, needs, has)))
            best = min(best, (unfed, tokens))
    return best
