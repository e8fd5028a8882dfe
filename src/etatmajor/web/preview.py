"""A page that takes a file or pasted text, and shows what was understood before anything is applied."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django import forms
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message
from etatmajor.reports.document import Document
from etatmajor.web.pages import Data, Fields, causes, form_page, html, say, text_field


class Understood(NamedTuple):
    document: Document
    payload: Any  # plain data for `apply`; None if there is nothing to apply


def preview_page(
    request: HttpRequest,
    title: str,
    fields: Fields,
    read: Callable[[bytes, str, Data], Understood],
    apply: Callable[[Any], str],
    **context: Any,
) -> HttpResponse:
    """`read` gets the content and its file's name. `apply` gets the payload back, and gives an address to go to."""
    signer = signing.Signer(salt=request.path)

    def show(understood: str, body: str, errors: list[str]) -> HttpResponse:
        values = {"title": title, "understood": understood, "body": body, "errors": errors}
        return render(request, "preview.html", context | values, status=400 if errors else 200)

    if signed := request.POST.get("understood"):
        try:
            payload, body = signer.unsign_object(signed)
        except signing.BadSignature:
            raise refusal(Message("it has changed since you opened this page; open it again")) from None
        try:
            return redirect(apply(payload))
        except InputError as error:
            return show(signed, body, causes(error))

    def act(data: Data) -> HttpResponse:
        if bool(data["file"]) == bool(data["text"].strip()):
            raise refusal(Message("give either a file or some text"))
        content, name = (data["file"].read(), data["file"].name) if data["file"] else (data["text"].encode(), "")
        document, payload = read(content, name, data)
        body = html(document)
        return show("" if payload is None else signer.sign_object([payload, body], compress=True), body, [])

    widget = forms.Textarea({"rows": 8, "spellcheck": "false"})
    source = {
        "file": forms.FileField(label=say("A file"), required=False),
        "text": text_field(say("Or paste it here"), 1_000_000, widget=widget, required=False, strip=False),
    }
    return form_page(request, title, {**source, **fields}, act, submit=say("Show what is understood"), **context)
