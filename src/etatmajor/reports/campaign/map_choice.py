"""Which maps a folder of reports has, and how large."""

from dataclasses import dataclass
from typing import Literal, get_args

Which = Literal["all", "whole", "none"]
WHICH = get_args(Which)


@dataclass(frozen=True)
class MapChoice:
    which: Which = "all"  # "whole" leaves out the maps of the fronts
    width: int | None = None  # the greatest of a PNG, in pixels


ALL_MAPS = MapChoice()
