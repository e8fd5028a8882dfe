"""A map in the making, as saved work: its position, the frame that it is drawn in, and its atlas and picture."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import replace

from etatmajor.campaign import Position, making
from etatmajor.campaign.atlas import Atlas
from etatmajor.formats.campaign.atlas import make_atlas
from etatmajor.formats.campaign.position import position_from_data
from etatmajor.formats.campaign.writing import position_to_plain
from etatmajor.reports.campaign.map.chart import Chart
from etatmajor.store.club import works
from etatmajor.store.club.models import Person, Work

KIND = "maps"
BLANK_SIZE = (1600.0, 1000.0)


def create(person: Person, name: str, position: Position, artwork: Mapping[str, bytes]) -> Work:
    atlas = make_atlas(position.map, artwork)
    frame = (0.0, 0.0, *(atlas.size or BLANK_SIZE))
    if not atlas.size and any(region.at or region.shape for region in position.map.regions.values()):
        frame = Chart(position.map, atlas).bounds(None)  # a file's own units
    data = {"position": position_to_plain(_all_placed(position, atlas)), "frame": list(map(float, frame))}
    return works.create(person, KIND, name, data, artwork)


def position_of(work: Work) -> Position:
    return from_data(works.data_of(work)["position"])


def artwork_of(work: Work) -> dict[str, bytes]:
    return works.files_of(work, "atlas", "image")


def change(work: Work, edit: Callable[[Position], Position], version: int | None = None) -> None:
    def make(data: works.Data) -> works.Data:
        position = edit(from_data(data["position"]))
        if not all(region.at or region.shape for region in position.map.regions.values()):
            position = _all_placed(position, make_atlas(position.map, artwork_of(work)))
        from_data(written := position_to_plain(position))  # refuse whatever a file could not hold
        return data | {"position": written}

    works.change(work, make, version)


def from_data(data: works.Data) -> Position:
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
