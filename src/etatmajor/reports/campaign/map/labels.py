"""A region's label, or plaque: its number, name and signs, over its counters. Each has several layouts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from etatmajor.campaign import Formation, Region, Settings, Sighting
from etatmajor.reports import svg
from etatmajor.reports.campaign.map import style, symbols
from etatmajor.reports.campaign.map.symbols import COUNTER_HEIGHT, COUNTER_WIDTH
from etatmajor.reports.campaign.wording import Wording

Piece = Formation | Sighting

_NAME, _NUMBER, _LINE, _GAP = 19, 21, 19, 3
_LONGEST = 170


@dataclass(frozen=True)
class Row:
    """Things set side by side: markup drawn from its top left corner, and its width."""

    items: Sequence[tuple[str, float]]
    height: float

    @cached_property
    def width(self) -> float:
        return sum(width for _, width in self.items) + _GAP * (len(self.items) - 1)


@dataclass(frozen=True)
class Plaque:
    label: list[Row]
    stack: list[Row]

    @property
    def rows(self) -> list[Row]:
        return self.label + self.stack

    @cached_property
    def size(self) -> tuple[float, float]:
        return max(row.width for row in self.rows), sum(row.height for row in self.rows)

    def boxes(self) -> Iterator[tuple[Row, float, float]]:
        """Each row, centred, with its left and top."""
        top = 0.0
        for row in self.rows:
            yield row, (self.size[0] - row.width) / 2, top
            top += row.height

    def draw(self, left: float, top: float) -> str:
        parts = []
        for row, x, y in self.boxes():
            for markup, width in row.items:
                parts.append(svg.placed((left + x, top + y), markup))
                x += width + _GAP
        return "".join(parts)


def plaques_of(regions: Iterable[str], words: Wording) -> dict[str, list[Plaque]]:
    view = words.view
    pieces: defaultdict[str | None, list[Piece]] = defaultdict(list)
    shown: list[Piece] = [*view.formations.values(), *view.sightings]
    for piece in shown:
        pieces[piece.region].append(piece)
    at_war = {sheet.region for sheet in view.battles}
    return {name: plaques(view.map.regions[name], pieces[name], name in at_war, words) for name in regions}


def usual_signs(words: Wording) -> set[str]:
    """The words and counters of every plaque, in its best layout."""
    best = (layouts[0] for layouts in plaques_of(words.view.map.regions, words).values())
    return {markup for plaque in best for row in plaque.rows for markup, _ in row.items}


def plaques(region: Region, pieces: list[Piece], at_war: bool, words: Wording) -> list[Plaque]:
    """The ways to set it out, the best first."""
    view = words.view
    armies = [
        [(_counter(piece, colours, view.settings), COUNTER_WIDTH) for piece in pieces if piece.side == side]
        for side, colours in style.side_colours(view).items()
    ]
    most = max(map(len, armies))
    widths = {min(most, 2), min(most, 3), min(most, 4), math.ceil(math.sqrt(most)), min(most, 1)}
    stacks = [_stacked(armies, across) for across in sorted(widths, key=lambda across: (across == 1, -across))]
    if all(armies) and len(pieces) <= 3:
        stacks.insert(0, [Row(armies[0] + armies[1], COUNTER_HEIGHT + _GAP)])
    labels = list(_labels(region, at_war, words))
    return [Plaque(label, stack) for stack in stacks for label in labels]


def _counter(piece: Piece, colours: style.Colours, settings: Settings) -> str:
    """Named, so that a page can tell which one is picked."""
    return svg.tag("g", symbols.counter(piece, colours, settings), data_formation=f"{piece.side}/{piece.number}")


def _stacked(armies: list[list[tuple[str, int]]], across: int) -> list[Row]:
    """A side never shares a row with the other."""
    return [
        Row(army[i : i + across], COUNTER_HEIGHT + _GAP) for army in armies for i in range(0, len(army), across or 1)
    ]


def _labels(region: Region, at_war: bool, words: Wording) -> Iterator[list[Row]]:
    name = words.name(region)
    if name.casefold() == region.id.casefold():
        name = ""
    colour = style.FRONT if at_war else svg.INK
    height = 27 if at_war else _LINE + 1
    head = [_lettered(region.id, _NUMBER, True, colour, height)]
    signs = [(symbols.stronghold, region.stronghold), (symbols.port, region.port)]
    signs.append((symbols.depot, region.depot and bool(words.view.supply)))
    head += [(svg.placed((7, height / 2 - 0.5), sign()), 14) for sign, shown in signs if shown]
    if worth := words.view.settings.objectives.get(region.id):
        head.append((svg.placed((11, height / 2 - 0.5), symbols.objective(worth)), 22))
    if at_war:
        head.insert(0, (svg.placed((13, 13), symbols.battle()), 26))

    def line(text: str, height: float = _LINE + 1) -> tuple[str, float]:
        return _lettered(text, _NAME, region.stronghold, colour, height)

    if not name:
        yield [Row(head, height + 1)]
        return
    yield [Row(head, height - 1), Row([line(name)], _LINE + 3)]
    yield [Row([*head, line(name, height)], height + 2)]
    if breaks := [index + 1 for index, letter in enumerate(name[:-1]) if letter in " -"]:
        middle = min(breaks, key=lambda index: abs(2 * index - len(name)))
        first, second = line(name[:middle].strip()), line(name[middle:])
        yield [Row(head, height - 1), Row([first], _LINE - 1), Row([second], _LINE + 3)]


@lru_cache(maxsize=4096)
def _lettered(words: str, size: float, bold: bool, colour: str, height: float) -> tuple[str, float]:
    words = svg.shorten(words, _LONGEST, size, bold)
    width = svg.text_width(words, size, bold)
    baseline = height / 2 + size * 0.3
    return svg.text(words, width / 2, baseline, size, bold=bold, halo=style.LABEL_HALO, fill=colour), width
