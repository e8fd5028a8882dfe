"""The roster builder's page."""

import json
from functools import cache

from django.http import HttpResponse
from django.template.loader import render_to_string

from etatmajor.formats.skirmish import read_example
from etatmajor.formats.skirmish.words import TYPE_NAMES
from etatmajor.reports.skirmish.words import KINDS, NATIONS, SETTING_NAMES, SIDES, STAND_IN, TYPES, side_name
from etatmajor.skirmish import Roster
from etatmajor.skirmish.editing.roster import has_begun
from etatmajor.skirmish.settings import STAND_INS
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.pages import Data, language
from etatmajor.web.skirmish.builder_forms import ACTIONS
from etatmajor.web.skirmish.live import live_page
from etatmajor.web.skirmish.units import figure_values, unit_cards, unit_values, weapon_name

_POWER = ("short", "medium", "long", "heavy")


@document_page(SavedRoster)
def page(opened: Opened[SavedRoster]) -> HttpResponse:
    return live_page(opened, "open", ACTIONS, _describe)


@cache
def platoons() -> dict[str, Roster]:
    return {name: read_example(name) for name in ("german", "us", "british", "soviet")}


def _describe(saved: SavedRoster) -> Data:
    show, roster, settings = language().show, saved.roster, saved.roster.settings
    cards, labels = unit_cards(saved), [(name, weapon_name(roster, name)) for name in settings.weapons]
    # Once for each weapon, since every figure has the whole list.
    options = cache(lambda chosen: render_to_string("skirmish/weapons.html", {"weapons": labels, "chosen": chosen}))
    for card in cards:
        card["form"] = _form(unit_values(card["unit"]))
        for row in card["figures"]:
            row["form"] = _form(figure_values(roster, card["unit"], row["figure"]))
            row["weapon_options"] = options(row["figure"].weapon)
    return {
        "cards": cards,
        "begun": has_begun(roster),
        "scenario": _form({"title": roster.title, "morale": roster.morale}),
        "types": [(number, TYPE_NAMES[number], show(name)) for number, name in enumerate(TYPES)],
        "kinds": [(kind, show(name)) for kind, name in KINDS.items()],
        "weapons": [
            (name, weapon_name(roster, name), _form(dict(zip(_POWER, (*weapon.power, weapon.heavy), strict=True))))
            for name, weapon in settings.weapons.items()
        ],
        "weapon_options": options("rifle"),
        "sides": sorted({show(side_name(side)) for side in (*SIDES, *(unit.side for unit in roster.units.values()))}),
        "nations": sorted(map(show, NATIONS.values())),
        "platoons": platoons(),
        "stand_ins": [
            (key, show(label) + STAND_IN * settings.stands_in(key), _form({"value": getattr(settings, key)}))
            for key, label in SETTING_NAMES.items()
            if key in STAND_INS
        ],
    }


def _form(values: Data) -> Data:
    """With `seen`, a form that is sent whole, as without scripts, changes only what its user changed."""
    return values | {"seen": json.dumps(values)}
