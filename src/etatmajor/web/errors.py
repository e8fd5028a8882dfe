"""Pages for when something cannot be done. What was typed is handed back, so that it is not lost."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from etatmajor.web.pages import say


def error_page(request: HttpRequest, causes: list[str], status: int, typed: str = "") -> HttpResponse:
    return render(
        request, "error.html", {"title": say("That cannot be done"), "errors": causes, "typed": typed}, status=status
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, [say("The request is too large, or was not meant for this site.")], 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, [say("Your place in this campaign does not allow it.")], 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, [say("There is no such page, or it is not for you.")], 404)


def fault(request: HttpRequest) -> HttpResponse:
    """With no template and no database, since either may be what failed."""
    text = say("etatmajor stopped on a fault of its own.") + " " + say("Nothing was changed. Go back, and try again.")
    return HttpResponse(text, "text/plain; charset=utf-8", 500)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = say("This form is too old, or came from another site. Go back, reload the page and send it again.")
    return error_page(request, [cause], 403, request.POST.get("text", ""))


def locked_out(request: HttpRequest, *_: Any) -> HttpResponse:
    return error_page(request, [say("Too many wrong passwords. Try again in a quarter of an hour.")], 429)
