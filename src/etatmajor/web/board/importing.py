"""The pages that take a file or pasted cells. Each is sent twice: to show what was understood, then to apply it."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse

from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message
from etatmajor.formats.importing.vassal.kinds import ROLES
from etatmajor.formats.tables import Imported, Options, Units, decode_table, parse_table
from etatmajor.reports.importing import import_document
from etatmajor.reports.supply.words import MOBILITIES, MODES
from etatmajor.store.club import works
from etatmajor.supply import Position
from etatmajor.web.board import kinds, saved
from etatmajor.web.board.actions import rows
from etatmajor.web.board.saved import KIND, Board
from etatmajor.web.board.uploads import Upload, next_save, read_upload
from etatmajor.web.pages import causes, html, language, person_of, say
from etatmajor.web.uploads import safe_name
from etatmajor.web.works import WRITERS, Opened, work_page

MODULE = "module.vmod"
Answer = dict[str, Any]


@login_required
def new_from_file(request: HttpRequest) -> HttpResponse:
    def answer() -> Answer:
        files, person = _files(request), person_of(request)
        upload = read_upload(files, None, _typed(request))
        if "apply" not in request.POST:
            return _preview(upload)
        assert person
        work = saved.create(person, upload.name, upload.position, _module(files, upload), vassal=upload.vassal)
        return {"go": reverse("supply:open", args=[work.token])}

    return _page(request, "board/import.html", answer, title=say("Import a file"), back=reverse("supply:list"))


@work_page(KIND, WRITERS)
def into_board(opened: Opened) -> HttpResponse:
    request, remembered = opened.request, works.data_of(opened.work).get("vassal")

    def answer() -> Answer:
        files = _files(request)
        kept = works.files_of(opened.work, MODULE) if remembered and len(files) == 1 else {}
        upload = read_upload(
            files | {name: own for name, own in kept.items() if name not in files}, remembered, _typed(request)
        )
        if "apply" not in request.POST:
            return _preview(upload)
        saved.change(opened.work, lambda board: _applied(board, upload))
        for name, content in _module(files, upload).items():
            works.put_file(opened.work, name, content)
        return {"go": opened.url()}

    intro = (
        say("A later save of this game keeps the map, the sources and the kinds of piece. Its module is remembered.")
        if remembered
        else say("The file takes the place of this board. You can undo that.")
    )
    return _page(request, "board/import.html", answer, title=say("Import a file"), back=opened.url(), intro=intro)


@work_page(KIND, WRITERS)
def table(opened: Opened) -> HttpResponse:
    post, upload = opened.request.POST, opened.request.FILES.get("file")

    def read(board: Board) -> Imported[Position]:
        options = Options(board.side(post.get("side")), "replace" in post, post.get("sheet", ""), language().code)
        if upload:
            return decode_table(upload.read(), Units(board.position), options, upload.name or "")
        return parse_table(post.get("text", ""), Units(board.position), options)

    def answer() -> Answer:
        if "apply" in post:
            saved.change(opened.work, lambda board: board.having(read(board).game))
            return {"go": opened.url()}
        with saved.reading(opened.work) as board:
            found = read(board)
        states = {"added": say("added"), "changed": say("changed"), "same": say("the same"), "removed": say("removed")}
        context = {
            "found": found,
            "rows": [(states[change.state], change) for change in found.changes],
            "notes": list(map(language().show, found.notes)),
        }
        return {"html": render_to_string("board/table_preview.html", context)}

    with saved.reading(opened.work) as board:
        sides = list(board.position.sides)
    return _page(opened.request, "board/table.html", answer, title=say("Import units"), back=opened.url(), sides=sides)


def _page(request: HttpRequest, template: str, answer: Callable[[], Answer], **context: Any) -> HttpResponse:
    if request.method != "POST":
        return render(request, template, context)
    try:
        return JsonResponse(answer())
    except InputError as error:
        return JsonResponse({"errors": causes(error)})


def _files(request: HttpRequest) -> dict[str, bytes]:
    if "file" not in request.FILES:
        raise refusal(Message("choose a file"))
    sent = [*request.FILES.getlist("file"), *request.FILES.getlist("others")]
    return {safe_name(each.name or ""): each.read() for each in sent}


def _typed(request: HttpRequest) -> list[tuple[str, ...]]:
    return rows(request.POST.get("kinds", "[]"), str, *[str] * len(kinds.COLUMNS))


def _module(files: dict[str, bytes], upload: Upload) -> dict[str, bytes]:
    return {MODULE: list(files.values())[1]} if upload.vassal and len(files) > 1 else {}


def _applied(board: Board, upload: Upload) -> Board:
    if upload.vassal and board.data.get("vassal"):
        return board.having(next_save(board.position, upload.position), vassal=upload.vassal, phase=None)
    return board.replaced(upload.position, vassal=upload.vassal, phase=None)


def _preview(upload: Upload) -> Answer:
    show, position = language().show, upload.position
    roles = (say("unit"), say("dump"), say("source"), say("extender"), say("marker"), say("ignore it"))
    context = {
        "upload": upload,
        "document": upload.found and html(import_document(upload.found, language())[1:]),
        "hexes": len(position.map.grid.cells),
        "sides": [(name, len(side.units)) for name, side in position.sides.items()],
        "notes": list(map(show, upload.notes)),
        "roles": list(zip(ROLES, roles, strict=True)),
        "mobilities": [(key, show(name)) for key, name in MOBILITIES.items()],
        "any_mode": [("", "—"), *((key, show(name)) for key, name in MODES.items())],
        "modes": [show(MODES[mode]) for mode in kinds.FACE_MODES],
    }
    return {"html": render_to_string("board/import_preview.html", context)}
