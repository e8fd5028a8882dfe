"""Changes to the options and the calendar of a campaign under way."""

import datetime
from collections.abc import Collection, Mapping
from dataclasses import replace

from etatmajor.campaign.model.position import Position
from etatmajor.campaign.model.settings import Settings
from etatmajor.core import InputError, Message, Problem, refusal


def check_new_supply(before: Position, after: Position) -> None:
    """C28. Only a change is refused, so that a file or a campaign which has supply and no depot still plays."""
    if after.supply not in (None, before.supply) and not any(region.depot for region in after.map.regions.values()):
        raise refusal(Message("this campaign's map has no depot, so no one would be in supply"), "", "C28")


def check_new_terrains(position: Position, terrains: Collection[object]) -> None:
    """C6. A map's file need not name its open ground, which would otherwise become the new list's first terrain."""
    used = {region.terrain for region in position.map.regions.values()}
    if lost := tuple(each for each in position.settings.terrains if each in used and each not in terrains):
        cause = Message("the list must keep the terrains that the map uses: {terrains}", terrains=lost)
        raise InputError(Problem(cause, "settings.terrains", keys=("settings", "terrains")))


def depends_on_secrets(settings: Settings, changes: Mapping[str, object]) -> bool:
    """C9. Whether a lower stacking limit can be set tells something of both sides' stacks. None is the default."""
    limit = changes.get("stack_limit", settings.stack_limit) or Settings().stack_limit
    return isinstance(limit, int) and limit < settings.stack_limit


def name_turn(position: Position, name: str) -> Position:
    return replace(position, turn_name=name)


def add_holiday(position: Position, first: datetime.date, last: datetime.date) -> Position:
    settings = position.settings
    holidays = tuple(dict.fromkeys([*settings.holidays, (first, last)]))
    return replace(position, settings=replace(settings, holidays=holidays))
