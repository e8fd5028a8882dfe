"""A board's page of files, and its downloads."""

from django.http import Http404, HttpResponse

from etatmajor import supply
from etatmajor.formats.importing.result import POSITION
from etatmajor.formats.spreadsheets.supply import Units
from etatmajor.formats.supply import position_to_toml
from etatmajor.reports.markdown import to_markdown
from etatmajor.reports.supply import draw_trace, report_document
from etatmajor.web.common.documents import Opened, files_page, work_page
from etatmajor.web.common.pages import download, language, say
from etatmajor.web.common.spreadsheets import table_download, table_links
from etatmajor.web.common.uploads import zipped
from etatmajor.web.supply import saved
from etatmajor.web.supply.saved import KIND


@work_page(KIND)
def page(opened: Opened) -> HttpResponse:
    board = saved.board_of(opened.work)
    whole = say("Import the next save") if board.data.get("vassal") else say("Import a file")
    downloads = [
        (
            opened.url("file", "position.zip" if board.data["scan"] else POSITION),
            say("The position, with its map and scan"),
        ),
        *table_links(opened, "units", Units),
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


@work_page(KIND)
def file(opened: Opened, name: str) -> HttpResponse:
    with saved.reading(opened.work) as board:
        side = board.side(opened.request.GET.get("side"))
        match name:
            case "position.toml":
                return download(position_to_toml(board.position), name)
            case "position.zip":
                position = board.whole()
                scan = {image.file: image.data} if (image := position.map.image) else {}
                return download(zipped({POSITION: position_to_toml(position), **scan}), name)
            case "units.csv" | "units.xlsx":
                return table_download(Units(board.position), name)
            case "supply.md":
                return download(to_markdown(report_document(board.trace(side), language=language())), name)
            case "board.svg":
                return download(draw_trace(supply.trace(board.whole(), side), language=language()), name)
    raise Http404
