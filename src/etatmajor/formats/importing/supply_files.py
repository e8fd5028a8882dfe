"""A supply position as two files, so that the map can be worked on while the pieces change."""

from dataclasses import replace

from etatmajor.formats.importing.result import MAP
from etatmajor.formats.supply import position_to_toml
from etatmajor.formats.supply.numbering import HIGHEST, MOST_HEXES, TOO_LARGE
from etatmajor.formats.supply.writing import pieces_to_toml
from etatmajor.formats.text import file_error
from etatmajor.formats.toml import toml_table
from etatmajor.supply import Map, Position
from etatmajor.supply.grid import Grid


def checked_grid(grid: Grid, file: str) -> Grid:
    """Within the limits of a supply map, and with digits enough for its numbers."""
    hexes = sum(sheet.hexes for sheet in grid.sheets)
    highest = [max(sheet.last[axis] + max(0, sheet.shift[axis]) for sheet in grid.sheets) for axis in (0, 1)]
    if hexes > MOST_HEXES or max(highest) > HIGHEST:
        raise file_error(file, TOO_LARGE)
    return replace(grid, digits=(max(2, len(str(highest[0]))), max(2, len(str(highest[1])))))


def map_text(board: Map) -> str:
    return position_to_toml(Position(board, {}))


def position_text(position: Position) -> str:
    """It names its map. `position_to_toml` does that only for a map file that is already written."""
    return pieces_to_toml(position, toml_table((), {"map": MAP}))
