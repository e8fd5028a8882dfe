"""The two files that the user fills in once, and that later imports only add to."""

import re
from dataclasses import replace

from etatmajor.core import InputError, Message
from etatmajor.formats.importing.result import MAP, Say, Warnings, comment
from etatmajor.formats.importing.supply_files import map_text
from etatmajor.formats.importing.vassal.kinds import FORMAT
from etatmajor.formats.importing.vassal.lattice import Lattice
from etatmajor.formats.supply.numbering import read_grid
from etatmajor.formats.text import file_error
from etatmajor.formats.toml import toml_table
from etatmajor.formats.validation import Source
from etatmajor.supply import Map
from etatmajor.supply.grid import Grid

_BARE = Message("VASSAL's terrain is only a picture: every hex is open until you fill in {file}", file=MAP)
_SIGNATURE = re.compile(r"^# grid ([0-9a-f]+)$", re.MULTILINE)
_LAST = re.compile(r'^last = "[0-9.]+"', re.MULTILINE)


def new_kinds_text(module: str, window: str, say: Say) -> str:
    advice = (
        Message("What each kind of piece is. In a name, # stands for any number and * for any text."),
        Message("Correct the suggestions, change [[suggested]] to [[kinds]], and import again."),
        Message("Examples:"),
    )
    examples = [
        '"Pz Bn #" = { side = "Axis", re = 0.5, rating = 4, faces = { back = { mode = "move" } } }',
        '"* HQ" = { side = "Axis", hq = { range = 8, mobility = "truck" } }',
        '"Weather" = { role = "ignore" }',
        "[sides.Axis]",
        'sources = ["01.05"]',
    ]
    top = toml_table((), {"format": FORMAT, "module": module or None, "map": window or None, "concealed": False})
    return top + "\n" + comment("\n".join([*map(say, advice), *(f"  {line}" for line in examples)]))


def new_map_text(board: Map, lattice: Lattice, say: Say, warnings: Warnings) -> str:
    warnings.append(_BARE)
    advice = Message("Add the terrain, roads, railways and places here. Later imports keep this file.")
    return comment(f"{say(advice)}\ngrid {lattice.signature}") + map_text(board)


def kept_map(text: str, lattice: Lattice, warnings: Warnings) -> tuple[str, Grid]:
    """The user's map and its grid. On a board of unknown size, it grows as the pieces spread."""
    if (signature := _SIGNATURE.search(text)) is None or signature[1] != lattice.signature:
        cause = Message("this map was not made for these boards and images; choose another folder, or rename the file")
        raise file_error(MAP, cause)
    source = Source.from_toml(text, MAP)
    table = source.root.table("map")
    grid = read_grid(table)
    source.root.skip(source.root)
    table.skip(table)
    if grid is None:
        raise InputError(*source.problems())
    if "hexes" not in table and "lines" not in table:
        warnings.append(_BARE)
    if lattice.main.box or len(grid.sheets) > 1 or "image" in table or len(_LAST.findall(text)) != 1:
        return text, grid
    (old,), new = grid.sheets, lattice.grid.sheets[0]
    last = max(old.last[0], new.last[0]), max(old.last[1], new.last[1])
    return _LAST.sub(f'last = "{grid.write(last)}"', text), replace(grid, sheets=(replace(old, last=last),))
