"""Why a unit has no trace supply, or cannot eat: the nearest miss of each kind."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from etatmajor.supply.board import Railway
from etatmajor.supply.gaps import Facts, Gaps, plain
from etatmajor.supply.grid import Cell
from etatmajor.supply.memo import Memo
from etatmajor.supply.paths import Halo, SearchKey, halo_of
from etatmajor.supply.position import Unit
from etatmajor.supply.survey import Survey

# How near a miss is, to compare with one that is so many points short.
_ONE_OBSTACLE = 0.9
_DEAD_RAILHEAD = 0.4
_WRONG_HQ = 1.9
_FAR = 20


class Miss(NamedTuple):
    nearness: float
    rule: str
    code: str
    facts: Facts


class Misses:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._grid = survey, survey.grid
        self.gaps = Gaps(survey)
        self._draws: Memo[SearchKey, Miss] = Memo(self._draw)

    def draw(self, unit: Unit) -> Miss:
        """For a unit that reaches no railhead."""
        return self._draws[self._survey.draw_key(unit)]

    def throw(self, unit: Unit) -> Miss | None:
        """For a unit that no HQ throws to. None if none is anywhere near."""
        misses = [*self._unable_hqs(unit), *self._short_throws(unit)]
        return min(misses, key=lambda miss: miss.nearness, default=None)

    def eating(self, unit: Unit) -> Miss:
        """For a unit that is out of supply."""
        survey, label = self._survey, self._grid.label
        if not unit.may_eat:
            return Miss(0, "S10", "strat_cannot_eat" if unit.mode == "strat" else "told_not_to_eat", {})
        if dumps := survey.larder(unit):
            tokens = sum(survey.planner.stocks[dump] for dump in dumps)
            feeds = tokens * survey.position.settings.re_per_token
            facts = {"dumps": self._grid.labels(dumps), "tokens": tokens, "feeds": plain(feeds), "re": plain(unit.re)}
            return Miss(0, "S10", "dumps_too_small" if feeds < unit.re else "dumps_used_up", facts)
        if pinned := survey.pin(unit).dump:
            return Miss(0, "S10", "pinned_dump_useless", {"dump": pinned})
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
        misses = [self._dead(cell, _DEAD_RAILHEAD + link.cost * 1e-9) for cell, link in sorted(dead.items())]
        if network.railheads:
            gap = self.gaps.gap(key, network.halo, network.railheads)
            misses.append(Miss(_nearness(gap), "S6", "draw_short", {"gap": gap}))
        elif network.sources:
            nearest = min(network.sources, key=lambda cell: self._grid.distance(key[0], cell))
            misses.append(Miss(_FAR, "S5", "sources_closed", {"obstacle": self.gaps.enemy(nearest)}))
        else:
            return Miss(_FAR, "S5", "no_source", {})
        return min(misses, key=lambda miss: miss.nearness)

    def _dead(self, cell: Cell, nearness: float) -> Miss:
        """Why a source, an extender, or a place or HQ on the rail is no railhead."""
        survey, network = self._survey, self._survey.network
        facts: Facts = {"hex": self._grid.label[cell]}
        if cell in survey.field.closed:
            facts |= {"obstacle": self.gaps.enemy(cell), "blocked": [facts["hex"]]}
            return Miss(nearness, "S5", "railhead_closed", facts)
        if cell in network.connected and cell in self._moving_hqs:
            return Miss(nearness, "S5", "hq_not_halted", facts | {"hq": self._moving_hqs[cell]})
        if route := self._way_back(cell, network.railway):
            cuts = [at for at in route if at in survey.field.closed]
            facts |= {"obstacle": self.gaps.enemy(cuts[0]), "blocked": self._grid.labels(cuts)}
            return Miss(nearness, "S4", "rail_cut", facts)
        if network.railheads and (key := next((key for key in network.extenders if key[0] == cell), None)):
            gap = self.gaps.gap(key, network.halo, network.railheads)
            return Miss(nearness, "S8", "extender_idle", facts | {"gap": gap})
        if route := self._way_back(cell, survey.ground.railway[None]):
            breaks = (at for at, on in pairwise(route) if on not in network.railway.get(at, ()))
            return Miss(nearness + 1, "S4", "wrong_gauge", facts | {"at": self._grid.label[next(breaks)]})
        return Miss(nearness + 3, "S4", "rail_leads_nowhere", facts)

    def _way_back(self, start: Cell, railway: Railway) -> list[Cell]:
        """The line from a hex that is not connected to connected rail or a source, as if there were no enemy."""
        network, before = self._survey.network, {start: start}
        queue = [start] if start not in network.connected else []
        for here in queue:
            if here in network.connected or here in network.sources:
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
                    cause = self.draw(hq)
                    facts["cause"] = {"rule": cause.rule, "code": cause.code, "facts": cause.facts}
                    yield Miss(cause.nearness + 0.05, "S7", "hq_cannot_draw", facts)
            elif hq.mode == "strat":
                yield Miss(_ONE_OBSTACLE, "S7", "hq_in_strat", facts)
            elif hq.hq:
                yield Miss(_WRONG_HQ, "S7", "hq_divisional", facts | {"division": hq.hq.division})

    def _short_throws(self, unit: Unit) -> Iterator[Miss]:
        """Of the HQs that could feed it, the two whose range comes closest."""
        survey, cell = self._survey, self._grid.cell[unit.hex]
        able = [
            (self._grid.distance(key[0], cell) - key[2] / survey.ground.scale, hq.name, key)
            for hq, key in survey.hqs_near(cell)
            if hq.may_feed(unit) and survey.feed(hq) is not None
        ]
        for beyond, name, key in sorted(able)[:2]:
            if beyond <= 6:
                gap = self.toward(key, cell)
                yield Miss(_nearness(gap), "S7", "throw_short", {"hq": name, "gap": gap})

    @cached_property
    def _moving_hqs(self) -> dict[Cell, str]:
        return {self._grid.cell[hq.hex]: hq.name for hq in self._survey.hqs if hq.mode != "combat"}

    @cached_property
    def _dead_halo(self) -> Halo:
        network = self._survey.network
        stations = network.stations & self._survey.ground.railway[None].keys()
        halts = self._moving_hqs.keys() & network.connected.keys()
        hopeful = {*stations, *halts, *network.sources, *(key[0] for key in network.extenders)}
        return halo_of(hopeful - network.railheads, self._grid)

    @cached_property
    def _all_dumps(self) -> Halo:
        return halo_of((self._grid.cell[hex] for hex in self._survey.side.dumps), self._grid)

    @cached_property
    def _usable_dumps(self) -> set[Cell]:
        return self._survey.planner.stocks.keys() - self._survey.field.held

    @cached_property
    def _usable_halo(self) -> Halo:
        return halo_of(self._usable_dumps, self._grid)


def _nearness(gap: Facts) -> float:
    short: float = _FAR + gap["distance"] if gap["short"] is None else gap["short"]
    return min(short, _ONE_OBSTACLE) if gap["enemy_alone"] else short
