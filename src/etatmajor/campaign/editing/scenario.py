"""C34: what makes a map a scenario, as the map maker changes it: its calendar, objectives, arrivals and briefings."""

import datetime
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from etatmajor.campaign.editing.formations import with_formations
from etatmajor.campaign.model.calendar import FIRST_DAYS, last_day, turn_date, turns_until
from etatmajor.campaign.model.position import Position
from etatmajor.core import Message, refusal


def set_first_turn(position: Position, day: datetime.date, turn_days: int | None = None) -> Position:
    """With `turn_days` (C35), it begins on that day. Otherwise it is the half of a month that has that day in it.

    Arrivals keep the numbers of their turns, and the campaign keeps its length.
    """
    if day.year >= 9000:
        raise refusal(Message("that date is too far ahead"))
    date = day if turn_days else day.replace(day=max(first for first in FIRST_DAYS if first <= day.day))
    if (date, turn_days) == (position.date, position.settings.turn_days):
        return position
    moved = replace(position, date=date, settings=replace(position.settings, turn_days=turn_days))
    for key, formation in position.arrivals.items():
        moved = set_arrival(moved, key, max(2, turn_of(position, formation.arrives or date)))
    end = position.settings.end_date
    return set_length(moved, max(1, turn_of(position, end)), position.settings.ends_by_itself) if end else moved


def turn_of(position: Position, day: datetime.date) -> int:
    """The open turn is the first."""
    return turns_until(position.date, day, position.settings.turn_days)


def set_length(position: Position, turns: int | None, ends_by_itself: bool) -> Position:
    days = position.settings.turn_days
    end = last_day(turn_date(position.date, turns, days), days) if turns else None
    return replace(position, settings=replace(position.settings, end_date=end, ends_by_itself=ends_by_itself))


def set_arrival(position: Position, formation: str, turn: int) -> Position:
    day = turn_date(position.date, turn, position.settings.turn_days) if turn > 1 else None
    return with_formations(position, [replace(position.order_of_battle[formation], arrives=day)])


def set_worth(position: Position, region: str, setting: str, points: int | None) -> Position:
    """What a region scores or yields each turn: the setting is one of `BY_REGION`."""
    table = {name: each for name, each in {**getattr(position.settings, setting), region: points}.items() if each}
    changed: dict[str, Any] = {setting: table}
    return replace(position, settings=replace(position.settings, **changed))


def set_briefings(position: Position, briefings: Mapping[str, Mapping[str, str]]) -> Position:
    """An empty text is left out."""
    kept = {reader: {code: text for code, text in texts.items() if text} for reader, texts in briefings.items()}
    return replace(position, briefings={reader: texts for reader, texts in kept.items() if texts})
