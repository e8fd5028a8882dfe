"""What a piece shows, from its chain of traits. Whoever conceals a piece is never read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import sub
from typing import NamedTuple

from etatmajor.core import fold, tidy
from etatmajor.formats.importing.result import stem
from etatmajor.formats.importing.vassal.commands import split, whole_number

MOST_TRAITS = 1000
_IMAGES, _NAMES, _LAYER, _FOLLOWS, _PROPERTY, _FIRST = 16, 17, 19, 22, 23, 24  # in the type of a layer


class Face(NamedTuple):
    """One level of a layer."""

    name: str
    image: str
    layer: str
    level: int


@dataclass(frozen=True)
class Piece:
    name: str
    image: str = ""
    marks: Mapping[str, str] = field(default_factory=dict)  # fixed by the module
    values: Mapping[str, str] = field(default_factory=dict)  # that change in play
    faces: tuple[Face, ...] = ()  # all that it could show
    shown: tuple[Face, ...] = ()  # from the bottom up
    concealed: bool = False

    @cached_property
    def folded_marks(self) -> Mapping[str, str]:
        return {fold(key): value for key, value in self.marks.items()}


def chain(text: str) -> list[str]:
    """Its links, outermost first. Each holds the rest, escaped once more; or else they lie side by side."""
    parts = text.split("\t", MOST_TRAITS)
    bare = [part.rstrip("\\") for part in parts[:-1]] + parts[-1:]
    escapes = list(map(sub, map(len, parts), map(len, bare)))
    if len(parts) <= MOST_TRAITS and escapes == [*range(len(parts) - 1), 0] and "\t'" not in f"\t{text}":
        return bare  # the usual case, in one pass: no link is quoted or has a tab of its own
    links: list[str] = []
    while "\t" in text and len(links) <= MOST_TRAITS:
        *outer, text = split(text, "\t")
        links += outer
    return [*links, text]


def read_piece(types: list[str], states: list[str]) -> Piece | None:
    """A piece from the types and states of its traits, or None if they are malformed."""
    basic = split(types[-1], ";")
    if len(types) != len(states) or len(types) > MOST_TRAITS or basic[0] != "piece" or len(basic) < 5:
        return None
    marks: dict[str, str] = {}
    values: dict[str, str] = {}
    layers, concealed = [], False
    for trait, state in zip(reversed(types), reversed(states), strict=True):
        kind, _, rest = trait.partition(";")
        if kind == "mark":
            marks |= zip(map(tidy, split(rest, ",")), map(tidy, split(state, ",")), strict=False)
        elif kind == "PROP":
            values[tidy(split(rest, ";")[0])] = tidy(state)
        elif kind in ("hide", "obs"):
            concealed |= split(state, ";")[0] not in ("null", "")
        elif kind in ("emb", "emb2"):
            layers.append((_layer(trait), state))
    faces, shown, properties = list[Face](), list[Face](), marks | values
    for (fields, levels), state in layers:
        level = _level(fields, state, properties, len(levels))
        faces += levels
        shown += levels[level - 1 : level] if level > 0 else ()
    image = stem(basic[3]) or next((face.image for face in faces if face.image), "")
    return Piece(tidy(basic[4]) or image or "?", image, marks, values, tuple(faces), tuple(shown), concealed)


@lru_cache(maxsize=4096)  # most layers come from a prototype, and are the same on every piece
def _layer(trait: str) -> tuple[list[str], tuple[Face, ...]]:
    fields = split(trait, ";")
    return fields, tuple(_levels(fields))


def _levels(fields: list[str]) -> Iterator[Face]:
    if fields[0] == "emb":  # before VASSAL 2.0: "image,name" for each level
        pairs = [[*split(level, ","), ""][:2] for level in fields[9:]]
    else:
        images, names = split(_at(fields, _IMAGES), ","), split(_at(fields, _NAMES), ",")
        pairs = [[image, _at(names, index)] for index, image in enumerate(images)]
    layer = tidy(_at(fields, _LAYER) or _at(fields, 1)) if fields[0] == "emb2" else ""
    for level, (image, name) in enumerate(pairs, 1):
        yield Face(tidy(name.strip("+ ")), stem(image), layer, level)  # a plus sign joins it to the piece's name


def _level(fields: list[str], state: str, properties: Mapping[str, str], levels: int) -> int:
    """Negative when the layer is off."""
    if _at(fields, _FOLLOWS) == "true":
        followed = whole_number(properties.get(_at(fields, _PROPERTY).strip("{}$"), ""))
        first = whole_number(_at(fields, _FIRST))
        if followed is not None:
            return min(max(followed - (1 if first is None else first) + 1, 1), levels)
    return whole_number(split(state, ";")[0]) or -1


def _at(fields: list[str], index: int) -> str:
    return fields[index] if index < len(fields) else ""
