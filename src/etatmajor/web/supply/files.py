"""A board's page of files, and its downloads."""

from dataclasses import replace
from functools import partial

from django.http import HttpResponse

from etatmajor.formats.importing.result import POSITION
from etatmajor.formats.supply import position_to_toml
from etatmajor.reports.markdown import to_markdown
from etatmajor.reports.supply import draw_trace, report_document
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents import storage
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Trace
from etatmajor.supply.editing.map import change_map
from etatmajor.web.common.documents import Opened, document_page, files_page, zip_download
from etatmajor.web.common.importing import table_download, table_links
from etatmajor.web.common.pages import download, language, say
from etatmajor.web.supply import phases


@document_page(Board)
def page(opened: Opened[Board]) -> HttpResponse:
    board = opened.read()
    whole = say("Import the next save") if board.vassal else say("Import a file")
    downloads = [
        (opened.url("file", "position.zip" if board.scan else POSITION), say("The position, with its map and scan")),
        *table_links(opened, "units"),
    ]
    words = Words(board.position, language())
    for side in board.position.sides:
        name = words.side(side)
        if number := board.just_run(side):
            name = say("{side} (phase {number})", side=name, number=number)
        downloads += [
            (opened.url("file", "board.svg", side=side), say("The map of {side} (SVG)", side=name)),
            (
                opened.url("file", "supply.md", side=side),
                say("The report of {side}, with every path (Markdown)", side=name),
            ),
        ]
    if board.phases:
        downloads.append((opened.url("phases"), say("Past phases")))
    return files_page(
        opened, [(opened.url("import units"), say("Import units")), (opened.url("import"), whole)], downloads
    )


@document_page(Board)
def file(opened: Opened[Board], name: str) -> HttpResponse:
    with storage.searching(opened.work):
        board = opened.read()
        side, wanted = board.side(opened.request.GET.get("side")), opened.request.GET.get("phase", "")
        match name:
            case "position.toml":
                return download(position_to_toml(board.position), name)
            case "position.zip":
                position = board.whole(partial(storage.files_of, opened.work))
                scan = {image.file: image.data} if (image := position.map.image) else {}
                return zip_download({POSITION: position_to_toml(position), **scan}, name)
            case "supply.md" | "board.svg":
                ran = phases.asked_for(opened, board, side, wanted)
                result = ran.trace if ran else board.trace(side)
                return download(_report(result) if name == "supply.md" else _picture(opened, board, result), name)
        return table_download(board, name)


def _report(result: Trace) -> str:
    return to_markdown(phases.for_the_site(report_document(result, language=language()), result))


def _picture(opened: Opened[Board], board: Board, result: Trace) -> str:
    if result.position.map.grid == board.map.grid and board.scan:
        image = board.whole(partial(storage.files_of, opened.work)).map.image
        result = replace(result, position=change_map(result.position, image=image))
    return draw_trace(result, language=language())
