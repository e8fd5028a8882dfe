"""Playing a save's commands, and a log's steps to their end, to find where each piece is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from etatmajor.core import Message, tidy
from etatmajor.formats.importing.vassal.commands import Save, commands, damaged, split, whole_number
from etatmajor.formats.importing.vassal.traits import Piece, chain, read_piece
from etatmajor.formats.text import file_error

MOST_PIECES = 50_000
LONGEST_COMMAND = 5_000_000  # characters, about one piece or stack
_PICKER = "BoardPicker"


class Place(NamedTuple):
    map: str
    x: int
    y: int


@dataclass(frozen=True)
class Slot:
    board: str
    reversed: bool = False
    column: int = 0
    row: int = 0


@dataclass(frozen=True)
class InPlay:
    piece: Piece
    place: Place | None
    height: int  # in its stack
    in_deck: bool


@dataclass(frozen=True)
class Played:
    pieces: list[InPlay]  # the oldest first
    boards: dict[str, list[Slot]]  # by map
    steps: int
    unreadable: int
    extensions: list[str]  # of the module, that the game was played with


class _Damaged(Exception):
    pass


def play(save: Save, maps: Mapping[str, str], properties: Mapping[str, str]) -> Played:
    """`maps` has the name of each map by its number, as in "Map0": a save may use both.

    `properties` has the first values of the game's own.
    """
    table, boards, steps, extensions, properties = _Pieces(maps), {}, 0, [], dict(properties)
    bracket = ""  # the last of begin_save and end_save
    try:
        for command, opens_step in commands(save):
            steps += opens_step
            if command[:2] in ("+/", "-/", "D/", "M/"):
                _apply_within_limits(table, command, save.file)
            elif command in ("begin_save", "end_save"):
                bracket = command
            elif command.startswith("EXT\t"):
                extensions.append(tidy(split(command, "\t")[1]))
            elif picked := read_picker(command):
                boards[maps.get(picked[0], picked[0])] = picked[1]
            elif (changed := _read_property(command)) and changed[0] in properties:
                properties[changed[0]] = changed[1]
    except _Damaged:
        raise damaged(save.file) from None
    if steps and not (bracket or boards):
        raise file_error(save.file, Message("this log has no starting position; load it in VASSAL, and save the game"))
    if bracket == "begin_save" or not (bracket or table.pieces or boards):
        raise damaged(save.file)
    pieces = list(table.read(properties))
    return Played(pieces, boards, steps, len(table.pieces) - len(pieces), extensions)


def _apply_within_limits(table: "_Pieces", command: str, file: str) -> None:
    if len(command) > LONGEST_COMMAND:
        raise file_error(file, Message("a piece is above the limit of {most} characters", most=LONGEST_COMMAND))
    table.apply(split(command, "/"))
    if len(table.pieces) > MOST_PIECES:
        raise file_error(file, Message("the save has more than the limit of {most} pieces", most=MOST_PIECES))


def _read_property(command: str) -> tuple[str, str] | None:
    """A property of the game and its new value, as a save sets it or as a step of a log does."""
    if command.startswith("GlobalProperty\t;") and len(fields := split(command, ";")) > 2:
        return tidy(fields[1]), tidy(fields[2])
    if command.startswith("MutableProperty\t") and len(fields := split(command, "\t")) > 3:
        return tidy(fields[1]), tidy(fields[3])
    return None


def read_picker(command: str) -> tuple[str, list[Slot]] | None:
    """A map's name and its boards, if that is what the command sets."""
    if not command.partition("\t")[0].rstrip("'").endswith(_PICKER):
        return None
    name, *rest = split(command, "\t")
    slots = [
        Slot(parts[0], parts[1:] == ["rev"], whole_number(column) or 0, whole_number(row) or 0)
        for board, column, row in zip(rest[::3], rest[1::3], rest[2::3], strict=False)
        for parts in [split(board, "/")]
    ]
    return name.removesuffix(_PICKER), slots


