"""The settings that a club is likely to change, as plain forms. `settings` has the rest."""

import datetime
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse

from etatmajor.core import Message, refusal
from etatmajor.formats.campaign.settings import DEFAULTS, differing_settings
from etatmajor.reports.campaign.settings import LABELS
from etatmajor.store.club.records import past_turns
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.visit import UMPIRES, Visit, campaign_page
from etatmajor.web.common.campaign_fields import game_changes, game_fields, turn_days_field
from etatmajor.web.common.pages import Data, Fields, choice_field, language, reason_field, say, tick_field

DICE_FIGURES = ("lopsided_percent", "overdue_days", "picked_battles", "choice_hours")  # they are on the policy's page
FIGURES = [name for name in LABELS if type(getattr(DEFAULTS, name, None)) is int and name not in DICE_FIGURES]


def label_of(setting: str) -> str:
    return language().show(LABELS[setting])


def date_field(label: str, initial: datetime.date | None) -> forms.Field:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, required=False, initial=initial, widget=widget, input_formats=["%Y-%m-%d"])


@campaign_page(UMPIRES)
def options(visit: Visit) -> HttpResponse:
    """C28 and C29. Settings are no secret, so a playing umpire need not see both sides."""
    seen = visit.viewer.now
    borders = seen.settings.supply_range
    kinds = [
        ("off", say("Not played")),
        (
            "range",
            say("By range: at most {borders} borders from a depot, or from a port that it feeds", borders=borders),
        ),
        ("rail", say("By rail: the same, and also from a railway that leads to a depot")),
        ("mcp", say("The MCP’s own rule: by range, but even through a region that is fought over")),
    ]
    fields = {
        "supply": choice_field(label_of("supply"), kinds, initial=seen.supply or "off", widget=forms.RadioSelect),
        "table": tick_field(label_of("on_the_table"), seen.settings.on_the_table),
    }
    intro = say(
        "A change applies at once, and both sides are told. An order already given is refused if it sends a formation "
        "that is out of supply into an enemy region."
    )
    return settings_page(visit, say("Supply and the table"), fields, _options, intro=intro)


def _options(data: Data) -> Data:
    return {"supply": None if data["supply"] == "off" else data["supply"], "on_the_table": data["table"]}


@campaign_page(UMPIRES)
def game(visit: Visit) -> HttpResponse:
    """C35."""
    seen = visit.viewer.now
    days = {} if past_turns(visit.viewer) else {"turn_days": turn_days_field(seen.settings.turn_days)}
    return settings_page(visit, say("Your club’s game"), {**days, **game_fields(seen)}, partial(game_changes, seen))


@campaign_page(UMPIRES)
def figures(visit: Visit) -> HttpResponse:
    settings = visit.viewer.now.settings
    fields: dict[str, forms.Field] = {
        name: forms.IntegerField(label=label_of(name), min_value=0, initial=getattr(settings, name)) for name in FIGURES
    }
    fields["compare_strengths"] = tick_field(label_of("compare_strengths"), settings.compare_strengths)
    links = []
    if not visit.viewer.umpires_all:
        fields["stack_limit"].help_text = say(
            "Lowering this needs “See both sides” first, as it depends on all the stacks."
        )
        links = [(visit.url("see both sides", next=visit.request.path), say("See both sides"))]
    return settings_page(visit, say("The figures of the rules"), fields, links=links)


@campaign_page(UMPIRES)
def victory(visit: Visit) -> HttpResponse:
    settings, words = visit.viewer.now.settings, visit.words

    def points(label: str, initial: int | None) -> forms.Field:
        return forms.IntegerField(label=label, min_value=0, required=False, initial=initial)

    fields = {"end_date": date_field(label_of("end_date"), settings.end_date)}
    fields["ends_by_itself"] = tick_field(label_of("ends_by_itself"), settings.ends_by_itself)
    fields["careers"] = tick_field(label_of("careers"), settings.careers)
    for side, name in visit.sides():
        label = say("Replacement points each turn: {side}", side=name)
        fields[f"replacements.{side}"] = points(label, settings.replacements.get(side))
    for region, worth in settings.objectives.items():
        label = say("Score each turn for holding {region}", region=words.region(region))
        fields[f"objectives.{region}"] = points(label, worth)
    others = [choice for choice in visit.regions() if choice[0] not in settings.objectives]
    fields["objective"] = choice_field(say("A new objective"), others, "—")
    fields["worth"] = forms.IntegerField(label=say("Its score each turn"), min_value=1, initial=1)
    links = [(visit.url("setting", each), label_of(each)) for each in ("sudden_end", "men_yield", "materiel_yield")]
    return settings_page(visit, say("Victory and replacements"), fields, _new_objective, links=links)


def _new_objective(data: Data) -> Data:
    if data["worth"] != 1 and not data["objective"]:
        raise refusal(Message("pick the region of the new objective"))
    return {f"objectives.{data['objective']}": data["worth"]} if data["objective"] else {}


def settings_page(
    visit: Visit, title: str, fields: Fields, others: Callable[[Data], Data] = lambda _: {}, **context: Any
) -> HttpResponse:
    """A field that is named after a setting changes it, and `others` gives the changes that the rest ask for.

    A field that is emptied goes back to the default.
    """

    def act(viewer: Viewer, data: Data) -> None:
        wanted = {name: value for name, value in data.items() if name.partition(".")[0] in LABELS} | others(data)
        if changes := differing_settings(visit.viewer.now, wanted):
            viewer.change_settings(changes, data["reason"])
        else:
            messages.success(visit.request, say("Nothing has changed: these are already the campaign's values."))

    intro = say("A change applies at once, and both sides are told. It can be undone.")
    context = {"edits": True, "intro": intro, "submit": say("Save"), **context}
    return visit.action(title, {**fields, "reason": reason_field()}, act, **context)
