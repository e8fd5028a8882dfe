"""A form sends back the values that it began from. That tells what its user changed, and what someone else did."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from etatmajor.core import Message, Problem

Fields = Mapping[str, forms.Field]

_OVERTAKEN = Message("someone else has just changed this, so your change was not saved; make it again if you wish")
_OUT_OF_DATE = Message(
    "this has changed since you opened the page, so nothing was done; look again, and send it if it still applies"
)


def seen_json(fields: Fields) -> str:
    values = {name: plain(field.initial) for name, field in fields.items() if not isinstance(field, forms.FileField)}
    return json.dumps(values)


def plain(value: Any) -> Any:
    """As a browser would send it."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, bool):
        return value
    return "" if value is None else str(value).strip().replace("\r\n", "\n")


def merged(seen: Any, yours: Any, theirs: Any, field: forms.Field, problems: list[Problem]) -> Any:
    """Yours, if you changed it. A table is merged cell by cell, and a group of boxes tick by tick."""
    if all(isinstance(each, dict) for each in (seen, yours, theirs)):
        cells = (
            (key, merged(seen.get(key), yours.get(key), theirs.get(key), field, problems)) for key in theirs | yours
        )
        return {key: cell for key, cell in cells if cell is not None}
    if yours != seen and theirs not in (seen, yours):
        if isinstance(field, forms.MultipleChoiceField) and type(seen) is type(yours) is type(theirs) is list:
            kept = [each for each in theirs if each in yours or each not in seen]
            return kept + [each for each in yours if each not in seen and each not in theirs]
        cause = _OVERTAKEN
        if isinstance(theirs, str) and isinstance(yours, str):
            labels = dict(getattr(field, "choices", ()))
            cause = Message(
                "someone else has just changed this to “{theirs}”, so your “{yours}” was not saved",
                theirs=labels.get(theirs, theirs),
                yours=labels.get(yours, yours),
            )
        problems.append(Problem(cause, str(field.label or "")))
    return theirs if yours == seen else yours


class Start:
    """What a page's form starts from: the initial value of each visible field, and the facts that it is `about`."""

    def __init__(self, fields: Fields, about: Mapping[str, object]) -> None:
        self._fields = {name: field for name, field in fields.items() if _shows_a_value(field)}
        self._values = {name: _initial(field) for name, field in self._fields.items()}
        self._about = plain(dict(about))

    def __str__(self) -> str:
        return json.dumps([self._values, self._about])

    def brought_up_to_date(self, request: HttpRequest, edits: Collection[str]) -> tuple[QueryDict, list[Problem]]:
        """What was sent, and its conflicts. A field in `edits` that was left alone takes its present value.

        Any other is part of a command, which is refused if the value that it proposed has changed.
        """
        sent, problems = request.POST.copy(), list[Problem]()
        match _parsed(sent.get("began", "")):
            case [dict(seen), about]:
                problems += [Problem(_OUT_OF_DATE)] * (about != self._about)
            case _:  # a program need not send it
                return sent, []
        for name, field in self._fields.items():
            yours, theirs = plain(field.widget.value_from_datadict(sent, request.FILES, name)), self._values[name]
            if name in edits:
                value = merged(seen.get(name, yours), yours, theirs, field, problems)
                if value != yours:
                    sent.setlist(name, value if isinstance(value, list) else [] if value is False else [str(value)])
            elif theirs not in (seen.get(name, theirs), yours):
                problems.append(Problem(_OUT_OF_DATE, str(field.label or "")))
        if any(_was_edited(sent, name, seen[name]) for name in seen.keys() - self._fields.keys()):  # it has gone
            problems.append(Problem(_OUT_OF_DATE))
        return sent, list(dict.fromkeys(problems))


def _was_edited(sent: QueryDict, name: str, seen: object) -> bool:
    if isinstance(seen, list):
        return set(sent.getlist(name)) != set(map(str, seen))
    return isinstance(seen, str) and name in sent and plain(sent[name]) != seen


def _shows_a_value(field: forms.Field) -> bool:
    return not isinstance(field.widget, forms.HiddenInput | forms.FileInput | forms.PasswordInput)


def _initial(field: forms.Field) -> Any:
    if isinstance(field, forms.BooleanField):
        return bool(field.initial)
    return plain(field.initial or () if isinstance(field, forms.MultipleChoiceField) else field.initial)


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
