"""What each unit of a side can reach: railheads, HQs and dumps (S6, S7, S10), and a formation's options (S9).

Everything is worked out when first asked for, so that advice can try a change and look at one corner of the map.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from etatmajor.core import Message, refusal
from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.map import Ground
from etatmajor.supply.position import STOCKS, Pin, Position, Unit
from etatmajor.supply.search.dumps import Eater, weight
from etatmajor.supply.search.lazy_tables import K, Memo
from etatmajor.supply.search.network import Network
from etatmajor.supply.search.paths import Block, Field, Halo, Link, Search, SearchKey, block_of, by_block, halo_of
from etatmajor.supply.search.piles import Pile, Piles
from etatmajor.supply.search.plan import Claim, Planner

Party = tuple[Unit, ...]  # units that must trace together: a formation, or one unit that has none
PartyKey = tuple[bool, str]
Links = Mapping[Cell, Link]
Thrower = tuple[Unit, SearchKey]

MOST_SEARCHED = 5_000_000  # hexes, by all the searches of one side together
_NO_PIN = Pin()


class Option(NamedTuple):
    """One railhead or HQ that a party could trace through. The first five fields are S11's order of preference."""

    thrown: bool
    cost: int
    elsewhere: bool  # nobody stands on the railhead
    cell: Cell  # of the railhead, or of the HQ
    hq: str
    served: Mapping[str, Link]


class Choice(NamedTuple):
    """What a party brings to the plan."""

    options: list[Option]
    claim: Claim | None


def party_key(unit: Unit) -> PartyKey:
    return (False, unit.name) if unit.formation is None else (True, unit.formation)


