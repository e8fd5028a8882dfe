"""Supply positions and maps as TOML files. The format is in docs/supply-files.md."""

from typing import TYPE_CHECKING

from etatmajor.core.lazy_imports import lazy_names
from etatmajor.formats.supply.reading import parse_position, read_example, read_position

if TYPE_CHECKING:
    from etatmajor.formats.supply.plans import read_plan
    from etatmajor.formats.supply.writing import position_to_toml, write_position
else:
    __getattr__, __dir__ = lazy_names(__name__, {"plans": "read_plan", "writing": "position_to_toml write_position"})

__all__ = ["parse_position", "position_to_toml", "read_example", "read_plan", "read_position", "write_position"]
