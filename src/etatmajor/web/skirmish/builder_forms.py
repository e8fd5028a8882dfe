"""The forms of the roster builder."""

from dataclasses import replace

from django import forms

from etatmajor.core import Message, refusal
from etatmajor.formats.skirmish import read_example
from etatmajor.formats.skirmish.words import TYPE_NAMES, figure_type
from etatmajor.reports.skirmish.words import KINDS, TYPES
from etatmajor.skirmish import Character, Roster, Weapon
from etatmajor.skirmish.editing import roster as editing
from etatmajor.skirmish.settings import STAND_INS
from etatmajor.skirmish.validation import MOST_FIGURES
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.editing import Action
from etatmajor.web.common.fields import UNREADABLE, number_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import choice_field, language, say, text_field, tick_field
from etatmajor.web.skirmish.units import weapon_name


def _type_field(initial: str | None = None) -> forms.Field:
    choices = list(zip(TYPE_NAMES, map(language().show, TYPES), strict=True))
    return forms.TypedChoiceField(label=say("Type"), choices=choices, coerce=figure_type, initial=initial)


def _weapon_field(roster: Roster, initial: str | None = None) -> forms.Field:
    choices = [("", say("no weapon")), *((name, weapon_name(roster, name)) for name in roster.settings.weapons)]
    return forms.TypedChoiceField(
        label=say("Weapon"), choices=choices, required=False, empty_value=None, initial=initial
    )


def _morale_field(initial: int | None) -> forms.Field:
    return number_field(say("Morale"), initial, min_value=1, required=False)


def _scenario(saved: SavedRoster, form: Form) -> SavedRoster:
    title = text_field(say("Title on the sheets"), required=False, initial=saved.roster.title)
    return saved.edited(
        editing.change_scenario, **form.read({"title": title, "morale": _morale_field(saved.roster.morale)})
    )


def _unit(saved: SavedRoster, form: Form) -> SavedRoster:
    unit = saved.roster.unit(form["unit"])
    fields = {
        "name": text_field(say("Unit name"), required=False, initial=unit.name),
        "side": text_field(say("Side"), initial=unit.side),
        "nation": text_field(say("Nation"), required=False, initial=unit.nation),
        "kind": choice_field(say("Unit kind"), [(k, language().show(v)) for k, v in KINDS.items()], initial=unit.kind),
        "morale": _morale_field(unit.morale),
        "keep": text_field(say("On a tie, keep"), required=False, empty_value=None, initial=unit.keep),
    }
    return saved.edited(editing.change_unit, unit.id, **form.read(fields))


def _figure(saved: SavedRoster, form: Form) -> SavedRoster:
    roster, unit = saved.roster, saved.roster.unit(form["unit"])
    old = editing.find_figure(unit, form["figure"])
    fields = {"label": text_field(say("Figure"), initial=old.id), "weapon": _weapon_field(roster, old.weapon)}
    if not old.character:  # a character's come from its will and skills
        own = None if old.morale == (unit.morale or roster.morale) else old.morale
        fields |= {"type": _type_field(TYPE_NAMES[old.type]), "morale": _morale_field(own)}
    data = form.read(fields)
    data["morale"] = data.get("morale", old.morale) or editing.inherited_morale(roster, unit)
    return saved.edited(editing.replace_figure, unit.id, old, replace(old, id=data.pop("label"), **data))


def _remove_figure(saved: SavedRoster, form: Form) -> SavedRoster:
    unit = saved.roster.unit(form["unit"])
    return saved.edited(editing.replace_figure, unit.id, editing.find_figure(unit, form["figure"]))


def _add_figures(saved: SavedRoster, form: Form) -> SavedRoster:
    count = number_field(say("How many"), min_value=1, max_value=MOST_FIGURES)
    data = form.read({"count": count, "type": _type_field(), "weapon": _weapon_field(saved.roster)})
    return saved.edited(editing.add_figures, form["unit"], **data)


def _add_character(saved: SavedRoster, form: Form) -> SavedRoster:
    fields = {
        "label": text_field(say("Character's name")),
        "will": number_field(say("Will")),
        "weapon": _weapon_field(saved.roster),
        "level": number_field(say("Skill with it"), required=False),
        "other": text_field(say("Best other combat skill"), required=bool(form["other_level"])),
        "other_level": number_field(say("Its level"), required=False),
        "use_best": tick_field(say("Go by the best skill")),
    }
    data = form.read(fields)
    if data["level"] is not None and not data["weapon"]:
        raise refusal(Message("choose the weapon that this skill is for"), data["label"], "K13")
    levels = [(data["other"], data["other_level"]), (data["weapon"], data["level"])]
    character = Character(data["will"], {name: n for name, n in levels if n is not None}, data["use_best"])
    return saved.edited(editing.add_character, form["unit"], data["label"], character, data["weapon"])


def _add_ready(saved: SavedRoster, form: Form) -> SavedRoster:
    """A whole platoon, as "us", or one of its units, as "us/first"."""
    name, _, one = form["ready"].partition("/")
    platoon = read_example(name)
    return saved.edited(editing.add_units, [platoon.unit(one)] if one else platoon.units.values(), platoon.morale)


def _weapon(saved: SavedRoster, form: Form) -> SavedRoster:
    old = saved.roster.settings.weapons.get(form["weapon"], Weapon((0, 0, 0)))
    fields = {
        "short": number_field(say("Short range"), old.power[0]),
        "medium": number_field(say("Medium range"), old.power[1]),
        "long": number_field(say("Long range"), old.power[2]),
        "heavy": tick_field(say("Heavy"), old.heavy),
    }
    short, medium, long, heavy = form.read(fields).values()
    return saved.edited(editing.set_weapon, form["weapon"], Weapon((short, medium, long), heavy))


def stand_in_labels() -> dict[str, str]:
    return {
        "wound_boxes": say("Wound boxes"),
        "test_dice": say("Dice in a morale test"),
        "die_faces": say("Faces of a die"),
        "regular_skill": say("Skill of a regular"),
        "veteran_skill": say("Skill of a veteran"),
    }


def _stand_in(saved: SavedRoster, form: Form) -> SavedRoster:
    if (key := form["key"]) not in STAND_INS:
        raise refusal(UNREADABLE)
    field = number_field(stand_in_labels()[key], getattr(saved.roster.settings, key), required=False)
    return saved.edited(editing.change_settings, **{key: form.read({"value": field})["value"]})


ACTIONS: dict[str, Action[SavedRoster]] = {
    "scenario": _scenario,
    "unit": _unit,
    "figure": _figure,
    "remove-figure": _remove_figure,
    "remove-unit": lambda saved, form: saved.edited(editing.remove_unit, form["unit"]),
    "add-figures": _add_figures,
    "add-character": _add_character,
    "add-unit": lambda saved, _: saved.edited(editing.add_blank_unit, say("New unit")),
    "add-ready": _add_ready,
    "weapon": _weapon,
    "stand-in": _stand_in,
    "restart": lambda saved, _: saved.edited(editing.restart),
}
