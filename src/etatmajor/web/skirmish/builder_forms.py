"""The forms of the roster builder."""

from contextlib import suppress
from dataclasses import replace

from django import forms

from etatmajor.core import Message, Problem, refusal, refuse
from etatmajor.formats.skirmish import read_example
from etatmajor.formats.skirmish.words import TYPE_NAMES, figure_type, side_among, weapon_among
from etatmajor.formats.spreadsheets.reading import is_plain_name
from etatmajor.reports.skirmish.words import KINDS, SETTING_NAMES, TYPES, WEAPONS
from etatmajor.skirmish import Character, Roster, Weapon
from etatmajor.skirmish.editing import roster as editing
from etatmajor.skirmish.settings import STAND_INS
from etatmajor.skirmish.validation import MOST_FIGURES
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.editing import Action
from etatmajor.web.common.fields import UNREADABLE, number_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import choice_field, language, say, text_field, tick_field
from etatmajor.web.skirmish.subjects import Gone, figure_of, unit_of
from etatmajor.web.skirmish.units import figure_values, unit_values, weapon_name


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


def _check_names(*names: str) -> None:
    """New ones, so that the roster's own spreadsheet reads back."""
    cause = Message("a spreadsheet would not read this as a name; add a letter to it")
    refuse([Problem(cause, name) for name in names if name and not is_plain_name(name)])


def _scenario(saved: SavedRoster, form: Form) -> SavedRoster:
    title = text_field(say("Title on the sheets"), required=False, initial=saved.roster.title)
    return saved.edited(
        editing.change_scenario, **form.read({"title": title, "morale": _morale_field(saved.roster.morale)})
    )


def _unit(saved: SavedRoster, form: Form) -> SavedRoster:
    unit = unit_of(saved, form)
    old, kinds = unit_values(unit), [(kind, language().show(name)) for kind, name in KINDS.items()]
    fields = {
        "name": text_field(say("Unit name"), required=False, initial=old["name"]),
        "side": text_field(say("Side"), initial=old["side"]),
        "nation": text_field(say("Nation"), required=False, initial=old["nation"]),
        "kind": choice_field(say("Unit kind"), kinds, initial=old["kind"]),
        "morale": _morale_field(old["morale"]),
        "keep": text_field(say("On a tie, keep"), required=False, empty_value=None, initial=old["keep"]),
    }
    changed = {key: value for key, value in form.read(fields).items() if value != old[key]}
    _check_names(*(changed.get(key, "") for key in ("name", "side", "nation")))
    if "side" in changed:
        others = [other.side for other in saved.roster.units.values() if other is not unit]
        changed["side"] = side_among(others, changed["side"])
    return saved.edited(editing.change_unit, unit.id, **changed)


def _figure(saved: SavedRoster, form: Form) -> SavedRoster:
    roster, (unit, figure) = saved.roster, figure_of(saved, form)
    old = figure_values(roster, unit, figure)
    fields = {"label": text_field(say("Figure"), initial=old["label"]), "weapon": _weapon_field(roster, old["weapon"])}
    if not figure.character:  # a character's come from its will and skills
        fields |= {"type": _type_field(old["type"]), "morale": _morale_field(old["morale"])}
    data = form.read(fields)
    if data["label"] != figure.id:
        _check_names(data["label"])
    if "morale" in data:
        own = data["morale"]
        data |= {"morale": own or editing.inherited_morale(roster, unit), "own_morale": own is not None}
    return saved.with_figure(unit, figure, replace(figure, id=data.pop("label"), **data))


def _remove_figure(saved: SavedRoster, form: Form) -> SavedRoster:
    unit = unit_of(saved, form)
    with suppress(Gone):
        return saved.edited(editing.replace_figure, unit.id, figure_of(saved, form)[1])
    return saved


def _remove_unit(saved: SavedRoster, form: Form) -> SavedRoster:
    with suppress(Gone):
        return saved.edited(editing.remove_unit, unit_of(saved, form).id)
    if form["unit"] in saved.roster.splits:
        raise refusal(Message("join the two halves before you remove their squad"))
    return saved


