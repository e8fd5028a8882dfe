"""A position as it is stored, in a campaign's journal or a map in the making."""

import datetime
from collections.abc import Mapping
from typing import Any

from etatmajor.campaign import Map, Position
from etatmajor.formats.campaign.position import position_from_data
from etatmajor.formats.campaign.writing import position_to_plain


def position_to_stored(position: Position) -> dict[str, Any]:
    return position_to_plain(position)


def position_from_stored(data: Mapping[str, Any]) -> Position:
    if data["regions"]:
        return position_from_data(data)
    return Position(datetime.date.fromisoformat(data["date"]), tuple(data["sides"]), Map({}), {}, {})
