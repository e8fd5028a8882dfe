"""A person's rosters, and the ways to start one."""

from django.http import HttpRequest, HttpResponse

from etatmajor.formats.skirmish import read_example
from etatmajor.store.club.models import Person, Work
from etatmajor.web.common.documents import list_page, own_page
from etatmajor.web.common.pages import say
from etatmajor.web.skirmish.builder import platoons
from etatmajor.web.skirmish.edits import blank_roster
from etatmajor.web.skirmish.saving import KIND, create_work


@own_page
def page(request: HttpRequest, person: Person) -> HttpResponse:
    def start(name: str) -> Work:
        roster = blank_roster() if name == "blank" else read_example(name)
        return create_work(person, roster.title or say("New roster"), roster)

    starts = {
        "village": say("The example: a fight for a village"),
        **{name: platoon.title for name, platoon in platoons().items()},
        "blank": say("From scratch"),
    }
    return list_page(
        request,
        person,
        KIND,
        starts,
        start,
        title=say("Skirmishes"),
        intro=say(
            "Unit sheets for CeM (Comandos en Masa): build a roster, print it, and keep it up to date beside the table."
        ),
        shortcuts=[("play", say("Play sheet")), ("table", say("Table view"))],
    )
