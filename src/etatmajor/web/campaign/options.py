"""The two options that join the games, C28 and C29, as one plain form."""

from django import forms
from django.http import HttpResponse

from etatmajor import store
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.visit import UMPIRES, Visit, campaign_page
from etatmajor.web.pages import Data, choice_field, reason_field, say, tick_field


@campaign_page(UMPIRES)
def options(visit: Visit) -> HttpResponse:
    """It shows no secret, so a playing umpire is not asked to unveil."""
    seen = visit.viewer.now
    borders = seen.settings.supply_range
    kinds = [
        ("off", say("Not played")),
        (
            "range",
            say("By range: at most {borders} borders from a depot, or from a port that it feeds", borders=borders),
        ),
        ("rail", say("By rail: the same, and also from a railway that leads to a depot")),
    ]
    fields = {
        "supply": choice_field(say("Supply (C28)"), kinds, initial=seen.supply or "off", widget=forms.RadioSelect),
        "table": tick_field(say("Commanders may fight a battle on the table (C29)"), seen.settings.on_the_table),
        "reason": reason_field(),
    }
    intro = say(
        "A change applies at once, and both sides are told. An order already given is refused if it sends a formation "
        "that is out of supply into an enemy region."
    )
    return visit.action(say("Supply and the table"), fields, _change, visit.url("desk"), intro=intro)


def _change(viewer: Viewer, data: Data) -> None:
    position, supply = viewer.journal.position, None if data["supply"] == "off" else data["supply"]
    if supply != position.supply:
        if supply and not any(region.depot for region in position.map.regions.values()):
            raise refusal(Message("this campaign's map has no depot, so no one would be in supply"), "", "C28")
        store.use_power(viewer.journal, "setting", data["reason"], name="supply", value=supply or "default")
    if data["table"] != position.settings.on_the_table:
        value = "true" if data["table"] else "false"
        store.use_power(viewer.journal, "setting", data["reason"], name="on_the_table", value=value)
