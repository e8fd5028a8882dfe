"""The `[weapons]` and `[settings]` tables, which a roster and a rules file both have."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from etatmajor.core import Message, translatable
from etatmajor.formats.skirmish.words import nation, weapon_among
from etatmajor.formats.toml import toml_table
from etatmajor.formats.validation import Table
from etatmajor.formats.values import LARGEST, BadValue, Convert, expected, flag, list_of, number, whole
from etatmajor.skirmish import Settings, Weapon
from etatmajor.skirmish.settings import STAND_INS, WEAPONS, Fire
from etatmajor.skirmish.validation import MOST_FIGURES

MOST_WEAPONS = 200


def fire(value: object, most: int = LARGEST) -> Fire:
    if not isinstance(value, list) or len(value) != 3:
        raise BadValue(Message("expected three numbers, for short, medium and long range, such as [3, 2, 0]"))
    short, medium, long = list_of(whole(0, most))(value)
    return short, medium, long


def _power(value: object) -> Fire:
    return fire(value, most=99)


def _sizes(value: object) -> tuple[int, ...]:
    sizes = list_of(whole(1, MOST_FIGURES))(value)
    if len(sizes) != 2 or sizes[0] > sizes[1]:
        raise BadValue(Message("expected the least and the most figures, such as [8, 12]"))
    return sizes


def _distance(value: object) -> float:
    if not 0 <= (metres := number(value)) <= 100:
        raise expected(Message("a distance of 0 to 100 m"), value)
    return metres


# Each setting's rule, and how it is read.
SETTINGS: dict[str, tuple[str, Convert[Any]]] = {
    "highest_morale": ("K1", whole(1, 999)),
    "crew_size": ("K3", _sizes),
    "half_squad_size": ("K3", _sizes),
    "squad_size": ("K3", _sizes),
    "fire_divisor": ("K4", whole(1, 99)),
    "casualty_penalty": ("K5", whole(0, 99)),
    "link_distance": ("K6", _distance),
    "enemy_distance": ("K6", _distance),
    "separation_penalty": ("K8", whole(0, 99)),
    "test_dice": ("K8", whole(1, 10)),
    "die_faces": ("K8", whole(2, 100)),
    "wound_boxes": ("K10", whole(1, 12)),
    "split_nations": ("K11", list_of(nation)),
    "split_size": ("K11", whole(2, MOST_FIGURES)),
    "regular_skill": ("K13", whole(0, 999)),
    "veteran_skill": ("K13", whole(0, 999)),
    "morale_per_will": ("K13", whole(1, 99)),
    "highest_will": ("K13", whole(1, 99)),
}


def read_settings(root: Table, base: Settings) -> Settings:
    table = root.table("settings")
    given = {name: value for name, (_, convert) in SETTINGS.items() if (value := table.get(name, convert)) is not None}
    confirmed = base.confirmed | {name for name in given if name in STAND_INS}
    settings = replace(base, weapons=_weapons(root.table("weapons"), base), confirmed=confirmed, **given)
    if settings.regular_skill > settings.veteran_skill:
        table.complain(None, Message("the skill of a regular cannot be above that of a veteran"), "K13")
    return settings


def _weapons(table: Table, base: Settings) -> dict[str, Weapon]:
    weapons, named = dict(base.weapons), set[str]()
    if len(list(table)) > MOST_WEAPONS:
        table.complain(None, Message("there are more than the limit of {most}", most=MOST_WEAPONS), "K2")
        table.skip(table)
        return weapons
    for key, row in table.tables():
        name = table.name(key, weapon_among(weapons))
        if name in named:
            table.complain(key, Message("this name is given twice"), "K2")
        named.add(name)
        # A new power does not make a mortar light.
        heavy = row.get("heavy", flag, name in weapons and weapons[name].heavy)
        weapons[name] = Weapon(row.need("power", _power) or (0, 0, 0), heavy)
    return weapons


def settings_data(settings: Settings) -> dict[str, Any]:
    """The tables that a file needs to come to these settings."""
    weapons = {
        name: {"power": list(weapon.power)} | ({"heavy": weapon.heavy} if weapon.heavy or _was_heavy(name) else {})
        for name, weapon in settings.weapons.items()
        if weapon != WEAPONS.get(name)
    }
    values = {
        name: list(value) if isinstance(value, tuple) else value
        for name in SETTINGS
        if (value := getattr(settings, name)) != getattr(Settings, name) or name in settings.confirmed
    }
    return {key: table for key, table in (("weapons", weapons), ("settings", values)) if table}


def _was_heavy(name: str) -> bool:
    return name in WEAPONS and WEAPONS[name].heavy


_NOTES = {
    "weapons": translatable("K2: power at short, medium and long range. You may add weapons."),
    "test_dice": translatable("K8: how many dice a morale test adds up"),
    "die_faces": translatable("K8: the faces of each die"),
    "wound_boxes": translatable("K10: the wounds that make a casualty"),
    "regular_skill": translatable("K13: the lowest skill of a regular"),
    "veteran_skill": translatable("K13: the lowest skill of a veteran"),
}


def rules_template(translate: Callable[[str], str] = str) -> str:
    """A rules file with every stand-in, for a player who owns the game to correct."""
    ours = {name: replace(weapon, stand_in=False) for name, weapon in WEAPONS.items() if weapon.stand_in}
    return "".join(
        [
            "format = 1\n",
            f"\n# {translate(_NOTES['weapons'])}",
            toml_table(("weapons",), settings_data(Settings(ours))["weapons"]),
            "\n[settings]\n",
            *(f"{name} = {getattr(Settings, name)}  # {translate(_NOTES[name])}\n" for name in STAND_INS),
        ]
    )
