"""Threats: the hexes where one more enemy unit would cut supply.

Each answer is that of a whole new trace. It comes quickly because an enemy can only take paths away: a party is looked
at again only if a path or a railhead that it relies on is hit, and a contest only if one of its claims changes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.phase import GRADE, Trace, claims_of
from etatmajor.supply.position import Unit
from etatmajor.supply.search.dumps import GRAIN, weight
from etatmajor.supply.search.network import Network
from etatmajor.supply.search.paths import Field, Link, Search, SearchKey, halo_of
from etatmajor.supply.search.plan import Claim, Planner, dumps_of
from etatmajor.supply.search.suppliers import Links, Option, Party, PartyKey, Survey


@dataclass(frozen=True)
class Threat:
    """What one more enemy unit in a hex would do."""

    hex: str
    re: Fraction  # cut off: of the units that are worse off, less any that a new plan leaves better off
    out: Fraction  # how many more RE are out of supply once the dumps have done what they can
    units: tuple[str, ...]  # those that are worse off
    distance: int | None  # in hexes, from the nearest enemy


def threats(result: Trace, *, within: int | None = None) -> list[Threat]:
    """Where an enemy with a zone would hurt, worst first. `within` keeps to that many hexes from an enemy unit."""
    survey = result.survey
    watch = _Watch(result)
    distances = _distances(survey)
    found = []
    for cell in sorted(watch.exposed() - survey.friends):
        check_deadline()
        distance = distances.get(cell)
        if (within is None or (distance is not None and distance <= within)) and survey.ground.habitable(cell):
            cut, out, units = watch.harm(cell)
            if cut > 0 or out > 0:
                found.append(
                    Threat(survey.grid.label[cell], Fraction(cut, GRAIN), Fraction(out, GRAIN), units, distance)
                )
    return sorted(found, key=lambda threat: (-threat.re, -threat.out, threat.distance or 0))


def _distances(survey: Survey) -> dict[Cell, int]:
    distances = dict.fromkeys(survey.field.held, 0)
    queue = list(distances)
    for here in queue:
        check_deadline()
        for there in survey.grid.around[here]:
            if there not in distances:
                distances[there] = distances[here] + 1
                queue.append(there)
    return distances


class _Raid(Survey):
    """A survey with one more enemy. It keeps each path of the first survey that the enemy does not touch."""

    def __init__(self, base: Survey, field: Field, network: Network) -> None:
        # Only what `options` and `claim` read: a whole new survey for each hex would be far too slow.
        self.position, self.side, self.units = base.position, base.side, base.units
        self.grid, self.piles = base.grid, base.piles
        self._draw_limit, self._dump_halo = base._draw_limit, base._dump_halo
        self._start(field, network)
        self._base = base
        self._detours: dict[SearchKey, Search] = {}

    def mended(self, link: Link, target: Cell) -> Link | None:
        start, mobility, limit = key = link.search.key
        if self.field.barred(mobility).isdisjoint(link.search.path(link.end)):
            return link
        # A detour is usually short, and a search of the whole range is dear.
        if key not in self._detours:
            self._detours[key] = self.field.search((start, mobility, min(limit, link.cost + 3 * self.ground.scale)))
        around = self.grid.around[target]
        return self._detours[key].link(around) or self.field.search(key).link(around)

    def still_serves(self, option: Option, party: Party) -> bool:
        if not option.thrown:
            links = option.served.values()
            return option.cell in self.network.railheads and all(self.mended(link, option.cell) for link in links)
        return self.feed(self.units[option.hq]) is not None and all(
            unit.name == option.hq or self.mended(option.served[unit.name], self.grid.cell[unit.hex]) for unit in party
        )

    def _find_throws(self, cell: Cell) -> list[tuple[Unit, Link]]:
        links = self._base._throws[cell]
        return [(hq, new) for hq, link in links if self.has_stores(hq) and (new := self.mended(link, cell))]

    def _find_railheads(self, key: SearchKey) -> Links:
        links = self._base._railheads[key].items()
        return {at: new for at, link in links if at in self.network.railheads and (new := self.mended(link, at))}

    def _find_dumps(self, key: SearchKey) -> Links:
        links = self._base._dumps[key].items()
        return {at: new for at, link in links if at not in self.field.held and (new := self.mended(link, at))}


class _Footing(NamedTuple):
    """The hexes that one option of a party needs free of enemies, and those that it also needs free of their zones."""

    unheld: set[Cell]
    unzoned: set[Cell]


class _Watch:
    """An index from each hex to the parties whose supply depends on it."""

    def __init__(self, result: Trace) -> None:
        self._survey = survey = result.survey
        self._planner = Planner(survey.position.settings, survey.planner.stocks, survey.planner)
        self._grades = {name: GRADE[supply.status] for name, supply in result.units.items()}
        self._weights = {name: weight(unit.re) for name, unit in survey.units.items()}
        self._options = {key: survey.options(party) for key, party in survey.parties.items()}
        self._claims = claims_of(survey, self._options)
        self._claimants: defaultdict[Cell, list[PartyKey]] = defaultdict(list)  # by dump
        for key, claim in self._claims.items():
            for dump in dumps_of(claim):
                self._claimants[dump].append(key)
        self._whole = {key: self._whole_options(key) for key in survey.parties}
        self._footings = {key: self._footings_of(key) for key in survey.parties}
        # A party that is wholly on trace has a claim only for its refills.
        self._refills = {key: self._refill_ways(key) for key in self._claims if self._whole[key]}
        self._users: defaultdict[Cell, list[PartyKey]] = defaultdict(list)
        for key, (first, *_) in self._footings.items():
            for cell in first.unheld.union(*((*link.path, target) for link, target in self._refills.get(key, ()))):
                self._users[cell].append(key)
        self._sections = _sections(survey)
        self._extended = set(_extender_paths(survey))
        self._networks: dict[frozenset[Cell], tuple[Network, set[Cell]]] = {}

    def exposed(self) -> set[Cell]:
        """Every hex from which an enemy would touch something."""
        around = self._survey.grid.around
        return {near for cell in {*self._users, *self._sections, *self._extended} for near in around[cell]}

    def harm(self, cell: Cell) -> tuple[int, int, tuple[str, ...]]:
        """With an enemy in this cell: the weight cut off, the weight newly out, and who is worse off."""
        survey = self._survey
        hit = {near for near in survey.grid.around[cell] if near not in survey.friends}
        field = survey.field.altered(survey.field.held | {cell}, survey.field.closed | hit, {cell}, hit)
        network, lost = self._network(field, hit)
        raid = _Raid(survey, field, network)
        changed: dict[PartyKey, Claim | None] = {}
        shut = hit | lost
        for key in set().union(*(self._users.get(near, ()) for near in shut)):
            party = survey.parties[key]
            cut = all(cell in unheld or not unzoned.isdisjoint(shut) for unheld, unzoned in self._footings[key])
            cut = cut and not any(raid.still_serves(option, party) for option in self._whole[key])
            if cut or not all(
                target != cell and raid.mended(link, target) for link, target in self._refills.get(key, ())
            ):
                claim = raid.claim(party, raid.options(party) if cut else self._options[key])
                if claim != self._claims.get(key):
                    changed[key] = claim
        return self._compare(self._with_rivals(changed)) if changed else (0, 0, ())

    def _compare(self, claims: Mapping[PartyKey, Claim | None]) -> tuple[int, int, tuple[str, ...]]:
        plan = self._planner.plan(filter(None, claims.values()))
        cut, out, worse = 0, 0, []
        for unit in (unit for key in claims for unit in self._survey.parties[key]):
            before = self._grades[unit.name]
            after = GRADE["draw" if unit.name not in plan.hungry else "eats" if unit.name in plan.fed else "out"]
            if after != before:
                cut += self._weights[unit.name] * (1 if after < before else -1)
                out += self._weights[unit.name] * ((after == GRADE["out"]) - (before == GRADE["out"]))
            if after < before:
                worse.append(unit.name)
        return cut, out, tuple(sorted(worse))

    def _with_rivals(self, changed: Mapping[PartyKey, Claim | None]) -> dict[PartyKey, Claim | None]:
        """These claims, and all that compete with them or did so before."""
        claims, queue, seen = dict(changed), list(changed), set[Cell]()
        for key in queue:
            dumps = (dumps_of(claims[key] or ()) | dumps_of(self._claims.get(key, ()))) - seen
            seen |= dumps
            for rival in (rival for dump in dumps for rival in self._claimants.get(dump, ())):
                if rival not in claims:
                    claims[rival] = self._claims[rival]
                    queue.append(rival)
        return claims

    def _network(self, field: Field, hit: set[Cell]) -> tuple[Network, set[Cell]]:
        """The network under a raid, and the railheads lost. Raids that cut the same sections of line share it."""
        before = self._survey.network
        cuts = frozenset(self._sections[near] for near in hit if near in self._sections)
        shared = self._networks if self._extended.isdisjoint(hit) else {}
        if cuts not in shared:
            network = before.again(field)
            shared[cuts] = network, before.railheads - network.railheads
        return shared[cuts]

    def _whole_options(self, key: PartyKey) -> list[Option]:
        survey, party = self._survey, self._survey.parties[key]
        if not self._options[key] or len(self._options[key][0].served) < len(party):
            return []
        options = self._options[key] if key[1] in survey.side.pins else survey.every_option(party)
        return [option for option in options if len(option.served) == len(party)]

    def _footings_of(self, key: PartyKey) -> list[_Footing]:
        """For a party wholly on trace, each option that serves it all. Any other relies on all that it can use."""
        survey, party = self._survey, self._survey.parties[key]
        if not self._whole[key]:
            throws = [throw for unit in party for throw in survey.throws(unit) if survey.has_stores(throw[0])]
            hqs = [hq for hq, _ in throws]
            draws = [survey.railheads(unit) for unit in party] + [survey.dumps(unit) for unit in (*party, *hqs)]
            links = [link for _, link in throws] + [link for found in draws for link in found.values()]
            return [self._footing(links, [target for found in draws for target in found], hqs)]
        return [
            self._footing(option.served.values(), [], [survey.units[option.hq]])
            if option.thrown
            else self._footing(option.served.values(), [option.cell], [])
            for option in self._whole[key]
        ]

    def _refill_ways(self, key: PartyKey) -> list[tuple[Link, Cell]]:
        """One way to each dump that would pay for its stocks, as paths with their targets."""
        survey, ways = self._survey, []
        for need in self._claims[key][0]:
            unit = survey.units[need.name]
            for dump in need.dumps:
                hq, link = survey.way_to(unit, dump)
                thrown = [(link, survey.grid.cell[unit.hex])] if hq else []
                ways += [*thrown, (survey.dumps(survey.units[hq])[dump] if hq else link, dump)]
        return ways

    def _footing(self, links: Iterable[Link], targets: list[Cell], hqs: list[Unit]) -> _Footing:
        check_deadline()
        survey = self._survey
        feeds = {(railhead, survey.railheads(hq)[railhead]) for hq in hqs if (railhead := survey.feed(hq)) is not None}
        footing = _Footing(set(), {*targets, *(railhead for railhead, _ in feeds)})
        for link in (*links, *(link for _, link in feeds)):
            (footing.unzoned if link.mobility in survey.field.zones_stop else footing.unheld).update(link.path)
        footing.unheld.update(footing.unzoned)
        return footing


def _extender_paths(survey: Survey) -> Iterator[Cell]:
    network, grid = survey.network, survey.grid
    for search in map(survey.field.search, network.extenders):
        yield search.key[0]
        targets = [cell for cell in search.served(grid) if cell in network.railheads or cell in network.connected]
        for link in search.links(halo_of(targets, grid)).values():
            yield from link.path


def _sections(survey: Survey) -> dict[Cell, Cell]:
    """Railheads and connected rail, with one name for each run of plain track: a cut anywhere on it is the same cut."""
    network = survey.network
    special = network.railheads.union(*(survey.field.search(key).served(survey.grid) for key in network.extenders))
    plain = {cell for cell in network.connected if len(network.railway[cell]) == 2} - special
    sections = {cell: cell for cell in network.railheads}
    for cell, before in network.connected.items():  # each comes after the one before it
        sections[cell] = sections[before] if cell in plain and before in plain else cell
    return sections
