"""Telling a terrain from its name, and costs to start from."""

import re
from collections.abc import Container
from fractions import Fraction

from etatmajor.core import fold
from etatmajor.supply.grid import Grid
from etatmajor.supply.map import ALL, NO_COST, Costs, Map, MapImage
from etatmajor.supply.settings import MOBILITIES

OPEN, VOID = "open", "void"
LINES = ("rail", "road", "trail")
HEXSIDES = ("river", "stream")
_MAJOR_RIVER = "major river"
_BRIDGED = {"stream": NO_COST, "river": NO_COST, _MAJOR_RIVER: "river"}

# The words for each kind, and its leg, track and truck costs. In "forest hills" the kind listed first wins.
_KINDS = {
    "rail": ("rail railway railroad ferree ferrocarril", "1/2 1/2 1/2"),
    "road": ("road highway route carretera", "1/2 1/2 1/2"),
    "trail": ("trail track piste sentier pista senda", "1 1 1"),
    "river": ("river riviere fleuve rio canal", "1 2 no"),
    "stream": ("stream wadi ruisseau oued arroyo", "0 1 2"),
    "mountain": ("mountain alpine peak montagne montana", "3 no no"),
    "swamp": ("swamp marsh marshes bog marais marecage pantano", "2 no no"),
    "city": ("city cities town urban village ville ciudad pueblo", "1 1 1"),
    "woods": ("wood forest jungle tree bois foret bosque selva", "2 2 3"),
    "rough": ("rough broken rock rocky accidente abrupto", "2 2 4"),
    "hills": ("hill colline colina", "1 2 2"),
    "desert": ("desert sand dune sable desierto arena", "1 1 2"),
    "lake": ("lake lac lago", "no no no"),
    "sea": ("sea water ocean mer eau mar agua oceano", "no no no"),
    OPEN: ("open clear plain grass grassland field steppe clair plaine prairie llano llanura despejado", "1 1 1"),
    VOID: ("void impassable", "no no no"),
}
_WORDS = {kind: {word + end for word in known.split() for end in ("", "s")} for kind, (known, _) in _KINDS.items()}


def words(name: str) -> list[str]:
    """Split a name into words: "hexForest_02" gives hex, forest and 02."""
    return re.findall(r"[^\W\d_]+|\d+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def kind_of(name: str) -> str | None:
    found = set(words(name))
    return next((kind for kind, known in _WORDS.items() if found & known), None)


def usual_costs(kind: str) -> Costs:
    costs = [None if cost == "no" else Fraction(cost) for cost in _KINDS[kind][1].split()]
    return dict(zip(MOBILITIES, costs, strict=True))


def usual_bridges(kinds: Container[str]) -> dict[str, str] | None:
    """A bridge takes each of these down one grade (S14)."""
    return {kind: lower for kind, lower in _BRIDGED.items() if kind in kinds} or None


def blank_map(grid: Grid, image: MapImage | None = None) -> Map:
    """All open, and ready to be painted with the usual kinds."""
    costs: dict[str, Costs] = {kind: usual_costs(kind) for kind in _KINDS}
    costs[_MAJOR_RIVER] = {"leg": ALL, "track": None, "truck": None}
    return Map(grid, OPEN, costs, image=image, bridged=usual_bridges(costs))
