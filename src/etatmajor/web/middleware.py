"""What every request and reply goes through."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from etatmajor.core.errors import InputError
from etatmajor.reports.language import LANGUAGES
from etatmajor.web.errors import error_page
from etatmajor.web.pages import causes

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class Site:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        translation.activate(_language(request))
        response = self._respond(request)
        response["Content-Security-Policy"] = POLICY
        response.headers.setdefault("Cache-Control", "no-store")  # a shared computer keeps no side's secrets
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return error_page(request, causes(error), 400) if isinstance(error, InputError) else None


def _language(request: HttpRequest) -> str:
    """The one picked in this browser, else the account's, else the browser's own."""
    asked = [code[:2] for code, _ in parse_accept_lang_header(request.headers.get("Accept-Language", "")[:200])]
    wishes = [request.COOKIES.get("language"), getattr(request.user, "language", None), *asked]
    return next((code for code in wishes if code in LANGUAGES), "en")