class Survey:
    def __init__(self, position: Position, side: str, earlier: "Survey | None" = None) -> None:
        """`earlier` is a survey of a position much like this one, whose work is reused where it still holds."""
        self.position, self.side = position, position.sides[side]
        self.grid, self.units = position.map.grid, self.side.units
        self.enemies = position.enemies(side)
        cell, around = self.grid.cell, self.grid.around
        self.hqs = [unit for unit in self.units.values() if unit.hq]
        engineers = [cell[unit.hex] for unit in self.units.values() if (unit.hq or unit.engineer) and unit.bridges]
        ground = (earlier.ground if earlier else position.map.ground).with_bridges(engineers)
        self.ground: Ground = ground
        self.piles = Piles(self.side, self.grid)
        self.planner: Planner = Planner(position.settings, self.piles.tokens, earlier.planner if earlier else None)
        self._draw_limit = ground.ticks(position.settings.draw_range)
        self._dump_halo: Halo = (
            earlier._dump_halo
            if earlier and [*earlier.piles.cell.values()] == [*self.piles.cell.values()]
            else halo_of(dict.fromkeys(self.piles.cell.values()), self.grid)
        )
        self.choices: dict[PartyKey, Choice] = {}  # those that a supply phase has weighed

        self.friends = {cell[unit.hex] for unit in self.units.values()}
        zoning = {unit.hex for unit in self.enemies if unit.has_zone}
        self.zones = set[Cell]().union(*[around[cell[hex]] for hex in zoning])
        held = {cell[unit.hex] for unit in self.enemies}
        closed = held | (self.zones - self.friends)
        if earlier:
            before = earlier.field
            field = before.altered(held, closed, held ^ before.held, closed ^ before.closed, ground)
            if earlier.units is self.units:
                self.parties, self._hqs_by_block = earlier.parties, earlier._hqs_by_block
        else:
            field = Field(ground, position.settings.zones_stop, held, closed)
            self._check_extent()
        ports = {cell[hex] for hex in position.ports(self.side)}
        self.fixed_halts = ground.places | ports
        halts = self.fixed_halts | {cell[unit.hex] for unit in self.hqs if unit.makes_railhead}
        self.enemy_stations = {cell[at] for name, own in position.sides.items() if name != side for at in own.stations}
        sources = sorted(cell[hex] for hex in position.sources(side))
        self.field: Field = field
        self.network = Network(field, self.side, sources, halts, self.enemy_stations - self.friends)
        self._railheads: Memo[SearchKey, Links] = Memo(self._find_railheads)
        self._dumps: Memo[SearchKey, Links] = Memo(self._find_dumps)
        self._near = Memo(self._find_near)
        self._throws: Memo[Cell, list[tuple[Unit, Link]]] = Memo(self._find_throws)
        self._stores: dict[str, Links] = {}
        self._feeds: dict[str, Cell | None] = {}

    @property
    def claims(self) -> Mapping[PartyKey, Claim | None]:
        """Of the parties that ask for anything, once a supply phase has weighed them."""
        return {key: choice.claim for key, choice in self.choices.items() if choice.claim}

    def keep_draws(self, earlier: "Survey") -> set[Cell]:
        """Take over the draws that still hold, if the dumps are the same. Gives the cells whose draw may not."""
        now, then = self.network.railheads, earlier.network.railheads
        gained, lost = set(halo_of(now - then, self.grid)), then - now
        same, changed = self.field.keep_searches(self.friends), set()
        self._dumps.update((key, links) for key, links in earlier._dumps.items() if key in same)
        for key, links in earlier._railheads.items():
            if key in same and lost.isdisjoint(links) and same[key].cost.keys().isdisjoint(gained):
                self._railheads[key] = links
            else:
                changed.add(key[0])
        return changed | {key[0] for key in earlier._dumps.keys() - same.keys()}

    @cached_property
    def parties(self) -> dict[PartyKey, Party]:
        members = defaultdict(list)
        for unit in self.units.values():
            members[party_key(unit)].append(unit)
        return {key: tuple(units) for key, units in members.items()}

    def draw_key(self, unit: Unit) -> SearchKey:
        """S6: an HQ whose throw is leg or track draws in that mobility."""
        own = unit.hq.mobility if unit.hq else "truck"
        return (
            self.grid.cell[unit.hex],
            self.position.settings.draw_mobility if own == "truck" else own,
            self._draw_limit,
        )

    def throw_key(self, hq: Unit) -> SearchKey:
        assert hq.hq
        return self.grid.cell[hq.hex], hq.hq.mobility, self.ground.ticks(hq.throw_range)

    def railheads(self, unit: Unit) -> Links:
        """The railheads that this unit can draw from. An HQ that is a source, and reaches none, has its own hex."""
        links = self._railheads[key := self.draw_key(unit)]
        if not links and unit.hq and unit.hq.source:
            return {key[0]: Link(0, key[0], self.field.search(key))}
        return links

    def dumps(self, unit: Unit) -> Links:
        """The hexes with tokens, in a dump or on a transport, that this unit can draw from."""
        return self._dumps[self.draw_key(unit)]

    def reaching(self, unit: Unit) -> list[tuple[Unit, Link]]:
        """The HQs whose throw reaches its hex."""
        return self._throws[self.grid.cell[unit.hex]]

    @property
    def throws_to(self) -> dict[Cell, list[tuple[Unit, Link]]]:
        """What `reaching` has found so far, by cell."""
        return self._throws

    def throws(self, unit: Unit) -> list[tuple[Unit, Link]]:
        """The HQs in reach that may feed this unit, whether or not they have anything to throw."""
        return [throw for throw in self.reaching(unit) if throw[0].may_feed(unit)]

    def feed(self, hq: Unit) -> Cell | None:
        """The railhead that an HQ throws from: the cheapest, then its own hex, then the lowest (S11)."""
        if hq.name not in self._feeds:
            here, links = self.grid.cell[hq.hex], self.railheads(hq)
            self._feeds[hq.name] = min(links, key=lambda cell: (links[cell].cost, cell != here, cell), default=None)
        return self._feeds[hq.name]

    def has_stores(self, hq: Unit) -> bool:
        """Whether it has anything to throw, from a railhead or a dump."""
        return self.feed(hq) is not None or bool(self._stocked(hq))

    def pin(self, unit: Unit) -> Pin:
        return self.side.pins.get(unit.formation or unit.name, _NO_PIN)

    def larder(self, unit: Unit) -> tuple[Pile, ...]:
        """The piles that it may eat from (S10)."""
        if not unit.may_eat:
            return ()
        cells = self._in_reach(unit)
        if pinned := self.pin(unit).dump:
            cells &= {self.grid.cell[pinned]}
        return self.piles.open_to(unit.formation, cells)

    def refill(self, unit: Unit) -> Eater:
        """What it must be paid for its stocks. No pin binds that, and organic trucks are exempt (S17, S19)."""
        tokens = unit.refill_cost(self.position.settings)
        return Eater(unit.name, tokens, self.piles.open_to(None, self._in_reach(unit)), STOCKS.index(unit.stocks))

    def way_to(self, unit: Unit, dump: Cell) -> tuple[str | None, Link]:
        """How it gets at tokens in its reach: by its own draw, or else by the cheapest throw, with that HQ."""
        if link := self.dumps(unit).get(dump):
            return None, link
        throws = [(hq.name, link) for hq, link in self.throws(unit) if dump in self.dumps(hq)]
        return min(throws, key=lambda throw: (throw[1].cost, throw[0]))

    def _in_reach(self, unit: Unit) -> set[Cell]:
        """The cells with tokens that it reaches by its own draw, or through an HQ."""
        if not self._dump_halo:
            return set()
        check_deadline()
        thrown = [dumps for hq, _ in self.reaching(unit) if (dumps := self._stocked(hq)) and hq.may_feed(unit)]
        return set(self.dumps(unit)).union(*thrown)

    def _stocked(self, hq: Unit) -> Links:
        if hq.name not in self._stores:
            self._stores[hq.name] = self.dumps(hq)
        return self._stores[hq.name]

    def options(self, party: Party) -> list[Option]:
        """The options worth weighing, in order of preference. One that serves the whole party comes alone."""
        check_deadline()
        if (pin := self.pin(party[0])) is not _NO_PIN and (pinned := self.pinned_option(party, pin)):
            return [pinned]
        if railheads := _cheapest_for_all(map(self.railheads, party)):
            return [min(self._draw_options(party, railheads))]
        offers = list(map(self.offers, party))
        if hqs := _cheapest_for_all(offers):
            return [min(_throw_options(party, offers, hqs))]
        options = sorted([*self._draw_options(party), *_throw_options(party, offers)])
        best: dict[frozenset[str], Option] = {}
        for option in options:
            best.setdefault(frozenset(option.served), option)
        return [option for served, option in best.items() if not any(served < other for other in best)]

    def each_option(self, party: Party) -> Iterator[Option]:
        """Every throw, then every draw, in no order of preference."""
        yield from _throw_options(party, list(map(self.offers, party)))
        yield from self._draw_options(party)

    def pinned_option(self, party: Party, pin: Pin) -> Option | None:
        """The option that a player has pinned, or None if it serves nobody: the pin is then ignored."""
        if pin.railhead:
            cell = self.grid.cell[pin.railhead]
            return next((option for option in self._draw_options(party) if option.cell == cell), None)
        throws = _throw_options(party, list(map(self.offers, party)))
        return next((option for option in throws if option.hq == pin.hq), None)

    def claim(self, party: Party, options: list[Option]) -> Claim | None:
        """Who would go without trace supply under each option, and the refills. None if it asks for nothing."""
        parts = [option.served for option in options] or [{}]
        refills = [self.refill(unit) for unit in party if unit.stocks != "full"]
        if len(parts[0]) == len(party):
            return (tuple(sorted(refills)),) if refills else None
        left = [unit for unit in party if any(unit.name not in part for part in parts)]
        eaters = sorted(Eater(unit.name, weight(unit.re), self.larder(unit)) for unit in left)
        return tuple((*(eater for eater in eaters if eater.name not in part), *sorted(refills)) for part in parts)

    def hqs_near(self, cell: Cell) -> list[tuple[Unit, Search]]:
        """At least every HQ whose throw could reach this cell on any ground, with that throw."""
        return self._near[block_of(cell)]

    def _draw_options(self, party: Party, railheads: Iterable[Cell] = ()) -> Iterator[Option]:
        """Through these railheads, or else through any."""
        draws = list(map(self.railheads, party))
        stood_on = [self.grid.cell[unit.hex] for unit in party]
        for railhead in railheads or set[Cell]().union(*draws):
            served, cost = _served(party, draws, railhead)
            yield Option(False, cost, railhead not in stood_on, railhead, "", served)

    def offers(self, unit: Unit) -> dict[str, Link]:
        """By HQ, the throws that would give it trace supply."""
        check_deadline()
        feed = self.feed
        offers = {hq.name: link for hq, link in self.reaching(unit) if hq.may_feed(unit) and feed(hq) is not None}
        if unit.hq and unit.mode != "strat" and (railhead := feed(unit)) is not None:
            offers[unit.name] = self.railheads(unit)[railhead]  # S9: it counts as served by itself
        return offers

    def _find_railheads(self, key: SearchKey) -> Links:
        return self.field.search(key).links(self.network.halo)

    def _find_dumps(self, key: SearchKey) -> Links:
        links = self.field.search(key).links(self._dump_halo)
        return {dump: link for dump, link in links.items() if dump not in self.field.held}

    def _find_near(self, block: Block) -> list[tuple[Unit, Search]]:
        hqs = (*self._hqs_by_block.get(block, ()), *self._hqs_by_block.get(None, ()))
        return [(hq, self.field.search(key)) for hq, key in hqs]

    def _find_throws(self, cell: Cell) -> list[tuple[Unit, Link]]:
        check_deadline()
        around = self.grid.around[cell]
        reaching = [(hq, search) for hq, search in self.hqs_near(cell) if not search.cost.keys().isdisjoint(around)]
        return [(hq, link) for hq, search in reaching if (link := search.link(around))]

    def _check_extent(self) -> None:
        """Refuse at once what would fill the memory: a huge map that costs nothing to cross, or ranges that span it."""
        keys = {*map(self.draw_key, self.units.values()), *map(self.throw_key, self.hqs)}
        kinds = Counter(key[1:] for key in keys)
        kinds.update((extender.mobility, self.ground.ticks(extender.range)) for extender in self.side.extenders)
        if (hexes := sum(count * self.ground.area(*kind) for kind, count in kinds.items())) > MOST_SEARCHED:
            cause = Message(
                "the units' ranges cover {hexes} hexes in all, and the limit is {most}; check the costs and the ranges",
                hexes=hexes,
                most=MOST_SEARCHED,
            )
            raise refusal(cause)

    @cached_property
    def _hqs_by_block(self) -> Mapping[Block, list[Thrower]]:
        return by_block(((hq, self.throw_key(hq)) for hq in self.hqs), self.ground)


