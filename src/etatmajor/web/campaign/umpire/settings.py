"""Every setting with its present value, and a form for each one that has no page of its own in `options`."""

import datetime
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any
from urllib.parse import quote

from django import forms
from django.http import Http404, HttpResponse

from etatmajor.campaign import View
from etatmajor.core import Message, refusal
from etatmajor.core.names import upper_first
from etatmajor.formats.campaign.settings import CONVERTERS, DEFAULTS, ENTRY_CONVERTERS, OPEN_TABLES
from etatmajor.reports.campaign.keywords import among, meaning
from etatmajor.reports.campaign.settings import LABELS, WORDS, entry_name, value_text
from etatmajor.reports.campaign.wording import RANKS
from etatmajor.web.campaign.umpire.options import DICE_FIGURES, FIGURES, date_field, label_of, settings_page
from etatmajor.web.campaign.visit import UMPIRES, Visit, campaign_page
from etatmajor.web.common.fields import number_field, setting_field
from etatmajor.web.common.pages import Data, Fields, choice_field, say, text_field, tick_field, ticks_field

_PAGES = {
    **dict.fromkeys([*FIGURES, "compare_strengths"], "figures"),
    **dict.fromkeys(["supply", "on_the_table"], "options"),
    **dict.fromkeys(["by_dice", *DICE_FIGURES, "wait_for_battles"], "dice policy"),
    **dict.fromkeys(["replacements", "objectives", "end_date", "ends_by_itself", "careers"], "victory"),
    **dict.fromkeys(["turn_days", "colours", "sheet", "missions"], "game"),
}


def _value(seen: View, name: str) -> Any:
    return getattr(seen if name in ("title", "supply") else seen.settings, name)


@campaign_page(UMPIRES)
def listing(visit: Visit) -> HttpResponse:
    rows = [
        (
            label_of(name),
            value_text(name, _value(visit.viewer.now, name), visit.words),
            visit.url(_PAGES[name]) if name in _PAGES else visit.url("setting", name),
        )
        for name in LABELS
    ]
    return visit.render("campaign/settings.html", say("Change a setting"), rows=rows)


@campaign_page(UMPIRES)
def setting(visit: Visit, name: str) -> HttpResponse:
    if name not in LABELS or name in _PAGES:
        raise Http404
    value, title, back = _value(visit.viewer.now, name), label_of(name), visit.url("settings")
    notes = []
    if name in ("seasons", "sea_modifiers", "air_modifiers"):
        notes.append(say("Each month is in season 1, 2 or 3. A sea or a front adds one number to the die in each."))
    if name == "sudden_end":
        regions = visit.regions()
        ends = {f"{name}.{side}": ticks_field(label, regions, value.get(side, ())) for side, label in visit.sides()}
        notes = [say("This is judged after each turn and after each result.")]
        return settings_page(visit, title, ends, partial(_sudden_ends, value), back=back, notes=notes)
    if name in ("ranks", "nations"):
        return settings_page(visit, title, _side_fields(visit, name, value), back=back)
    if name in ("men_yield", "materiel_yield"):
        return settings_page(visit, title, _yield_fields(visit, name, value), partial(_new_yield, name), back=back)
    if name in ENTRY_CONVERTERS:
        fields = _table_fields(visit, name)
        return settings_page(visit, title, fields, partial(_added, name, value), back=back, notes=notes)
    if name == "titles":
        return settings_page(visit, title, _title_fields(visit), _titles, back=back)
    if name == "holidays":
        links = [(visit.url("power", "holiday"), say("Add a holiday period"))]
        if not value and visit.request.method != "POST":
            intro = say("This campaign has no holiday period.")
            return visit.render("page.html", title, intro=intro, links=[*links, (back, say("Back"))])
        periods = {f"{each[0]} {each[1]}": value_text(name, each, visit.words) for each in value}
        fields = {"kept": ticks_field(say("Untick a period to remove it."), periods.items(), periods)}
        return settings_page(visit, title, fields, _holidays, back=back, links=links)
    return settings_page(visit, title, {name: _field(visit, name, value)}, back=back, notes=notes)


def _yield_fields(visit: Visit, name: str, yields: Mapping[str, int]) -> Fields:
    regions, fields = visit.viewer.now.map.regions, {}
    for region, points in yields.items():
        fields[f"{name}.{region}"] = number_field(visit.words.region(region), points, min_value=0, required=False)
    others = [
        (region, label)
        for region, label in visit.regions()
        if region not in yields and (name == "men_yield" or regions[region].depot)
    ]
    return fields | {
        "region": choice_field(say("Another region"), others, "—"),
        "points": number_field(say("The points that it yields each turn"), None, min_value=1, required=False),
    }


