"""A board from an upload: our own files, a Tiled map or a VASSAL save."""

from collections.abc import Sequence
from typing import cast

from etatmajor.core import Message
from etatmajor.formats.importing.result import MAP, POSITION, stem
from etatmajor.formats.importing.vassal.kind_rows import kind_rows, revised
from etatmajor.formats.importing.vassal.kinds import KINDS
from etatmajor.formats.pictures import measure
from etatmajor.formats.supply.uploads import Find, unpack_position
from etatmajor.formats.text import decode, file_error
from etatmajor.reports.document import Document, Heading, Paragraph
from etatmajor.reports.importing import import_document
from etatmajor.reports.language import Language
from etatmajor.store.documents.boards import Board
from etatmajor.store.documents.content import Data
from etatmajor.store.documents.uploads import Sent, Upload, own_zip, parsable, safe_name, understand_upload
from etatmajor.supply.editing.pieces import next_save


def board_upload(into: Board | None, sent: Sent) -> Upload:
    name, language = safe_name(sent.name or POSITION), Language(sent.language)
    if name.lower().endswith(".toml"):
        return _ours(name, sent.content, lambda file: sent.others.get(safe_name(file)), language)
    if find := own_zip(sent.content, name):
        return _ours(name, find(POSITION) or b"", find, language)
    return _foreign(name, into, sent, language)


def _ours(name: str, content: bytes, find: Find, language: Language) -> Upload:
    def beside(file: str) -> bytes | None:
        found = find(file)  # its map or its scan
        return found if found is None or measure(found) else parsable(found, file)

    notes: list[Message] = []
    position = unpack_position(decode(parsable(content, name), name), name, beside, notes)
    remarks: Document = [Paragraph(language.show(note)) for note in notes]
    return _upload(position.title or stem(name), Board.new(position), remarks, language)


def _foreign(name: str, into: Board | None, sent: Sent, language: Language) -> Upload:
    remembered = (into and into.vassal) or {}
    files = {name: sent.content, **(sent.others or (sent.stored if remembered else {}))}
    found = understand_upload(files, remembered, language)
    if found.game != "supply":
        raise file_error(name, Message("this is a TripleA map, which makes a campaign, not a supply board"))
    if found.format == "vassal" and (typed := sent.options["rows"]):
        found = understand_upload(files, {**remembered, KINDS: revised(str(found.files[KINDS]), typed)}, language)
    made = {file: own.encode() if isinstance(own, str) else own for file, own in found.files.items()}
    position = unpack_position(str(found.files[POSITION]), POSITION, made.get, [])
    hint = language.say(
        "On this site, map.toml is the board’s Map tab, pieces.toml is the table of kinds, and a source is set by "
        "picking its hex."
    )
    remarks: Document = [*import_document(found, language)[1:], Paragraph(hint)]
    if found.format != "vassal":
        return _upload(found.title, Board.new(position), remarks, language)
    board = into.edited(next_save, position) if into and remembered else Board.new(position)
    texts = {file: str(found.files[file]) for file in (KINDS, MAP)}
    board = board.from_vassal(texts, next(iter(sent.others.values()), None))
    return _upload(
        found.title, board, remarks, language, kind_rows(texts[KINDS], cast(list[Data], found.details["placed"]))
    )


def _upload(name: str, board: Board, remarks: Document, language: Language, kinds: Sequence[Data] = ()) -> Upload:
    counts = [language.say("Hexes: {count}.", count=len(board.map.grid.cells))]
    for side, pieces in board.position.sides.items():
        counts.append(language.say("Units of {side}: {count}.", side=side, count=len(pieces.units)))
    return Upload(name, board, [Heading(name), Paragraph(" ".join(counts)), *remarks], kinds)
