"""`pieces.toml`: what the user has said that each kind of piece is."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from etatmajor.core import Message, fold
from etatmajor.formats.importing.vassal.layers import Face
from etatmajor.formats.importing.vassal.traits import Piece
from etatmajor.formats.supply.reading import read_rail_control
from etatmajor.formats.supply.settings import read_settings
from etatmajor.formats.supply.sides import mode, read_side, read_transport, read_unit
from etatmajor.formats.supply.values import mobility, points
from etatmajor.formats.validation import Source, Table
from etatmajor.formats.values import as_table, choice, flag, text, whole
from etatmajor.supply import Extender, Map, Position, Transport, Unit
from etatmajor.supply.position import MARKERS

KINDS = "pieces.toml"
FORMAT = 1
ROLES = ("unit", "dump", "source", "extender", "marker", "ignore", "transport")
SIDE_MARKS = ("side", "camp", "bando", "faction", "owner", "player")

Entry = Mapping[str, Any]


@dataclass(frozen=True)
class Meaning:
    role: str
    side: str | None
    unit: Unit  # with no name or hex. Of a marker, only the mode, the face, the stocks and the supply mark count
    tokens: int
    extender: Extender | None
    steps_lost: int = 0
    two_faced: bool = False
    transport: Transport | None = None  # with no name or hex


@dataclass(frozen=True)
class Kind:
    name: str
    entry: Entry
    faces: Mapping[str, Entry] = field(default_factory=dict)  # by folded name
    suggested: bool = False


class Kinds:
    def __init__(self, content: str) -> None:
        self.source = Source.from_toml(content, KINDS) if content.strip() else Source({}, KINDS)
        self.source.require_format(FORMAT)
        root = self.source.root
        self.module, self.map = root.get("module", text), root.get("map", text)
        self.concealed = root.get("concealed", flag, False)
        self._faces = _faces(root.table("faces"))
        self._kinds: dict[str, Kind] = {}
        self._meanings: dict[tuple[str, tuple[str, ...]], Meaning] = {}  # by kind, and the faces that count
        # Lists of tables, so that new suggestions can be added to the end of the file.
        checked = [root.table("kinds")] if root.get("kinds", lambda v: isinstance(v, dict)) else root.rows("kinds")
        for block in [*root.rows("suggested"), *checked]:
            for name, table in block.tables():
                kind = Kind(name, _entry(table, "faces"), _faces(table.table("faces")), block not in checked)
                self._kinds[fold(name)] = kind
        root.skip(("sides", "settings", "rail_control"))
        self.source.check()
        self._patterns = sorted((name for name in self._kinds if "*" in name), key=len, reverse=True)

    def position(self, board: Map, title: str) -> Position:
        """With no pieces yet: the keys that the file shares with a position."""
        root = self.source.root
        listed = root.table("sides")
        sides = {listed.name(name): read_side(table, board) for name, table in listed.tables()}
        for name, side in sides.items():
            if side.units:
                listed.complain(name, Message("unknown key {key}", key="units"))
        control, settings = read_rail_control(root), read_settings(root.table("settings"))
        self.source.check()
        return Position(board, sides, control, settings, title)

    def find(self, piece: Piece) -> Kind | None:
        """The user's word comes before a suggestion, and the closest name before a wider one."""
        full = label(piece)
        names = [fold(name) for name in (full, piece.name, general(full), general(piece.name))]
        wide = (each for each in self._patterns if any(fnmatchcase(name, each.replace("[", "[[]")) for name in names))
        found = [self._kinds[name] for name in (*names, *wide) if name in self._kinds]
        return min(found, key=lambda kind: kind.suggested, default=None)

    def meaning(self, piece: Piece, kind: Kind) -> Meaning:
        names = tuple(name for name in showing(piece) if name in self._faces or name in kind.faces)
        if (kind.name, names) not in self._meanings:
            tables = (self._faces, kind.faces)
            two_faced = any(mode(own.get("mode", "combat")) == "move" for faces in tables for own in faces.values())
            entry = _combined([kind.entry, *(faces.get(name, {}) for name in names for faces in tables)], two_faced)
            self._meanings[kind.name, names] = replace(_meaning(entry, Source({}), ()), two_faced=two_faced)
        return self._meanings[kind.name, names]


