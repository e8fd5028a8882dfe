"""The campaign's files: positions, orders and atlases. The formats are in docs/campaign-files.md."""

from etatmajor.formats.campaign.atlas import read_atlas
from etatmajor.formats.campaign.orders import parse_orders, read_orders
from etatmajor.formats.campaign.position import parse_position, read_example, read_position
from etatmajor.formats.campaign.writing import position_to_toml, write_position

__all__ = [
    "parse_orders",
    "parse_position",
    "position_to_toml",
    "read_atlas",
    "read_example",
    "read_orders",
    "read_position",
    "write_position",
]
