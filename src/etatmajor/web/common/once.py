"""A form that is sent twice acts once, and both sendings get the first one's reply.

Two sendings are the same if they have the same address, `form_id`, values and files. A refusal is not kept, so a
refused form can be sent again. The editors' scripts send no `form_id`: see `forms`.
"""

import hashlib
import json
import logging
from collections.abc import Callable
from typing import TypeVar

from django import db
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac

from etatmajor.core import Message, refusal
from etatmajor.store.club import receipts
from etatmajor.web.common.form_ids import shown_to
from etatmajor.web.common.logs import OURS

MOST_BYTES = 4 * 2**20  # a larger reply is a download, which is simply made again

View = TypeVar("View", bound=Callable[..., HttpResponse])


def repeatable(view: View) -> View:
    """Mark a view whose form changes nothing, or does no harm if it is repeated."""
    vars(view)["repeatable"] = True
    return view


def claim_or_replay(request: HttpRequest, view: Callable[..., HttpResponse]) -> HttpResponse | None:
    """None if the view is to act. `KeepReplies` then keeps what it answers."""
    previewing = "show" in request.POST  # the first button of `preview_page`
    if hasattr(view, "repeatable") or previewing or not (digest := _digest(request)):
        return None
    while not receipts.claim(_key(digest)):
        if reply := _replay(request, digest):
            return reply
    vars(request)["claimed"] = digest
    return None


def earlier_reply(request: HttpRequest) -> HttpResponse | None:
    """For a form that cannot act now, as signing in has changed the browser's cookies since it was first sent."""
    return _replay(request, digest) if (digest := _digest(request)) else None


class KeepReplies:
    """This middleware comes before those that set cookies, so that a repeat signs in and shows notices too."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._respond(request)
        if digest := vars(request).get("claimed"):
            status = response.status_code
            try:
                if 400 <= status < 500 or status == 503 or response.streaming or len(response.content) > MOST_BYTES:
                    receipts.release(_key(digest))
                else:  # even a 500, which may have come after the act
                    receipts.keep(_key(digest), _masked(_packed(request, response), digest))
            except db.Error:  # what was done must still be reported
                logging.getLogger(OURS).exception("The reply to a form could not be kept")
        return response


def _digest(request: HttpRequest) -> bytes | None:
    if request.method != "POST" or shown_to(request) is None:
        return None
    values = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    for name, files in request.FILES.lists():
        for file in files:
            values.append((name, [str(file.name), hashlib.file_digest(file, "sha256").hexdigest()]))
            file.seek(0)
    return salted_hmac("once", json.dumps([request.get_full_path(), values]), algorithm="sha256").digest()


def _key(digest: bytes) -> str:
    return hashlib.sha256(digest).hexdigest()


def _masked(data: bytes, digest: bytes) -> bytes:
    """Also the reverse. A reply may hold an invitation or a token, which the database alone must not reveal."""
    mask = hashlib.shake_256(digest).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(mask)).to_bytes(len(data))


def _browser(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]


def _packed(request: HttpRequest, response: HttpResponse) -> bytes:
    after = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
    head = {
        "browsers": [_browser(request.COOKIES), _browser(after)],
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
    }
    return json.dumps(head).encode() + b"\n" + response.content


def _replay(request: HttpRequest, digest: bytes) -> HttpResponse | None:
    try:
        if (kept := receipts.reply_to(_key(digest))) is None:
            return None
    except receipts.NoReply:
        cause = Message(
            "this form was sent before, and the site cannot tell yet whether that worked; "
            "open the page again, and look before you repeat it"
        )
        raise refusal(cause) from None
    line, _, body = _masked(kept, digest).partition(b"\n")
    head = json.loads(line)
    if _browser(request.COOKIES) not in head["browsers"]:  # it is done, but its reply was for a session that has ended
        return redirect(head["headers"].get("Location") or request.get_full_path())
    response = (
        redirect(head["headers"]["Location"]) if head["status"] == 302 else HttpResponse(body, status=head["status"])
    )
    for name, value in head["headers"].items():
        response[name] = value
    for cookie in head["cookies"]:
        response.cookies.load(cookie)
    return response