def _add_figures(saved: SavedRoster, form: Form) -> SavedRoster:
    count = number_field(say("How many"), min_value=1, max_value=MOST_FIGURES)
    data = form.read({"count": count, "type": _type_field(), "weapon": _weapon_field(saved.roster)})
    return saved.edited(editing.add_figures, unit_of(saved, form).id, **data)


def _add_character(saved: SavedRoster, form: Form) -> SavedRoster:
    fields = {
        "label": text_field(say("Character's name")),
        "will": number_field(say("Will")),
        "weapon": _weapon_field(saved.roster),
        "level": number_field(say("Skill with it"), min_value=0, max_value=999, required=False),
        "other": text_field(say("Best other combat skill"), required=bool(form["other_level"])),
        "other_level": number_field(say("Its level"), min_value=0, max_value=999, required=bool(form["other"])),
        "use_best": tick_field(say("Go by the best skill")),
    }
    data = form.read(fields)
    _check_names(data["label"])
    if data["level"] is not None and not data["weapon"]:
        raise refusal(Message("choose the weapon that this skill is for"), data["label"], "K13")
    other = data["other"] and weapon_among(saved.roster.settings.weapons)(data["other"])
    if other == data["weapon"] and data["level"] is not None:
        raise refusal(Message("the other skill is that of the weapon carried; give it once"), data["label"], "K13")
    levels = [(other, data["other_level"]), (data["weapon"], data["level"])]
    character = Character(data["will"], {name: n for name, n in levels if n is not None}, data["use_best"])
    return saved.edited(editing.add_character, unit_of(saved, form).id, data["label"], character, data["weapon"])


def _add_ready(saved: SavedRoster, form: Form) -> SavedRoster:
    """A whole platoon, as "us", or one of its units, as "us/first"."""
    name, _, one = form["ready"].partition("/")
    platoon = read_example(name)
    return saved.edited(editing.add_units, [platoon.unit(one)] if one else platoon.units.values(), platoon.morale)


def _weapon(saved: SavedRoster, form: Form) -> SavedRoster:
    if (name := form["weapon"]) not in saved.roster.settings.weapons:
        return _add_weapon(saved, form)
    return saved.edited(editing.set_weapon, name, _read_weapon(form, saved.roster.settings.weapons[name]))


def _add_weapon(saved: SavedRoster, form: Form) -> SavedRoster:
    """A file would read "Fusil" as the rifle, so that is no name for another weapon."""
    weapons, typed = saved.roster.settings.weapons, form.read({"weapon": text_field(say("Another weapon"))})["weapon"]
    name, weapon = weapon_among(weapons)(typed), _read_weapon(form, Weapon((0, 0, 0)))
    _check_names(typed)
    if weapons.get(name, weapon) != weapon:
        cause = Message(
            "this is a name of {weapon}; change that weapon's values, or choose another name",
            weapon=WEAPONS.get(name, name),
        )
        raise refusal(cause, typed, "K2")
    return saved.edited(editing.set_weapon, name, weapon)


def _read_weapon(form: Form, old: Weapon) -> Weapon:
    fields = {
        "short": number_field(say("Short range"), old.power[0]),
        "medium": number_field(say("Medium range"), old.power[1]),
        "long": number_field(say("Long range"), old.power[2]),
        "heavy": tick_field(say("Heavy"), old.heavy),
    }
    short, medium, long, heavy = form.read(fields).values()
    return Weapon((short, medium, long), heavy)


def _stand_in(saved: SavedRoster, form: Form) -> SavedRoster:
    if (key := form["key"]) not in STAND_INS:
        raise refusal(UNREADABLE)
    field = number_field(language().show(SETTING_NAMES[key]), getattr(saved.roster.settings, key), required=False)
    return saved.edited(editing.change_settings, **{key: form.read({"value": field})["value"]})


ACTIONS: dict[str, Action[SavedRoster]] = {
    "scenario": _scenario,
    "unit": _unit,
    "figure": _figure,
    "remove-figure": _remove_figure,
    "remove-unit": _remove_unit,
    "add-figures": _add_figures,
    "add-character": _add_character,
    "add-unit": lambda saved, _: saved.edited(editing.add_blank_unit, say("New unit")),
    "add-ready": _add_ready,
    "weapon": _weapon,
    "add-weapon": _add_weapon,
    "stand-in": _stand_in,
    "restart": lambda saved, _: saved.edited(editing.restart),
}
