"""The one reader of the forms that change a document, and its policy on conflicts.

Beside its own fields, a form may send these:

- `request_id` from a script, or `form_id` from a page, so that it acts once however often it is sent.
- `seen`, a JSON object of the values that it began from. A field that is still as it was seen changes nothing. A field
  that someone else has changed too is a conflict.
- `version`, if it is right only for the document as it was shown.
"""

import hashlib
import json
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
        self.typed: Data = {}  # the fields that its user changed, as they were sent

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
    def version(self) -> int | None:
        version: int | None = self._cleaned({"version": forms.IntegerField(required=False)}, {})["version"]
        return version

    def read(self, fields: Fields) -> Data:
        """The value of each field, whose `initial` must be what the document holds now."""
        return self._cleaned(fields, self._cleaned({"seen": json_field(as_table, required=False)}, {})["seen"] or {})

    def _cleaned(self, fields: Fields, seen: Data) -> Data:
        data, problems = {}, []
        for name, field in fields.items():
            value = field.widget.value_from_datadict(self._request.POST, self._request.FILES, name)
            if name in seen and _plain(value) == seen[name]:
                value = field.initial
            else:
                self.typed[name] = value
                if name in seen and _plain(field.initial) not in (seen[name], _plain(value)):
                    problems.append(Problem(_conflict(field, value), str(field.label or "")))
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
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value if isinstance(value, bool) else "" if value is None else str(value).strip()


def _conflict(field: forms.Field, value: object) -> Message:
    theirs, yours, labels = _plain(field.initial), _plain(value), dict(getattr(field, "choices", ()))
    if not isinstance(theirs, str) or not isinstance(yours, str):
        return Message("someone else has just changed this, so your change was not saved; make it again if you wish")
    return Message(
        "someone else has just changed this to “{theirs}”, so your “{yours}” was not saved",
        theirs=labels.get(theirs, theirs),
        yours=labels.get(yours, yours),
    )
