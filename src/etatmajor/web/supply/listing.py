"""A person's boards, and the ways to start one."""

from dataclasses import replace

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from etatmajor.formats.supply import read_example
from etatmajor.store.documents.boards import Board
from etatmajor.web.common.documents import list_page
from etatmajor.web.common.pages import say


def example() -> tuple[str, Board]:
    position = read_example("levant-1941")
    title, note = say("Levant, June 1941"), say("Our own map, made with Natural Earth: not that of the published game.")
    return title, Board.new(replace(position, title=title, note=note))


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
