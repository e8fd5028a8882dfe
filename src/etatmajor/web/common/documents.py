"""What the pages of every kind of document share: who may open it, its routes, its list and its page of files."""

import io
import threading
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, Generic
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from etatmajor.store.club.models import Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.content import Content
from etatmajor.store.documents.storage import C
from etatmajor.web.common.errors import error_page
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import (
    Data,
    Fields,
    download,
    form_page,
    language,
    person_of,
    say,
    signed_in,
    text_field,
    tick_field,
)

READERS, WRITERS, OWNER = "reads", "writes", "owns"
MOST_AT_ONCE = 3  # requests by the links to one document, so that they leave threads for the rest of the site
Page = Callable[..., HttpResponse]
Links = Sequence[tuple[str, str]]  # addresses, each with its label


@dataclass(frozen=True)
class Opened(Generic[C]):
    """A document, as one request has it. A kind's routes are in the namespace of its name."""

    request: HttpRequest
    kind: type[C]
    work: Work
    token: str  # the one in the address, so that a page never gives away a stronger one
    owns: bool
    writes: bool
    reads: bool = True

    def url(self, page: str = "open", *arguments: object, **query: object) -> str:
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return reverse(f"{self.work.kind}:{page}", args=[self.token, *arguments]) + "?" * bool(given) + given

    def read(self) -> C:
        return storage.read(self.kind, self.work)

    def render(self, template: str, title: str, status: int = 200, **context: Any) -> HttpResponse:
        return render(self.request, template, {"opened": self, "title": title, **context}, status=status)

    def form(
        self, title: str, fields: Fields, act: Callable[[Data], HttpResponse | str], **context: Any
    ) -> HttpResponse:
        return form_page(self.request, title, fields, act, opened=self, **{"back": self.url(), **context})