class _Pieces:
    def __init__(self, maps: Mapping[str, str]) -> None:
        self._maps = maps
        self.pieces: dict[str, tuple[str, str]] = {}  # the type and state of each
        self._decks: dict[str, bool] = {}  # each stack, and whether it is a deck
        self._face_down: dict[str, bool] = {}
        self._members: defaultdict[str, list[str]] = defaultdict(list)
        self._stack_of: dict[str, str] = {}
        self._places: dict[str, Place | None] = {}
        self._piles: defaultdict[Place | None, list[str]] = defaultdict(list)  # from the bottom up

    def apply(self, command: list[str]) -> None:
        match command:
            case ["+", name, kind, state, *_]:
                self._add(name, kind, state)
            case ["D", name, state, *old]:
                self._change(name, state, old[0] if old else None)
            case ["M", name, map, x, y, *rest]:
                self._move(name, _place([map, x, y]), rest[0] if rest else "")
            case ["-", name, *_]:
                for each in self._held(name):
                    self._put(each, None)
                self.pieces.pop(name, None)
            case _:
                raise _Damaged

    def read(self, properties: Mapping[str, str]) -> Iterator[InPlay]:
        heights = {name: height for pile in self._piles.values() for height, name in enumerate(pile)}
        links = lru_cache(1024)(chain)  # many pieces share a type
        for name in sorted(self.pieces, key=lambda name: (len(name), name)):
            kind, state = self.pieces[name]
            if piece := read_piece(links(kind), chain(state), properties):
                stack = self._stack_of.get(name, "")
                piece = replace(piece, concealed=True) if self._face_down.get(stack) else piece
                yield InPlay(piece, self._places.get(name), heights.get(name, 0), self._decks.get(stack, False))

    def _add(self, name: str, kind: str, state: str) -> None:
        if name == "null":  # VASSAL numbers such a piece as it loads it
            name = f"null {len(self.pieces) + len(self._decks)}"
        if kind == "stack" or kind.startswith("deck;"):
            self._decks[name] = kind != "stack"
            self._fill(name, state)
            return
        self.pieces[name] = kind, state
        if name not in self._stack_of:  # a member's own map is often null or wrong
            self._put(name, _own_place(state))

    def _change(self, name: str, state: str, old: str | None) -> None:
        if name in self._decks:
            self._fill(name, state)
        elif name in self.pieces:
            self.pieces[name] = self.pieces[name][0], state
            place = _own_place(state)
            if (place != _own_place(old)) if old else name not in self._stack_of:
                self._put(name, place)

    def _move(self, name: str, place: Place | None, under: str) -> None:
        if name in self._decks:
            for member in self._held(name):
                self._put(member, place)
        elif name in self.pieces:
            self._stack_of[name] = ""  # VASSAL makes it one, which the log does not name
            self._put(name, place)
            if place := self._places[name]:
                pile = self._piles[place]
                pile.pop()
                pile.insert(pile.index(under) + 1 if under in pile else 0, name)

    def _fill(self, stack: str, state: str) -> None:
        fields = split(state, ";")
        place = _place(fields)
        members = [name for names in fields[4:5] for name in split(names, ",")] if self._decks[stack] else fields[3:]
        self._face_down[stack] = self._decks[stack] and fields[3:4] == ["true"]
        self._members[stack] = [name for name in members if not name.startswith("@@")]
        for name in self._members[stack]:
            self._stack_of[name] = stack
            self._put(name, place)

    def _held(self, stack: str) -> list[str]:
        return [name for name in self._members[stack] if self._stack_of[name] == stack]

    def _put(self, name: str, place: Place | None) -> None:
        if old := self._places.get(name):
            self._piles[old].remove(name)
        self._places[name] = place = place and place._replace(map=self._maps.get(place.map, place.map))
        if place:
            self._piles[place].append(name)


def _own_place(state: str) -> Place | None:
    try:
        return _place(split(chain(state)[-1], ";"))
    except _Damaged:  # a piece of the module's own making
        return None


def _place(fields: list[str]) -> Place | None:
    x, y = map(whole_number, [*fields, "", "", ""][1:3])
    if x is None or y is None:
        raise _Damaged
    return None if fields[0] == "null" else Place(fields[0], x, y)
