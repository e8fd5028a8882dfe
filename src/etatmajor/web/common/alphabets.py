"""Names in other alphabets: they must not reverse a page's text, nor be boxes in a download with no warning."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.template.backends.django import DjangoTemplates, Template
from django.utils.safestring import SafeString

from etatmajor.reports import notes
from etatmajor.reports.direction import isolated_html
from etatmajor.web.common.pages import language


class _Page(Template):
    def render(self, context: Any = None, request: HttpRequest | None = None) -> SafeString:
        return SafeString(isolated_html(super().render(context, request)))


class Templates(DjangoTemplates):
    """Every page, and every panel that a script asks for, comes through here."""

    def get_template(self, template_name: str) -> Template:
        return _Page(super().get_template(template_name).template, self)


def warn_of_missing_letters(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """A middleware. A download has no page of its own, so the next page says it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with notes.collecting() as noted:
            response = respond(request)
        for warning in noted.about_letters():
            messages.warning(request, language().show(warning))
        return response

    return middleware
