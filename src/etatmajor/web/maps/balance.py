"""Test the balance: the computer plays a map against itself."""

from django import forms
from django.http import HttpResponse
from django.utils.safestring import mark_safe

from etatmajor.reports.campaign.simulation import simulation_document, simulation_pictures
from etatmajor.reports.campaign.wording import LEVELS, Wording
from etatmajor.store.documents import balance, storage
from etatmajor.store.documents.maps import ARTWORK, DraftMap
from etatmajor.store.drawing import draw
from etatmajor.web.common.documents import WRITERS, Opened, document_page
from etatmajor.web.common.pages import Data, Fields, choice_field, html, language, say

_GAMES = (20, 50, 200)


@document_page(DraftMap, WRITERS)
def page(opened: Opened[DraftMap]) -> HttpResponse:
    draft = opened.read()
    words, found = Wording(draft.view, language()), balance.progress(opened.work, draft)
    running, played = bool(found and found.running), found.simulation.games if found and found.simulation else 0

    def act(data: Data) -> str:
        if "stop" in opened.request.POST:
            balance.stop(opened.work)
        elif not running:
            balance.start(opened.work, draft, data["level"] or "normal", data["games"] or _GAMES[0])
        return opened.url("balance")

    levels = [(name, words.term(LEVELS, name)) for name in ("easy", "normal")]
    fields: Fields = {
        "level": choice_field(say("Level"), levels, initial=found.level if found else "normal"),
        "games": forms.TypedChoiceField(label=say("Number of games"), choices=[(n, n) for n in _GAMES], coerce=int),
    }
    for field in fields.values():
        field.required = False  # Stop has neither
    context: Data = {"running": running, "played": played, "wanted": found and found.wanted}
    if found and found.simulation:
        context["result"] = html(simulation_document(found.simulation, words)[1:])
    if found and found.simulation and not running:
        chart, owners, _ = draw(simulation_pictures, words, storage.files_of(opened.work, *ARTWORK), found.simulation)
        context["pictures"] = [mark_safe(chart), mark_safe(owners)]  # they escape every text
    return opened.form(say("Test the balance"), fields, act, template="maps/balance.html", **context)
