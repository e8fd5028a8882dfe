"""A board as it is stored: two texts of a position file, one with its map and one with all the rest."""

from dataclasses import replace

from etatmajor.formats.supply.reading import FORMAT, parse_position, position_from
from etatmajor.formats.supply.writing import map_to_toml, pieces_to_toml
from etatmajor.formats.toml import toml_table
from etatmajor.formats.validation import Source
from etatmajor.supply import Map, Position


def map_to_stored(map: Map) -> str:
    """Less its image."""
    return toml_table((), {"format": FORMAT}) + map_to_toml(replace(map, image=None))


def map_from_stored(text: str) -> Map:
    return parse_position(text).map


def pieces_to_stored(position: Position) -> str:
    return pieces_to_toml(position, whole_settings=True)


def pieces_from_stored(text: str, map: Map) -> Position:
    return position_from(Source.from_toml(text), on=map)
