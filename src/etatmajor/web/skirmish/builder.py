"""The roster builder's page."""

from functools import cache

from django.http import HttpResponse

from etatmajor.formats.skirmish import read_example
from etatmajor.formats.skirmish.words import TYPE_NAMES
from etatmajor.reports.skirmish.words import KINDS, STAND_IN, TYPES
from etatmajor.skirmish import Roster
from etatmajor.skirmish.editing.roster import has_begun
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.pages import Data, language
from etatmajor.web.skirmish.builder_forms import ACTIONS, stand_in_labels
from etatmajor.web.skirmish.live import live_page
from etatmajor.web.skirmish.units import unit_cards, weapon_name


@document_page(SavedRoster)
def page(opened: Opened[SavedRoster]) -> HttpResponse:
    return live_page(opened, "open", ACTIONS, _describe)


@cache
def platoons() -> dict[str, Roster]:
    return {name: read_example(name) for name in ("german", "us", "british", "soviet")}


def _describe(roster: Roster) -> Data:
    show, settings = language().show, roster.settings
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
            for key, label in stand_in_labels().items()
        ],
    }