def _new_yield(name: str, data: Data) -> Data:
    if bool(data["region"]) != bool(data["points"]):
        raise refusal(Message("to add a region, pick it and give its points"))
    return {f"{name}.{data['region']}": data["points"]} if data["region"] else {}


def _side_fields(visit: Visit, name: str, value: Any) -> Fields:
    if name == "nations":
        return {f"{name}.{side}": _name_field(label, value.get(side, "")) for side, label in visit.sides()}
    usual, convert = tuple(visit.words.term(RANKS, each) for each in RANKS), ENTRY_CONVERTERS[name]
    return {
        f"{name}.{side}": setting_field(label, convert, value.get(side, ()), usual) for side, label in visit.sides()
    }


def _field(visit: Visit, name: str, value: Any) -> forms.Field:
    known, label = WORDS.get(name, {}), say("The new value")
    if name == "title":
        return _name_field(label, value)
    if isinstance(value, bool):
        return tick_field(label_of(name), value)
    if name == "flying_types":
        types = {each: visit.words.term(known, each) for each in visit.viewer.now.settings.manoeuvre}
        return ticks_field(label, types.items(), [each for each in types if each in value])
    convert, usual = CONVERTERS[name], getattr(DEFAULTS, name)
    if not known:
        return setting_field(label, convert, value, usual)
    shown = (tuple(visit.words.term(known, word) for word in each) for each in (value, usual))
    terms = among(known, [*known, *value])
    return setting_field(label, lambda typed: tuple(meaning(each, terms) or each for each in convert(typed)), *shown)


def _name_field(label: str, value: str, hint: str = "") -> forms.Field:
    return text_field(label, initial=value, required=False, empty_value=None, help_text=hint)


def _table_fields(visit: Visit, name: str) -> Fields:
    convert, usual = ENTRY_CONVERTERS[name], getattr(DEFAULTS, name)
    nothing = () if isinstance(next(iter(usual.values())), tuple) else ""  # an entry that the campaign has added
    fields: dict[str, forms.Field] = {}
    for entry, value in getattr(visit.viewer.now.settings, name).items():
        label = entry_name(name, entry, visit.words)
        fields[f"{name}.{entry}"] = setting_field(upper_first(label), convert, value, usual.get(entry, nothing))
    if name in OPEN_TABLES:
        fields["entry"] = text_field(say("The name of a new row"), 80, required=False)
        fields["value"] = setting_field(say("Its value"), convert, "", nothing)
    return fields


def _added(name: str, rows: Mapping[str, object], data: Data) -> Data:
    entry, value = data.get("entry"), data.get("value")
    if bool(entry) != (value is not None):
        raise refusal(Message("a new row needs both a name and a value"))
    if not entry:
        return {}
    row = meaning(entry, among(WORDS[name], rows)) or entry
    if rows.get(row, value) != value:
        raise refusal(Message("there is already a row named {name}; change its value above", name=entry))
    return {f"{name}.{row}": value}


def _sudden_ends(ends: Mapping[str, tuple[str, ...]], data: Data) -> Data:
    """The same regions in another order are no change."""
    ticked = {name: regions for name, regions in data.items() if name.startswith("sudden_end.")}
    present = {name: ends.get(name.partition(".")[2], ()) for name in ticked}
    return {name: (present[name] if {*now} == {*present[name]} else now) or None for name, now in ticked.items()}


def _title_fields(visit: Visit) -> Fields:
    """A game's fields are named after it, and not its place in the list, which may change while the page is open."""
    settings, fields = visit.viewer.now.settings, dict[str, forms.Field]()
    fronts = {front: entry_name("titles", front, visit.words) for front in settings.air_modifiers}
    for number, title in enumerate([*map(asdict, settings.titles), {}], 1):
        hint = say("A battle is played in the first game that fits it, or else in the last. Empty a name to remove it.")
        key = quote(name := title.get("name", ""))
        while f"name.{key}" in fields:  # a game may be listed twice
            key += "+"
        fields[f"name.{key}"] = _name_field(say("Game {number}", number=number), name, hint * (number == 1))
        ticked = [front for front in fronts if front in title.get("fronts", ())]
        fields[f"fronts.{key}"] = ticks_field(say("Its fronts, if not all"), fronts.items(), ticked)
        fields[f"since.{key}"] = date_field(say("First day"), title.get("since"))
    return fields


def _titles(data: Data) -> Data:
    if not data["name."] and (data["fronts."] or data["since."]):
        raise refusal(Message("the new game needs a name"))
    games = [key.removeprefix("name.") for key, name in data.items() if key.startswith("name.") and name]
    return {"titles": [{key: data[f"{key}.{game}"] for key in ("name", "fronts", "since")} for game in games]}


def _holidays(data: Data) -> Data:
    return {"holidays": [list(map(datetime.date.fromisoformat, period.split())) for period in data["kept"]]}