def usual_role(entry: Entry) -> str:
    return next((key for key in ("extender", "transport") if key in entry), "dump" if "tokens" in entry else "unit")


def label(piece: Piece) -> str:
    """Its name, with its image and its side where they tell it from others of that name."""
    side = marked(piece, SIDE_MARKS)
    return " | ".join(filter(None, (piece.name, piece.image if fold(piece.image) != fold(piece.name) else "", side)))


@lru_cache(maxsize=4096)
def general(name: str) -> str:
    return re.sub(r"[0-9#]+", "#", name)


def marked(piece: Piece, keys: tuple[str, ...]) -> str:
    return next(filter(None, map(piece.folded_marks.get, keys)), "")


def face_names(face: Face) -> list[str]:
    """The names that `pieces.toml` may use for a face, the most specific first."""
    return [name for name in (face.name, face.layer and f"{face.layer}:{face.level}", face.image) if name]


def showing(piece: Piece) -> Iterator[str]:
    """Every name for what it now shows, folded. The later ones override the earlier."""
    yield from (fold(f"{key}={value}") for key, value in {**piece.marks, **piece.values}.items())
    for face in piece.shown:
        yield from _folded_names(face)


@lru_cache(maxsize=4096)
def _folded_names(face: Face) -> tuple[str, ...]:
    return tuple(fold(name) for name in (general(face.image), *reversed(face_names(face))) if name)


def _combined(entries: list[Entry], two_faced: bool) -> Entry:
    """The later override the earlier. But a marker lies on the face that the others show, in whatever order (S15).

    A kind is `two_faced` if its move face has a name. Only then does not showing it mean the combat face.
    """
    combined = {key: value for entry in entries for key, value in entry.items()}
    modes = [mode(entry["mode"]) for entry in entries if "mode" in entry]
    shown = [mode(entry["mode"]) for entry in entries[1:] if "mode" in entry]  # these override the kind's own
    markers = [each for each in shown or modes if each in MARKERS]
    if not markers or modes[-1] == "strat":
        return combined
    under = [each for each in modes if each not in MARKERS] or ["combat"] * two_faced
    face = {"face": "combat" if under[-1] == "combat" else "move"} if under else {}
    return face | combined | {"mode": markers[-1]}


def _faces(table: Table) -> dict[str, Entry]:
    return {fold(name): _entry(face) for name, face in table.tables()}


def _entry(table: Table, *others: str) -> Entry:
    """Its keys as they are written, once they have been checked."""
    entry = {key: table.get(key, lambda value: value) for key in table if key not in others}
    if "hex" in entry:
        table.complain("hex", Message("unknown key {key}", key="hex"))
    _meaning(entry, table.source, table.path)
    return entry


def _meaning(entry: Entry, source: Source, path: tuple[str | int, ...]) -> Meaning:
    table = source.open({**entry, "hex": ""}, path)
    extender = None
    if table.get("extender", as_table) is not None:
        own = table.table("extender")
        reach, by = own.need("range", points), own.need("mobility", mobility)
        extender = Extender("", reach, by) if reach is not None and by else None
    role = table.get("role", choice(ROLES), usual_role(entry))
    if role == "extender" and "extender" not in entry:
        table.complain(None, Message("{key} is missing", key="extender"))
    unit = read_unit("", table, str)
    tokens, lost = table.get("tokens", whole(0, 1000), 4), table.get("steps_lost", whole(0, 100), 0)
    keys = source.open({**table.get("transport", as_table, {}), "hex": ""}, (*path, "transport"))
    return Meaning(role, table.get("side", text), unit, tokens, extender, lost, transport=read_transport("", keys, str))
