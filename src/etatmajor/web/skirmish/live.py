"""What the roster, the play sheet and the table share: each is a page of small forms that post back to it."""

import hashlib
from collections.abc import Callable, Mapping

from django.http import HttpResponse
from django.urls import reverse

from etatmajor.reports.skirmish.words import stage
from etatmajor.store.club import skirmishes
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.editing import Action, Shown, editor_reply
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, language, person_of, say


def _way_back(opened: Opened[SavedRoster]) -> list[tuple[str, str, bool]]:
    person = person_of(opened.request)
    campaign = person and skirmishes.campaign_of(opened.work, person)
    return [(reverse("campaign:battles", args=[campaign]), say("All battles"), False)] if campaign else []


def live_page(
    opened: Opened[SavedRoster],
    page: str,
    actions: Mapping[str, Action[SavedRoster]],
    describe: Callable[[SavedRoster], Data],
) -> HttpResponse:
    def show(saved: SavedRoster, _: Form) -> Shown:
        tabs = {"open": say("Roster"), "play": say("Play sheet"), "table": say("Table view"), "files": say("Files")}
        phase = saved.sentences("phase", language().code)
        context = {
            "roster": saved.roster,
            # Taps wait under this name, which a new link to the same roster has too. It gives no link away.
            "queue": hashlib.sha256(opened.work.token.encode()).hexdigest()[:16] if opened.writes else "",
            "stage": language().show(stage(saved.roster)),
            "tabs": [(opened.url(name), label, name == page) for name, label in tabs.items()] + _way_back(opened),
            "last": saved.sentences("last", language().code),
            "phase": phase,
            "tests": [each for each in phase if each["code"] in ("passed", "failed")],
        }
        return Shown(template, context | describe(saved))

    template = f"skirmish/{page}.html"  # its panel is the whole page, which the play sheet keeps for use offline
    return editor_reply(opened, actions, show, template)


@document_page(SavedRoster)
def version(opened: Opened[SavedRoster]) -> HttpResponse:
    """An open page asks for this, to follow what others do."""
    return HttpResponse(str(opened.work.version), "text/plain")
