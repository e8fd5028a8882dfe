"""Colours. The sides have those of the campaign map, and each supply status has a sign as well as a colour."""

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from etatmajor.core import fold
from etatmajor.reports.campaign.map.style import BATTLE, LABEL_HALO, SIDE_COLOURS, SUPPLY
from etatmajor.reports.svg import INK

HALO, RED = LABEL_HALO, BATTLE
WHITE, WATER, GOLD, HIGHLIGHT = "#ffffff", "#4b8fb8", "#f2c531", "#fff34d"
GRID = "#5c513b"
NUMBERS = {"y": -27.5, "size": 9, "opacity": 0.8}  # of the hexes


class Look(NamedTuple):
    fill: str
    ink: str


class StatusLook(NamedTuple):
    colour: str
    glyph: str
    urgency: int = 0  # a stack has its most urgent counter on top


STATUS_LOOKS = {
    "draw": StatusLook("#14724f", "M-3.2 0a3.2 3.2 0 1 0 6.4 0 3.2 3.2 0 1 0-6.4 0"),
    "throw": StatusLook("#1668b0", "M0-3.8 3.9 3.2H-3.9Z"),
    "eats": StatusLook(SUPPLY, "M-3-3H3V3H-3Z", 1),
    "out": StatusLook(RED, "M-2.6-4 0-1.4 2.6-4 4-2.6 1.4 0 4 2.6 2.6 4 0 1.4-2.6 4-4 2.6-1.4 0-4-2.6Z", 2),
}
_SLATE, _AMBER = (Look(side.counter, side.ink) for side in SIDE_COLOURS)
_SIDES = (_AMBER, _SLATE, Look("#b9cf9a", INK), Look("#7b4a3a", WHITE), Look("#f4f1e8", INK))


def side_looks(sides: Iterable[str]) -> dict[str, Look]:
    """The Axis is never given the first colour, so that it has the same one as in a campaign."""
    return dict(zip(sorted(sides, key=lambda side: fold(side) in ("axis", "vichy")), cycle(_SIDES)))
