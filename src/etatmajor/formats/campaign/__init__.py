"""The campaign's files: positions, orders and atlases."""

from etatmajor.formats.campaign.atlas import read_atlas
from etatmajor.formats.campaign.orders import decode_orders, parse_orders, read_orders
from etatmajor.formats.campaign.position import parse_position, read_example, read_position
from etatmajor.formats.campaign.writing import position_to_toml, write_position
from etatmajor.formats.topics.judging import Caution, order_warnings

__all__ = [
    "Caution",
    "decode_orders",
    "order_warnings",
    "parse_orders",
    "parse_position",
    "position_to_toml",
    "read_atlas",
    "read_example",
    "read_orders",
    "read_position",
    "write_position",
]
