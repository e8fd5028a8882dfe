"""A document's uploads, each shown before it is applied, and its spreadsheets."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from etatmajor.core import memory
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats.spreadsheets.columns import in_language
from etatmajor.formats.spreadsheets.files import table_file
from etatmajor.formats.spreadsheets.table_kind import Kind
from etatmajor.store.documents import storage
from etatmajor.store.documents.content import Content
from etatmajor.store.documents.storage import C
from etatmajor.store.documents.uploads import Sent, Upload, safe_name, table_upload
from etatmajor.web.common.documents import Links, Opened, create
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Fields, choice_field, download, language, say, text_field, tick_field
from etatmajor.web.common.preview import OUTDATED, Understood, preview_page, sent_content


def import_page(
    request: HttpRequest,
    kind: type[C],
    into: Opened[C] | None,
    reader: Callable[[Any, Sent], Upload],
    fields: Fields,
    corrections: Callable[[Upload], str] = lambda _: "",
    **context: Any,
) -> HttpResponse:
    """The upload takes the place of that document, or else makes a new one."""

    def understand() -> Upload:
        options, (content, name) = Form(request).read(fields), sent_content(request)
        others = {safe_name(each.name or ""): each.read() for each in options.pop("others", ())}
        stored = storage.files_of(into.work, *kind.read_with) if into else {}
        sent = Sent(name, content, others, stored, options, language().code)
        has_pictures = content.startswith(b"PK") or others  # a zip may hold anything
        with memory.heavy(memory.SHARED_MEGABYTES if has_pictures else memory.READING_MEGABYTES):
            return in_subprocess(reader, into and into.read(), sent)

    def read(*_: object) -> Understood:
        upload = understand()
        # Files are too large to be sent to the page and back, and a VASSAL save may yet be corrected.
        data = None if upload.content.files or upload.kinds else upload.content.data
        payload = [upload.name, data, into and into.work.version, storage.new_token()]
        return Understood(upload.summary, payload, corrections(upload))

    def apply(payload: Any) -> str:
        name, data, version, receipt = payload
        corrected = request.POST.get("rows", "[]") not in ("", "[]")
        content: Any = kind(data) if data and not corrected else understand().content
        if into:
            storage.change(kind, into.work, lambda _: content, version, receipt, stale=OUTDATED)
            return into.url()
        return create(request, name, content, receipt)

    context = {"back": into.url("files") if into else reverse(f"{kind.kind}:list"), **context}
    return preview_page(request, context.pop("title", say("Import a file")), fields, read, apply, **context)


def table_page(opened: Opened[C], name: str, sides: Mapping[str, str] | None = None) -> HttpResponse:
    return import_page(
        opened.request,
        opened.kind,
        opened,
        partial(table_upload, name),
        table_fields(sides),
        title=in_language(_table(opened.read(), name).title, language().code),
        intro=say("CSV, xlsx or copied cells. The quickest start is to download the table, edit it, and send it back."),
        links=table_links(opened, name),
    )


def table_fields(sides: Mapping[str, str] | None = None, replace: bool = True) -> Fields:
    """`sides` has the name that each is shown by."""
    fields = {
        "side": choice_field(say("The side of the rows that name none"), (sides or {}).items()),
        "sheet": text_field(say("The sheet, if the workbook has several that could be meant"), required=False),
        "replace": tick_field(say("Remove what the table does not list.")),
    }
    wanted = {"side": bool(sides), "sheet": True, "replace": replace}
    return {name: field for name, field in fields.items() if wanted[name]}


def table_links(opened: Opened[C], name: str) -> Links:
    title = in_language(_table(opened.read(), name).title, language().code)
    return [(opened.url("file", f"{name}.{end}"), f"{title} ({end})") for end in ("xlsx", "csv")]


def table_download(content: Content, file: str, saved_as: str = "") -> HttpResponse:
    if (path := Path(file)).suffix not in (".csv", ".xlsx"):
        raise Http404
    return download(table_file(_table(content, path.stem), path, language().code), saved_as or file)


def _table(content: Content, name: str) -> Kind[Any]:
    if table := content.table(name):
        return table
    raise Http404
