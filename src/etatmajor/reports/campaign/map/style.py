"""Colours. The two sides differ in lightness and along blue to yellow, which nearly every eye can tell apart."""

from typing import NamedTuple


class Colours(NamedTuple):
    land: str
    edge: str  # the band along the front
    counter: str
    ink: str  # on the counter
    arrow: str


SIDE_COLOURS = (
    Colours(land="#c4c8be", edge="#5b6f85", counter="#34495e", ink="#ffffff", arrow="#1f3f66"),
    Colours(land="#efd7a2", edge="#dd9a2b", counter="#f0a92b", ink="#1d1608", arrow="#b5590a"),
)
NEUTRAL_LAND = "#f5f0e1"
OUTER_LAND = "#e4dfd0"
SEA = "#a9c9d6"
SHALLOWS = "#e2f0f1"
WATER_INK = "#3f7495"
BORDER = "#6d6454"
FRONT = "#7d0d12"
SUPPLY = "#6a2c91"
BATTLE = "#b3121b"
LABEL_HALO = "#fbf7ea"
