"""A person's rosters, and the ways to start one."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from etatmajor.formats.skirmish import read_example
from etatmajor.skirmish import Roster
from etatmajor.skirmish.editing.roster import USUAL_MORALE, add_blank_unit
from etatmajor.store.club.models import Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.documents import list_page
from etatmajor.web.common.pages import say
from etatmajor.web.skirmish.builder import platoons


def example(name: str) -> tuple[str, SavedRoster]:
    blank = name == "blank"
    roster = add_blank_unit(Roster({}, morale=USUAL_MORALE), say("New unit")) if blank else read_example(name)
    return roster.title or say("New roster"), SavedRoster.new(roster)


@login_required
def page(request: HttpRequest) -> HttpResponse:
    starts = {
        "village": say("The example: a fight for a village"),
        **{name: platoon.title for name, platoon in platoons().items()},
        "blank": say("From scratch"),
    }
    return list_page(
        request,
        SavedRoster.kind,
        starts,
        example,
        title=say("Skirmishes"),
        intro=say(
            "Unit sheets for CeM (Comandos en Masa): build a roster, print it, and keep it up to date beside the table."
        ),
        shortcuts=[("play", say("Play sheet")), ("table", say("Table view"))],
        title_of=_title,
    )


def _title(work: Work) -> str:
    saved = storage.peek(SavedRoster, work)
    return saved.title if saved else ""
