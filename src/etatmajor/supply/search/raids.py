"""Whose claims one more enemy would change, for every hex where it could stand.

An enemy can only take paths and railheads away. So a claim holds as long as one way to each of its options and dumps
does, and a party is weighed again only for the few hexes where an enemy breaks them all.

An enemy far up a railway does to a party only what its *cut* does: the loss of some railheads. So each cut is tried
once, under a number that stands for all its cells.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import groupby
from typing import Any

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.position import Unit
from etatmajor.supply.search.derived import Derived
from etatmajor.supply.search.detours import Detours
from etatmajor.supply.search.lazy_tables import Memo, RecentMemo
from etatmajor.supply.search.lifelines import lost_railheads
from etatmajor.supply.search.nearest import district_of
from etatmajor.supply.search.paths import Link, SearchKey
from etatmajor.supply.search.plan import Claim
from etatmajor.supply.search.suppliers import Links, Option, Party, PartyKey, Survey

Change = tuple[PartyKey, Claim | None]

_KEPT_ANYWAY = 400  # in each table; beyond that, only what the last two districts have used
_FIRST_CUT = 1 << 40  # above any cell
_NONE = frozenset[Cell]()


class Raids:
    def __init__(self, survey: Survey, wanted: Callable[[Cell], bool]) -> None:
        """Only the enemy's cells that are `wanted` are tried."""
        self._survey, self._wanted = survey, Memo(wanted)
        numbers: dict[frozenset[Cell], Cell] = {}
        self._cut_at = {
            cell: numbers.setdefault(lost, _FIRST_CUT + len(numbers))
            for cell, lost in lost_railheads(survey).items()
            if self._wanted[cell]
        }
        self._lost = {cut: lost for lost, cut in numbers.items()}
        self._wanted.update(dict.fromkeys(self._lost, True))
        self._cuts: defaultdict[Cell, list[Cell]] = defaultdict(list)  # those that lose each railhead
        for cut, lost in self._lost.items():
            check_deadline()
            for railhead in lost:
                self._cuts[railhead].append(cut)
        self.draws = RecentMemo(self._draws)
        self.throws = RecentMemo(self._throws)
        self.thrown_to = RecentMemo(self._thrown_to)
        self._unfed = RecentMemo(self._find_unfed)
        self._raid = RecentMemo[Cell, _Raid](lambda cell: _Raid(survey, self, cell))

    def changed_claims(
        self, progress: Callable[[int, int], None]
    ) -> list[tuple[list[Cell], Sequence[Change], Sequence[Change]]]:
        """The enemy's cells in groups that do the same: the changes by their cut, and others that override those."""
        found, groups = self._by_cell(progress), dict[object, tuple[list[Cell], Sequence[Change], Sequence[Change]]]()
        cut_off = (cell for cell, cut in self._cut_at.items() if cut in found)
        for cell in sorted({*found, *cut_off} - self._lost.keys()):
            cut, own = self._cut_at.get(cell, cell), found.get(cell, ())
            shared = found.get(cut, ()) if cut != cell else ()
            groups.setdefault((id(shared), *map(id, own)), ([], shared, own))[0].append(cell)
        return list(groups.values())

    def lost(self, cell: Cell) -> frozenset[Cell]:
        """The railheads that are lost to an enemy in this cell, or by this cut."""
        return self._lost.get(self._cut_at.get(cell, cell), _NONE)

    def _by_cell(self, progress: Callable[[int, int], None]) -> dict[Cell, list[Change]]:
        """A change that is made in several cells is the same object in each."""
        survey, found, done = self._survey, defaultdict[Cell, list[Change]](list), 0
        tables: list[RecentMemo[Any, Any]] = [self.draws, self.throws, self.thrown_to, self._unfed, self._raid]
        district = {key: district_of(survey.grid.cell[party[0].hex]) for key, party in survey.parties.items()}
        for _, keys in groupby(sorted(district, key=district.__getitem__), district.__getitem__):
            for key in keys:
                check_deadline()
                for cell, change in self._changes(key):
                    found[cell].append(change)
                progress(done := done + 1, len(district))
            for table in tables if max(map(len, tables)) > _KEPT_ANYWAY else ():
                table.age()
        for table in tables:
            table.drop()
        return found

    def _changes(self, key: PartyKey) -> Iterator[tuple[Cell, Change]]:
        party, (options, claim) = self._survey.parties[key], self._survey.choices[key]
        if risky := set(filter(self._wanted.__getitem__, self._risks(party, options, claim))):
            changes: dict[Claim | None, Change] = {claim: (key, claim)}
            made: dict[Cell, Change] = {}
            for cells, new in self._claims(party, risky):
                made |= dict.fromkeys(cells, changes.setdefault(new, (key, new)))
            same = changes[claim]
            for cell, change in made.items():
                if change is not (made.get(self._cut_at[cell], same) if cell in self._cut_at else same):
                    yield cell, change

    def _claims(self, party: Party, cells: set[Cell]) -> Iterator[tuple[list[Cell], Claim | None]]:
        """The party's claim with an enemy in each of these cells. It is weighed once for all that do the same to it."""
        ways = self._ways(party)
        if max(cells) >= _FIRST_CUT:  # where a cut is made near the party, the enemy may do more
            near = {target for _, target in ways} & self._cut_at.keys()
            near = near.union(*(own.numbers.keys() & self._cut_at.keys() for own in {own for own, _ in ways}))
            cells = cells | {cell for cell in near if self._cut_at[cell] in cells}
        for alike in self._alike(cells, ways, dearer=False):
            raid = self._raid[alike[0]]
            if len(options := raid.options(party)) <= 1 or len(alike) == 1:
                yield alike, raid.claim(party, options)
                continue
            for same in self._alike(set(alike), ways, dearer=True):
                raid = self._raid[same[0]]
                yield same, raid.claim(party, raid.options(party))

    def _ways(self, party: Party) -> list[tuple[Detours, Cell]]:
        """Every path that could supply it, by its search and its target."""
        survey, hqs = self._survey, dict[str, Unit]()
        ways = []
        for cell in {survey.grid.cell[unit.hex] for unit in party}:
            for hq, _, detours in self.thrown_to[cell]:
                hqs[hq.name] = hq
                ways.append((detours, cell))
        for key in {survey.draw_key(unit) for unit in (*party, *hqs.values())}:
            ways += [(self.draws[key], target) for target in (*survey._railheads[key], *survey._dumps[key])]
        return ways

    def _alike(self, cells: set[Cell], ways: list[tuple[Detours, Cell]], dearer: bool) -> Iterable[list[Cell]]:
        """In groups that take away the same paths and targets. With `dearer`, one that touches a path is alone."""
        targets = frozenset(target for _, target in ways)
        marks = {cell: [cell if cell in targets else None, targets & self.lost(cell)] for cell in cells}
        for index, (detours, target) in enumerate(ways):
            for cell in cells & (detours.numbers.keys() if dearer else detours.breaking(target)):
                marks[cell].append(cell if dearer else index)
        groups = defaultdict(list)
        for cell, own in marks.items():
            groups[tuple(own)].append(cell)
        return groups.values()

    def _risks(self, party: Party, options: list[Option], claim: Claim | None) -> set[Cell]:
        """At least every cell where an enemy would change the party's claim."""
        survey, risks = self._survey, set[Cell]()
        if len(options) > 1:  # their order counts, so a dearer path may be enough
            for option in options:
                risks |= self._ending(party, option, dearer=True)
        elif options and not self._is_safe(options[0]):
            pin = survey.pin(party[0])
            # Throws come first, since many parties share their searches.
            others = options if pin.railhead or pin.hq else survey.each_option(party)
            same = (other for other in others if other.served.keys() == options[0].served.keys())
            risks |= self._common(self._ending(party, other) for other in same)
        for unit in party:
            if unit.hq and unit.hq.source:  # it would become a railhead of its own (S16)
                risks |= self._common(self._undrawn(unit, railhead) for railhead in survey.railheads(unit))
        piles = {(eater.name, pile) for hungry in claim or () for eater in hungry for pile in eater.dumps}
        for name, pile in piles:
            dump = survey.piles.cell[pile]
            risks |= self._common(self._ways_broken(survey.units[name], dump)) | {dump}
        return risks - survey.friends

    def _is_safe(self, option: Option) -> bool:
        """Whether it is a draw through friends alone, from a railhead that cannot be cut off."""
        friends, links = self._survey.friends, option.served.values()
        return not (option.thrown or option.cell in self._cuts) and all(friends.issuperset(link.path) for link in links)

    def _ending(self, party: Party, option: Option, dearer: bool = False) -> set[Cell]:
        """Where an enemy would take a unit out of this option or, if asked, make it dearer."""
        survey = self._survey
        found = set(self._unfed[option.hq]) if option.thrown else set()
        for unit in party:
            if link := option.served.get(unit.name):
                cost = link.cost if dearer else None
                if not option.thrown:
                    found |= self._undrawn(unit, option.cell, cost)
                elif unit.name != option.hq:
                    found |= self.throws[link.search.key].breaking(survey.grid.cell[unit.hex], cost)
                elif dearer and (railhead := survey.feed(unit)) is not None:
                    found |= self._undrawn(unit, railhead, cost)
        return found

    def _undrawn(self, unit: Unit, railhead: Cell, cost: int | None = None) -> Set[Cell]:
        """Where an enemy would keep the unit from drawing there, or from doing so within that cost."""
        if railhead not in self._survey._railheads[key := self._survey.draw_key(unit)]:
            return set()  # an HQ that is its own source
        return self.draws[key].breaking(railhead, cost).union(self._cuts.get(railhead, ()))

    def _find_unfed(self, name: str) -> Set[Cell]:
        """Where an enemy would leave this HQ no railhead."""
        hq = self._survey.units[name]
        if hq.hq and hq.hq.source:
            return set()
        return self._common(self._undrawn(hq, railhead) for railhead in self._survey.railheads(hq))

    def _ways_broken(self, unit: Unit, dump: Cell) -> Iterator[Set[Cell]]:
        """For each way that the unit has to this dump, where an enemy would break it."""
        survey, here = self._survey, self._survey.grid.cell[unit.hex]
        for hq, link in survey.throws(unit):
            if dump in survey.dumps(hq):
                yield self.throws[link.search.key].breaking(here) | self.draws[survey.draw_key(hq)].breaking(dump)
        if dump in survey.dumps(unit):
            yield self.draws[survey.draw_key(unit)].breaking(dump)

    def _common(self, sets: Iterable[Set[Cell]]) -> Set[Cell]:
        """The cells and cuts that are in all, a cut standing for its cells. Once none is left, no more are made."""
        found, cut_at = None, self._cut_at
        for cells in sets:
            if found is None:
                found = cells
            else:
                pairs = ((found, cells), (cells, found))
                by_cut = {at for one, other in pairs for at in cut_at.keys() & one if cut_at[at] in other}
                found = (found & cells) | by_cut
            if not found:
                break
        return found or set()

    def _thrown_to(self, cell: Cell) -> list[tuple[Unit, Link, Detours]]:
        """By the HQs that have anything to throw."""
        throws = self._survey._throws[cell]
        return [(hq, link, self.throws[link.search.key]) for hq, link in throws if self._survey.has_stores(hq)]

    def _draws(self, key: SearchKey) -> Detours:
        survey = self._survey
        links = {**survey._railheads[key], **survey._dumps[key]}
        return Detours(survey.field.search(key), links, survey.field, survey.friends)

    def _throws(self, key: SearchKey) -> Detours:
        survey, search = self._survey, self._survey.field.search(key)
        reached = search.serving(survey.friends, survey.grid)
        links = {cell: link for cell in reached if (link := search.link(survey.grid.around[cell]))}
        return Detours(search, links, survey.field, survey.friends)


class _Raid(Derived):
    """A survey with one more enemy, as far as `options` and `claim` read it."""

    def __init__(self, base: Survey, raids: Raids, cell: Cell) -> None:
        super().__init__(base)
        self._raids, self._cell, self._lost = raids, cell, raids.lost(cell)

    def _find_throws(self, cell: Cell) -> list[tuple[Unit, Link]]:
        raider, throws = self._cell, self._raids.thrown_to[cell]
        return [(hq, new) for hq, link, detours in throws if (new := detours.mended(link, cell, raider))]

    def _find_railheads(self, key: SearchKey) -> Links:
        return self._mended(key, {at: link for at, link in self._base._railheads[key].items() if at not in self._lost})

    def _find_dumps(self, key: SearchKey) -> Links:
        return self._mended(key, {at: link for at, link in self._base._dumps[key].items() if at != self._cell})

    def _mended(self, key: SearchKey, links: Links) -> Links:
        if not links or self._cell not in (detours := self._raids.draws[key]).numbers:
            return links
        return {at: new for at, link in links.items() if (new := detours.mended(link, at, self._cell))}
