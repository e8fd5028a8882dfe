"""A person's rosters, and the ways to start one."""

from pathlib import Path

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from etatmajor.formats.skirmish import read_example
from etatmajor.store.club import works
from etatmajor.web.pages import person_of, say
from etatmajor.web.tabletop.builder import platoons
from etatmajor.web.tabletop.edits import blank_roster
from etatmajor.web.tabletop.saving import KIND, create_work

_WORKER = Path(__file__).parent.parent / "static" / "etatmajor" / "tabletop" / "worker.js"


@login_required
def page(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    assert person is not None
    if request.method == "POST":
        roster = read_example(start) if (start := request.POST.get("start")) else blank_roster()
        return redirect("skirmish:open", create_work(person, roster.title or say("New roster"), roster).token)
    context = {"title": say("Skirmish"), "works": works.works_of(person, KIND), "platoons": platoons()}
    return render(request, "tabletop/list.html", context)


def worker(_: HttpRequest) -> HttpResponse:
    """A service worker looks after only the pages under its own address, so it cannot be a static file's."""
    return HttpResponse(_WORKER.read_bytes(), "text/javascript")
