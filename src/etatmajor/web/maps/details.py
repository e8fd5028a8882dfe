"""The parts of a map that are not clicked on: its seas, its straits and its first turn."""

import datetime
from dataclasses import replace

from django import forms
from django.http import Http404, HttpResponse

from etatmajor.campaign import Strait, view
from etatmajor.campaign.editing import map
from etatmajor.campaign.model.calendar import FIRST_DAYS
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message, Term
from etatmajor.reports.campaign.wording import Wording
from etatmajor.web.common.documents import WRITERS, Opened, work_page
from etatmajor.web.common.pages import Data, choice_field, language, say, text_field, tick_field
from etatmajor.web.maps import drafts

_WEATHERS = {
    "atlantic": Term("weather", "Atlantic"),
    "arctic": Term("weather", "Arctic"),
    "mediterranean": Term("weather", "Mediterranean"),
}


@work_page(drafts.KIND, WRITERS)
def sea(opened: Opened) -> HttpResponse:
    position = drafts.position_of(opened.work)
    if not (found := position.map.seas.get(opened.request.GET.get("sea", ""))):
        raise Http404
    words, name = Wording(view(position), language()), found.id

    def act(data: Data) -> str:
        if data["remove"]:
            changed = map.remove_sea(position, name)
        else:
            changed = map.change_sea(position, name, data["weather"], data["joins"])
        drafts.save(opened.work, changed, opened.work.version)
        return opened.url()

    weathers = [(each, words.term(_WEATHERS, each)) for each in position.settings.sea_modifiers]
    others = [(each.id, words.name(each) or each.id) for each in position.map.seas.values() if each is not found]
    fields = {
        "weather": choice_field(say("Its weather"), weathers, initial=found.weather),
        "joins": forms.MultipleChoiceField(
            label=say("The seas that it opens onto") if others else "",
            choices=others,
            initial=found.joins,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        ),
        "remove": tick_field(say("Remove this sea")),
    }
    return opened.form(words.name(found) or name, fields, act)


@work_page(drafts.KIND, WRITERS)
def strait(opened: Opened) -> HttpResponse:
    """A new one, unless the address names one."""
    position = drafts.position_of(opened.work)
    words, straits = Wording(view(position), language()), position.map.straits
    old = straits.get(opened.request.GET.get("strait", ""))
    shown = (words.name(old) or old.id) if old else ""

    def act(data: Data) -> str:
        others = {name: each for name, each in straits.items() if each is not old}
        if not data.get("remove"):
            made = _strait(old, shown, data)
            if made.id in others:
                raise refusal(Message("there is already a strait named {name}", name=made.id))
            others[made.id] = made
        drafts.save(opened.work, replace(position, map=replace(position.map, straits=others)), opened.work.version)
        return opened.url()

    seas = [(each.id, words.name(each) or each.id) for each in position.map.seas.values()]
    regions = [(name, words.region(name)) for name in position.owners]
    ends = (*old.seas, *old.shores) if old else (None,) * 4
    fields = {
        "name": text_field(say("Name"), 80, initial=shown),
        "sea": choice_field(say("It leads from this sea"), seas, initial=ends[0]),
        "other_sea": choice_field(say("To this sea"), seas, initial=ends[1]),
        "shore": choice_field(say("One shore"), regions, initial=ends[2]),
        "other_shore": choice_field(say("The other shore"), regions, initial=ends[3]),
        "open_while_neutral": choice_field(
            say("Also open to this side while it holds one shore and the other is neutral"),
            [(side, words.side(side)) for side in position.sides],
            "—",
            initial=old and old.open_while_neutral,
        ),
        "slow": tick_field(say("A voyage through it takes two turns"), bool(old and old.slow)),
        **({"remove": tick_field(say("Remove this strait"))} if old else {}),
    }
    intro = say("A strait is open to a side that holds both shores (C11).")
    return opened.form(shown or say("Add a strait"), fields, act, intro=intro)


def _strait(old: Strait | None, old_name: str, data: Data) -> Strait:
    seas, shores = (data["sea"], data["other_sea"]), (data["shore"], data["other_shore"])
    if seas[0] == seas[1] or shores[0] == shores[1]:
        raise refusal(Message("a strait lies between two different seas, and has two different shores"), rule="C11")
    name = " ".join(data["name"].split())
    named = old if old and name == old_name else Strait(old.id if old else name, name)
    return replace(
        named, seas=seas, shores=shores, open_while_neutral=data["open_while_neutral"] or None, slow=data["slow"]
    )


@work_page(drafts.KIND, WRITERS)
def first_turn(opened: Opened) -> HttpResponse:
    position = drafts.position_of(opened.work)

    def act(data: Data) -> str:
        day: datetime.date = data["date"]
        start = day.replace(day=max(first for first in FIRST_DAYS if first <= day.day))
        if start.year == datetime.MAXYEAR:
            raise refusal(Message("that date is too far ahead"))
        drafts.save(opened.work, replace(position, date=start), opened.work.version)
        return opened.url()

    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    field = forms.DateField(label=say("Any day in it"), initial=position.date, widget=widget)
    return opened.form(say("The first turn"), {"date": field}, act)
