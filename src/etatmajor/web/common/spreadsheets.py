"""A work's tables, as downloads and as imports."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from django.http import HttpResponse

from etatmajor.formats.spreadsheets.columns import in_language
from etatmajor.formats.spreadsheets.exchange import Options, decode_table
from etatmajor.formats.spreadsheets.files import table_file
from etatmajor.formats.spreadsheets.kind import G, Kind
from etatmajor.reports.document import Document
from etatmajor.reports.spreadsheets import table_document
from etatmajor.web.common.documents import Links, Opened
from etatmajor.web.common.pages import Data, Fields, choice_field, download, language, say, text_field, tick_field
from etatmajor.web.common.preview import Understood, preview_page
from etatmajor.web.common.uploads import parsable

MOST_SHOWN = 2000  # rows


def table_title(kind: type[Kind[Any]]) -> str:
    return in_language(kind.title, language().code)


def table_links(opened: Opened, name: str, kind: type[Kind[Any]]) -> Links:
    return [(opened.url("file", f"{name}.{end}"), f"{table_title(kind)} ({end})") for end in ("xlsx", "csv")]


def table_download(kind: Kind[G], name: str, saved_as: str = "") -> HttpResponse:
    return download(table_file(kind, Path(name), language().code), saved_as or name)


def table_fields(sides: Sequence[str] = (), replace: bool = True) -> Fields:
    fields = {
        "side": choice_field(say("The side of the rows that name none"), zip(sides, sides, strict=True)),
        "sheet": text_field(say("The sheet, if the workbook has several that could be meant"), required=False),
        "replace": tick_field(say("Remove what the table does not list.")),
    }
    wanted = {"side": bool(sides), "sheet": True, "replace": replace}
    return {name: field for name, field in fields.items() if wanted[name]}


def read_sent_table(kind: Kind[G], content: bytes, name: str, data: Data) -> tuple[G, Document]:
    """`data` is that of `table_fields`."""
    options = Options(data.get("side", ""), data.get("replace", False), data["sheet"], language().code)
    imported = decode_table(parsable(content, name), kind, options, name)
    return imported.game, table_document(imported, language(), MOST_SHOWN)


def table_page(
    opened: Opened,
    name: str,
    kind: Kind[G],
    pack: Callable[[G], Any],
    save: Callable[[Any, int], None],
    sides: Sequence[str] = (),
) -> HttpResponse:
    """`pack` makes plain data of the result. `save` gets that back, with the version that it was made from."""

    def read(content: bytes, file: str, data: Data) -> Understood:
        game, document = read_sent_table(kind, content, file, data)
        return Understood(document, [pack(game), opened.work.version])

    def apply(payload: Any) -> str:
        save(*payload)
        return opened.url()

    return preview_page(
        opened.request,
        table_title(type(kind)),
        table_fields(sides),
        read,
        apply,
        intro=say("CSV, xlsx or copied cells. The quickest start is to download the table, edit it, and send it back."),
        links=table_links(opened, name, type(kind)),
        back=opened.url("files"),
    )
