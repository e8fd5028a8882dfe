"""The roster builder's page."""

from functools import cache

from django.http import HttpResponse

from etatmajor.formats.skirmish import read_example
from etatmajor.formats.skirmish.words import TYPE_NAMES
from etatmajor.reports.skirmish.words import KINDS, STAND_IN, TYPES
from etatmajor.skirmish import Roster
from etatmajor.web.common.documents import Opened, work_page
from etatmajor.web.common.pages import language, say
from etatmajor.web.skirmish.edits import EDITS, PLATOONS, has_begun
from etatmajor.web.skirmish.live import Context, live_page
from etatmajor.web.skirmish.saving import KIND
from etatmajor.web.skirmish.units import unit_cards, weapon_name


@work_page(KIND)
def page(opened: Opened) -> HttpResponse:
    return live_page(opened, "open", EDITS, _describe)


@cache
def platoons() -> dict[str, Roster]:
    return {name: read_example(name) for name in PLATOONS}


def _describe(roster: Roster) -> Context:
    show, settings = language().show, roster.settings
    stand_ins = {
        "wound_boxes": say("Wound boxes"),
        "test_dice": say("Dice in a morale test"),
        "die_faces": say("Faces of a die"),
        "regular_skill": say("Skill of a regular"),
        "veteran_skill": say("Skill of a veteran"),
    }
    return {
        "cards": unit_cards(roster),
        "begun": has_begun(roster),
        "types": [(number, TYPE_NAMES[number], show(name)) for number, name in enumerate(TYPES)],
        "kinds": [(kind, show(name)) for kind, name in KINDS.items()],
        "weapons": [(name, weapon_name(roster, name), weapon) for name, weapon in settings.weapons.items()],
        "sides": sorted({"axis", "allies", *(unit.side for unit in roster.units.values())}),
        "platoons": platoons(),
        "stand_ins": [
            (key, label + STAND_IN * settings.stands_in(key), getattr(settings, key))
            for key, label in stand_ins.items()
        ],
    }
