"""The formation check (K6, K7), and the values that follow from it in the morale phase."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from etatmajor.core import Ruling, fold
from etatmajor.core.time_limit import check_deadline
from etatmajor.skirmish.characters import conversion
from etatmajor.skirmish.fire_and_morale import fire_sum, morale_target, unit_morale
from etatmajor.skirmish.links import Chains, Group, Line, Link, chains, length
from etatmajor.skirmish.outcome import ruling
from etatmajor.skirmish.roster import FigureType, Roster, Unit, ids
from etatmajor.skirmish.settings import Fire, Settings
from etatmajor.skirmish.validation import warnings

if TYPE_CHECKING:
    from etatmajor.skirmish.sight import Sight


@dataclass(frozen=True)
class FireGroup:
    """Dispersed figures that may fire together (K9)."""

    figures: Group
    fire: Fire


@dataclass(frozen=True)
class UnitCheck:
    """What a check finds of one unit."""

    fire: Fire
    morale: int
    formed: Group
    dispersed: Group
    fire_groups: tuple[FireGroup, ...]
    morale_tests: Mapping[str, int]  # each dispersed figure's target
    can_split: bool
    groups: tuple[Group, ...]
    links: tuple[Link, ...]
    breaks: Mapping[str, Ruling]  # why each dispersed figure is so
    rulings: tuple[Ruling, ...]


@dataclass(frozen=True)
class Check:
    """What a check finds of each unit, and what is unusual in the roster."""

    units: Mapping[str, UnitCheck]
    warnings: tuple[Ruling, ...]

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        return tuple(found for unit in self.units.values() for found in unit.rulings)


def check(roster: Roster) -> Check:
    """Check every unit's formation, and give the values as of the morale phase. The roster is not changed."""
    return Check(check_units(roster, roster.units.values()), tuple(warnings(roster)))


def check_units(roster: Roster, units: Iterable[Unit]) -> dict[str, UnitCheck]:
    return Umpire(roster).check(list(units))


def marked(unit: Unit, found: UnitCheck) -> Unit:
    """The unit with the marks that a check gives it."""
    return unit.with_figures(
        replace(figure, dispersed=True)
        if figure.id in found.dispersed
        else replace(figure, dispersed=False, must_return=False)
        for figure in unit.living
    )


