"""What a piece shows, from its chain of traits. Whoever conceals a piece is never read."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import sub

from etatmajor.core import fold, tidy
from etatmajor.formats.importing.result import stem
from etatmajor.formats.importing.vassal.commands import split
from etatmajor.formats.importing.vassal.layers import Face, Properties, read_layer

MOST_TRAITS = 1000


@dataclass(frozen=True)
class Piece:
    name: str
    image: str = ""
    marks: Mapping[str, str] = field(default_factory=dict)  # fixed by the module
    values: Mapping[str, str] = field(default_factory=dict)  # that change in play
    faces: tuple[Face, ...] = ()  # all that it could show
    shown: tuple[Face, ...] = ()  # from the bottom up
    concealed: bool = False
    unsure: tuple[str, ...] = ()  # the layers that only VASSAL could work out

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


def read_piece(types: list[str], states: list[str], of_game: Mapping[str, str]) -> Piece | None:
    """A piece from the types and states of its traits and the game's properties, or None if they are malformed."""
    basic = split(types[-1], ";")
    if len(types) != len(states) or len(types) > MOST_TRAITS or basic[0] != "piece" or len(basic) < 5:
        return None
    marks: dict[str, str] = {}
    values: dict[str, str] = {}
    own = {"BasicName": tidy(basic[4])}  # an outer trait's property hides an inner one's
    calculated: dict[str, str] = {}
    layers, concealed = [], False
    for trait, state in zip(reversed(types), reversed(states), strict=True):
        kind, _, rest = trait.partition(";")
        if kind in ("emb", "emb2"):
            layers.append(read_layer(trait, state))
        elif kind == "mark":
            given = dict(zip(map(tidy, split(rest, ",")), map(tidy, split(state, ",")), strict=False))
            marks |= given
            own |= given
        elif kind == "PROP":
            name = tidy(split(rest, ";")[0])
            values[name] = own[name] = tidy(state)
        elif kind == "calcProp":
            name, expression, *_ = *split(rest, ";"), ""
            calculated[tidy(name)] = expression
            own.pop(tidy(name), None)
        elif kind == "basicName":
            own["BasicName"] = tidy(split(rest, ";")[0])
        elif kind in ("hide", "obs"):
            concealed |= split(state, ";")[0] not in ("null", "")
    properties = Properties(own, calculated, layers, of_game)
    faces, shown = tuple(itertools.chain.from_iterable([layer.faces for layer, _ in layers])), properties.shown()
    image = stem(basic[3]) or next((face.image for face in faces if face.image), "")
    name = tidy(basic[4]) or image or own.get("BasicName") or "?"
    return Piece(name, image, marks, values, faces, shown, concealed, (*properties.unsure,))
