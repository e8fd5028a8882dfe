"""The fields that several forms of a board have."""

from collections.abc import Iterable, Mapping

from django import forms

from etatmajor.core import Message, Problem, refuse
from etatmajor.formats.validation import Source
from etatmajor.formats.values import as_converter
from etatmajor.reports.supply.words import MOBILITIES, MODES, Words
from etatmajor.store.documents.boards import Board
from etatmajor.web.common.fields import ValueField
from etatmajor.web.common.pages import choice_field, language, say

NOBODY = "(nobody)"


def mobilities() -> list[tuple[str, str]]:
    return named(MOBILITIES)


def modes() -> list[tuple[str, str]]:
    return named(MODES)


def side_names(board: Board) -> dict[str, str]:
    words = Words(board.position, language())
    return {side: words.side(side) for side in board.position.sides}


def hex_field(board: Board, initial: str) -> ValueField:
    return ValueField(say("Hex or place"), as_converter(board.position.hex), max_length=120, initial=initial)


def mobility_field(label: str, initial: str) -> forms.ChoiceField:
    return choice_field(label, mobilities(), initial=initial)


def mode_field(initial: str) -> forms.ChoiceField:
    return choice_field(say("Mode"), modes(), initial=initial)


def optional_choice(label: str, choices: Iterable[tuple[str, str]], initial: str) -> forms.ChoiceField:
    """One that release 1.0's form did not have, so a program may leave it out. It is then blank."""
    field = choice_field(label, choices, initial=initial)
    field.required = False
    return field


def named(terms: Mapping[str, Message]) -> list[tuple[str, str]]:
    return [(key, language().show(name)) for key, name in terms.items()]


def station_field(board: Board, label: str, initial: str | None) -> forms.ChoiceField:
    """Its value is `NOBODY`, or a side."""
    return optional_choice(label, [(NOBODY, say("nobody: open to all")), *side_names(board).items()], initial or NOBODY)


def refuse_by_label(source: Source, labels: Mapping[str, str]) -> None:
    """A problem at one of these keys is placed by the label that the page gives it."""
    problems = source.problems()
    refuse([Problem(each.cause, labels[each.place], each.rule) if each.place in labels else each for each in problems])
