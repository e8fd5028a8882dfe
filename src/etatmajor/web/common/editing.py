"""The one way in which a page changes a document, and the one reply.

An editor's page posts small forms, each with the name of its action in `do`. A script asks for JSON back: `errors`,
`version`, the version that this request `made` if it changed anything, `undo` and `redo` with `undo_text` and
`redo_text` to name them, the HTML of the `panel` as the document now stands, and whatever that editor draws. A longer
form has a page of its own.
"""

from collections.abc import Callable, Collection, Mapping
from functools import wraps
from typing import Generic, NamedTuple

from django import forms
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.template.loader import render_to_string

from etatmajor.core import InputError, Term, refusal
from etatmajor.formats.values import whole
from etatmajor.reports.direction import isolated
from etatmajor.store.club.models import Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.storage import C
from etatmajor.web.common.conflicts import seen_json
from etatmajor.web.common.documents import WRITERS, Opened, Page, document_page
from etatmajor.web.common.fields import UNREADABLE, ValueField
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, Fields, causes, language, make_form, say

Action = Callable[[C, Form], C]
_STEPS = {"undo": -1, "redo": 1}


class Shown(NamedTuple):
    panel: str  # its template
    context: Data
    drawn: Mapping[str, object] = {}  # further keys of the JSON


def editor_reply(
    opened: Opened[C], actions: Mapping[str, Action[C]], show: Callable[[C, Form], Shown], page: str | None
) -> HttpResponse:
    """Act on a POST, then show the document. `page` is the template for a request that is not a script's."""
    request, form, errors = opened.request, Form(opened.request), []
    page = None if request.headers.get("Accept") == "application/json" else page
    if request.method == "POST":
        errors = _act(opened, form, actions)
        if page and not errors:
            return redirect(request.get_full_path())
    with storage.searching(opened.work):
        shown = show(opened.read(), form)
    state = {"errors": list(map(isolated, errors)), **_steps(opened.work)}
    label = language().show(Term("button on a phone", "Undo"))
    context = {"opened": opened, "title": opened.work.name, "undo_label": label, **state, **shown.context}
    html = render_to_string(page or shown.panel, context, request)
    if page:
        return HttpResponse(html, status=400 if errors else 200)
    made = storage.version_made(opened.work, form.receipt)
    return JsonResponse({"version": opened.work.version, "made": made, "panel": html, **state, **shown.drawn})


def _steps(work: Work) -> Data:
    state: Data = {name: storage.can_step(work, by) for name, by in _STEPS.items()}
    undone, redone = (storage.step_summary(work, by) for by in _STEPS.values())
    state["undo_text"] = say("Undo: {change}", change=undone) if state["undo"] else ""
    state["redo_text"] = say("Redo: {change}", change=redone) if state["redo"] else ""
    return state


def _act(opened: Opened[C], form: Form, actions: Mapping[str, Action[C]]) -> list[str]:
    name = form["do"] or form["action"] or form["edit"]  # in release 1.0, each editor had its own word
    if name in _STEPS:
        try:
            storage.step(opened.work, _STEPS[name], form.receipt, form.shown)
        except InputError as error:
            return causes(error)
        return []
    return _save(opened, form, actions[name]) if name in actions else causes(refusal(UNREADABLE))


def _save(opened: Opened[C], form: Form, action: Action[C]) -> list[str]:
    """Gives the causes of a refusal."""

    def edit(content: C) -> C:
        form.latest = opened.work.version
        return action(content, form)

    try:
        version = ValueField("", whole(), required=False).clean(form["version"])
        storage.change(opened.kind, opened.work, edit, version, form.receipt)
    except InputError as error:
        return causes(error)
    return []


class Edit(NamedTuple, Generic[C]):
    title: str
    fields: Fields
    make: Callable[[Data], C]
    intro: str = ""
    rare: Collection[str] = ()  # the fields that are folded away


def edit_page(kind: type[C]) -> Callable[[Callable[[C, QueryDict], Edit[C]]], Page]:
    """Turn a function of a document and the address's query into the view of a form's page."""

    def decorate(describe: Callable[[C, QueryDict], Edit[C]]) -> Page:
        return document_page(kind, WRITERS)(wraps(describe)(lambda opened: edit_reply(opened, describe)))

    return decorate


def edit_reply(opened: Opened[C], describe: Callable[[C, QueryDict], Edit[C]]) -> HttpResponse:
    def action(content: C, form: Form) -> C:
        edit = describe(content, request.GET)
        return edit.make(form.read(edit.fields))

    request, form, errors = opened.request, Form(opened.request), []
    if request.method == "POST" and not (errors := _save(opened, form, action)):
        return redirect(opened.url())
    edit = describe(opened.read(), request.GET)
    seen = forms.CharField(widget=forms.HiddenInput, initial=seen_json(edit.fields))
    shown = make_form({**edit.fields, "seen": seen}, initial=form.typed)
    context = {"form": shown, "errors": errors, "intro": edit.intro, "rare": edit.rare, "back": opened.url()}
    return opened.render("form.html", edit.title, 400 if errors else 200, **context)
