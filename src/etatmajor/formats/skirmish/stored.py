"""A roster as it is stored."""

from collections.abc import Mapping
from typing import Any

from etatmajor.formats.skirmish.reading import roster_from_data
from etatmajor.formats.skirmish.writing import roster_to_data
from etatmajor.skirmish import Roster


def roster_to_stored(roster: Roster) -> dict[str, Any]:
    return roster_to_data(roster)


def roster_from_stored(data: Mapping[str, Any]) -> Roster:
    return roster_from_data(data)