def _throw_options(party: Party, offers: list[dict[str, Link]], hqs: Iterable[str] = ()) -> Iterator[Option]:
    """Through these HQs, or else through any."""
    for hq in hqs or set[str]().union(*offers):
        served, cost = _served(party, offers, hq)
        yield Option(True, cost, True, next(iter(served.values())).search.key[0], hq, served)


def _served(party: Party, ways: Sequence[Mapping[K, Link]], supplier: K) -> tuple[dict[str, Link], int]:
    """The units that have a way to this railhead or HQ, and what those cost in all."""
    served = {unit.name: links[supplier] for unit, links in zip(party, ways, strict=True) if supplier in links}
    return served, sum([link.cost for link in served.values()])


def _cheapest_for_all(ways: Iterable[Mapping[K, Link]]) -> list[K]:
    """The cheapest of the railheads or HQs that every unit has a way to. Once none is left, it searches no more."""
    costs: dict[K, int] | None = None
    for links in ways:
        if costs is None:
            costs = {supplier: link.cost for supplier, link in links.items()}
        else:
            costs = {supplier: cost + links[supplier].cost for supplier, cost in costs.items() if supplier in links}
        if not costs:
            break
    if not costs:
        return []
    least = min(costs.values())
    return [supplier for supplier, cost in costs.items() if cost == least]
