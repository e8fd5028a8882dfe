"""The one reader of the forms that change a document, and its policy on conflicts.

Beside its own fields, a form may send these:

- `request_id`, so that a script's request acts once however often it is sent. A page's form relies on `once`.
- `seen`, a JSON object of the values that it began from. A field that is still as it was seen changes nothing. A field
  that someone else has changed too is a conflict.
- `only`, the name of the one field that it changes.
- `shown`, the version that its page had, counting that page's own changes. If it is the latest, nothing is a conflict.
  If it is not, Undo and Redo are refused.
- `version`, if it is right only for the document as it was shown.
"""

import hashlib
import re

from django import forms
from django.http import HttpRequest

from etatmajor.core import InputError, Message, Problem, refuse
from etatmajor.formats.values import as_table
from etatmajor.reports.document import Document
from etatmajor.web.common.conflicts import merged, plain
from etatmajor.web.common.fields import UNREADABLE, json_field
from etatmajor.web.common.pages import Data, Fields

_OF_ONE_SENDING = ("csrfmiddlewaretoken", "form_id", "request_id", "tap", "shown")


class Form:
    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self.typed: Data = {}  # to show again after a refusal
        self.outcome: Document = []  # what its action has to tell, such as the dice that it rolled
        self.latest = 0  # the version of the document that it is read against

    def __getitem__(self, name: str) -> str:
        """A value that says what the form is about, such as a unit. It is blank if it is missing."""
        return self._request.POST.get(name, self._request.GET.get(name, "")).strip()

    @property
    def receipt(self) -> str:
        if self["version"] and not self._request.FILES:  # the same act on the same version is a repeat, whatever its id
            values = sorted(each for each in self._request.POST.lists() if each[0] not in _OF_ONE_SENDING)
            return hashlib.sha256(repr(values).encode()).hexdigest()[:24]
        return (self["request_id"] or self["tap"])[:40]  # release 1.0 says "tap"

    @property
    def shown(self) -> int | None:
        return int(self["shown"]) if re.fullmatch("[0-9]{1,12}", self["shown"]) else None

    def read(self, fields: Fields) -> Data:
        """The value of each field, whose `initial` must be what the document holds now."""
        data, problems = {}, list[Problem]()
        seen = plain(json_field(as_table, required=False).clean(self["seen"]) or {})
        for name, field in fields.items():
            value = field.widget.value_from_datadict(self._request.POST, self._request.FILES, name)
            is_new = bool(seen) and name not in seen and value is None  # its page had no such field
            if is_new or self["only"] not in ("", name):
                value = field.initial
            elif name in seen and self.shown != self.latest:
                value = merged(seen[name], plain(value), plain(field.initial), field, problems)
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
