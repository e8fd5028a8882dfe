"""A board from an upload: our own files, a Tiled map or a VASSAL save."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from etatmajor.core import InputError, Message
from etatmajor.formats.importing.result import MAP, POSITION, stem
from etatmajor.formats.importing.vassal.kind_rows import kind_rows, revised
from etatmajor.formats.importing.vassal.kinds import KINDS
from etatmajor.formats.pictures import measure
from etatmajor.formats.supply.uploads import Find, unpack_position
from etatmajor.formats.text import decode, file_error
from etatmajor.reports.document import Bullets, Document, Heading, Paragraph, section
from etatmajor.reports.importing import import_document
from etatmajor.reports.language import Language
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents.board_notes import for_a_board, refusal_for_a_board
from etatmajor.store.documents.boards import Board
from etatmajor.store.documents.content import Data
from etatmajor.store.documents.uploads import Sent, Upload, own_zip, parsable, safe_name, understand_upload

_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_ROW_OF_CELLS = re.compile(r"\s*[^\n=#\[<{]*[,;\t][^\n=]*(\n|$)")


def board_upload(into: Board | None, sent: Sent) -> Upload:
    name, language = safe_name(sent.name or POSITION), Language(sent.language)
    pasted = "" if sent.name else sent.content[:2000].decode(errors="replace")
    if name.lower().endswith(_TABLE_ENDINGS) or _ROW_OF_CELLS.match(pasted):
        cause = Message(
            "this is a table, which has no map. To add its units, open a board, press “Files”, then “Import units”"
        )
        raise file_error(sent.name, cause)
    if name.lower().endswith(".toml"):
        title, board, remarks = _ours(name, sent.content, lambda file: sent.others.get(safe_name(file)), language)
    elif find := own_zip(sent.content, name):
        title, board, remarks = _ours(name, find(POSITION) or b"", find, language)
    else:
        try:
            return _foreign(name, into, sent, language)
        except InputError as error:
            raise refusal_for_a_board(error) from None
    return _replacing(into, title, board, remarks, language)


def _ours(name: str, content: bytes, find: Find, language: Language) -> tuple[str, Board, Document]:
    def beside(file: str) -> bytes | None:
        found = find(file)  # its map or its scan
        return found if found is None or measure(found) else parsable(found, file)

    notes: list[Message] = []
    position = unpack_position(decode(parsable(content, name), name), name, beside, notes)
    remarks: Document = [Paragraph(language.show(note)) for note in notes]
    return position.title or stem(name), Board.new(position), remarks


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
    remarks = import_document(replace(found, warnings=for_a_board(found.warnings)), language)[1:]
    if found.format != "vassal":
        return _replacing(into, found.title, Board.new(position), remarks, language)
    texts = {file: str(found.files[file]) for file in (KINDS, MAP)}
    kinds = kind_rows(texts[KINDS], cast(list[Data], found.details["placed"]))
    module = next(iter(sent.others.values()), None)
    if not (into and remembered):
        board = Board.new(position).from_vassal(position, texts, module)
        return _replacing(into, found.title, board, remarks, language, kinds)
    board, merged = into.with_next_save(position)
    changes = [
        *section(language.say("What the board loses"), _bullets(merged.dropped, language)),
        *section(language.say("What the board keeps"), _bullets(merged.kept, language)),
    ]
    return _upload(found.title, board.from_vassal(position, texts, module), [*changes, *remarks], language, kinds)


def _bullets(notes: Sequence[Message], language: Language) -> Document:
    return [Bullets(list(map(language.show, notes)))] if notes else []


def _replacing(
    into: Board | None, name: str, board: Board, remarks: Document, language: Language, kinds: Sequence[Data] = ()
) -> Upload:
    if into:
        units = sum(len(side.units) for side in into.position.sides.values())
        lost = Message(
            "Its map, scan and settings, and all its pieces, are replaced. Units on it now: {count}.", count=units
        )
        remarks = [*section(language.say("What the board loses"), _bullets([lost], language)), *remarks]
    return _upload(name, board.in_place_of(into) if into else board, remarks, language, kinds)


def _upload(name: str, board: Board, remarks: Document, language: Language, kinds: Sequence[Data] = ()) -> Upload:
    sides, words = board.position.sides, Words(board.position, language)
    counts = [language.say("Hexes: {count}.", count=len(board.map.grid.cells))]
    for side, pieces in sides.items():
        counts.append(language.say("Units of {side}: {count}.", side=words.side(side), count=len(pieces.units)))
    to_do = []
    if lacking := tuple(words.side(side) for side, pieces in sides.items() if not pieces.sources):
        to_do.append(
            Message("These sides have no source of supply: {sides}. Pick a hex to put one there.", sides=lacking)
        )
    if board.vassal and not board.map.hexes and not board.map.lines:
        to_do.append(
            Message("VASSAL’s terrain is only a picture: every hex is open until you paint it on the Map tab.")
        )
    return Upload(
        name,
        board,
        [Heading(name), Paragraph(" ".join(counts)), *remarks, *map(Paragraph, map(language.show, to_do))],
        kinds,
    )
