"""A file's values as the fields of a form. The file's own reader judges what is typed."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from django import forms

from etatmajor.core.errors import InputError
from etatmajor.web.common.pages import say, text_field


def setting_field(label: str, value: object, usual: object) -> forms.CharField:
    hint = say("If blank: {value}.", value=_shown(usual))
    return text_field(label, required=False, initial=_shown(value), help_text=hint)


def _shown(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def typed_value(text: str, usual: object) -> object:
    """A list, if the usual value is one. What is not a number stays text."""
    if not isinstance(usual, list | tuple):
        return _number(text)
    parts = re.split(r"[;,]|(?<=\d)[\s–-]+(?=\d)", text)
    return [_number(part.strip()) for part in parts if part.strip()]


def _number(text: str) -> object:
    if re.fullmatch(r"-?[0-9]{1,9}", text):
        return int(text)
    decimal = re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,6}|,[0-9]{1,2})", text)  # "1,000" could be one or a thousand
    return float(text.replace(",", ".")) if decimal else text


@contextmanager
def labelled(labels: Mapping[str, str]) -> Iterator[None]:
    """A problem at one of these keys of the file is placed by the label that the page gives it."""
    try:
        yield
    except InputError as error:
        places = (re.sub(r"\[\d+\]$", "", problem.place) for problem in error.problems)
        pairs = zip(error.problems, places, strict=True)
        raise InputError(
            *(replace(problem, place=labels.get(place, problem.place)) for problem, place in pairs)
        ) from None
