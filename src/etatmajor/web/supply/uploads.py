"""Understanding an upload: our own files, a Tiled map or a VASSAL save. Nothing is saved here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from etatmajor.core.messages import Message
from etatmajor.formats.importing import Import
from etatmajor.formats.importing.result import MAP, POSITION, stem
from etatmajor.formats.importing.vassal.kinds import KINDS
from etatmajor.formats.pictures import measure
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.supply.uploads import Find, unpack_position
from etatmajor.formats.supply.writing import pieces_to_toml
from etatmajor.formats.text import decode, file_error
from etatmajor.formats.validation import Source
from etatmajor.supply import Position, Side
from etatmajor.web.common.uploads import Files, own_zip, parsable, safe_name, understand_upload
from etatmajor.web.supply import kinds

Typed = Sequence[tuple[str, ...]]


@dataclass(frozen=True)
class Upload:
    name: str
    position: Position
    notes: list[Message] = field(default_factory=list)
    found: Import | None = None
    vassal: dict[str, str] | None = None  # what the next save is read with
    kinds: list[dict[str, Any]] = field(default_factory=list)


def read_upload(files: Files, remembered: Mapping[str, str] | None, typed: Typed) -> Upload:
    name, content = next(iter(files.items()))
    if name.lower().endswith(".toml"):
        return _ours(name, content, lambda file: files.get(safe_name(file)))
    if find := own_zip(content, name):
        return _ours(name, find(POSITION) or b"", find)
    return _foreign(files, remembered or {}, typed)


def _ours(name: str, content: bytes, find: Find) -> Upload:
    def beside(file: str) -> bytes | None:
        found = find(file)  # its map or its scan
        return found if found is None or measure(found) else parsable(found, file)

    notes: list[Message] = []
    position = unpack_position(decode(parsable(content, name), name), name, beside, notes)
    return Upload(position.title or stem(name), position, notes)


def _foreign(files: Files, remembered: Mapping[str, str], typed: Typed) -> Upload:
    found = understand_upload(files, remembered)
    if found.game != "supply":
        raise file_error(
            next(iter(files)), Message("this is a TripleA map, which makes a campaign, not a supply board")
        )
    if found.format == "vassal" and typed:
        found = understand_upload(files, {**remembered, KINDS: kinds.revised(str(found.files[KINDS]), typed)})
    made = {name: own.encode() if isinstance(own, str) else own for name, own in found.files.items()}
    position = unpack_position(str(found.files[POSITION]), POSITION, made.get, [])
    if found.format != "vassal":
        return Upload(found.title, position, found=found)
    texts = {name: str(found.files[name]) for name in (KINDS, MAP)}
    rows = kinds.kind_rows(texts[KINDS], cast(list[dict[str, Any]], found.details["placed"]))
    return Upload(found.title, position, [], found, texts, rows)


def next_save(old: Position, new: Position) -> Position:
    """The new pieces, with what VASSAL does not know: the painted map, the sources, and the settings."""
    grid, grown = old.map.grid, new.map.grid
    larger = replace(grown, sheets=grid.sheets) == grid and grown.cells > grid.cells
    sides = {name: _carried(old.sides.get(name, Side()), own) for name, own in new.sides.items()}
    pieces = pieces_to_toml(replace(old, sides=sides or old.sides, title=new.title))
    return position_from(Source.from_toml(pieces), on=replace(old.map, grid=grown) if larger else old.map)


def _carried(old: Side, new: Side) -> Side:
    sources = tuple(dict.fromkeys([*old.sources, *new.sources]))
    return replace(
        new, sources=sources, gauges=old.gauges, dumps=new.dumps or old.dumps, extenders=new.extenders or old.extenders
    )
