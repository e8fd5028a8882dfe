"""A draft of a campaign's map as a document. Its files are its `atlas` and its `image`, where it has them.

| Key of a step | Content |
| `position` | The tables of a position file, which may have no region yet. |
| `frame` | The left, top, right and bottom of the sheet that it is drawn on. |
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Concatenate, ParamSpec

from etatmajor.campaign import Atlas, Position, View, view
from etatmajor.campaign.editing.crop import crop, shifted
from etatmajor.campaign.editing.map import blank, check_change
from etatmajor.campaign.editing.map_summary import summary
from etatmajor.campaign.editing.map_warnings import formation_warnings, map_warnings
from etatmajor.campaign.model.map import Point
from etatmajor.core import InputError, Message, memory, refusal
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats import pictures
from etatmajor.formats.campaign import position_to_toml, read_example
from etatmajor.formats.campaign.atlas import make_atlas, read_artwork
from etatmajor.formats.campaign.position import USUAL_SIDES
from etatmajor.formats.campaign.settings import differing_settings
from etatmajor.formats.campaign.stored import position_from_stored, position_to_stored
from etatmajor.formats.importing.result import POSITION
from etatmajor.formats.spreadsheets.campaign import FIRST_TURN, Formations, Regions
from etatmajor.formats.spreadsheets.table_kind import Kind
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.store.documents.content import Content, Files
from etatmajor.store.journal.state import checked
from etatmajor.store.powers.setting import change_setting, typed_changes

ARTWORK = ("atlas", "image")
BLANK_SIZE = (1600.0, 1000.0)
MOST_REGIONS, MOST_FORMATIONS = 3000, 5000  # each click reads and draws them all

P = ParamSpec("P")


class DraftMap(Content):
    kind = "maps"
    read_with = ARTWORK

    @classmethod
    def new(cls, position: Position, artwork: Files) -> "DraftMap":
        _check_size(position)
        atlas = make_atlas(position.map, artwork)
        frame = (0.0, 0.0, *(atlas.size or BLANK_SIZE))
        if not atlas.size and any(region.at or region.shape for region in position.map.regions.values()):
            frame = Chart(position.map, atlas).bounds(None)  # a file's own units
        return cls(
            {"position": position_to_stored(_all_placed(position, atlas)), "frame": list(map(float, frame))}, artwork
        )

    @classmethod
    def blank(cls, picture: bytes | None) -> "DraftMap":
        return cls.new(blank(FIRST_TURN, USUAL_SIDES), {"image": picture} if picture else {})

    @classmethod
    def example(cls, name: str) -> "DraftMap":
        position = read_example(name)
        return cls.new(position, read_artwork(position.map))

    @cached_property
    def position(self) -> Position:
        return position_from_stored(self.data["position"])

    @cached_property
    def view(self) -> View:
        return view(self.position)

    @property
    def frame(self) -> list[float]:
        return list(self.data["frame"])

    def findings(self, of_formations: bool = False) -> Iterator[tuple[Message, list[str]]]:
        return (formation_warnings if of_formations else map_warnings)(self.position)

    def summary(self, earlier: "DraftMap") -> Message:
        return summary(earlier.position, self.position)

    def export(self, title: str, artwork: Files) -> dict[str, str | bytes]:
        """The position file, and those that it names."""
        names = {kind: "atlas.json" if kind == "atlas" else "map" + pictures.suffix(artwork[kind]) for kind in artwork}
        game_map = replace(self.position.map, atlas=names.get("atlas"), image=names.get("image"))
        text = position_to_toml(replace(self.position, title=title, map=game_map))
        return {POSITION: text, **{names[kind]: content for kind, content in artwork.items()}}

    def edited(
        self, edit: Callable[Concatenate[Position, P], Position], *given: P.args, **named: P.kwargs
    ) -> "DraftMap":
        try:
            position = edit(self.position, *given, **named)
            _check_size(position)
            check_change(self.position, position)
            if position.owners:  # unlike a file, a draft may have no region
                position = checked(position, self.position)
        except InputError as error:  # a place would be a key of a file that the user has never seen
            raise InputError(*(replace(problem, place="") for problem in error.problems)) from None
        made = DraftMap(self.data | {"position": position_to_stored(position)})
        made.position = position
        return made

    def with_settings(self, wanted: Mapping[str, object]) -> "DraftMap":
        """By their dotted names. None takes one back to its default."""

        def change(position: Position) -> Position:
            for name, value in typed_changes(position.settings, differing_settings(self.view, wanted)):
                position = change_setting(position, name, value)
            return replace(position, map=self.position.map)

        return self.edited(change)

    def places(self, artwork: Files) -> Mapping[str, Point]:
        """A point in each region."""
        return Chart(self.position.map, make_atlas(self.position.map, artwork)).anchors if self.position.owners else {}

    def cropped(self, regions: Collection[str], artwork: Files) -> "DraftMap":
        """An atlas is kept whole, and only its part is drawn. A picture that has none is cut."""
        position = self.edited(crop, regions).position
        if not position.owners:
            raise refusal(Message("there is no region in this area"))
        if "image" in artwork and "atlas" not in artwork:
            chart = Chart(position.map, replace(make_atlas(position.map, artwork), size=None))
            left, top, right, bottom = map(round, chart.bounds(None))
            with memory.heavy(50 + pictures.decoding_megabytes(artwork["image"])):
                image, (left, top) = in_subprocess(pictures.cut, artwork["image"], (left, top, right, bottom))
            position, artwork = shifted(position, -left, -top), {"image": image}
        return DraftMap.new(position, artwork)

    def with_picture(self, old: bytes, new: bytes) -> "DraftMap":
        """It must be of the same size, so that the regions stay where they are."""
        if (size := pictures.check_picture(old).size) != pictures.check_picture(new).size:
            cause = Message(
                "it must be as large as the old one, {width} by {height} pixels", width=size[0], height=size[1]
            )
            raise refusal(cause)
        return DraftMap(self.data, {"image": new})

    def table(self, name: str) -> Kind[Any] | None:
        position = self.position if self.position.owners else None
        if name == "formations" and position:
            return Formations(position)
        return Regions(position) if name == "regions" else None

    def with_table(self, result: Position, files: Files) -> "DraftMap":
        _check_size(result)
        return self.edited(lambda old: _all_placed(replace(result, date=old.date), make_atlas(result.map, files)))


def _check_size(position: Position) -> None:
    if len(position.owners) > MOST_REGIONS or len(position.formations) > MOST_FORMATIONS:
        cause = Message(
            "the map maker takes at most {regions} regions and {formations} formations",
            regions=MOST_REGIONS,
            formations=MOST_FORMATIONS,
        )
        raise refusal(cause)


def _all_placed(position: Position, atlas: Atlas) -> Position:
    """A region from a table has no place. It gets the one where it would be drawn, and stays there."""
    regions = position.map.regions
    loose = [name for name, region in regions.items() if not region.at and name not in atlas.regions]
    if not loose:
        return position
    anchors = Chart(position.map, replace(atlas, size=atlas.size or BLANK_SIZE)).anchors
    placed = {name: replace(regions[name], at=anchors[name]) for name in loose}
    return replace(position, map=replace(position.map, regions={**regions, **placed}))
