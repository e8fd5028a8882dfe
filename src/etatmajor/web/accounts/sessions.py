"""The replies to a page that has stayed open after its session ended."""

from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from etatmajor.core import InputError
from etatmajor.web.accounts.authentication import sign_in_again
from etatmajor.web.common import once
from etatmajor.web.common.errors import error_page
from etatmajor.web.common.form_ids import shown_to
from etatmajor.web.common.pages import causes, is_scripted, person_of, say
from etatmajor.web.common.resending import kept_form, resend_page


class EndedSessions:
    """This middleware steps in where a redirection to the sign-in page would lose a form, or mislead a script."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._respond(request)
        asks_to_sign_in = response.get("Location", "").startswith(f"{settings.LOGIN_URL}?next=")
        if asks_to_sign_in and (is_scripted(request) or shown_to(request)):
            return _ended(request)
        if asks_to_sign_in and settings.SESSION_COOKIE_NAME in request.COOKIES:
            messages.warning(request, say("Your session has ended."))
        if request.method == "GET" and request.headers.get("Sec-Fetch-Dest", "document") != "document":
            # Or Django would delete the cookie, and an old page's late picture could end a session that has just begun.
            request.COOKIES.pop(settings.SESSION_COOKIE_NAME, None)
        return response


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Django's check of a form's origin has failed. Signing in, or clearing the cookies, does that to open pages."""
    try:
        if reply := once.earlier_reply(request):
            return reply
    except InputError as error:
        return error_page(request, causes(error), 409)
    script = is_scripted(request)
    if not person_of(request) and (script or shown_to(request)):
        return _ended(request)
    cause = say("This form is too old, or came from another site. Go back, reload the page and send it again.")
    return (not script and resend_page(request, kept_form(request), 403)) or error_page(request, [cause], 403)


def _ended(request: HttpRequest) -> HttpResponse:
    if not is_scripted(request):
        return sign_in_again(request)
    cause = say("Your session has ended. Sign in again in another tab, then come back: this page keeps your work.")
    response = error_page(request, [cause], 403)
    response["X-Session-Ended"] = "yes"
    return response
