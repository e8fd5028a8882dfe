from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from etatmajor.reports.skirmish import check_document
from etatmajor.skirmish import check
from etatmajor.store.club import works
from etatmajor.web.pages import html, language, person_of
from etatmajor.web.tabletop.saving import KIND, roster_of
from etatmajor.web.works import Opened, common_routes, work_page


@login_required
def _list(request: HttpRequest) -> HttpResponse:
    assert (person := person_of(request))
    links = [(f"{work.token}/", work.name) for work in works.works_of(person, KIND)]
    return render(request, "page.html", {"title": language().say("Skirmish"), "links": links})


@work_page(KIND)
def _open(opened: Opened) -> HttpResponse:
    roster = roster_of(opened.work)
    return opened.render("page.html", opened.work.name, body=html(check_document(roster, check(roster), language())))


app_name = KIND
urlpatterns = [path("", _list, name="list"), path("<slug:token>/", _open, name="open"), *common_routes(KIND)]
