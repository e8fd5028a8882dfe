"""A supply position as two files, so that the map can be worked on while the pieces change."""

from dataclasses import replace

from etatmajor.core.messages import Message
from etatmajor.formats.importing.result import MAP
from etatmajor.formats.supply import position_to_toml
from etatmajor.formats.supply.numbering import MOST_HEXES
from etatmajor.formats.text import file_error
from etatmajor.formats.toml import toml_table
from etatmajor.supply import Map, Position
from etatmajor.supply.grid import Grid

HIGHEST = 9999  # column or row


def checked_grid(grid: Grid, file: str) -> Grid:
    """Within the limits of a supply map, and with digits enough for its numbers."""
    hexes = sum((each.last[0] - each.first[0] + 1) * (each.last[1] - each.first[1] + 1) for each in grid.sheets)
    highest = [max(sheet.last[axis] + max(0, sheet.shift[axis]) for sheet in grid.sheets) for axis in (0, 1)]
    if hexes > MOST_HEXES or max(highest) > HIGHEST:
        cause = Message(
            "the map is above the limit of {most} hexes, numbered up to {highest}", most=MOST_HEXES, highest=HIGHEST
        )
        raise file_error(file, cause)
    return replace(grid, digits=(max(2, len(str(highest[0]))), max(2, len(str(highest[1])))))


def map_text(board: Map) -> str:
    return position_to_toml(Position(board, {}))


def position_text(position: Position) -> str:
    """It names its map. `position_to_toml` does that only for a map file that is already written."""
    _, _, tables = map_text(position.map).partition("\n")
    return position_to_toml(position).replace(tables, toml_table((), {"map": MAP}), 1)
