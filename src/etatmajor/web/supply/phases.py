"""The phases that were run on a board: the one that its page shows, and the page of all the past ones."""

from functools import partial

from django.http import Http404, HttpResponse

from etatmajor.core import is_number
from etatmajor.reports.document import Document
from etatmajor.reports.supply import report_document
from etatmajor.reports.supply.documents import losses_document
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents import storage
from etatmajor.store.documents.board_phases import Phase
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Trace
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.pages import html, language, say

NEXT = "next"


def asked_for(opened: Opened[Board], board: Board, side: str, wanted: str) -> Phase | None:
    """By its number, or else the one that this side has just run. None stands for the phase that comes next."""
    if wanted == NEXT:
        return None
    if wanted and not (is_number(wanted) and 1 <= int(wanted) <= len(board.phases)):
        raise Http404
    number = int(wanted) if wanted else board.just_run(side)
    return board.phase(number, partial(storage.files_of, opened.work)) if number else None


def for_the_site(document: Document, result: Trace) -> Document:
    """Less the sentence that names the command that takes losses."""
    for_commands = losses_document(result.position, result.side, language())
    return [block for block in document if block not in for_commands]


def titles(board: Board) -> dict[int, str]:
    """By number, the latest first."""
    words = Words(board.position, language())
    listed = reversed(list(enumerate(board.phases, 1)))
    return {number: say("Phase {number}: {side}", number=number, side=words.side(own.side)) for number, own in listed}


@document_page(Board)
def page(opened: Opened[Board]) -> HttpResponse:
    with storage.searching(opened.work):
        board = opened.read()
        named, wanted = titles(board), opened.request.GET.get("phase") or str(len(board.phases))
        if not named:
            return opened.render("supply/phases.html", say("Past phases"))
        if not (phase := asked_for(opened, board, "", wanted)):
            raise Http404
        report = html(for_the_site(report_document(phase.trace, language=language())[1:], phase.trace))
    return opened.render("supply/phases.html", named[int(wanted)], phases=named, number=int(wanted), report=report)
