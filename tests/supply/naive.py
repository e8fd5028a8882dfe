"""The rulebook read word for word, with no care for speed, to check the product against.

It shares no search, geometry or planning code with the product. It knows flat tops and rows that count upward.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product

import networkx as nx


def order(hex):
    return tuple(map(int, hex.split(".")))


def subsets(items):
    return [chosen for size in range(len(items) + 1) for chosen in combinations(items, size)]


def nearest_whole(number):
    return int(number) + (number % 1 >= Fraction(1, 2))


def face(unit):
    return unit.face if unit.face else "combat" if unit.mode == "combat" else "move"


def can_bridge(unit):
    engineer = unit.engineer or (unit.hq and unit.engineer is not False)
    return bool(engineer) and face(unit) == "combat" and unit.mode in ("combat", "disorganized")


def exerts_a_zone(unit):
    mode = unit.mode == "combat" or (unit.mode, face(unit)) == ("exploit", "combat")
    return mode and unit.can_attack and not unit.hq and not unit.out_of_supply


def one_step(unit):
    return (unit.steps if unit.full_steps is None else unit.full_steps) == 1


class Naive:
    def __init__(self, position, side):
        self.map, self.side = position.map, position.sides[side]
        (sheet,) = self.map.grid.sheets
        columns, rows = (range(sheet.first[axis], sheet.last[axis] + 1) for axis in (0, 1))
        self.hexes = {f"{column}.{row}" for column in columns for row in rows}
        self.units = list(self.side.units.values())
        enemies = [unit for name, other in position.sides.items() if name != side for unit in other.units.values()]
        self.held = {unit.hex for unit in enemies}
        self.touching = cache(self.touching)
        friends = {unit.hex for unit in self.units}
        self.zones = {hex for unit in enemies if exerts_a_zone(unit) for hex in self.touching(unit.hex)} - friends
        self.foreign = {
            hex for name, other in position.sides.items() if name != side for hex in other.stations
        } - friends
        self.ports = {hex: port for other in position.sides.values() for hex, port in other.ports.items()}
        self.bridges = {unit.hex for unit in self.units if can_bridge(unit)}
        self.lines = [(line.kind, set(map(frozenset, pairwise(line.hexes)))) for line in self.map.lines]
        self.hexsides = {kind: set(map(frozenset, pairs)) for kind, pairs in self.map.hexsides.items()}
        # By hex, and by the formation that alone may use them.
        self.tokens = Counter({(hex, None): tokens for hex, tokens in self.side.dumps.items()})
        for transport in self.side.transports.values():
            self.tokens[transport.hex, transport.formation] += transport.load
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
            return math.inf if (cost := self.map.costs[kind][mobility]) in (None, "all") else cost

        def terrains(hex):
            return [self.map.hexes.get(hex, self.map.terrain), *self.map.more_terrain.get(hex, ())]

        def crossing(kind):
            if not pair & self.bridges or kind not in (self.map.bridged or ()):
                return price(kind)
            return 0 if self.map.bridged[kind] == "none" else min(price(kind), price(self.map.bridged[kind]))

        pair = frozenset((here, there))
        if there in self.held or (mobility == "truck" and pair & self.zones):
            return math.inf
        ways = [price(kind) for kind, pairs in self.lines if pair in pairs]
        if all(self.map.costs[kind][mobility] is not None for kind in terrains(here)):
            sides = [crossing(kind) for kind, pairs in self.hexsides.items() if pair in pairs]
            ways.append(max(map(price, terrains(there))) + sum(sides))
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
        self.rails.remove_nodes_from(closed | self.foreign)
        places = {*self.map.places.values(), *self.ports, *(u.hex for u in self.units if u.hq and can_bridge(u))}
        small = {
            hex for hex, port in self.ports.items() if nearest_whole(port.capacity * Fraction(5 - port.hits, 5)) < 4
        }
        self.sources = set(self.side.sources) - small - closed
        self.railheads, self.connected, self.working = set(self.sources), set(), set()
        before = None
        while before != (before := (len(self.railheads), len(self.connected), len(self.working))):
            for hex in self.sources.union(self.working, *map(self.touching, self.working)) & set(self.rails):
                self.connected |= nx.node_connected_component(self.rails, hex)
            self.railheads |= self.connected & places
            for extender in self.side.extenders:
                reached = {
                    to
                    for to in self.railheads | self.connected
                    if self.cost(extender.hex, to, extender.mobility, extender.range) is not None
                }
                if reached and extender.hex not in closed:
                    self.working.add(extender.hex)
                    self.railheads |= {extender.hex} if reached & self.railheads else set()

    def draw(self, unit, target):
        return self.cost(unit.hex, target, unit.hq.mobility if unit.hq else "truck", 5)

    def draws(self, unit):
        """The cost of each railhead in its reach."""
        found = {to: cost for to in self.railheads if (cost := self.draw(unit, to)) is not None}
        return found or ({unit.hex: 0} if unit.hq and unit.hq.source else {})

    def throw(self, hq, unit):
        small = unit.nation == hq.nation and unit.formation is None and one_step(unit)
        if hq.mode == "strat" or (hq.hq.division and unit.division != hq.hq.division and not small):
            return None
        if hq.hq.nations and unit.nation not in hq.hq.nations:
            return None
        moving = face(hq) == "move" and hq.hq.move_range is not None
        return self.cost(hq.hex, unit.hex, hq.hq.mobility, hq.hq.move_range if moving else hq.hq.range)

    def feed(self, hq):
        return min(((cost, to != hq.hex, order(to), to) for to, cost in self.draws(hq).items()), default=None)

    def options(self, party):
        """In order of preference, each as {unit: (status, railhead, hq, cost)}."""
        found, draws = [], {unit.name: self.draws(unit) for unit in party}
        for railhead in set().union(*draws.values()):
            served = {name: ("draw", railhead, None, own[railhead]) for name, own in draws.items() if railhead in own}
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

    def in_reach(self, unit, formation=None):
        drawers = [unit, *(hq for hq in self.units if hq.hq and self.throw(hq, unit) is not None)]
        return frozenset(
            (hex, owner)
            for (hex, owner), tokens in self.tokens.items()
            if tokens and hex not in self.held and owner in (None, formation)
            if any(self.draw(drawer, hex) is not None for drawer in drawers)
        )

    def dumps(self, unit):
        return self.in_reach(unit, unit.formation) if unit.eat and unit.mode != "strat" else frozenset()

    def needs(self):
        """By unit: the cost of a level, the levels that it lacks, and where it can be paid from."""
        return {
            unit.name: (
                2 if one_step(unit) else max(1, nearest_whole(2 * unit.re)),
                {"low": 1, "exhausted": 2}[unit.stocks],
                self.in_reach(unit),
            )
            for unit in self.units
            if unit.stocks != "full"
        }

    def best_totals(self):
        """Levels not lifted, RE out, tokens and RE off trace, over every choice of options."""
        choices = [{frozenset(option) for option in self.options(party)} for party in self.parties()]
        hungers = {frozenset(unit.name for unit in self.units).difference(*parts) for parts in product(*choices)}
        dumps = {unit.name: self.dumps(unit) for unit in self.units}
        options = [[(self.side.units[name].re, dumps[name]) for name in hungry] for hungry in hungers]
        return best_phase(self.needs().values(), options, self.tokens)


def best_refills(needs, stocks):
    """The fewest levels left unlifted, and all that the dumps can then have left, over every way to pay each unit."""
    ways = {(0, frozenset(), tuple(stocks.values()))}
    for cost, levels, dumps in needs:
        ways = {
            (
                unlifted + levels - sum(paid) // cost,
                waited | dumps if sum(paid) < cost * levels else waited,
                tuple(map(int.__sub__, left, paid)),
            )
            for unlifted, waited, left in ways
            for paid in product(
                *(range(tokens * (dump in dumps) + 1) for dump, tokens in zip(stocks, left, strict=True))
            )
            if sum(paid) in range(0, cost * levels + 1, cost)
        }
    fewest = min(ways, key=lambda way: way[0])[0]
    return fewest, {
        tuple(0 if dump in waited else tokens for dump, tokens in zip(stocks, left, strict=True))
        for unlifted, waited, left in ways
        if unlifted == fewest
    }


def best_phase(needs, options, stocks):
    """Refills (cost, levels, dumps) come first. Each option is a list of eaters (RE, dumps)."""
    unlifted, leftovers = best_refills(needs, stocks)
    scores = []
    for eaters, left in product(options, leftovers):
        useful = {dump: n for dump, n in zip(stocks, left, strict=True) if any(dump in dumps for _, dumps in eaters)}
        out, tokens = best_meal(eaters, useful)
        scores.append((unlifted, out, tokens + sum(stocks.values()) - sum(left), sum(re for re, _ in eaters)))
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
