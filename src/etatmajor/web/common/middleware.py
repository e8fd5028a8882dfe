"""What every request and reply goes through."""

import logging
import time
from collections.abc import Callable
from contextlib import nullcontext

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from etatmajor.core import InputError, memory
from etatmajor.reports.language import LANGUAGES
from etatmajor.web.common import once
from etatmajor.web.common.errors import error_page, too_busy, too_many_requests
from etatmajor.web.common.headers import protect
from etatmajor.web.common.logs import REQUESTS, route_of
from etatmajor.web.common.pages import causes
from etatmajor.web.common.throttle import Throttle
from etatmajor.web.lanes import megabytes_of, turned_away

SLOW = 5  # seconds; such a request is always logged

log = logging.getLogger(REQUESTS)


class Site:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond
        self._throttle = Throttle()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        began = time.monotonic()
        translation.activate(_language(request, None))  # for the page that says so, if the account cannot be read
        translation.activate(_language(request, getattr(request.user, "language", None)))
        wait = self._throttle.wait_for(request)
        respond = too_busy if turned_away.get() else self._within_memory
        response = too_many_requests(request, wait) if wait else respond(request)
        protect(response)
        taken = time.monotonic() - began
        level = logging.WARNING if taken > SLOW else logging.INFO
        log.log(level, "%s %d in %d ms", route_of(request), response.status_code, taken * 1000)
        return response

    def _within_memory(self, request: HttpRequest) -> HttpResponse:
        kind, length = request.headers.get("Content-Type", ""), request.headers.get("Content-Length", "")
        size = int(length) if length.isdecimal() else 0
        megabytes = megabytes_of(request.method or "", request.path_info, kind, size)
        try:
            with memory.heavy(megabytes) if megabytes else nullcontext():
                return self._respond(request)
        except memory.Busy:
            return too_busy(request)

    def process_view(self, request: HttpRequest, view: Callable[..., HttpResponse], *_: object) -> HttpResponse | None:
        try:
            return once.claim_or_replay(request, view)
        except InputError as error:
            return error_page(request, causes(error), 409)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, memory.Busy):
            return too_busy(request)
        return error_page(request, causes(error), 400) if isinstance(error, InputError) else None


def _language(request: HttpRequest, of_account: str | None) -> str:
    """The one picked in this browser, else the account's, else the browser's own."""
    asked = [code[:2] for code, _ in parse_accept_lang_header(request.headers.get("Accept-Language", "")[:200])]
    return next((code for code in [request.COOKIES.get("language"), of_account, *asked] if code in LANGUAGES), "en")
