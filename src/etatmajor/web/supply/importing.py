"""The pages that take a file or pasted cells for a board."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse

from etatmajor.formats.importing.result import POSITION
from etatmajor.formats.importing.vassal.kinds import ROLES
from etatmajor.formats.spreadsheets.supply import Units
from etatmajor.formats.supply.writing import pieces_to_toml
from etatmajor.reports.document import Document, Heading, Paragraph
from etatmajor.reports.importing import import_document
from etatmajor.reports.supply.words import MODES
from etatmajor.store.club.models import Person
from etatmajor.store.documents import storage
from etatmajor.supply import Position
from etatmajor.web.common.documents import WRITERS, Opened, own_page, work_page
from etatmajor.web.common.pages import Data, language, say
from etatmajor.web.common.preview import Understood, preview_page, sent_content
from etatmajor.web.common.spreadsheets import table_page
from etatmajor.web.common.uploads import Files, safe_name
from etatmajor.web.supply import kinds, saved
from etatmajor.web.supply.actions import rows
from etatmajor.web.supply.forms import mobilities
from etatmajor.web.supply.saved import KIND, Board
from etatmajor.web.supply.uploads import Upload, next_save, read_upload

MODULE = "module.vmod"


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


@own_page
def new_from_file(request: HttpRequest, person: Person) -> HttpResponse:
    def keep(upload: Upload, module: Files) -> str:
        work = saved.create(person, upload.name, upload.position, module, vassal=upload.vassal)
        return reverse("supply:open", args=[work.token])

    return _page(request, keep, None, {}, "", reverse("supply:list"))


@work_page(KIND, WRITERS)
def into_board(opened: Opened) -> HttpResponse:
    def keep(upload: Upload, module: Files) -> str:
        saved.change(opened.work, lambda board: _applied(board, upload, module))
        return opened.url()

    if not (remembered := storage.data_of(opened.work).get("vassal")):
        intro = say("The file takes the place of this board. You can undo that.")
        return _page(opened.request, keep, None, {}, intro, opened.url("files"))
    intro = say(
        "A later save of this game keeps the map, the sources and the kinds of piece. Its module is remembered."
    )
    return _page(opened.request, keep, remembered, storage.files_of(opened.work, MODULE), intro, opened.url("files"))


@work_page(KIND, WRITERS)
def units(opened: Opened) -> HttpResponse:
    def save(pieces: str, version: int) -> None:
        saved.change(opened.work, lambda board: board.with_pieces(pieces), version)

    def pack(result: Position) -> str:
        saved.check_size(result)
        return pieces_to_toml(result)

    position = saved.board_of(opened.work).position
    return table_page(opened, "units", Units(position), pack, save, list(position.sides))


def _page(
    request: HttpRequest,
    keep: Callable[[Upload, Files], str],
    remembered: dict[str, str] | None,
    kept_module: Files,
    intro: str,
    back: str,
) -> HttpResponse:
    """A scan or a module is too large for a payload, so the files are read again to be applied."""

    def understand(content: bytes, name: str) -> tuple[Upload, Files]:
        others = {safe_name(each.name or ""): each.read() for each in request.FILES.getlist("others")}
        typed = rows(request.POST.get("rows", "[]"), str, *[str] * len(kinds.COLUMNS))
        upload = read_upload({safe_name(name or POSITION): content, **(others or kept_module)}, remembered, typed)
        saved.check_size(upload.position)
        return upload, {MODULE: next(iter(others.values()))} if upload.vassal and others else {}

    def read(content: bytes, name: str, _: Data) -> Understood:
        upload = understand(content, name)[0]
        return Understood(_document(upload), True, _kinds_form(upload) if upload.kinds else "")

    def apply(_: Any) -> str:
        return keep(*understand(*sent_content(request)))

    others = forms.Field(
        label=say("Up to two files that go with it"),
        help_text=say("The VASSAL module, a tileset, or a position’s map and scan."),
        required=False,
        widget=_SeveralFiles,
    )
    intro = f"{say('A position, a Tiled map, a VASSAL save or log, or a zip.')} {intro}"
    return preview_page(request, say("Import a file"), {"others": others}, read, apply, intro=intro, back=back)


def _applied(board: Board, upload: Upload, module: Files) -> Board:
    if upload.vassal and board.data.get("vassal"):
        made = board.having(next_save(board.position, upload.position), vassal=upload.vassal, phase=None)
    else:
        made = board.replaced(upload.position, vassal=upload.vassal, phase=None)
    return replace(made, new_files={**made.new_files, **module})


def _document(upload: Upload) -> Document:
    counts = [say("Hexes: {count}.", count=len(upload.position.map.grid.cells))]
    for name, side in upload.position.sides.items():
        counts.append(say("Units of {side}: {count}.", side=name, count=len(side.units)))
    document: Document = [Heading(upload.name), Paragraph(" ".join(counts))]
    document += [Paragraph(language().show(note)) for note in upload.notes]
    if upload.found:
        hint = say(
            "On this site, map.toml is the board’s Map tab, pieces.toml is the table of kinds, and a source is set by "
            "picking its hex."
        )
        document += [*import_document(upload.found, language())[1:], Paragraph(hint)]
    return document


def _kinds_form(upload: Upload) -> str:
    show = language().show
    roles = (say("unit"), say("dump"), say("source"), say("extender"), say("marker"), say("ignore it"))
    labels = {
        "role": say("Role"),
        "side": say("Side"),
        "formation": say("Formation"),
        "division": say("Division"),
        "nation": say("Nation"),
        "re": say("RE"),
        "steps": say("Steps"),
        "rating": say("Action rating"),
        "tokens": say("Tokens in a dump"),
        "mode": say("Mode"),
        "range": say("Range"),
        "mobility": say("Mobility"),
        "hq.division": say("HQ of the division"),
        **{mode: show(MODES[mode]) for mode in kinds.FACE_MODES},
    }
    choices = {
        "role": list(zip(ROLES, roles, strict=True)),
        "mobility": mobilities(),
        "mode": [("", "—"), *((key, show(name)) for key, name in MODES.items())],
    }
    lines = [
        (kind, [(column, labels[column], kind["cells"][column], choices.get(column)) for column in kinds.COLUMNS])
        for kind in upload.kinds
    ]
    return render_to_string("supply/kinds.html", {"labels": [labels[key] for key in kinds.COLUMNS], "kinds": lines})
