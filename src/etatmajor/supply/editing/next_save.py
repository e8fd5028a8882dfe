"""Bringing a later VASSAL save on to a board, and keeping what was done on the board since the save before.

Three positions are compared: the earlier save, the board, and the new save. What the new save has changed is taken
from it, and so is each unit's hex. All the rest stays as it is on the board.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, NamedTuple, TypeVar

from etatmajor.core import Message
from etatmajor.supply.editing.losses import debtors
from etatmajor.supply.editing.map import change_map
from etatmajor.supply.editing.pieces import lost_pins
from etatmajor.supply.logistics.transport import transport_faults, whole_name
from etatmajor.supply.position import MARKERS, Position, Side, Transport, Unit
from etatmajor.supply.stations import settle_stations

T = TypeVar("T")
Name = tuple[str, str]  # a side and a unit. For the side itself, the unit is ""
Renamed = Mapping[Name, Name]  # from the name in the save to the name on the board

# Each is followed by a list of names.
MOVED_BACK = Message("These units were moved on the board, and go where the save has them")
OVERRULED = Message("These units were changed both on the board and in the save, and the save’s values are taken")
GONE = Message("These units are not in the save, and are removed")
IN_ENEMY_HEX = Message("These units were added on the board, and are removed, as the save has an enemy in their hex")
RETURNED = Message("These units were removed on the board, and come back, as the save still has them")
STORES_OVERRULED = Message(
    "The dumps or extenders in these hexes are replaced or removed, as the save has changed them"
)
SOURCES_GONE = Message("These sources are not in the save, and are removed")
LOSS_TAKEN = Message("These owed steps count as lost, as their units are weaker, gone or back in supply")
LOSS_MOVED = Message("These owed steps follow their units")
EDITS_KEPT = Message("These units keep the values or marks that they have on the board, which differ from the save’s")
UNITS_KEPT = Message("These units are only on the board, and stay")
TRANSPORTS_OVERRULED = Message("These transports are replaced or removed, as the save has changed them")
TRANSPORTS_IN_ENEMY_HEX = Message("These transports are removed, as the save has an enemy in their hex")
TRANSPORTS_KEPT = Message("These transports stay as on the board, which differs from the save")
STORES_KEPT = Message("The dumps or extenders in these hexes stay as on the board, which differs from the save")


class Merged(NamedTuple):
    position: Position
    renamed: Renamed
    dropped: list[Message]
    kept: list[Message]


def next_save(board: Position, new: Position, earlier: Position | None, renamed: Renamed) -> Merged:
    """Release 1.0 did not keep the `earlier` save. Without it, whatever differs is taken to be the board's work."""
    grid, grown = board.map.grid, new.map.grid
    if replace(grown, sheets=grid.sheets) == grid and grown.cells > grid.cells:
        board = change_map(board, grid=grown)
    merge = _Merge(board, new, earlier, renamed)
    position = settle_stations(merge.position())
    return Merged(
        position,
        {saved: name for saved, name in merge.names.items() if saved != name},
        [*_listed(merge.dropped), *lost_pins(merge.with_all_pins, position)],
        _listed(merge.kept),
    )


def _listed(notes: Mapping[Message, list[str]]) -> list[Message]:
    return [Message("{what}: {names}", what=what, names=tuple(dict.fromkeys(own))) for what, own in notes.items()]


def _units(position: Position | None) -> dict[Name, Unit]:
    sides = position.sides if position else {}
    return {(side, name): unit for side, own in sides.items() for name, unit in own.units.items()}


