"""A form whose user must first sign in again, or ask again to see both sides, is kept, and can then be sent."""

import json
from typing import Any

from django import forms
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from etatmajor.web.common.form_ids import shown_to
from etatmajor.web.common.pages import say

_SALT = "etatmajor.kept"


def kept_form(request: HttpRequest) -> str:
    """Signed, to be carried by a page. It is blank for a form with a file or a password, or from another site."""
    has_password = any("password" in name and value for name, value in request.POST.items())
    if request.FILES or has_password or not (person := shown_to(request)):
        return ""
    values = [(name, each) for name, listed in request.POST.lists() for each in listed if name != "csrfmiddlewaretoken"]
    return signing.dumps([person, request.get_full_path(), values], salt=_SALT, compress=True)


def kept_field() -> forms.Field:
    return forms.CharField(widget=forms.HiddenInput, required=False)


def resend_page(request: HttpRequest, kept: str, status: int = 200) -> HttpResponse | None:
    """None unless the form was shown to the one who is now signed in."""
    try:
        person, address, values = signing.loads(kept, salt=_SALT)
    except signing.BadSignature:
        return None
    if person != request.user.pk:
        return None
    context = {"title": say("Your form has not been sent yet"), "address": address, "values": values}
    context |= {"subtitle": dict(values).get("form_title"), "typed": typed_text(dict(values))}
    return render(request, "resend.html", context, status=status)


def typed_text(values: dict[str, Any]) -> str:
    """What a user typed in a form, to be handed back. A form lists its typed fields in `labels`."""
    try:
        labels = dict(json.loads(values.get("labels", "{}")))
    except (ValueError, TypeError, RecursionError):
        labels = {}
    lines = [f"{label}: {values[name]}" for name, label in labels.items() if name != "text" and values.get(name)]
    return "\n".join([*lines, values.get("text", "")]).strip()
