"""Supply positions and maps as TOML files. The format is in docs/supply-files.md."""

from etatmajor.formats.supply.plans import read_plan
from etatmajor.formats.supply.reading import parse_position, read_example, read_position
from etatmajor.formats.supply.writing import position_to_toml, write_position

__all__ = ["parse_position", "position_to_toml", "read_example", "read_plan", "read_position", "write_position"]