class _Merge:
    def __init__(self, board: Position, new: Position, earlier: Position | None, renamed: Renamed) -> None:
        self.board, self.new, self.earlier, self.renamed = board, new, earlier, renamed
        self.dropped: dict[Message, list[str]] = {}
        self.kept: dict[Message, list[str]] = {}
        self.names: dict[Name, Name] = {}
        self._on_board, self._saved, self._before = _units(board), _units(new), _units(earlier)
        self._staying: dict[Name, tuple[str, Unit]] = {}  # each unit of the board that stays, with its side now
        self._earlier_name = self._earlier_names()
        self._successors: dict[str, str] = {}  # for a side of the board, the side of the save that takes it over
        self._match_sides()

    def position(self) -> Position:
        units = self._merged_units()
        sides = {}
        for side, old in self.board.sides.items():
            if successor := self._successors.get(side):
                sides[self.names[successor, ""][0]] = self._with_stores(
                    old, self._earlier_side(side), self.new.sides[successor]
                )
            elif units.get(side) or replace(old, units={}, pins={}, losses={}) != Side() or not old.units:
                sides[side] = self._with_stores(old, self._earlier_side(side), Side())
        sides |= {name: own for side, own in self.new.sides.items() if (name := self.names[side, ""][0]) not in sides}
        losses = self._losses()
        sides = {
            name: replace(own, units=units.get(name, {}), losses=losses.get(name, {})) for name, own in sides.items()
        }
        position = self.with_all_pins = replace(self.board, sides=sides or self.board.sides, title=self.new.title)
        for side in sides:
            position = position.with_units(side)
        for side, name, _, rule in list(transport_faults(position)):
            if rule == "S20":
                self._drop(TRANSPORTS_IN_ENEMY_HEX, name)
                position = position.with_transports(side, without=[name])
        return position

    def _drop(self, what: Message, name: str) -> None:
        self.dropped.setdefault(what, []).append(name)

    def _keep(self, what: Message, name: str) -> None:
        self.kept.setdefault(what, []).append(name)

    def _board_name(self, saved: Name) -> Name:
        side, unit = saved
        return self.renamed.get(saved, (self.renamed.get((side, ""), saved)[0], unit))

    def _earlier_names(self) -> dict[Name, Name]:
        """The name that each unit of the save had before. It differs if its kind has been given another side."""
        known = self._before if self.earlier else self._on_board
        free = {name[1]: name for name in known if name not in self._saved}
        found = {name: name if name in known else free.pop(name[1], None) for name in self._saved}
        return {name: was for name, was in found.items() if was}

    def _match_sides(self) -> None:
        """By name, or else by the units that they share. A side that the board has renamed keeps that name."""
        for side in sorted(self.new.sides, key=lambda side: (side, "") in self.renamed):
            if (own := self._board_name((side, ""))[0]) in self.board.sides and own not in self._successors:
                self._successors[own], self.names[side, ""] = side, (own, "")
        shared = Counter((name[0], self._board_name(was)[0]) for name, was in self._earlier_name.items())
        for (side, own), _ in shared.most_common():
            if (side, "") not in self.names and own in self.board.sides and own not in self._successors:
                as_saved = own in self.earlier.sides if self.earlier else own == "unknown"
                self._successors[own], self.names[side, ""] = side, (side if as_saved else own, "")
        for side in self.new.sides:
            self.names.setdefault((side, ""), (side, ""))

    def _side_now(self, side: str) -> str:
        return self.names[self._successors[side], ""][0] if side in self._successors else side

    def _earlier_side(self, side: str) -> Side | None:
        if not self.earlier:
            return None
        return next(
            (own for name, own in self.earlier.sides.items() if self._board_name((name, ""))[0] == side), Side()
        )

    def _merged_units(self) -> dict[str, dict[str, Unit]]:
        units: dict[str, dict[str, Unit]] = {}
        holders = {unit.hex: self.names[side, ""][0] for (side, _), unit in self._saved.items()}
        for saved, unit in self._saved.items():
            side, was = self.names[saved[0], ""][0], self._earlier_name.get(saved)
            name = self._board_name(was or saved)
            if (old := self._on_board.get(name)) and name not in self._staying:
                unit = self._merged_unit(old, unit, self._before.get(was or saved))
                if was == saved and self._side_now(name[0]) != side:
                    self._drop(OVERRULED, unit.name)
                self._staying[name] = side, unit
            elif was:
                self._drop(RETURNED, unit.name)
            own = units.setdefault(side, {})
            while unit.name in own:  # the board has given this name to another
                unit = replace(unit, name=f"{unit.name}′")
            own[unit.name], self.names[saved] = unit, (side, unit.name)
        from_saves = set(map(self._board_name, self._before))
        for name, unit in self._on_board.items():
            side = self._side_now(name[0])
            if name in self._staying:
                continue
            if name in from_saves or not self.earlier or unit.name in units.get(side, {}):
                self._drop(GONE, unit.name)
            elif holders.get(unit.hex, side) != side:
                self._drop(IN_ENEMY_HEX, unit.name)
            else:
                self._keep(UNITS_KEPT, unit.name)
                units.setdefault(side, {})[unit.name] = unit
                self._staying[name] = side, unit
        return units

    def _merged_unit(self, old: Unit, new: Unit, before: Unit | None) -> Unit:
        before = before or replace(new, hex=old.hex, mode=old.mode, out_of_supply=False)
        if old.hex not in (before.hex, new.hex):
            self._drop(MOVED_BACK, old.name)
        values: dict[str, Any] = {}
        for key in (each.name for each in fields(Unit) if each.name not in ("name", "hex")):
            was, own, saved = (getattr(unit, key) for unit in (before, old, new))
            if own not in (was, saved):
                if saved == was:
                    values[key] = own
                    self._keep(EDITS_KEPT, old.name)
                else:
                    self._drop(OVERRULED, old.name)
        if (mode := values.get("mode", new.mode)) != old.mode and (mode not in MARKERS or new.face):
            values.pop("face", None)  # it went with the mode that the save has changed
        merged = replace(new, name=old.name, **values)
        return merged if merged.printed_steps >= merged.steps else replace(merged, full_steps=None)

    def _with_stores(self, old: Side, before: Side | None, new: Side) -> Side:
        before = before or Side(dumps=old.dumps if new.dumps else {}, extenders=old.extenders if new.extenders else ())
        gone = [hex for hex in old.sources if hex in before.sources and hex not in new.sources]
        for hex in gone:
            self._drop(SOURCES_GONE, hex)
        added = [hex for hex in new.sources if hex not in (*before.sources, *old.sources)]
        sources = [hex for hex in (*old.sources, *added) if hex not in gone]
        extenders = self._by_hex(*({each.hex: each for each in side.extenders} for side in (old, before, new)))
        dumps = self._by_hex(old.dumps, before.dumps, new.dumps)
        transports = self._transports(old.transports, before.transports, new.transports)
        return replace(
            old, sources=tuple(sources), dumps=dumps, extenders=tuple(extenders.values()), transports=transports
        )

    def _transports(
        self, old: Mapping[str, Transport], before: Mapping[str, Transport], new: Mapping[str, Transport]
    ) -> dict[str, Transport]:
        """They are judged by kind, since a haul splits a piece and a save numbers those that are alike."""
        merged: dict[str, Transport] = {}
        for kind in dict.fromkeys(map(whole_name, [*old, *new])):
            own, was, saved = (
                {name: each[name] for name in each if whole_name(name) == kind} for each in (old, before, new)
            )
            merged |= own if saved == was else saved
            if own != saved and saved == was:
                self._keep(TRANSPORTS_KEPT, kind)
            elif own not in (was, saved):
                self._drop(TRANSPORTS_OVERRULED, kind)
        return merged

    def _by_hex(self, old: Mapping[str, T], before: Mapping[str, T], new: Mapping[str, T]) -> dict[str, T]:
        merged = {}
        for hex in {**old, **new}:
            own, was, saved = old.get(hex), before.get(hex), new.get(hex)
            if (value := own if saved == was else saved) is not None:
                merged[hex] = value
            if value != saved:
                self._keep(STORES_KEPT, hex)
            elif own is not None and own != value:
                self._drop(STORES_OVERRULED, hex)
        return merged

    def _losses(self) -> dict[str, Counter[str]]:
        """Each goes with the units that owe it, less the steps that they have lost in the save."""
        losses: dict[str, Counter[str]] = {}
        for side, own in self.board.sides.items():
            for hex, count in own.losses.items():
                owing = debtors(own, hex)
                now = [self._staying[side, unit.name] for unit in owing if (side, unit.name) in self._staying]
                owed = count - max(0, sum(unit.steps for unit in owing) - sum(unit.steps for _, unit in now))
                for owner, unit in sorted(now, key=lambda each: (each[1].hex != hex, each[1].hex)):
                    if unit.out_of_supply and (share := min(owed, unit.steps)) > 0:
                        losses.setdefault(owner, Counter())[unit.hex] += share
                        owed, count = owed - share, count - share
                        if unit.hex != hex:
                            self._drop(LOSS_MOVED, f"{hex} → {unit.hex}")
                if count:
                    self._drop(LOSS_TAKEN, f"{hex} (−{count})")
        return losses
