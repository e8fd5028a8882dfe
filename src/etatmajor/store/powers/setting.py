"""A change to any setting, by its name and value in a position file."""

from etatmajor.campaign import Position, Settings
from etatmajor.campaign.editing.settings import check_new_supply, check_new_terrains
from etatmajor.core import InputError, Message, refusal
from etatmajor.formats.campaign.position import position_from_data
from etatmajor.formats.campaign.writing import position_to_plain
from etatmajor.formats.toml import parse_toml


def change_setting(position: Position, name: str, value: str) -> Position:
    """The name may be dotted, and the value is as in a position file. "default" takes the change back."""
    data = position_to_plain(position)
    *tables, key = name.split(".", 1)
    table = data if name in ("supply", "title") else data["settings"]
    for part in tables:
        if not isinstance(table.get(part), dict):
            table[part] = {}
        table = table[part]
    if value != "default":
        old, new = table.get(key), _typed(value)
        table[key] = old | new if isinstance(old, dict) and isinstance(new, dict) else new  # entry by entry
    elif table.pop(key, None) is None:
        raise refusal(Message("{name} is not a setting that has been changed", name=name))
    if name == "terrains" and isinstance(listed := table.get(key, Settings().terrains), list | tuple):
        check_new_terrains(position, listed)
    others = {other: kept for other, kept in vars(position.settings).items() if other != name.partition(".")[0]}
    check_new_supply(position, changed := position_from_data(data, others))
    return changed


def _typed(value: str) -> object:
    try:
        return parse_toml(f"value = {value}")["value"]
    except InputError:
        return value  # a bare word: a shell takes the quotes off