class Umpire:
    """Checks units against one roster, so that none sees the result of another."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._settings = roster.settings

    @cached_property
    def _sight(self) -> "Sight":
        from etatmajor.skirmish.sight import Sight  # play by marks does not pay for shapely

        return Sight(self._roster)

    def chains(self, units: Sequence[Unit]) -> list[Chains]:
        found = chains(units, self._settings.link_distance, lambda lines: self._sight.sees(lines))
        return [each if each.groups else _by_marks(unit) for unit, each in zip(units, found, strict=True)]

    def check(self, units: Sequence[Unit]) -> dict[str, UnitCheck]:
        linked = self.chains(units)
        formations = [_formation(unit, each.groups) for unit, each in zip(units, linked, strict=True)]
        breaks = self._breaks(units, [formation.facts["formed"] for formation in formations])
        found = zip(units, linked, formations, strict=True)
        return {unit.id: self._values(unit, each, formation, breaks[unit.id]) for unit, each, formation in found}

    def _breaks(self, units: Sequence[Unit], formations: Sequence[Group]) -> dict[str, dict[str, Ruling]]:
        """For each unit, what stands between each figure that is cut off and the nearest one in formation."""
        breaks: dict[str, dict[str, Ruling]] = {unit.id: {} for unit in units}
        asked: dict[tuple[str, str, str], Line] = {}
        for unit, formed in zip(units, formations, strict=True):
            at = unit.positions
            for name in (name for name in ids(unit.living) if name not in formed):
                if at:
                    gaps = [length(at[name], at[other]) for other in formed]
                    other = formed[gaps.index(min(gaps))]
                    asked[unit.id, name, other] = Line(unit.side, at[name], at[other])
                else:
                    breaks[unit.id][name] = ruling("K7", "marked", unit.id, name)
        causes = self._sight.causes(list(asked.values())) if asked else []
        for ((key, name, other), line), (code, facts) in zip(asked.items(), causes, strict=True):
            distance = length(line.start, line.end)
            breaks[key][name] = ruling("K6", code, key, name, other=other, distance=distance, **facts)
        return breaks

    def _values(self, unit: Unit, chains: Chains, formation: Ruling, breaks: dict[str, Ruling]) -> UnitCheck:
        check_deadline()
        settings, formed, dispersed = self._settings, formation.facts["formed"], tuple(breaks)
        living = {figure.id: figure for figure in unit.living}
        fire = ruling("K4", "fire", unit.id, **fire_sum(map(living.__getitem__, formed), settings))
        morale = unit_morale(unit, self._roster)
        group_size = {name: len(group) for group in chains.groups for name in group}
        targets = {name: morale_target(unit, living[name], group_size[name], settings) for name in dispersed}
        volleys = [
            ruling("K9", "fire-group", unit.id, figures=group, **fire_sum(map(living.__getitem__, group), settings))
            for group in chains.near_groups
            if group[0] not in formed
        ]
        splitting = split_verdict(unit, settings)
        return UnitCheck(
            fire=fire.facts["fire"],
            morale=morale.facts["morale"],
            formed=formed,
            dispersed=dispersed,
            fire_groups=tuple(FireGroup(volley.facts["figures"], volley.facts["fire"]) for volley in volleys),
            morale_tests={name: target.facts["target"] for name, target in targets.items()},
            can_split=splitting.code == "may-split",
            groups=tuple(chains.groups),
            links=tuple(chains.links),
            breaks=breaks,
            rulings=(
                *(conversion(unit.id, figure, settings) for figure in living.values() if figure.character),
                formation,
                *breaks.values(),
                fire,
                morale,
                *targets.values(),
                *volleys,
                *([splitting] if unit.kind == "squad" else []),
            ),
        )


def _by_marks(unit: Unit) -> Chains:
    groups = [group for group in (ids(unit.formed), *((name,) for name in ids(unit.dispersed))) if group]
    return Chains(groups, groups, [])


def _formation(unit: Unit, groups: list[Group]) -> Ruling:
    """Which group is in formation (K7), and the first of the rule's tests that sets it above the next best."""
    before = ids(unit.formed)
    if not groups:
        return ruling("K7", "wiped-out", unit.id, formed=())
    if not unit.positions:
        return ruling("K7", "by-marks" if unit.dispersed else "whole", unit.id, formed=before)
    if len(groups) == 1:
        return ruling("K6", "whole", unit.id, formed=groups[0])

    def claim(group: Group) -> tuple[int, int, int, int]:
        return sum(name in before for name in group), len(group), unit.keep in group, -groups.index(group)

    best, rival = sorted(groups, key=claim, reverse=True)[:2]
    tests = zip(("most-formed", "largest", "kept", "listed-first"), claim(best), claim(rival), strict=True)
    code, ours, theirs = next(test for test in tests if test[1] != test[2])
    if code == "most-formed" and not unit.dispersed:  # the unit comes apart now: the two counts are the same
        code = "largest"
    facts = {"count": ours, "against": theirs} if code in ("most-formed", "largest") else {"keep": unit.keep}
    return ruling("K7", code, unit.id, formed=best, **facts)


def split_verdict(unit: Unit, settings: Settings) -> Ruling:
    """Whether K11 lets a unit split, or else the first condition that it misses."""
    living = len(unit.living)
    veterans = sum(figure.type == FigureType.VETERAN for figure in unit.living)
    smallest, largest = settings.half_squad_size
    least, most = max(settings.split_size, 2 * smallest), 2 * largest
    conditions = {
        "not-a-squad": unit.kind == "squad",
        "wrong-nation": fold(unit.nation) in map(fold, settings.split_nations),
        "wrong-size": least <= living <= most,
        "few-veterans": 2 * veterans > living,
    }
    code = next((code for code, met in conditions.items() if not met), "may-split")
    facts = {"living": living, "veterans": veterans, "least": least, "most": most, "nations": settings.split_nations}
    return ruling("K11", code, unit.id, None, **facts)
