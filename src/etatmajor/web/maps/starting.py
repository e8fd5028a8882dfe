"""The list of one's maps, a new one from whatever a club has, and what a finished one becomes."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse

from etatmajor.reports.campaign.wording import TITLES
from etatmajor.store.club import campaigns
from etatmajor.store.documents import storage
from etatmajor.store.documents.map_uploads import map_upload
from etatmajor.store.documents.maps import DraftMap
from etatmajor.store.documents.uploads import Upload
from etatmajor.web import new_campaign
from etatmajor.web.common.documents import WRITERS, Opened, create, document_page, list_page
from etatmajor.web.common.fields import picture_field, rows_field
from etatmajor.web.common.importing import import_page
from etatmajor.web.common.pages import Data, Fields, form_page, language, say, text_field
from etatmajor.web.new_campaign import created, setup_fields, setup_of


@login_required
def maps(request: HttpRequest) -> HttpResponse:
    titles = {name: language().show(TITLES.get(title, title)) for name, title in campaigns.example_titles()}
    return list_page(
        request,
        DraftMap.kind,
        {name: say("The example: {title}", title=title) for name, title in titles.items()},
        lambda name: (titles[name], DraftMap.example(name)),
        title=say("Campaign maps"),
        intro=say(
            "Make a map for a campaign of your own: on a picture, from a scenario, from TripleA or from a spreadsheet."
        ),
        links=[(reverse("maps:new"), say("A new map"))],
    )


@login_required
def new(request: HttpRequest) -> HttpResponse:
    def act(data: Data) -> str:
        return create(request, data["name"], DraftMap.blank(data["picture"] and data["picture"].read()))

    fields = {
        "name": text_field(say("The map's name"), storage.LONGEST_NAME),
        "picture": picture_field(say("Start from a picture of your map (PNG or JPEG)")),
    }
    intro = say("With no picture, you start from a blank sheet.")
    links = [(reverse("maps:list"), say("Or start from the example, or from a file"))]
    return form_page(request, say("A new map"), fields, act, intro=intro, submit=say("Begin"), links=links)


@login_required
def new_from_file(request: HttpRequest) -> HttpResponse:
    intro = say("A position, the zip of one with its picture, or the zip of a TripleA map.")
    fields: Fields = {"rows": rows_field(str, str, required=False)}
    return import_page(request, DraftMap, None, map_upload, fields, _sides_form, intro=intro)


def _sides_form(upload: Upload) -> str:
    context = {"players": upload.players, "sides": upload.sides}
    return render_to_string("maps/sides.html", context) if upload.players else ""


@document_page(DraftMap, WRITERS)
def play(opened: Opened[DraftMap]) -> HttpResponse:
    person = new_campaign.admin(opened.request)

    def act(data: Data) -> str:
        pk = campaigns.start_from_draft(person, data["name"], data["side"], opened.work, setup := setup_of(data))
        return created(opened.request, pk, setup)

    fields = {"name": text_field(say("The campaign's name"), 80, initial=opened.work.name), **setup_fields()}
    intro = say("The campaign takes a copy of the map as it is now.")
    if findings := [language().show(what) for what, _ in opened.read().findings()]:
        intro += " " + say("Still to check on the map: {findings}.", findings=". ".join(findings))
    return opened.form(say("Start a campaign on it"), fields, act, intro=intro, submit=say("Create the campaign"))
