"""Which level each layer of a piece shows. It may follow the piece's properties, or the game's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from etatmajor.core import tidy
from etatmajor.formats.importing.result import stem
from etatmajor.formats.importing.vassal.commands import split, whole_number
from etatmajor.formats.importing.vassal.expressions import Unknown, evaluate

_IMAGES, _NAMES, _LAYER, _FOLLOWS, _PROPERTY, _FIRST, _ONLY_IF, _ONLY_STATE = 16, 17, 19, 22, 23, 24, 32, 33
_DEEPEST = 20  # properties that are worked out from one another


class Face(NamedTuple):
    """One level of a layer."""

    name: str
    image: str
    layer: str
    level: int


class Layer(NamedTuple):
    faces: tuple[Face, ...]
    follows: str = ""  # the expression that gives its level
    first: int = 1  # the value of it that means level 1
    only_if: str = ""  # a property that must be true for it to show
    only_if_not: bool = False  # or must be false

    @property
    def name(self) -> str:
        return self.faces[0].layer if self.faces else ""


@lru_cache(maxsize=4096)  # most layers come from a prototype, and are the same on every piece
def read_layer(trait: str, state: str) -> tuple[Layer, int]:
    """And its saved level."""
    return _layer(trait), whole_number(state.partition(";")[0]) or -1


def _layer(trait: str) -> Layer:
    fields = split(trait, ";")
    faces = tuple(_faces(fields))
    if fields[0] == "emb" or _at(fields, _FOLLOWS) != "true":
        return Layer(faces)
    follows, first = _at(fields, _PROPERTY).strip(), whole_number(_at(fields, _FIRST))
    if follows and not follows.startswith("{") and "$" not in follows:
        follows = f"${follows}$"
    return Layer(
        faces, follows, 1 if first is None else first, tidy(_at(fields, _ONLY_IF)), _at(fields, _ONLY_STATE) == "false"
    )


def _faces(fields: list[str]) -> Iterator[Face]:
    if fields[0] == "emb":  # before VASSAL 2.0: "image,name" for each level
        pairs = [[*split(level, ","), ""][:2] for level in fields[9:]]
    else:
        images, names = split(_at(fields, _IMAGES), ","), split(_at(fields, _NAMES), ",")
        pairs = [[image, _at(names, index)] for index, image in enumerate(images)]
    layer = tidy(_at(fields, _LAYER) or _at(fields, 1)) if fields[0] == "emb2" else ""
    for level, (image, name) in enumerate(pairs, 1):
        yield Face(tidy(name.strip("+ ")), stem(image), layer, level)  # a plus sign joins it to the piece's name


def _at(fields: list[str], index: int) -> str:
    return fields[index] if index < len(fields) else ""


@dataclass
class Properties:
    """Those that one piece can see."""

    own: Mapping[str, str]
    calculated: Mapping[str, str]  # the expression of each
    layers: list[tuple[Layer, int]]  # from the bottom up, each with its saved level, which is negative when it is off
    of_game: Mapping[str, str]
    unsure: list[str] = field(default_factory=list)  # the layers that could not be worked out
    _found: dict[str, str | None] = field(default_factory=dict)
    _depth: int = 0

    def shown(self) -> tuple[Face, ...]:
        faces: list[Face] = []
        for layer, saved in self.layers:
            if saved > 0 and (not layer.only_if or self._allows(layer)):
                level = self._level(layer, saved) if layer.follows else saved
                faces += layer.faces[level - 1 : level]
        return tuple(faces)

    def _allows(self, layer: Layer) -> bool:
        try:
            return (self._get(layer.only_if) in ("", "false", "0")) == layer.only_if_not
        except Unknown:
            self.unsure.append(layer.name or layer.only_if)
            return layer.only_if_not

    def _level(self, layer: Layer, saved: int) -> int:
        """The saved level is the one that VASSAL last drew, which a later change may have outdated."""
        try:
            value = evaluate(layer.follows, self._get) if layer.follows else None
        except Unknown:
            self.unsure.append(layer.name or layer.follows)
            return saved
        if value is None or (number := whole_number(value or str(layer.first))) is None:
            return saved
        return min(max(number - layer.first + 1, 1), len(layer.faces))

    def _get(self, name: str) -> str:
        if name in self.own:
            return self.own[name]
        if name not in self._found and self._depth < _DEEPEST:
            self._found[name] = None  # so that one that needs itself is unknown
            self._depth += 1
            try:
                self._found[name] = self._worked_out(name)
            finally:
                self._depth -= 1
        if (value := self._found.get(name)) is None:
            raise Unknown
        return value

    def _worked_out(self, name: str) -> str | None:
        if name in self.calculated:
            return evaluate("{" + self.calculated[name].strip().removeprefix("{").removesuffix("}") + "}", self._get)
        owner, _, about = name.rpartition("_")
        for layer, saved in reversed(self.layers) if owner and about in ("Active", "Level") else ():
            if layer.name == owner:
                return str(saved > 0).lower() if about == "Active" else str(self._level(layer, abs(saved)))
        return self.of_game.get(name)
