"""A person's boards, and the ways to start one."""

from dataclasses import replace

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from etatmajor.formats.supply import read_example
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents.boards import Board
from etatmajor.web.common.documents import list_page
from etatmajor.web.common.pages import language, say


def example() -> tuple[str, Board]:
    position = read_example("levant-1941")
    words = Words(position, language())
    return words.title(), Board.new(replace(position, title=words.title(), note=words.note()))


@login_required
def page(request: HttpRequest) -> HttpResponse:
    return list_page(
        request,
        Board.kind,
        {"example": say("The example: the Levant in 1941")},
        lambda _: example(),
        title=say("Supply boards"),
        intro=say("Run the supply phase of the Operational Combat Series: drag counters, and see who is fed and why."),
        links=[(reverse("supply:new"), say("A new map"))],
    )
