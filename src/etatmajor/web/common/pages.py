"""What the pages share: their language, documents as HTML, and the form that nearly every action is."""

import zoneinfo
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.safestring import SafeString, mark_safe

from etatmajor.core import InputError, Message, refuse
from etatmajor.core.names import upper_first
from etatmajor.reports.document import Document
from etatmajor.reports.html import to_html
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.store.club.models import Person
from etatmajor.web.common.conflicts import Fields as Fields
from etatmajor.web.common.conflicts import Start
from etatmajor.web.common.places import in_words

Data = dict[str, Any]


def language() -> Language:
    code = (translation.get_language() or "")[:2]
    return Language(code if code in LANGUAGES else "en")


def say(template: str, /, **values: object) -> str:
    return language().show(Message(template, **values))


def causes(error: InputError, fields: Mapping[str, forms.Field] = {}) -> list[str]:
    labels = {name: str(field.label) for name, field in fields.items() if field.label}
    said = [language().show(in_words(problem, labels).message) for problem in error.problems[:200]]
    return [upper_first(text) for text in said]


def person_of(request: HttpRequest) -> Person | None:
    return request.user if request.user.is_authenticated else None


def signed_in(request: HttpRequest) -> Person:
    person = person_of(request)
    assert person  # the page requires it
    return person


def is_scripted(request: HttpRequest) -> bool:
    """Whether a page's script sent it. The page then stays, and is not replaced by the reply."""
    return "X-Script" in request.headers


def onward(request: HttpRequest, otherwise: str) -> str:
    """The page that was asked for first, if it is one of this site's."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else otherwise


def html(document: Document) -> SafeString:
    return mark_safe(to_html(document, "/rules/"))  # it escapes every text


def download(content: str | bytes, name: str, kind: str = "application/octet-stream") -> HttpResponse:
    return HttpResponse(content, kind, headers={"Content-Disposition": content_disposition_header(True, name) or ""})


def build_form(request: HttpRequest, fields: Fields) -> forms.Form:
    return make_form(fields, data=request.POST, files=request.FILES) if request.method == "POST" else make_form(fields)


def make_form(fields: Fields, **options: Any) -> forms.Form:
    form = forms.Form(label_suffix="", **options)
    form.fields.update(fields)
    return form


def form_page(
    request: HttpRequest,
    title: str,
    fields: Fields,
    act: Callable[[Data], HttpResponse | str],
    *,
    edits: bool | Collection[str] = False,
    about: Mapping[str, object] = {},
    **context: Any,
) -> HttpResponse:
    """Show a form. Once it is sent and valid, `act` does the work and gives a reply, or an address to go to.

    If it raises `InputError`, the form comes back with the causes and with all that was typed. So it does if a fact
    that it is `about` has changed since it was shown. `edits` names the fields whose initial values are what is
    saved, or is True for all.
    """
    sent = filled_form(request, fields, act, edits=edits, about=about)
    if isinstance(sent, HttpResponse):
        return sent
    status = 400 if sent["form"].is_bound else 200
    return render(request, context.get("template", "form.html"), context | sent | {"title": title}, status=status)


def filled_form(
    request: HttpRequest,
    fields: Fields,
    act: Callable[[Data], HttpResponse | str],
    *,
    edits: bool | Collection[str] = False,
    about: Mapping[str, object] = {},
) -> HttpResponse | dict[str, Any]:
    """As `form_page`, for a page that renders itself: the reply of `act`, or else what the template needs."""
    start, form, errors = Start(fields, about), make_form(fields), []
    if request.method == "POST":
        sent, conflicts = start.brought_up_to_date(request, fields if edits is True else edits or ())
        form = make_form(fields, data=sent, files=request.FILES)
        try:
            refuse(conflicts)
            if form.is_valid():
                done = act(form.cleaned_data)
                return redirect(done) if isinstance(done, str) else done
        except InputError as error:
            errors = causes(error, fields)
    return {"form": form, "errors": errors, "began": str(start)}


def text_field(label: str, most: int = 300, **options: Any) -> forms.CharField:
    field = forms.CharField(label=label, max_length=most, **options)
    field.widget.attrs.pop("maxlength", None)  # with it, a browser would cut a pasted text in silence
    return field


def choice_field(
    label: str, choices: Iterable[tuple[str, str]], blank: str | None = None, **options: Any
) -> forms.ChoiceField:
    """With `blank`, the name of the empty choice, it may be left empty."""
    listed = [("", blank), *choices] if blank is not None else list(choices)
    options = {"error_messages": _choice_errors(), **options}
    return forms.ChoiceField(label=label, choices=listed, required=blank is None, **options)


def ticks_field(
    label: str, choices: Iterable[tuple[str, str]], initial: Iterable[str] = (), **options: Any
) -> forms.MultipleChoiceField:
    """A box for each choice. By default, none need be ticked."""
    options = {"required": False, "widget": forms.CheckboxSelectMultiple, "error_messages": _choice_errors(), **options}
    return forms.MultipleChoiceField(label=label, choices=list(choices), initial=list(initial), **options)


def _choice_errors() -> dict[str, str]:
    return {"invalid_choice": say("What you picked is no longer in this list. Pick again.")}  # Django's quotes its key


def pick_field(label: str, choices: Iterable[tuple[str, str]]) -> forms.ChoiceField:
    """A list that starts with nothing picked, where taking the first by mistake would do harm."""
    return choice_field(label, [("", "—"), *choices])


def tick_field(label: str, initial: bool = False) -> forms.BooleanField:
    return forms.BooleanField(label=label, initial=initial, required=False)


def reason_field(required: bool = True) -> forms.CharField:
    return text_field(say("Reason, for the journal"), 1000, required=required)


@cache
def _zones() -> list[tuple[str, str]]:
    return [
        (name, name.replace("_", " "))
        for name in sorted(zoneinfo.available_timezones())
        if "/" in name or name == "UTC"
    ]


def zone_field(initial: str | None) -> forms.ChoiceField:
    """With no initial value, the page's script picks the browser's own."""
    widget = forms.Select({} if initial else {"data-guess-zone": "yes"})
    return choice_field(say("Time zone"), _zones(), initial=initial or "UTC", widget=widget)
