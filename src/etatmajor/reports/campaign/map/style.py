"""Colours. The usual two differ in lightness and along blue to yellow, which nearly every eye can tell apart."""

import math
from typing import NamedTuple

from etatmajor.campaign import View
from etatmajor.campaign.model.colours import COLOURS, colour_named


class Colours(NamedTuple):
    land: str
    edge: str  # the band along the front
    counter: str
    ink: str  # on the counter
    arrow: str
    strong: str  # for land, on a map with no counters


SIDE_COLOURS = (
    Colours(land="#c4c8be", edge="#5b6f85", counter="#34495e", ink="#ffffff", arrow="#1f3f66", strong="#6f89a8"),
    Colours(land="#efd7a2", edge="#dd9a2b", counter="#f0a92b", ink="#1d1608", arrow="#b5590a", strong="#eeb04a"),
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


def side_colours(view: View) -> dict[str, Colours]:
    """C35: its own, or the one that it is named after. A side with neither takes one unlike its enemy's."""
    given = [view.settings.colours.get(side) or colour_named(side) for side in view.sides]
    first, second = (_shades(COLOURS.get(each, each)) if each else None for each in given)
    first, second = first or _unlike(second, SIDE_COLOURS[0]), second or _unlike(first, SIDE_COLOURS[1])
    return dict(zip(view.sides, (first, second), strict=True))


def _unlike(enemy: Colours | None, usual: Colours) -> Colours:
    if enemy is None:
        return usual
    return max(SIDE_COLOURS, key=lambda each: math.dist(_parts(each.counter), _parts(enemy.counter)))


def _shades(colour: str) -> Colours:
    red, green, blue = _parts(colour)
    light = 0.3 * red + 0.59 * green + 0.11 * blue > 140
    return Colours(
        land=mixed(colour, "#e9e2cc", 0.55 if light else 0.76),
        edge=mixed(colour, "#808080", 0.2),
        counter=colour,
        ink="#1d1608" if light else "#ffffff",
        arrow=mixed(colour, "#000000", 0.45 if light else 0.15),
        strong=mixed(colour, "#c8c4b4", 0.35),
    )


def _parts(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(_parts(colour), _parts(other), strict=True)
    return "#" + bytes(round(one + (two - one) * share) for one, two in pairs).hex()
