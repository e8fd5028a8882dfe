"""The edits that only the draft of a map takes, since a campaign under way has the umpire's powers instead."""

import datetime
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from etatmajor.campaign.editing.formations import create, with_formations
from etatmajor.campaign.editing.map import change_region, set_coasts, set_owner
from etatmajor.campaign.model.calendar import FIRST_DAYS
from etatmajor.campaign.model.map import Strait
from etatmajor.campaign.model.position import Position
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message


def describe_region(
    position: Position, /, region: str, owner: str | None = None, seas: Iterable[str] | None = None, **values: Any
) -> Position:
    """A new name takes the place of its names in every language."""
    if owner is not None:
        position = set_owner(position, region, owner)
    if seas is not None:
        position = set_coasts(position, region, seas)
    return change_region(position, region, **values, **({"names": {}} if "name" in values else {}))


def place_formation(position: Position, region: str, number: int, type: str, size: int, officer: str) -> Position:
    key = f"{position.owners[region]}/{number}"
    position = create(position, key, type, size, region)
    return with_formations(position, [replace(position.formations[key], officer=officer or None)])


def set_strait(position: Position, old: str, new: Strait | None) -> Position:
    """With no new one, the old one is removed."""
    straits = {name: each for name, each in position.map.straits.items() if name != old}
    if new and (len(set(new.seas)) < 2 or len(set(new.shores)) < 2):
        raise refusal(Message("a strait lies between two different seas, and has two different shores"), rule="C11")
    if new and straits.setdefault(new.id, new) is not new:
        raise refusal(Message("there is already a strait named {name}", name=new.id))
    return replace(position, map=replace(position.map, straits=straits))


def set_first_turn(position: Position, day: datetime.date) -> Position:
    """The turn that has this day in it."""
    if day.year == datetime.MAXYEAR:
        raise refusal(Message("that date is too far ahead"))
    return replace(position, date=day.replace(day=max(first for first in FIRST_DAYS if first <= day.day)))
