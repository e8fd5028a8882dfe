"""Pages for when something cannot be done. What was typed is handed back, so that it is not lost."""

import errno
import sys
from typing import Any

from django import db
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import render
from django.template.loader import render_to_string

from etatmajor.core import DatabaseError
from etatmajor.web.common.headers import protect
from etatmajor.web.common.pages import say
from etatmajor.web.common.resending import typed_text
from etatmajor.web.common.throttle import MOST_A_MINUTE


def error_page(request: HttpRequest, causes: list[str], status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"errors": causes}, status=status)
    context = {"title": say("That cannot be done"), "errors": causes, "typed": _typed(request)}
    return render(request, "error.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _plain_page(request, say("The request is too large, or was not meant for this site."), 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, [say("Your place in this campaign does not allow it.")], 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, [say("There is no such page, or it is not for you.")], 404)


def fault(request: HttpRequest) -> HttpResponse:
    if is_outage(sys.exception()):
        return _plain_page(request, say("The site cannot read or save just now. Try again in a few minutes."), 503, 60)
    return _plain_page(request, say("etatmajor stopped on a fault of its own. Go back, and try again."), 500)


def is_outage(error: BaseException | None) -> bool:
    is_full_disk = isinstance(error, OSError) and error.errno == errno.ENOSPC
    return is_full_disk or isinstance(error, DatabaseError | db.OperationalError | db.InterfaceError)


def too_many_requests(request: HttpRequest, wait: int) -> HttpResponse:
    cause = say("You have made over {most} requests in a minute. Wait a minute, and try again.", most=MOST_A_MINUTE)
    return _plain_page(request, cause, 429, wait)


def too_busy(request: HttpRequest) -> HttpResponse:
    return _plain_page(request, say("The site is too busy for this just now. Try again in a minute."), 503, 60)


def _plain_page(request: HttpRequest, cause: str, status: int, wait: int = 0) -> HttpResponse:
    """One that asks nothing of the database."""
    if request.path.startswith("/api/"):
        response: HttpResponse = JsonResponse({"errors": [cause]}, status=status)
    else:
        context = {"title": say("That cannot be done"), "errors": [cause], "typed": _typed(request)}
        response = HttpResponse(render_to_string("trouble.html", context), status=status)
    if wait:
        response["Retry-After"] = wait
    return protect(response)


def _typed(request: HttpRequest) -> str:
    try:
        return typed_text(request.POST.dict())
    except (SuspiciousOperation, BadRequest, MultiPartParserError, OSError):
        return ""


def locked_out(request: HttpRequest, *_: Any) -> HttpResponse:
    return error_page(request, [say("Too many wrong passwords. Try again in a quarter of an hour.")], 429)
