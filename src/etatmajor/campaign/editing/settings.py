"""Changes to the options and the calendar of a campaign under way."""

import datetime
from dataclasses import replace

from etatmajor.campaign.model.position import Position
from etatmajor.core import Message, refusal


def check_new_supply(before: Position, after: Position) -> None:
    """C28. Only a change is refused, so that a file or a campaign which has supply and no depot still plays."""
    if after.supply not in (None, before.supply) and not any(region.depot for region in after.map.regions.values()):
        raise refusal(Message("this campaign's map has no depot, so no one would be in supply"), "", "C28")


def name_turn(position: Position, name: str) -> Position:
    return replace(position, turn_name=name)


def add_holiday(position: Position, first: datetime.date, last: datetime.date) -> Position:
    settings = position.settings
    return replace(position, settings=replace(settings, holidays=(*settings.holidays, (first, last))))
