"""What the roster, the play sheet and the table share: each is a page of small forms that post back to it."""

import re
from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message
from etatmajor.formats.skirmish import roster_from_data
from etatmajor.reports.skirmish.words import stage
from etatmajor.skirmish import Outcome, Roster
from etatmajor.store.club import skirmishes
from etatmajor.store.documents import storage
from etatmajor.web.common.documents import Opened, work_page
from etatmajor.web.common.pages import causes, language, person_of, say
from etatmajor.web.skirmish import saving

Action = Callable[[Roster, "Form"], Roster | Outcome]
Context = dict[str, Any]
_STEPS = {"undo": -1, "redo": 1}


class Form:
    """What was posted. A field that is missing is blank."""

    def __init__(self, fields: Mapping[str, list[str]]) -> None:
        self._fields = fields

    def __getitem__(self, name: str) -> str:
        return (self.all(name) or [""])[-1].strip()

    def all(self, name: str) -> list[str]:
        return self._fields.get(name, [])

    def loose(self, name: str) -> int | str:
        """A number if it is one. Otherwise the roster's reader will say what is wrong, and where."""
        return int(self[name]) if re.fullmatch(r"-?[0-9]{1,9}", self[name]) else self[name]

    def number(self, name: str) -> int:
        if isinstance(value := self.loose(name), str):
            raise refusal(Message('a whole number is needed, not "{text}"', text=value[:40]))
        return value


def _way_back(opened: Opened) -> list[tuple[str, str, bool]]:
    person = person_of(opened.request)
    campaign = person and skirmishes.campaign_of(opened.work, person)
    return [(reverse("campaign:battles", args=[campaign]), say("All battles"), False)] if campaign else []


def live_page(
    opened: Opened, page: str, actions: Mapping[str, Action], describe: Callable[[Roster], Context]
) -> HttpResponse:
    errors: list[str] = []
    if opened.request.method == "POST":
        form = Form(dict(opened.request.POST.lists()))
        try:
            if not form["tap"]:  # sent without the script
                _act(opened, form, actions)
                return redirect(opened.url(page))
            saving.once(opened.work, form["tap"][:40], lambda: _act(opened, form, actions))
        except InputError as error:
            errors = causes(error)
        opened.work.refresh_from_db()
    data = storage.data_of(opened.work)
    roster = roster_from_data(data["roster"])
    tabs = {"open": say("Roster"), "play": say("Play sheet"), "table": say("Table view"), "files": say("Files")}
    return opened.render(
        f"skirmish/{page}.html",
        opened.work.name,
        400 if errors else 200,
        errors=errors,
        roster=roster,
        stage=language().show(stage(roster)),
        tabs=[(opened.url(name), label, name == page) for name, label in tabs.items()] + _way_back(opened),
        **opened.history(),
        last=_by_unit(data.get("last", [])),
        phase=_by_unit(data.get("phase", [])),
        tests=_by_unit([told for told in data.get("phase", []) if told["code"] in ("passed", "failed")]),
        **describe(roster),
    )


@work_page(saving.KIND)
def version(opened: Opened) -> HttpResponse:
    """An open page asks for this, to follow what others do."""
    return HttpResponse(str(opened.work.version), "text/plain")


def _act(opened: Opened, form: Form, actions: Mapping[str, Action]) -> None:
    if form["do"] in _STEPS:
        storage.step(opened.work, _STEPS[form["do"]])
    elif action := actions.get(form["do"]):
        saving.save(opened.work, lambda roster: action(roster, form))
    else:
        raise refusal(Message("this page has no such action; reload it"))


def _by_unit(rulings: list[storage.Data]) -> list[tuple[str, list[tuple[str, str]]]]:
    code = language().code
    return [
        (unit, [(told["code"], told["says"][code]) for told in group])
        for unit, group in groupby(rulings, lambda told: str(told["unit"]))
    ]
