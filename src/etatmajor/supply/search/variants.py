"""A survey after a few pieces have changed, at a cost that depends on the change and not on the size of the map.

Costs are those of a whole new survey. Paths are not kept up, so a variant serves for statuses alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.position import Pin, Unit
from etatmajor.supply.search.altered_fields import AlteredField, ScratchField, toggled
from etatmajor.supply.search.derived import Derived
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.search.network import Network
from etatmajor.supply.search.paths import Link, Search, SearchKey, block_of, by_block
from etatmajor.supply.search.plan import Claim
from etatmajor.supply.search.replanning import Claims
from etatmajor.supply.search.suppliers import Links, PartyKey, Survey, party_key

_NONE = frozenset[Cell]()


class Pieces:
    """Who stands where in a survey, and whose searches pass where. All its variants share this."""

    def __init__(self, survey: Survey) -> None:
        self.survey = Derived(survey)  # which keeps what is searched for the variants, until told to forget it
        self.survey.field = self.scratch = ScratchField(survey.field)
        self._first = survey
        self.stacks, self.enemies = _by_cell(survey, survey.units.values()), _by_cell(survey, survey.enemies)
        # A path that opens can change nothing for the other parties, which are wholly on trace.
        self.doubtful = {key for key in survey.parties if survey.choices[key].claim or key[1] in survey.side.pins}
        self.doubtful.update(party_key(hq) for hq in survey.hqs if hq.hq and hq.hq.source)
        self.wanting = _cells_of(survey, self.doubtful)
        self.drawers: defaultdict[SearchKey, list[Unit]] = defaultdict(list)
        for unit in survey.units.values():
            self.drawers[survey.draw_key(unit)].append(unit)
        self._draws = by_block(((key, key) for key in self.drawers), survey.ground)
        self.draws_near = Memo(self._find_draws)
        self.throws_near = Memo(self._find_throws)

    def forget(self) -> None:
        self.survey.forget()
        self.draws_near.clear()
        self.throws_near.clear()
        self.scratch.cells_kept = 0

    def _find_draws(self, cell: Cell) -> list[SearchKey]:
        """Those that come on or next to this cell."""
        around, search = self.survey.grid.around[cell], self._first.field.search
        near = (*self._draws.get(block_of(cell), ()), *self._draws.get(None, ()))
        found = [key for _, key in near if not search(key).cost.keys().isdisjoint(around)]
        self.scratch.cells_kept += len(found) // 8
        return found

    def _find_throws(self, cell: Cell) -> list[Unit]:
        around = self.survey.grid.around[cell]
        return [hq for hq, search in self.survey.hqs_near(cell) if not search.cost.keys().isdisjoint(around)]


def _cells_of(survey: Survey, parties: Iterable[PartyKey]) -> set[Cell]:
    return {survey.grid.cell[unit.hex] for key in parties for unit in survey.parties[key]}


def _by_cell(survey: Survey, units: Iterable[Unit]) -> dict[Cell, list[Unit]]:
    stacks: dict[Cell, list[Unit]] = {}
    for unit in units:
        stacks.setdefault(survey.grid.cell[unit.hex], []).append(unit)
    return stacks


class Edit(NamedTuple):
    """A unit that moves or changes is both lifted, as it was, and placed, as it becomes."""

    lifted: Sequence[Unit] = ()
    placed: Sequence[Unit] = ()
    beaten: Sequence[Unit] = ()  # enemies that leave the map
    pins: Mapping[str, Pin] | None = None  # all of the side's, if they change


class Variant(Derived):
    """Its base is the survey of `pieces`, or a variant of that in which units were only lifted."""

    def __init__(self, base: Derived, pieces: Pieces, edit: Edit) -> None:
        super().__init__(base)
        self._base: Derived = base
        self._pieces, self._edit = pieces, edit
        self._gone: Set[str] = {unit.name for unit in edit.lifted}.union(getattr(base, "_gone", ()))
        for table in ("_new_throws", "_changed_throws"):
            vars(self).pop(table, None)  # the base's
        self._claims: Claims | None = None
        if edit.pins is not None:
            self.side = replace(self.side, pins=edit.pins)
        self._alter()
        pieces.scratch.cells_kept += 50

    @property
    def new_claims(self) -> Claims:
        """Those that may differ from the first survey's, but for parties of which a unit was lifted or placed."""
        if self._claims is None:
            earlier = self._base.new_claims if isinstance(self._base, Variant) else {}
            self._claims = {**earlier, **{key: self._claim(key) for key in self._touched()}}
        return self._claims

    @property
    def is_plain(self) -> bool:
        """Whether every unit that it leaves alone has the same paths and suppliers as in its base."""
        edit = self._edit
        hqs = any(unit.hq for unit in (*edit.lifted, *edit.placed))
        return not (hqs or self._field.changed or self.network is not self._base.network or edit.pins is not None)

    def _claim(self, key: PartyKey) -> Claim | None:
        party = self._pieces.survey.parties[key]
        return self.claim(party, self.options(party))

    def _alter(self) -> None:
        """Find the cells that open, close, or gain or lose a bridge, a halt or an enemy station."""
        base, edit, pieces, cell = self._base, self._edit, self._pieces, self.grid.cell
        around, field, network = self.grid.around, base.field, base.network
        beaten = {id(unit) for unit in edit.beaten}
        cells = {cell[unit.hex] for unit in (*edit.lifted, *edit.placed)}
        cells.update(near for unit in edit.beaten for near in around[cell[unit.hex]])

        def enemies(at: Cell) -> list[Unit]:
            return [unit for unit in pieces.enemies.get(at, ()) if id(unit) not in beaten]

        held, closed, bridges, halts, foreign = (set[Cell]() for _ in range(5))  # the cells where each has changed
        for at in cells:
            friends = [unit for unit in pieces.stacks.get(at, ()) if unit.name not in self._gone]
            friends += [unit for unit in edit.placed if cell[unit.hex] == at]
            taken = bool(enemies(at))
            zoned = at in base.zones and (not beaten or any(u.has_zone for near in around[at] for u in enemies(near)))
            for changed, before, now in (
                (held, field.held, taken),
                (closed, field.closed, taken or (zoned and not friends)),
                (bridges, field.ground.bridges, at in field.ground.banks and any(unit.bridges for unit in friends)),
                (halts, network.halts, at in base.fixed_halts or any(unit.makes_railhead for unit in friends)),
                (foreign, network.foreign, at in base.enemy_stations and not friends),
            ):
                if (at in before) != now:
                    changed.add(at)
        ground = field.ground.with_bridges(field.ground.bridges ^ bridges) if bridges else field.ground
        self.ground = ground
        self.field = self._field = AlteredField(field, ground, held, closed, bridges, pieces.scratch)
        self._only_gains = not (self._field.narrower or edit.lifted)
        self.network = self._altered_network(halts, foreign) if self._field.changed or halts or foreign else network
        self._railheads_changed = _NONE if self.network is network else self.network.railheads ^ network.railheads
        if not self._railheads_changed and self.network is not network:
            self.network.halo = network.halo
        self._halo_changed = {near for railhead in self._railheads_changed for near in around[railhead]}

    def _altered_network(self, halts: Set[Cell], foreign: Set[Cell]) -> Network:
        before, changed = self._base.network, self._field.changed | foreign
        now = toggled(before.halts, halts), toggled(before.foreign, foreign)
        if before.frontier.isdisjoint(changed) and before.connected.keys().isdisjoint({*halts, *changed}):
            return before.same(self._field, *now) if halts or foreign else before
        self._pieces.scratch.cells_kept += 2 * len(before.connected)
        if self._only_gains:
            return before.grown(self._field, *now, {*halts, *changed})
        return before.again(self._field, *now)

    def _find_railheads(self, key: SearchKey) -> Links:
        search, moved = self._field.search(key), self._field.moved(key)
        if self._halo_changed and not search.cost.keys().isdisjoint(self._halo_changed):
            return search.links(self.network.halo)
        if moved and not self._base.network.halo.keys().isdisjoint(moved):
            return search.links(self.network.halo)
        return self._base._railheads[key]

    def _find_dumps(self, key: SearchKey) -> Links:
        if self._field.held is self._base.field.held and self._dump_halo.keys().isdisjoint(self._field.moved(key)):
            return self._base._dumps[key]
        return super()._find_dumps(key)

    def _find_throws(self, cell: Cell) -> list[tuple[Unit, Link]]:
        """An HQ that was placed is left out if it has nothing to throw."""
        throws, around = self._base._throws[cell], self.grid.around[cell]
        for hq, search in self._changed_throws:
            if search is None or not self._field.moved(search.key).isdisjoint(around):
                throws = [throw for throw in throws if throw[0].name != hq.name]
                throws += [(hq, link)] if search and (link := search.link(around)) else []
        return throws + [(hq, link) for hq, search in self._new_throws if (link := search.link(around))]

    def _hqs_near(self, cells: Iterable[Cell]) -> dict[str, Unit]:
        near = (hq for cell in cells for hq in self._pieces.throws_near[cell])
        return {hq.name: hq for hq in near if hq.name not in self._gone}

    @cached_property
    def _changed_throws(self) -> list[tuple[Unit, Search | None]]:
        """The HQs whose throw covers other ground, or none as they were lifted."""
        keys = ((hq, self.throw_key(hq)) for hq in self._hqs_near(self._field.changed).values())
        changed = [(hq, self._field.search(key)) for hq, key in keys if self._field.moved(key)]
        return [*changed, *((hq, None) for hq in self._edit.lifted if hq.hq)]

    @cached_property
    def _new_throws(self) -> list[tuple[Unit, Search]]:
        hqs = [hq for hq in self._edit.placed if hq.hq and hq.mode != "strat" and self.has_stores(hq)]
        return [(hq, self._field.search(self.throw_key(hq))) for hq in hqs]

    def _touched(self) -> set[PartyKey]:
        """At least every party whose claim is not that of the base."""
        check_deadline()
        base, pieces = self._base, self._pieces
        # After a lift, a party that was wholly on trace may no longer be.
        doubts = {key for key, claim in base.new_claims.items() if claim} if isinstance(base, Variant) else set()
        doubts -= pieces.doubtful

        def matters(unit: Unit) -> bool:
            key = party_key(unit)
            return unit.name not in self._gone and (not self._only_gains or key in pieces.doubtful or key in doubts)

        touched, restocked = set[PartyKey](), []
        cells = self._field.changed | self._railheads_changed
        for key in {key for cell in cells for key in pieces.draws_near[cell]}:
            units = [unit for unit in pieces.drawers[key] if (unit.hq and unit.name not in self._gone) or matters(unit)]
            if units and (
                _costs(self._railheads[key]) != _costs(base._railheads[key])
                or self._dumps[key].keys() != base._dumps[key].keys()
            ):
                touched.update(map(party_key, filter(matters, units)))
                restocked += [unit for unit in units if unit.hq]
        wanting = toggled(pieces.wanting, _cells_of(self, doubts) - pieces.wanting)
        for hq, area, dumps in self._thrown_otherwise(restocked):
            for cell in filter(wanting.__contains__, area) if self._only_gains else area:
                for unit in pieces.stacks[cell]:
                    gains = dumps is None or (unit.name not in self._gone and not dumps <= base.dumps_reached(unit))
                    if gains and party_key(unit) not in touched and matters(unit) and hq.may_feed(unit):
                        touched.add(party_key(unit))
        return touched - {party_key(pieces.survey.units[name]) for name in self._gone}

    def _thrown_otherwise(self, restocked: list[Unit]) -> Iterator[tuple[Unit, Iterable[Cell], Set[Cell] | None]]:
        """Each HQ that gives something else, and to which stacks. If it only gains, and has no railhead, its dumps."""
        base, grid, stacks = self._base, self.grid, self._pieces.stacks.keys()

        def gain(hq: Unit) -> Set[Cell] | None:
            return self.dumps(hq).keys() if self._only_gains and self.feed(hq) is None else None

        for hq, search in self._new_throws:
            yield hq, search.serving(stacks, grid), gain(hq)
        for hq in restocked:
            if (self.feed(hq) is None) != (base.feed(hq) is None) or self.dumps(hq).keys() != base.dumps(hq).keys():
                yield hq, self._field.search(self.throw_key(hq)).serving(stacks, grid), gain(hq)
        for hq, changed in self._changed_throws:
            if changed is None and base.has_stores(hq):
                yield hq, base.field.search(base.throw_key(hq)).serving(stacks, grid), None
            elif changed and (base.has_stores(hq) or self.has_stores(hq)):
                yield (
                    hq,
                    stacks & {near for cell in self._field.moved(changed.key) for near in grid.around[cell]},
                    gain(hq),
                )


def _costs(links: Links) -> dict[Cell, int]:
    return {target: link.cost for target, link in links.items()}
