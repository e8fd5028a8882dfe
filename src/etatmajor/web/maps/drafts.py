"""A map in the making, as saved work. Its files are its `atlas` and its `image`, where it has them.

| Key of a step | Content |
| `position` | The tables of a position file, which may have no region yet. |
| `frame` | The left, top, right and bottom of the sheet that it is drawn on. |
"""

import datetime
from collections.abc import Mapping
from dataclasses import replace

from etatmajor.campaign import Position
from etatmajor.campaign.editing import map as making
from etatmajor.campaign.model.atlas import Atlas
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats.campaign.atlas import make_atlas
from etatmajor.formats.campaign.position import position_from_data
from etatmajor.formats.campaign.writing import position_to_plain
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.store.club.models import Person, Work
from etatmajor.store.documents import storage

KIND = "maps"
BLANK_SIZE = (1600.0, 1000.0)
MOST_REGIONS, MOST_FORMATIONS = 3000, 5000  # each click reads and draws them all


def create(person: Person, name: str, position: Position, artwork: Mapping[str, bytes]) -> Work:
    check_size(position)
    atlas = make_atlas(position.map, artwork)
    frame = (0.0, 0.0, *(atlas.size or BLANK_SIZE))
    if not atlas.size and any(region.at or region.shape for region in position.map.regions.values()):
        frame = Chart(position.map, atlas).bounds(None)  # a file's own units
    data = {"position": position_to_plain(_all_placed(position, atlas)), "frame": list(map(float, frame))}
    return storage.create(person, KIND, name, data, artwork)


def position_of(work: Work) -> Position:
    return from_data(storage.data_of(work)["position"])


def artwork_of(work: Work) -> dict[str, bytes]:
    return storage.files_of(work, "atlas", "image")


def save(work: Work, position: Position, version: int) -> Position:
    """`version` is the one that the position was made from. Gives it as it will be read again."""
    check_size(position)
    if not all(region.at or region.shape for region in position.map.regions.values()):
        position = _all_placed(position, make_atlas(position.map, artwork_of(work)))
    checked = from_data(written := position_to_plain(position))  # refuse whatever a file could not hold
    storage.change(work, lambda data: data | {"position": written}, version)
    return checked


def check_size(position: Position) -> None:
    if len(position.owners) > MOST_REGIONS or len(position.formations) > MOST_FORMATIONS:
        cause = Message(
            "the map maker takes at most {regions} regions and {formations} formations",
            regions=MOST_REGIONS,
            formations=MOST_FORMATIONS,
        )
        raise refusal(cause)


def from_data(data: storage.Data) -> Position:
    """Unlike a file, a draft may have no region yet."""
    if data["regions"]:
        return position_from_data(data)
    return making.blank(datetime.date.fromisoformat(data["date"]), (data["sides"][0], data["sides"][1]))


def _all_placed(position: Position, atlas: Atlas) -> Position:
    """A region from a table has no place. It gets the one where it would be drawn, and stays there."""
    regions = position.map.regions
    loose = [name for name, region in regions.items() if not region.at and name not in atlas.regions]
    if not loose:
        return position
    anchors = Chart(position.map, replace(atlas, size=atlas.size or BLANK_SIZE)).anchors
    placed = {name: replace(regions[name], at=anchors[name]) for name in loose}
    return replace(position, map=replace(position.map, regions={**regions, **placed}))
