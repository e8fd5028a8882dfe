"""Units as the pages show them."""

from etatmajor.reports.skirmish import sentence
from etatmajor.reports.skirmish.words import STAND_IN, TYPES, WEAPONS, description, slashed
from etatmajor.skirmish import Figure, Roster, Unit, UnitCheck, check
from etatmajor.skirmish.fire_and_morale import figure_fire
from etatmajor.web.common.pages import Data, language


def unit_cards(roster: Roster) -> list[Data]:
    found = check(roster)
    return [
        _card(roster, unit, found.units[name])
        | {
            "warnings": [
                sentence(told, roster, language=language()) for told in found.warnings if told.facts["unit"] == name
            ]
        }
        for name, unit in roster.units.items()
    ]


def weapon_name(roster: Roster, weapon: str) -> str:
    return language().show(WEAPONS.get(weapon, weapon)) + STAND_IN * roster.settings.weapons[weapon].stand_in


def _card(roster: Roster, unit: Unit, found: UnitCheck) -> Data:
    written = unit.sheet[-1] if unit.sheet else found
    said = [(told.rule, sentence(told, roster, language=language())) for told in found.rulings]
    return {
        "unit": unit,
        "about": description(unit, language()),
        "found": found,
        "fire": slashed(found.fire),
        "written": {"fire": slashed(written.fire), "morale": written.morale},
        "will_change": (written.fire, written.morale) != (found.fire, found.morale),
        "figures": [_row(roster, unit, figure, found) for figure in unit.figures],
        "sums": [text for _, text in said],
        "conversions": [text for rule, text in said if rule == "K13"],
        "breaks": [sentence(told, roster, language=language()) for told in found.breaks.values()],
        "groups": [(", ".join(group.figures), slashed(group.fire)) for group in found.fire_groups],
    }


def _row(roster: Roster, unit: Unit, figure: Figure, found: UnitCheck) -> Data:
    return {
        "figure": figure,
        "type": language().show(TYPES[figure.type]),
        "weapon": weapon_name(roster, figure.weapon) if figure.weapon else "",
        "fire": figure_fire(figure, roster.settings),
        "inherits": figure.morale == (unit.morale or roster.morale),
        "boxes": [box < figure.wounds for box in range(roster.settings.wound_boxes)],
        "dispersed": figure.id in found.dispersed,
        "target": found.morale_tests.get(figure.id),
    }
