"""What the forms of a board share."""

from collections.abc import Callable

from django import forms
from django.http import HttpResponse

from etatmajor.reports.supply.words import MOBILITIES
from etatmajor.web.common.documents import Opened
from etatmajor.web.common.pages import Data, Fields, choice_field, language
from etatmajor.web.supply import saved
from etatmajor.web.supply.saved import Board


def board_form(opened: Opened, title: str, fields: Fields, make: Callable[[Board, Data], Board]) -> HttpResponse:
    def act(data: Data) -> str:
        saved.change(opened.work, lambda board: make(board, data))
        return opened.url()

    return opened.form(title, fields, act)


def mobilities() -> list[tuple[str, str]]:
    return [(key, language().show(name)) for key, name in MOBILITIES.items()]


def mobility_field(label: str, initial: str) -> forms.ChoiceField:
    return choice_field(label, mobilities(), initial=initial)
