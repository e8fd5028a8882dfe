"""Units as the pages show them."""

from collections import defaultdict
from collections.abc import Mapping

from etatmajor.core.time_limit import check_deadline
from etatmajor.formats.skirmish.words import TYPE_NAMES
from etatmajor.reports.skirmish import sentence
from etatmajor.reports.skirmish.words import STAND_IN, TYPES, WEAPONS, description, nation_name, side_name, slashed
from etatmajor.skirmish import Check, Figure, Roster, Unit, UnitCheck, check
from etatmajor.skirmish.editing.roster import inherits_morale
from etatmajor.skirmish.fire_and_morale import figure_fire
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.pages import Data, language


def unit_cards(saved: SavedRoster, found: Check | None = None) -> list[Data]:
    roster, warnings = saved.roster, defaultdict(list)
    found = found or check(roster)
    for told in found.warnings:
        warnings[told.facts["unit"]].append(sentence(told, roster, language=language()))
    return [
        _card(roster, unit, found.units[name], saved.row_keys(unit)) | {"warnings": warnings[name]}
        for name, unit in roster.units.items()
    ]


def weapon_name(roster: Roster, weapon: str) -> str:
    return language().show(WEAPONS.get(weapon, weapon)) + STAND_IN * roster.settings.weapons[weapon].stand_in


def unit_values(unit: Unit) -> Data:
    """What the fields of its form show."""
    named = {"side": language().show(side_name(unit.side)), "nation": language().show(nation_name(unit.nation))}
    return {key: getattr(unit, key) for key in ("name", "kind", "morale", "keep")} | named


def figure_values(roster: Roster, unit: Unit, figure: Figure) -> Data:
    morale = None if inherits_morale(roster, unit, figure) else figure.morale
    return {"label": figure.id, "type": TYPE_NAMES[figure.type], "weapon": figure.weapon, "morale": morale}


def _card(roster: Roster, unit: Unit, found: UnitCheck, keys: Mapping[str, str]) -> Data:
    check_deadline()
    written = unit.sheet[-1] if unit.sheet else found
    spoken = language()
    said = [(told, sentence(told, roster, language=spoken)) for told in found.rulings]
    return {
        "unit": unit,
        "about": description(unit, language()),
        "found": found,
        "fire": slashed(found.fire),
        "written": {"fire": slashed(written.fire), "morale": written.morale},
        "will_change": (written.fire, written.morale) != (found.fire, found.morale),
        "figures": [_row(roster, unit, figure, found) | {"key": keys[figure.id]} for figure in unit.figures],
        "sums": [text for _, text in said],
        "conversions": [text for told, text in said if told.rule == "K13"],
        "breaks": [text for told, text in said if told is found.breaks.get(told.facts["figure"])],
        "groups": [(", ".join(group.figures), slashed(group.fire)) for group in found.fire_groups],
    }


def _row(roster: Roster, unit: Unit, figure: Figure, found: UnitCheck) -> Data:
    return {
        "figure": figure,
        "about": language().show(
            (TYPES[figure.type], *([weapon_name(roster, figure.weapon)] if figure.weapon else []))
        ),
        "fire": figure_fire(figure, roster.settings),
        "boxes": [box < figure.wounds for box in range(roster.settings.wound_boxes)],
        "dispersed": figure.id in found.dispersed,
        "target": found.morale_tests.get(figure.id),
    }