def document_page(kind: type[Content], allowed: str = READERS) -> Callable[[Page], Page]:
    """Turn a function of an `Opened` into a Django view. Only a writer may send anything but a GET."""

    def decorate(page: Page) -> Page:
        @wraps(page)
        def view(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
            access = storage.find(kind.kind, token, person := person_of(request))
            if not access and not person and storage.is_owners_address(kind.kind, token):
                return redirect_to_login(request.get_full_path())
            if not access:
                return error_page(request, [say("This link does not work, or no longer does. Ask for a new one.")], 404)
            opened = Opened(request, kind, access.work, token, access.owns, access.writes)
            if not getattr(opened, allowed) or not (opened.writes or request.method in ("GET", "HEAD")):
                look = say("This link lets you look, but change nothing.")
                return error_page(request, [say("Only its owner can do that.") if allowed == OWNER else look], 403)
            return page(opened, **arguments) if opened.owns else _in_turn(opened, lambda: page(opened, **arguments))

        return view

    return decorate


@lru_cache(maxsize=1024)
def _turns(work: int) -> threading.Semaphore:
    return threading.Semaphore(MOST_AT_ONCE)


def _in_turn(opened: Opened[Any], answer: Callable[[], HttpResponse]) -> HttpResponse:
    turns = _turns(opened.work.pk)
    if not turns.acquire(timeout=0.5):
        return error_page(opened.request, [say("This link is busy with other requests. Try again in a moment.")], 503)
    try:
        return answer()
    finally:
        turns.release()


def common_routes(
    kind: type[Content], *, listing: Page, new_from_file: Page, main: Page, settings_form: Page, files: Page, file: Page
) -> list[URLPattern]:
    """The routes that every kind has. Undo and redo take a POST, and go back to the document."""
    stepping = require_POST(document_page(kind, WRITERS)(_step))
    return [
        path("", listing, name="list"),
        path("import/", new_from_file, name="new from file"),
        path("<slug:token>/", main, name="open"),
        path("<slug:token>/settings/", settings_form, name="settings"),
        path("<slug:token>/files/", files, name="files"),
        path("<slug:token>/files/<str:name>", file, name="file"),
        path("<slug:token>/undo/", stepping, {"by": -1}, name="undo"),
        path("<slug:token>/redo/", stepping, {"by": 1}, name="redo"),
        path("<slug:token>/manage/", document_page(kind, OWNER)(_manage), name="manage"),
        path("<slug:token>/delete/", document_page(kind, OWNER)(_delete), name="delete"),
    ]


def create(request: HttpRequest, name: str, content: Content, token: str = "") -> str:
    """Gives the new document's address."""
    return _address(storage.create(signed_in(request), name, content, token), "open")


def list_page(
    request: HttpRequest,
    kind: str,
    starts: Mapping[str, str],
    start: Callable[[str], tuple[str, Content]],
    *,
    title: str,
    intro: str,
    links: Links = (),
    shortcuts: Links = (),
    title_of: Callable[[Work], str] = lambda _: "",
) -> HttpResponse:
    """Someone's documents of one kind. `starts` labels the ways to begin one, which `start` then makes.

    `shortcuts` are to pages of each document, by the names of their routes. `title_of` gives the title that a document
    has inside it.
    """
    if request.method == "POST":
        if (name := request.POST.get("start", "")) not in starts:
            raise Http404
        return redirect(create(request, *start(name)))
    person = signed_in(request)
    context = {
        "title": title,
        "intro": intro,
        "documents": [
            {
                "name": work.name,
                "title": "" if work.name.startswith(own := title_of(work)) else own,
                "changed": work.changed and language().time(work.changed.astimezone(ZoneInfo(person.timezone))),
                "url": _address(work, "open"),
                "shortcuts": [(_address(work, page), label) for page, label in shortcuts],
            }
            for work in storage.documents_of(person, kind)
        ],
        "starts": starts,
        "links": [*links, (reverse(f"{kind}:new from file"), say("From a file"))],
    }
    return render(request, "documents/list.html", context)


def _address(work: Work, page: str, token: str = "") -> str:
    return reverse(f"{work.kind}:{page}", args=[token or work.token])


def files_page(opened: Opened[Any], imports: Links, downloads: Links, note: str = "") -> HttpResponse:
    return opened.render("documents/files.html", opened.work.name, imports=imports, downloads=downloads, note=note)


def zip_download(files: Mapping[str, str | bytes], name: str) -> HttpResponse:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file, data in files.items():
            archive.writestr(file, data)
    return download(content.getvalue(), name)


def _step(opened: Opened[Any], by: int) -> HttpResponse:
    storage.step(opened.work, by, shown=Form(opened.request).shown)
    return redirect(opened.url())


def _manage(opened: Opened[Any]) -> HttpResponse:
    work = opened.work

    def act(data: Data) -> str:
        storage.rename(work, data["name"])
        if data["shared"] != bool(work.read_token):
            storage.share(work, data["shared"])
        return _address(work, "manage" if data["shared"] else "open")

    fields = {
        "name": text_field(say("Name"), storage.LONGEST_NAME, initial=work.name),
        "shared": tick_field(
            say("Share it by link. Once this is unticked, the links stop working."), bool(work.read_token)
        ),
    }
    links = {say("A link to look at it"): work.read_token, say("A link to change it"): work.write_token}
    copies = [(label, settings.SITE_URL + _address(work, "open", token)) for label, token in links.items() if token]
    return opened.form(
        say("Rename, share or delete"),
        fields,
        act,
        edits=True,
        copies=copies,
        links=[(opened.url("delete"), say("Delete"))],
    )


def _delete(opened: Opened[Any]) -> HttpResponse:
    def act(_: Data) -> str:
        opened.work.delete()
        return reverse(f"{opened.work.kind}:list")

    intro = say("{name} is deleted for everyone. This cannot be undone.", name=opened.work.name)
    return opened.form(say("Delete"), {}, act, intro=intro, submit=say("Delete"))
