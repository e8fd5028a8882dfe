"""The fields that several forms of a board have."""

from django import forms

from etatmajor.reports.supply.words import MOBILITIES, MODES
from etatmajor.web.common.pages import choice_field, language, say


def mobilities() -> list[tuple[str, str]]:
    return [(key, language().show(name)) for key, name in MOBILITIES.items()]


def modes() -> list[tuple[str, str]]:
    return [(key, language().show(name)) for key, name in MODES.items()]


def mobility_field(label: str, initial: str) -> forms.ChoiceField:
    return choice_field(label, mobilities(), initial=initial)


def mode_field(initial: str) -> forms.ChoiceField:
    return choice_field(say("Mode"), modes(), initial=initial)
