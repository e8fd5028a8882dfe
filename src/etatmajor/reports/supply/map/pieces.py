"""All the pieces of a position: who stands where, how each looks, and the room that they leave."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from etatmajor.reports.supply.canvas import Plane
from etatmajor.reports.supply.map import counters
from etatmajor.reports.supply.map.counters import CHOSEN, HEIGHT, NAME, WIDTH, Face
from etatmajor.reports.supply.map.lettering import Box, Room
from etatmajor.reports.supply.map.markers import draw_bridges, place_markers
from etatmajor.reports.supply.map.parts import Part, box, fitted, group, shape, stamps
from etatmajor.reports.supply.map.style import STATUS_LOOKS, WHITE, side_looks
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import INK
from etatmajor.supply import Unit
from etatmajor.supply.grid import Cell

MOST_IN_A_STACK = 3
MOST_NAMED = 10_000  # stacks in a picture: each takes two kilobytes of SVG
_TAB = 13  # how much of a counter shows above the one that lies on it


class Counter(NamedTuple):
    side: str
    unit: Unit
    status: str | None
    face: int  # among `Pieces.faces`
    chosen: bool


class Pieces:
    """`statuses`, `spent` and `chosen` are those of `side`. With no side, a name is chosen whoever has it."""

    def __init__(
        self,
        plane: Plane,
        words: Words,
        side: str | None = None,
        statuses: Mapping[str, str] | None = None,
        spent: Mapping[str, int] | None = None,
        chosen: Iterable[str] = (),
    ) -> None:
        self.plane, position, chosen = plane, words.position, set(chosen)
        self.looks = side_looks(position.sides)
        numbers: dict[Face, int] = {}
        self.counters: list[Counter] = []
        self.stacks: defaultdict[Cell, list[Counter]] = defaultdict(list)
        for name, own in position.sides.items():
            for unit in own.units.values():
                if (cell := plane.grid.cell[unit.hex]) in plane.cells:
                    status = statuses.get(unit.name) if statuses and name == side else None
                    face = counters.face_of(unit, self.looks[name], status, unit.name in own.fueled)
                    number = numbers.setdefault(face, len(numbers))
                    counter = Counter(name, unit, status, number, unit.name in chosen and side in (name, None))
                    self.counters.append(counter)
                    self.stacks[cell].append(counter)
        plane.section()
        for name, look in self.looks.items():
            plane.key([shape(box(22, 21), look.fill, INK)], words.side(name))
        counters.key_statuses(plane, words, {face.status for face in numbers})
        plane.section()
        self.faces = [(face, counters.draw_face(face, words.language.code)) for face in numbers]
        for meaning, sign in (entry for _, drawing in self.faces for entry in drawing.legend.items()):
            plane.key(sign, meaning)
        self.markers = place_markers(plane, words, position, self.looks, side, spent or {}, chosen)
        self.bridges = draw_bridges(plane, words, position)

    def room(self, heads: Iterable[Part]) -> Room:
        """What the pieces and the heads of arrows leave for lettering."""
        return Room(self.plane, [*self._boxes(), *((head["x"], head["y"], 22, 22) for head in heads)])

    def draw(self) -> list[Part]:
        """For a picture, where a stack is fanned out to show its names."""
        if len(self.stacks) > MOST_NAMED:
            stacks = self._plain_stacks()
        else:
            stacks = [self._stack(cell, stack) for cell, stack in sorted(self.stacks.items())]
        return [*stacks, *self.bridges, *(marker.part for marker in self.markers)]

    def _boxes(self) -> Iterator[Box]:
        for cell, stack in self.stacks.items():
            yield *self.plane.at(cell), WIDTH + 2, HEIGHT + 3 + 2 * (len(stack) > 1)
        for cell in self.plane.map.ground.places - self.stacks.keys():
            yield *self.plane.at(cell), 13, 13
        yield from (marker.box for marker in self.markers)
        yield from ((bridge["x"], bridge["y"], 16, 16) for bridge in self.bridges)

    def _plain_stacks(self) -> list[Part]:
        """Only the top counter of each, as the board shows it from afar."""
        alike = defaultdict(list)
        for cell, stack in sorted(self.stacks.items()):
            top = min(stack, key=_depth)
            alike[top.face, top.chosen].append(self.plane.at(cell))
        return [stamps([*CHOSEN * chosen, *self.faces[face][1].small], at) for (face, chosen), at in alike.items()]

    def _stack(self, cell: Cell, stack: list[Counter]) -> Part:
        top, *under = sorted(stack, key=_depth)
        tabs = [(one, one.unit.name) for one in under[: MOST_IN_A_STACK - 1]]
        if len(stack) > MOST_IN_A_STACK:
            tabs[-1] = tabs[-1][0], f"+{len(stack) - MOST_IN_A_STACK + 1}"
        rises = [(0, -_TAB * row) for row in range(len(tabs) + 1)]
        parts = [group(rises[row], CHOSEN) for row, one in enumerate([top, *under][: len(rises)]) if one.chosen]
        parts += reversed([group(rise, self._tab(*tab)) for rise, tab in zip(rises[1:], tabs, strict=True)])
        parts += [*self.faces[top.face][1].parts, fitted(top.unit.name, 0, fill=self.looks[top.side].ink, **NAME)]
        (x, y), scale = self.plane.at(cell), (1, 0.9, 0.8)[len(tabs)]
        hint = ", ".join(one.unit.name for one in stack)
        return group((x, y + (_TAB / 2 - 1) * len(tabs) * scale), parts, scale) | {"hint": hint}

    def _tab(self, counter: Counter, name: str) -> list[Part]:
        look, status = self.looks[counter.side], STATUS_LOOKS.get(counter.status or "")
        parts = counters.card(look, None)
        if status:
            parts += [shape(box(11, 12, -20, -18.5, 2), status.colour), group((-20, -19), [shape(status.glyph, WHITE)])]
        if counter.unit.stocks != "full":
            parts.append(group((-28, -19), counters.shell(counter.unit.stocks == "low"), 0.7))
        aside = 5.5 if status else 0
        return [*parts, fitted(name, aside, -15.6, 11.5, look.ink, NAME["width"] - 2 * aside)]


def _depth(counter: Counter) -> tuple[bool, int, bool]:
    return not counter.chosen, -urgency(counter.status), counter.unit.hq is None


def urgency(status: str | None) -> int:
    return STATUS_LOOKS[status].urgency if status else 0
