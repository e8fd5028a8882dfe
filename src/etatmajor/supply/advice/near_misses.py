"""Why a unit has no trace supply, or cannot eat: the nearest miss of each kind."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.advice.shortfalls import Facts, Gaps, plain
from etatmajor.supply.grid import Cell
from etatmajor.supply.map import Railway
from etatmajor.supply.position import Unit
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.search.paths import Halo, SearchKey, halo_of
from etatmajor.supply.search.suppliers import Survey

# How near a miss is, as if it were so many points short.
_ZONE = 0.45  # for each hex to be negated
_ENEMY = 1.5  # for each hex to be taken
_WRONG_MODE = 0.4
_WRONG_HQ = 1.9
_WRONG_GAUGE = 2.5
_DEAD_END = 4.5
_FAR = 20
_CLOSE = 3  # a second miss is worth telling within this of the first


class Miss(NamedTuple):
    nearness: float
    rule: str
    code: str
    facts: Facts


class Misses:
    def __init__(self, survey: Survey, refilled: Mapping[Cell, int]) -> None:
        """`refilled` is what each cell has spent on internal stocks."""
        self._survey, self._grid, self._refilled = survey, survey.grid, refilled
        self.gaps = Gaps(survey)
        self._draws: Memo[SearchKey, Miss] = Memo(self._draw)
        self._dead: Memo[Cell, Miss] = Memo(self._why_dead)

    def nearest(self, unit: Unit) -> list[Miss]:
        """For a unit with no draw and no throw: the nearer miss of the two, then the other if it adds anything."""
        throws = sorted([*self._unable_hqs(unit), *self._short_throws(unit)], key=_nearness_of)
        first, *others = sorted([self._draws[self._survey.draw_key(unit)], *throws[:1]], key=_nearness_of)
        limit = min(first.nearness + _CLOSE, _FAR)
        return [first, *(miss for miss in others if miss.nearness < limit and _culprit(miss) != _culprit(first))]

    def eating(self, unit: Unit) -> Miss:
        """For a unit that is out of supply."""
        survey, label = self._survey, self._grid.label
        if not unit.may_eat:
            return Miss(0, "S10", "strat_cannot_eat" if unit.mode == "strat" else "told_not_to_eat", {})
        if piles := survey.larder(unit):
            dumps = {survey.piles.cell[pile] for pile in piles}
            taken = sum(self._refilled.get(pile, 0) for pile in piles)
            tokens = sum(survey.piles.tokens[pile] for pile in piles) - taken
            feeds = tokens * survey.position.settings.re_per_token
            facts = {"dumps": self._grid.labels(dumps), "tokens": tokens, "feeds": plain(feeds), "re": plain(unit.re)}
            if taken:
                return Miss(0, "S10", "refills_first", facts | {"refills": taken})
            return Miss(0, "S10", "dumps_too_small" if feeds < unit.re else "dumps_used_up", facts)
        if pinned := survey.pin(unit).dump:
            return Miss(0, "S10", "pinned_dump_useless", {"dump": pinned})
        if organic := survey.dumps(unit):
            return Miss(0, "S10", "organic_trucks", {"dump": label[min(organic)]})
        if useless := survey.field.search(survey.draw_key(unit)).links(self._all_dumps):
            if (dump := min(useless)) in survey.field.held:
                return Miss(0, "S10", "dump_captured", {"obstacle": self.gaps.enemy(dump)})
            return Miss(0, "S10", "dump_empty", {"dump": label[dump]})
        if not self._usable_dumps:
            return Miss(0, "S10", "no_dump", {})
        gap = self.gaps.gap(survey.draw_key(unit), self._usable_halo, self._usable_dumps)
        return Miss(0, "S10", "dump_short", {"gap": gap})

    def toward(self, key: SearchKey, target: Cell) -> Facts:
        return self.gaps.gap(key, halo_of([target], self._grid), [target])

    def _draw(self, key: SearchKey) -> Miss:
        network = self._survey.network
        dead = self._survey.field.search(key).links(self._dead_halo)
        misses = [self._dead[cell] for cell in sorted(dead, key=lambda cell: (dead[cell].cost, cell))]
        if network.railheads:
            if not (misses and self.gaps.is_short_by(min(map(_nearness_of, misses)), key, network.halo)):
                gap = self.gaps.gap(key, network.halo, network.railheads)
                misses.append(Miss(self._nearness(gap), "S6", "draw_short", {"gap": gap}))
        elif self._small_ports and not network.sources:
            nearest = min(self._small_ports, key=lambda cell: self._grid.distance(key[0], cell))
            misses.append(Miss(_FAR, "S16", "port_too_small", self._small_ports[nearest]))
        elif network.sources:
            nearest = min(network.sources, key=lambda cell: self._grid.distance(key[0], cell))
            misses.append(Miss(_FAR, "S5", "sources_closed", {"obstacle": self.gaps.enemy(nearest)}))
        else:
            return Miss(_FAR, "S5", "no_source", {})
        return min(misses, key=_nearness_of)

    def _why_dead(self, cell: Cell) -> Miss:
        """Why a source, an extender, or a place or HQ on the rail is no railhead."""
        survey, network = self._survey, self._survey.network
        facts: Facts = {"hex": self._grid.label[cell]}
        extender = next((key for key in network.extenders if key[0] == cell), None)
        if cell in network.connected and not extender:
            return _no_railhead(self._moving_hqs[cell], facts)
        line = self._way_back(cell, network.railway, network.sources)
        if cell in self._small_ports and not line:
            return Miss(_WRONG_GAUGE, "S16", "port_too_small", self._small_ports[cell])
        cuts = [at for at in line or [cell] if network.is_cut(at)]
        if cuts := [at for at in cuts if at in survey.field.closed or not (extender and at == cell)]:
            facts |= {"obstacle": self.gaps.enemy(cuts[0]), "blocked": self._grid.labels(cuts)}
            rule, code = ("S5", "railhead_closed") if cuts[0] == cell else ("S4", "rail_cut")
            rule = "S16" if facts["obstacle"]["kind"] == "station" else rule
            return Miss(self._clearing(cuts), rule, code, facts)
        if extender and network.railheads:
            gap = self.gaps.gap(extender, network.halo, network.railheads)
            return Miss(self._nearness(gap), "S8", "extender_idle", facts | {"gap": gap})
        if not line and (route := self._way_back(cell, network.railway, self._small_ports)):
            return Miss(_WRONG_GAUGE, "S16", "rail_to_small_port", facts | self._small_ports[route[-1]])
        if not line and (route := self._way_back(cell, survey.ground.railway[None], network.sources)):
            at = next(at for at, on in pairwise(route) if on not in network.railway.get(at, ()))
            return Miss(_WRONG_GAUGE, "S4", "wrong_gauge", facts | {"at": self._grid.label[at]})
        return Miss(_DEAD_END if not extender else _FAR + 1, "S4", "rail_leads_nowhere", facts)

    def _nearness(self, gap: Facts) -> float:
        short: float = _FAR + gap["distance"] if gap["short"] is None else gap["short"]
        if not gap["enemy_alone"]:
            return short
        return min(short, self._clearing(self._grid.cell[hex] for hex in gap["blocked"]) + short / 1000)

    def _clearing(self, cells: Iterable[Cell]) -> float:
        return sum(_ENEMY if cell in self._survey.field.held else _ZONE for cell in cells)

    def _way_back(self, start: Cell, railway: Railway, sources: Container[Cell]) -> list[Cell]:
        """The line from a hex that is not connected to connected rail or a source, as if there were no enemy."""
        check_deadline()
        network, before = self._survey.network, {start: start}
        queue = [start] if start not in network.connected else []
        for here in queue:
            if here in network.connected or here in sources:
                route = [here]
                while route[-1] != start:
                    route.append(before[route[-1]])
                return route[::-1]
            for there in railway.get(here, ()):
                if there not in before:
                    before[there] = here
                    queue.append(there)
        return []

    def _unable_hqs(self, unit: Unit) -> Iterator[Miss]:
        """HQs whose throw would reach."""
        survey = self._survey
        for hq, _ in survey.reaching(unit):
            if hq.name == unit.name:
                continue
            facts: Facts = {"hq": hq.name}
            if survey.feed(hq) is None:
                if hq.may_feed(unit):
                    cause = self._draws[survey.draw_key(hq)]
                    facts["cause"] = {"rule": cause.rule, "code": cause.code, "facts": cause.facts}
                    yield Miss(cause.nearness, "S7", "hq_cannot_draw", facts)
            elif hq.mode == "strat":
                yield Miss(_WRONG_MODE, "S7", "hq_in_strat", facts)
            elif hq.hq and hq.hq.nations is not None and unit.nation not in hq.hq.nations:
                yield Miss(_WRONG_HQ, "S16", "hq_national", facts | {"nations": hq.hq.nations})
            elif hq.hq:
                yield Miss(_WRONG_HQ, "S7", "hq_divisional", facts | {"division": hq.hq.division})

    def _short_throws(self, unit: Unit) -> Iterator[Miss]:
        """Of the HQs that could feed it, the two whose range comes closest."""
        survey, cell = self._survey, self._grid.cell[unit.hex]
        throws = [(hq, search.key) for hq, search in survey.hqs_near(cell) if hq.may_feed(unit)]
        able = [
            (self._grid.distance(key[0], cell) - key[2] / survey.ground.scale, hq.name, key)
            for hq, key in throws
            if survey.feed(hq) is not None
        ]
        for beyond, name, key in sorted(able)[:2]:
            if beyond <= 6:
                gap = self.toward(key, cell)
                facts: Facts = {"hq": name, "gap": gap}
                hq = survey.units[name]
                if hq.hq and hq.throw_range < hq.hq.range:
                    facts |= {"range": plain(hq.throw_range), "full_range": plain(hq.hq.range)}
                yield Miss(self._nearness(gap), "S7", "throw_short", facts)

    @cached_property
    def _moving_hqs(self) -> dict[Cell, Unit]:
        return {self._grid.cell[hq.hex]: hq for hq in self._survey.hqs if not hq.makes_railhead}

    @cached_property
    def _small_ports(self) -> dict[Cell, Facts]:
        """The side's sources that are such no longer (S16)."""
        position, side = self._survey.position, self._survey.side
        settings, ports = position.settings, position.ports(side)
        needed = math.ceil(settings.port_points * settings.tokens_per_point)
        return {
            self._grid.cell[hex]: {"port": hex, "capacity": ports[hex].capacity_left(settings), "needed": needed}
            for hex in side.sources
            if self._grid.cell[hex] not in self._survey.network.sources
        }

    @cached_property
    def _dead_halo(self) -> Halo:
        network = self._survey.network
        stations = network.halts & self._survey.ground.railway[None].keys()
        halts = self._moving_hqs.keys() & network.connected.keys()
        hopeful = {*stations, *halts, *network.sources, *self._small_ports, *(key[0] for key in network.extenders)}
        return halo_of(hopeful - network.railheads, self._grid)

    @cached_property
    def _all_dumps(self) -> Halo:
        dumps = {self._grid.cell[hex] for hex in self._survey.side.dumps}
        return halo_of(dumps | self._survey.piles.common, self._grid)

    @cached_property
    def _usable_dumps(self) -> set[Cell]:
        return self._survey.piles.common - self._survey.field.held

    @cached_property
    def _usable_halo(self) -> Halo:
        return halo_of(self._usable_dumps, self._grid)


def _no_railhead(hq: Unit, facts: Facts) -> Miss:
    """Why an HQ on connected rail does not make its hex one."""
    facts = facts | {"hq": hq.name}
    if hq.engineer is False:
        return Miss(_WRONG_HQ, "S15", "hq_no_engineer", facts)
    if hq.mode in ("combat", "disorganized"):
        return Miss(_WRONG_MODE, "S15", "hq_on_move_face", facts)
    return Miss(_WRONG_MODE, "S5", "hq_not_halted", facts)


def _nearness_of(miss: Miss) -> float:
    return miss.nearness


def _culprit(miss: Miss) -> object:
    """The enemy's hex that a miss blames, or else the miss itself."""
    facts = miss.facts["cause"]["facts"] if "cause" in miss.facts else miss.facts
    obstacle = facts.get("gap", facts).get("obstacle") or {}
    return obstacle["hex"] if "by" in obstacle else miss
