"""Rosters from files or pasted cells."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from etatmajor.store.documents.roster_uploads import roster_upload
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.documents import WRITERS, Opened, document_page
from etatmajor.web.common.importing import import_page, table_fields, table_links
from etatmajor.web.common.pages import say


@login_required
def new_from_file(request: HttpRequest) -> HttpResponse:
    intro = say(
        "A TOML roster, or a table with a row for each figure, under headings such as Unit, Side, Unit kind, Count, "
        "Type, Weapon, Morale."
    )
    return import_page(request, SavedRoster, None, roster_upload, table_fields(replace=False), intro=intro)


@document_page(SavedRoster, WRITERS)
def into_roster(opened: Opened[SavedRoster]) -> HttpResponse:
    intro = say("A table adds or updates the units that it lists. A TOML file takes the place of the whole roster.")
    links = table_links(opened, "roster")
    return import_page(opened.request, SavedRoster, opened, roster_upload, table_fields(), intro=intro, links=links)
