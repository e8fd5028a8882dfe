"""The one reader of the forms that change a document, and its policy on conflicts.

Beside its own fields, a form may send these:

- `request_id` from a script, or `form_id` from a page, so that it acts once however often it is sent.
- `seen`, a JSON object of the values that it began from. A field that is still as it was seen changes nothing. A field
  that someone else has changed too is a conflict.
- `only`, the name of the one field that it changes.
- `shown`, the version that its page had, counting that page's own changes. If it is the latest, nothing is a conflict.
  If it is not, Undo and Redo are refused.
- `version`, if it is right only for the document as it was shown.
"""

import hashlib
import json
import re
from typing import Any

from django import forms
from django.http import HttpRequest

from etatmajor.core import InputError, Message, Problem, refuse
from etatmajor.formats.values import as_table
from etatmajor.web.common.fields import UNREADABLE, json_field
from etatmajor.web.common.pages import Data, Fields


class Form:
    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self.typed: Data = {}  # to show again after a refusal
        self.latest = 0  # the version of the document that it is read against

    def __getitem__(self, name: str) -> str:
        """A value that says what the form is about, such as a unit. It is blank if it is missing."""
        return self._request.POST.get(name, self._request.GET.get(name, "")).strip()

    @property
    def receipt(self) -> str:
        """The Back button brings a page's id back, so that id with other values is another request."""
        if not self["form_id"]:
            return (self["request_id"] or self["tap"])[:40]  # release 1.0 says "tap"
        values = sorted(each for each in self._request.POST.lists() if each[0] != "csrfmiddlewaretoken")
        files = [(file.name, file.size) for _, listed in self._request.FILES.lists() for file in listed]
        return hashlib.sha256(repr((values, files)).encode()).hexdigest()[:24]

    @property
    def shown(self) -> int | None:
        return int(self["shown"]) if re.fullmatch("[0-9]{1,12}", self["shown"]) else None

    def read(self, fields: Fields) -> Data:
        """The value of each field, whose `initial` must be what the document holds now."""
        data, problems = {}, list[Problem]()
        seen = _plain(json_field(as_table, required=False).clean(self["seen"]) or {})
        for name, field in fields.items():
            value = field.widget.value_from_datadict(self._request.POST, self._request.FILES, name)
            if self["only"] not in ("", name):
                value = field.initial
            elif name in seen and self.shown != self.latest:
                value = _merged(seen[name], _plain(value), _plain(field.initial), field, problems)
            self.typed[name] = value
            try:
                data[name] = field.clean(value)
            except forms.ValidationError as error:
                causes = [Message("{where}: {cause}", where=field.label, cause=each) for each in error.messages]
                problems += map(Problem, causes if field.label else [UNREADABLE])
            except InputError as error:
                problems += error.problems
        refuse(problems)
        return data


def seen_json(fields: Fields) -> str:
    values = {name: _plain(field.initial) for name, field in fields.items() if not isinstance(field, forms.FileField)}
    return json.dumps(values)


def _plain(value: Any) -> Any:
    """As a browser would send it."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value if isinstance(value, bool) else "" if value is None else str(value).strip()


def _merged(seen: Any, yours: Any, theirs: Any, field: forms.Field, problems: list[Problem]) -> Any:
    """Yours, if you changed it. A table is merged cell by cell."""
    if all(isinstance(each, dict) for each in (seen, yours, theirs)):
        cells = (
            (key, _merged(seen.get(key), yours.get(key), theirs.get(key), field, problems)) for key in theirs | yours
        )
        return {key: cell for key, cell in cells if cell is not None}
    if yours != seen and theirs not in (seen, yours):
        cause = Message("someone else has just changed this, so your change was not saved; make it again if you wish")
        if isinstance(theirs, str) and isinstance(yours, str):
            labels = dict(getattr(field, "choices", ()))
            cause = Message(
                "someone else has just changed this to “{theirs}”, so your “{yours}” was not saved",
                theirs=labels.get(theirs, theirs),
                yours=labels.get(yours, yours),
            )
        problems.append(Problem(cause, str(field.label or "")))
    return theirs if yours == seen else yours
