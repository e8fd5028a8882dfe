"""What the pages of every kind of saved work share: who may open it, undo, its name, its links, and deleting it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from etatmajor.store.club import works
from etatmajor.store.club.models import Work
from etatmajor.web.pages import Data, Fields, form_page, person_of, say, text_field, tick_field

READERS, WRITERS, OWNER = "reads", "writes", "owns"
Page = Callable[..., HttpResponse]


@dataclass(frozen=True)
class Opened:
    """A work, as one request has it. A kind's routes are in the namespace of its name, with a "list" and an "open"."""

    request: HttpRequest
    work: Work
    token: str  # the one in the address, so that a page never gives away a stronger one
    owns: bool
    writes: bool
    reads: bool = True

    def url(self, page: str = "open", *arguments: object, **query: object) -> str:
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return reverse(f"{self.work.kind}:{page}", args=[self.token, *arguments]) + "?" * bool(given) + given

    def render(self, template: str, title: str, status: int = 200, **context: Any) -> HttpResponse:
        return render(self.request, template, {"opened": self, "title": title, **context}, status=status)

    def form(
        self, title: str, fields: Fields, act: Callable[[Data], HttpResponse | str], **context: Any
    ) -> HttpResponse:
        return form_page(self.request, title, fields, act, opened=self, **{"back": self.url(), **context})


def work_page(kind: str, allowed: str = READERS) -> Callable[[Page], Page]:
    """Turn a function of an `Opened` into a Django view. Only a writer may send anything but a GET."""

    def decorate(page: Page) -> Page:
        @wraps(page)
        def view(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
            access = works.find(kind, token, person := person_of(request))
            if not access and not person:
                return redirect_to_login(request.get_full_path())
            if not access:
                raise Http404
            opened = Opened(request, access.work, token, access.owns, access.writes)
            if not getattr(opened, allowed) or not (opened.writes or request.method in ("GET", "HEAD")):
                raise PermissionDenied
            return page(opened, **arguments)

        return view

    return decorate


def common_routes(kind: str) -> list[URLPattern]:
    """Undo and redo take a POST, and go back to the work. The others are forms."""
    stepping = require_POST(work_page(kind, WRITERS)(_step))
    return [
        path("<slug:token>/undo/", stepping, {"by": -1}, name="undo"),
        path("<slug:token>/redo/", stepping, {"by": 1}, name="redo"),
        path("<slug:token>/manage/", work_page(kind, OWNER)(_manage), name="manage"),
        path("<slug:token>/delete/", work_page(kind, OWNER)(_delete), name="delete"),
    ]


def _step(opened: Opened, by: int) -> HttpResponse:
    works.step(opened.work, by)
    return redirect(opened.url())


def _manage(opened: Opened) -> HttpResponse:
    work = opened.work

    def address(page: str, token: str) -> str:
        return reverse(f"{work.kind}:{page}", args=[token])

    def act(data: Data) -> str:
        works.rename(work, data["name"])
        if data["shared"] != bool(work.read_token):
            works.share(work, data["shared"])
        return address("manage" if data["shared"] else "open", work.token)

    fields = {
        "name": text_field(say("Name"), works.LONGEST_NAME, initial=work.name),
        "shared": tick_field(
            say("Share it by link. Once this is unticked, the links stop working."), bool(work.read_token)
        ),
    }
    links = {say("A link to look at it"): work.read_token, say("A link to change it"): work.write_token}
    copies = [(label, settings.SITE_URL + address("open", token)) for label, token in links.items() if token]
    return opened.form(
        say("Rename, share or delete"), fields, act, copies=copies, links=[(opened.url("delete"), say("Delete"))]
    )


def _delete(opened: Opened) -> HttpResponse:
    def act(_: Data) -> str:
        opened.work.delete()
        return reverse(f"{opened.work.kind}:list")

    intro = say("{name} is deleted for everyone. This cannot be undone.", name=opened.work.name)
    return opened.form(say("Delete"), {}, act, intro=intro, submit=say("Delete"))
