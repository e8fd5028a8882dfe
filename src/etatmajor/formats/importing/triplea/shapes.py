"""An atlas from `polygons.txt`, `centers.txt` and `map.properties`."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from etatmajor.campaign.model.map import Point
from etatmajor.core import InputError, Message, Problem, tidy
from etatmajor.formats.importing.archives import Bundle, beside
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.triplea.game import Game
from etatmajor.formats.importing.xml_and_json import truth
from etatmajor.formats.text import decode

MOST_POINTS = 2_000_000
_ROUGH = 1.0  # pixels: outlines are traced pixel by pixel, and need not keep their steps
_GAP = 2.0  # each stops short of the line drawn between territories, and must grow to meet its neighbours

_POINT = r"\(\s*-?[0-9]{1,6}\s*,\s*-?[0-9]{1,6}\s*\)"
_RINGS = re.compile(rf"([^<]+)((?:<(?:\s*{_POINT})*+\s*>\s*)++)")
_CENTRE = re.compile(rf"(.+)({_POINT})\s*")
_SIZE = re.compile(r"""^[ \t]*map\.(width|height)[ \t=:"']+([1-9][0-9]{0,5})["' \t]*$""", re.MULTILINE)
_WRAPS = re.compile(r"^[ \t]*map\.scrollWrap([XY])[ \t=:]+(\S*)", re.MULTILINE)
_NUMBER = re.compile(r"-?[0-9]+")


class MapFiles:
    """A TripleA map's shape files, which are in the folder above the game's, or beside it."""

    def __init__(self, bundle: Bundle, game_file: str) -> None:
        self._bundle, self._game_file = bundle, game_file

    def centres(self) -> dict[str, Point]:
        found = {tidy(line[1]): _NUMBER.findall(line[2]) for line in self._lines("centers.txt", _CENTRE)}
        return {name: (int(x), int(y)) for name, (x, y) in found.items()}

    def outlines(self) -> dict[str, list[BaseGeometry]]:
        outlines: dict[str, list[BaseGeometry]] = {}
        for line in self._lines("polygons.txt", _RINGS):
            rings = [np.array(_NUMBER.findall(ring), float).reshape(-1, 2) for ring in line[2].split(">")]
            outlines.setdefault(tidy(line[1]), []).extend(shapely.Polygon(ring) for ring in rings if len(ring) > 2)
        return outlines

    def size(self) -> Point | None:
        text, _ = self._text("map.properties")
        found = dict(_SIZE.findall(text))
        return (int(found["width"]), int(found["height"])) if len(found) == 2 else None

    def wraps(self) -> dict[str, bool]:
        """Whether the map's edges meet, for each of "x" and "y" that it speaks of."""
        return {axis.lower(): truth(value) for axis, value in _WRAPS.findall(self._text("map.properties")[0])}

    def _lines(self, name: str, form: re.Pattern[str]) -> Iterator[re.Match[str]]:
        text, file = self._text(name)
        if text.count("(") > MOST_POINTS:
            cause = Message("the file has more than the limit of {most} elements", most=MOST_POINTS)
            raise InputError(Problem(cause, file=file))
        for number, line in enumerate(text.split("\n"), 1):
            if found := form.fullmatch(line):
                yield found
            elif line.strip():
                cause = Message("expected a name and its points, not {text}", text=tidy(line)[:60])
                raise InputError(Problem(cause, file=file, line=number))

    def _text(self, name: str) -> tuple[str, str]:
        for path in (f"../{name}", name):
            if found := self._bundle.find(beside(self._game_file, path)):
                return decode(self._bundle.read(found), self._bundle.shown(found)), self._bundle.shown(found)
        return "", name


def make_atlas(
    files: MapFiles, game: Game, ids: Mapping[str, str], centres: Mapping[str, Point], warnings: Warnings
) -> tuple[str | None, set[str]]:
    """The atlas as JSON, and the territories that have a shape in it."""
    outlines = files.outlines()
    shapes = _fitted({name: outlines[name] for name in game.land if outlines.get(name)})
    if not shapes:
        warnings.append(Message("polygons.txt is missing or gives no land a shape, so regions are drawn as discs"))
        return None, set()
    warnings.about(Message("these territories have no shape, and are drawn as discs"), sorted(ids.keys() - shapes))
    strays = {*outlines, *centres}.difference(game.land, game.water)
    warnings.about(Message("these shapes or centres are not territories"), sorted(strays))
    size = files.size() or np.maximum(shapely.total_bounds(list(shapes.values()))[2:], 1).tolist()
    letters = float(np.median(shapely.area(list(shapes.values())))) ** 0.5 / 8
    atlas: dict[str, object] = {
        "size": size,
        "regions": {ids[name]: {"polygons": _polygons(shapes[name]), "town": centres.get(name)} for name in shapes},
        "labels": [
            {"kind": "sea", "at": centres[name], "size": round(letters, 1), "names": {"en": name}}
            for name in game.water
            if name in centres
        ],
    }
    middles = {
        name: (parts[0].centroid.x, parts[0].centroid.y) for name, parts in outlines.items() if parts and parts[0].area
    }
    if wraps := _wraps(game, {**middles, **centres}, size, files.wraps()):
        atlas["wraps"] = wraps
    return json.dumps(atlas, ensure_ascii=False, separators=(",", ":")), set(shapes)


def _wraps(game: Game, places: Mapping[str, Point], size: Sequence[float], given: Mapping[str, bool]) -> str:
    """TripleA scrolls round a flat map too, by default. A world has a connection across its seam."""
    steps = [(places[one], places[other]) for one, other in game.connections if {one, other} <= places.keys()]
    wraps = ""
    for axis, name in enumerate("xy"):
        crossed = any(abs(one[axis] - other[axis]) > size[axis] * 0.6 for one, other in steps)
        if given.get(name, name == "x") and (crossed or (name in given and len(steps) < len(game.connections))):
            wraps += name
    return wraps


def _fitted(outlines: Mapping[str, list[BaseGeometry]]) -> dict[str, BaseGeometry]:
    """Shapes that meet and do not overlap. The smaller wins, so a town stays a hole in the land around it."""
    grown = {}
    for name, parts in outlines.items():
        rough = shapely.simplify(parts, _ROUGH, preserve_topology=False)
        kept = shapely.make_valid(np.where(shapely.is_empty(rough), np.array(parts), rough), method="structure")
        grown[name] = shapely.union_all(shapely.buffer(kept, _GAP, join_style="mitre", mitre_limit=1.5))
    names = sorted(grown, key=lambda name: grown[name].area)
    tree = shapely.STRtree([grown[name] for name in names])
    shapes = {}
    for index, name in enumerate(names):
        smaller = [grown[names[other]] for other in tree.query(grown[name], "intersects") if other < index]
        rest = shapely.get_parts(grown[name].difference(shapely.union_all(smaller)))
        if large := [part for part in rest if part.area > _GAP**2]:
            shapes[name] = shapely.union_all(large)
    return shapes


def _polygons(shape: BaseGeometry) -> list[list[Any]]:
    return [
        [shapely.get_coordinates(ring)[:-1].round(1).ravel().tolist() for ring in shapely.get_rings(part)]
        for part in shapely.get_parts(shape)
    ]
