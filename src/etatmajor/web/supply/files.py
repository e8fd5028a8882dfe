"""A board's page of files, and its downloads."""

from functools import partial

from django.http import HttpResponse

from etatmajor import supply
from etatmajor.formats.importing.result import POSITION
from etatmajor.formats.supply import position_to_toml
from etatmajor.reports.markdown import to_markdown
from etatmajor.reports.supply import draw_trace, report_document
from etatmajor.store.documents import storage
from etatmajor.store.documents.boards import Board
from etatmajor.web.common.documents import Opened, document_page, files_page, zip_download
from etatmajor.web.common.importing import table_download, table_links
from etatmajor.web.common.pages import download, language, say


@document_page(Board)
def page(opened: Opened[Board]) -> HttpResponse:
    board = opened.read()
    whole = say("Import the next save") if board.vassal else say("Import a file")
    downloads = [
        (opened.url("file", "position.zip" if board.scan else POSITION), say("The position, with its map and scan")),
        *table_links(opened, "units"),
    ]
    for side in board.position.sides:
        downloads += [
            (opened.url("file", "board.svg", side=side), say("The map of {side} (SVG)", side=side)),
            (
                opened.url("file", "supply.md", side=side),
                say("The report of {side}, with every path (Markdown)", side=side),
            ),
        ]
    return files_page(
        opened, [(opened.url("import units"), say("Import units")), (opened.url("import"), whole)], downloads
    )


@document_page(Board)
def file(opened: Opened[Board], name: str) -> HttpResponse:
    with storage.searching(opened.work):
        board = opened.read()
        side = board.side(opened.request.GET.get("side"))
        match name:
            case "position.toml":
                return download(position_to_toml(board.position), name)
            case "position.zip":
                position = board.whole(partial(storage.files_of, opened.work))
                scan = {image.file: image.data} if (image := position.map.image) else {}
                return zip_download({POSITION: position_to_toml(position), **scan}, name)
            case "supply.md":
                return download(to_markdown(report_document(board.trace(side), language=language())), name)
            case "board.svg":
                return download(
                    draw_trace(
                        supply.trace(board.whole(partial(storage.files_of, opened.work)), side), language=language()
                    ),
                    name,
                )
        return table_download(board, name)
