"""A page that takes a file or pasted text, and shows what was understood before anything is applied.

The form is sent twice. With its script, the page stays, so the chosen files are sent both times.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from django import forms
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from etatmajor.core import InputError, Message, refusal
from etatmajor.reports.document import Document
from etatmajor.web.common.pages import Data, Fields, build_form, causes, html, is_scripted, say, text_field

OUTDATED = Message("it has changed since you opened this page; open it again")


class Understood(NamedTuple):
    document: Document
    payload: Any  # plain data for `apply`; None if there is nothing to apply
    corrections: str = ""  # HTML: rows of fields, which come back as JSON in the field "rows"


def preview_page(
    request: HttpRequest,
    title: str,
    fields: Fields,
    read: Callable[[bytes, str, Data], Understood],
    apply: Callable[[Any], str],
    **context: Any,
) -> HttpResponse:
    """`read` gets the content and its file's name. `apply` gets the payload back, and gives an address to go to."""
    form, signer = build_form(request, {**_source_fields(), **fields}), signing.Signer(salt=request.path)
    signed = "" if "show" in request.POST else request.POST.get("understood", "")
    try:
        if signed:
            return _go(request, apply(_unsigned(signer, signed)))
        if form.is_valid():
            found = read(*sent_content(request), form.cleaned_data)
            signed = "" if found.payload is None else signer.sign_object(found.payload, compress=True)
            context |= {"found": found, "body": html(found.document)}
    except InputError as error:
        context["errors"] = causes(error)
    status = 400 if form.is_bound and "found" not in context else 200
    return render(request, "preview.html", context | {"title": title, "form": form, "signed": signed}, status=status)


def sent_content(request: HttpRequest) -> tuple[bytes, str]:
    """The file and its name, or the pasted text and no name. What is too large for a payload is read again by this."""
    file, text = request.FILES.get("file"), request.POST.get("text", "")
    if bool(file) == bool(text.strip()):
        raise refusal(Message("give either a file or some text"))
    return (b"".join(file.chunks()), file.name or "") if file else (text.encode(), "")


def _source_fields() -> Fields:
    widget = forms.Textarea({"rows": 6, "spellcheck": "false"})
    return {
        "file": forms.FileField(label=say("A file"), required=False, allow_empty_file=True),
        "text": text_field(say("Or paste it here"), 1_000_000, widget=widget, required=False, strip=False),
    }


def _unsigned(signer: signing.Signer, signed: str) -> Any:
    try:
        return signer.unsign_object(signed)
    except signing.BadSignature:
        raise refusal(OUTDATED) from None


def _go(request: HttpRequest, address: str) -> HttpResponse:
    """A script that followed a redirection would use up the notices of the next page."""
    return HttpResponse(status=204, headers={"Location": address}) if is_scripted(request) else redirect(address)
