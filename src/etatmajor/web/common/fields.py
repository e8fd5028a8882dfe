"""Form fields for the values of a file. The file's own converters judge what is typed."""

import json
import re
from collections.abc import Callable
from typing import Any

from django import forms

from etatmajor.core import InputError, Message, Problem
from etatmajor.formats.values import BadValue, Convert, as_list, list_of
from etatmajor.web.common.pages import say

UNREADABLE = Message("the page sent something that cannot be read; reload it")


class ValueField(forms.CharField):
    """It gives None if it is left blank."""

    def __init__(self, label: str, convert: Convert[Any], **options: Any) -> None:
        super().__init__(label=label, **options)
        self._convert = convert

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        try:
            return self._convert(text) if text else None
        except BadValue as bad:
            causes = bad.causes if self.label else [UNREADABLE]
            raise InputError(*(Problem(cause, str(self.label), bad.rule) for cause in causes)) from None


def json_field(convert: Convert[Any], **options: Any) -> ValueField:
    """For what a script sends."""

    def parsed(text: str) -> Any:
        try:
            return convert(json.loads(text))
        except (ValueError, RecursionError):
            raise BadValue from None

    return ValueField("", parsed, widget=forms.HiddenInput, **options)


def rows_field(*columns: Callable[[Any], Any], **options: Any) -> ValueField:
    """A JSON list of lists, with a converter for each column."""

    def row(cells: object) -> tuple[Any, ...]:
        return tuple(convert(cell) for convert, cell in zip(columns, as_list(cells), strict=True))

    return json_field(list_of(row), **options)


def number_field(label: str, initial: int | None = None, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, initial=initial, **{"min_value": -(10**9), "max_value": 10**9, **options})


def picture_field(label: str, required: bool = False) -> forms.FileField:
    return forms.FileField(label=label, required=required, widget=forms.FileInput({"accept": "image/png,image/jpeg"}))


def setting_field(label: str, convert: Convert[Any], value: object, usual: object) -> ValueField:
    def typed(text: str) -> Any:
        if not isinstance(usual, tuple):
            return convert(_number(text))
        parts = re.split(r"[;,]|(?<=\d)(?:\s+(?=-?\d)|\s*[–-]\s*(?=\d))", text)  # "1-2" is two numbers, and "0 -1" too
        return convert([_number(part.strip()) for part in parts if part.strip()])

    hint = say("If blank: {value}.", value=_shown(usual)) if _shown(usual) else ""
    return ValueField(label, typed, max_length=300, required=False, initial=_shown(value), help_text=hint)


def _shown(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _number(text: str) -> object:
    """What is not a number stays text."""
    if re.fullmatch(r"-?[0-9]{1,9}", text):
        return int(text)
    decimal = re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,6}|,[0-9]{1,2})", text)  # "1,000" could be one or a thousand
    return float(text.replace(",", ".")) if decimal else text
