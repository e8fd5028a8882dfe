"""Giving orders: on the map, or as text. The panel beside the map is a whole page too, so it works with no script."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from etatmajor import store
from etatmajor.campaign import Formation, Order, Refusal, view
from etatmajor.campaign.foresight import Choice, choices, forecast, known_position, left_unsupplied, outruns_supply
from etatmajor.campaign.settings import POSTURES
from etatmajor.core.errors import InputError, Problem
from etatmajor.formats.campaign import parse_orders
from etatmajor.reports.campaign import wording
from etatmajor.reports.campaign.form import order_form
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Bullets, Document
from etatmajor.store.club.ordering import Conflict, give_orders, latest_time, own_orders
from etatmajor.web.campaign.maps import map_context
from etatmajor.web.campaign.overview import formation_rows, turn_banner
from etatmajor.web.campaign.visit import ANYONE, PLAYERS, Visit, campaign_page
from etatmajor.web.pages import Data, build_form, causes, choice_field, html, language, say, text_field

_WORTH_A_WARNING = (
    "over_stacked",
    "over_passing",
    "at_war",
    "stopped",
    "willing",
    "unwilling",
    "no_points",
    "no_way_out",
    "pinned",
    "unpaired",
)


def _side_words(visit: Visit) -> Wording:
    """Orders are given on one's own side's view, even by an umpire who can see more just now."""
    return visit.wording(view(visit.journal.position, visit.viewer.own_side))


def _freshness(visit: Visit, orders: Sequence[Order]) -> dict[str, forms.Field]:
    return {
        "turn": forms.DateField(
            widget=forms.HiddenInput, initial=str(visit.journal.position.date), input_formats=["%Y-%m-%d"]
        ),
        "seen": forms.DateTimeField(widget=forms.HiddenInput, initial=latest_time(orders).isoformat()),
    }


def _brought_up_to_date(form: forms.Form) -> None:
    """Once its sender has been told of a newer order, sending the form again replaces that one."""
    data: Any = form.data.copy()  # type: ignore[attr-defined]
    data["seen"] = form.fields["seen"].initial
    form.data = data


def warnings(words: Wording, orders: Sequence[Order], about: Callable[[Formation], bool]) -> Document:
    """What these orders run into, if the enemy in sight stands and fights."""
    outcome = forecast(words.view, orders)
    rulings = view(outcome, words.view.side).rulings
    own = [r for r in rulings if r.code in _WORTH_A_WARNING and r.about and about(words.view.formations[r.about])]
    starved = [
        say(
            "{who} outruns its supply in {region}: from there it cannot advance, withdraw or pursue (C28)",
            who=words.formation(key),
            region=words.region(region),
        )
        for key, region in left_unsupplied(outcome, words.view.side or "").items()
        if about(words.view.formations[key])
    ]
    lines = [*starved, *(sentence(ruling, words) for ruling in own)]
    return [Bullets(lines)] if lines else []


@campaign_page(ANYONE)
def map_page(visit: Visit) -> HttpResponse:
    viewer, context = visit.viewer, {"banner": turn_banner(visit)}
    if viewer.own_side and not viewer.ended:
        found = _panel(visit)
        if isinstance(found, HttpResponse):
            return found
        context |= found
    status = 400 if visit.request.method == "POST" else 200
    if "X-Panel" in visit.request.headers:
        return visit.render("campaign/order_panel.html", "", status, **context)
    return visit.render(
        "campaign/map.html",
        say("Map and orders") if viewer.own_side else say("Map"),
        status,
        **map_context(visit),
        **context,
    )


def _panel(visit: Visit) -> dict[str, Any] | HttpResponse:
    viewer, words = visit.viewer, _side_words(visit)
    status = store.status(visit.journal, viewer.own_side)
    mine = sorted(filter(viewer.may_order, words.view.formations.values()), key=lambda f: not viewer.owns(f))
    mine = [formation for formation in mine if not formation.territorial]
    pick = words.view.formations.get(f"{viewer.own_side}/{visit.request.GET.get('pick')}")
    arrows = [
        {"formation": o.key, "by": o.by, "route": [words.view.formations[o.key].region, *o.to]} for o in status.orders
    ]
    plan = {"side": viewer.own_side, "orders": arrows, "mine": [f.key for f in mine if f.key in words.view.ready]}
    focus = [f.region for f in ([pick] if pick else [f for f in mine if viewer.owns(f)]) if f.region]
    context: dict[str, Any] = {"plan": json.dumps(plan | {"picked": pick and pick.key, "focus": focus})}
    # An order that comes for a formation now in battle still gets its form back, with the refusal.
    if pick and pick in mine and (pick.key in words.view.ready or visit.request.method == "POST"):
        return _order_form(visit, words, pick, status.orders, context)
    if visit.request.method == "POST":
        raise Http404
    return context | {
        "rows": formation_rows(visit, mine, status),
        "warnings": html(warnings(words, status.orders, viewer.may_order)),
    }


def _order_form(
    visit: Visit, words: Wording, formation: Formation, orders: Sequence[Order], context: dict[str, Any]
) -> dict[str, Any] | HttpResponse:
    standing = next((order for order in orders if order.key == formation.key), None)
    last = standing or Order(formation.side, formation.number, "regular", "C")
    attitudes = [
        ("C", say("Concerted: it counts its friends there, and fights beside them")),
        ("A", say("Autonomous: it counts only itself, and fights alone")),
    ]
    fields = {
        "posture": choice_field(
            say("Posture"), _postures(formation, words), initial=last.posture, widget=forms.RadioSelect
        ),
        "attitude": choice_field(say("Attitude"), attitudes, initial=last.attitude, widget=forms.RadioSelect),
        "move": text_field(say("Destination"), 2000, initial=_value(Choice(last.by, last.to))),
        **_freshness(visit, orders),
    }
    form, errors = build_form(visit.request, fields), []
    if form.is_valid():
        data = form.cleaned_data
        by, *to = data["move"].split("\t")
        order = Order(formation.side, formation.number, data["posture"], data["attitude"], tuple(to), by, 1)
        order = replace(order, text=words.order(order))
        try:
            _give(visit, [order], data)
            return redirect(visit.url("map"))
        except InputError as error:
            errors, context["typed"] = causes(error), order.text
            if isinstance(error, Conflict):
                _brought_up_to_date(form)
    groups = _moves(formation, words, form["move"].value())
    where = say(
        "{kind}, strength {strength}, in {region}",
        kind=words.kind(formation),
        strength=formation.strength,
        region=words.region(formation.region),
    )
    context["unsupplied"] = formation.key in (words.view.unsupplied or ())
    return context | {"picked": formation, "where": where, "form": form, "groups": groups, "errors": errors}


def _give(visit: Visit, given: list[Order | Refusal], data: Data) -> None:
    with visit.writing() as viewer:
        accepted, refused = give_orders(viewer, given, data["turn"], data["seen"])
    for order in accepted:
        messages.success(visit.request, say("Order received: {order}", order=visit.words.order(order)))
    if refused:
        raise InputError(*(Problem(each.cause, each.text, each.rule) for each in refused))


def _postures(formation: Formation, words: Wording) -> list[tuple[str, str]]:
    settings = words.view.settings
    own = formation.strength if settings.compare_strengths else formation.size

    def means(posture: str) -> str:
        if posture in settings.posture_percent:
            return say("alone, it withdraws from more than {most}", most=own * settings.posture_percent[posture] // 100)
        return say("it always fights") if posture == "heroic" else say("it fights only territorial units")

    return [
        (posture, say("{why}: {text}", why=words.term(wording.POSTURES, posture).capitalize(), text=means(posture)))
        for posture in POSTURES
    ]


def _value(choice: Choice) -> str:
    return "\t".join([choice.by, *choice.to])  # no id holds a tab


def _moves(formation: Formation, words: Wording, chosen: str) -> list[tuple[str, list[dict[str, Any]]]]:
    names = {"land": say("By land"), "sea": say("By sea"), "air": say("By air")}
    groups: dict[str, list[dict[str, Any]]] = {}
    position = known_position(words.view)
    for choice in choices(position, formation.key):
        label = " → ".join(map(words.region, choice.to)) or say("Hold its position")
        if choice.to == (formation.region,):
            label = say("Attack where it stands")
        if choice.by != "land":
            label = say(
                "{way}: {to}, cancelled {faces} times in 6", way=names[choice.by], to=label, faces=choice.cancels
            )
        if choice.slow:
            label = say("{move}, two turns", move=label)
        if outruns := outruns_supply(position, formation.side, choice.to):
            label = say("{move}, out of supply", move=label)
        groups.setdefault(choice.by, []).append(
            {"value": _value(choice), "label": label, "chosen": _value(choice) == chosen, "outruns": outruns}
        )
    return [(names[by], options) for by, options in groups.items()]


def _draft(visit: Visit, words: Wording, orders: dict[str, Order], about: Callable[[Formation], bool]) -> str:
    """A line for each formation, with its standing order if it has one."""
    keys = [key for key in words.view.ready if about(words.view.formations[key])]
    return "\n".join(order_form(visit.viewer.own_side, words, keys, orders))


def _text_field(label: str, initial: str, required: bool = True) -> forms.CharField:
    widget = forms.Textarea({"rows": 10, "spellcheck": "false", "autocapitalize": "off", "wrap": "off"})
    return text_field(label, 500_000, widget=widget, initial=initial, strip=False, required=required)


@campaign_page(PLAYERS)
def type_orders(visit: Visit) -> HttpResponse:
    viewer, words = visit.viewer, _side_words(visit)
    orders = own_orders(viewer)
    # The staff starts from a blank: a filled form would order the whole side at a stroke.
    fields = {
        "text": _text_field(say("Your orders, one to a line"), _draft(visit, words, orders, viewer.owns)),
        **_freshness(visit, list(orders.values())),
    }
    form, errors = build_form(visit.request, fields), []
    if form.is_valid():
        try:
            _give(
                visit,
                parse_orders(form.cleaned_data["text"], viewer.own_side, visit.journal.position),
                form.cleaned_data,
            )
            return redirect(visit.url("map"))
        except InputError as error:
            errors = causes(error)
            with store.reading(visit.campaign.name) as journal:  # the good lines may have been taken
                form.fields["seen"].initial = latest_time(store.status(journal, viewer.own_side).orders).isoformat()
            _brought_up_to_date(form)
    intro = say("For example: 180 – Cautious – C – 14 – 50. The good lines are taken even if others are refused.")
    context = {
        "form": form,
        "errors": errors,
        "intro": intro,
        "submit": say("Send the orders"),
        "links": [(visit.url("paste own orders"), say("Orders from a forum or a file"))],
        "back": visit.url("map"),
    }
    return visit.render("form.html", say("Type or paste orders"), 400 if form.is_bound else 200, **context)


@campaign_page(PLAYERS)
def what_if(visit: Visit) -> HttpResponse:
    viewer, words = visit.viewer, _side_words(visit)
    position, orders = known_position(words.view), own_orders(viewer)
    enemy = position.enemy_of(viewer.own_side)
    guess = words.order(Order(enemy, 0, "heroic", "C")).removeprefix("0")
    guesses = [
        f"{seen.number}{guess}  # {words.kind(seen)}, {words.region(seen.region)}"
        for seen in words.view.sightings
        if position.takes_orders(position.formations[f"{enemy}/{seen.number}"])
    ]
    fields = {
        "own": _text_field(
            say("Your side's orders"), _draft(visit, words, orders, lambda f: f.key in orders or viewer.owns(f)), False
        ),
        "enemy": _text_field(say("Your guess at the enemy's orders"), "\n".join(guesses), False),
    }
    form, result, errors = build_form(visit.request, fields), [], []
    if form.is_valid():
        try:
            given = [
                *parse_orders(form.cleaned_data["own"], viewer.own_side, position),
                *parse_orders(form.cleaned_data["enemy"], enemy, position),
            ]
            result = summary(view(forecast(words.view, given)), language(), attendance=False)[1:]
        except InputError as error:
            errors = causes(error)
    intro = say(
        "The real rules, on only what your side knows. The enemy is at full strength, every die is a 1, and nothing "
        "is sent."
    )
    return visit.render(
        "form.html",
        say("What if…"),
        form=form,
        errors=errors,
        intro=intro,
        submit=say("Try it"),
        back=visit.url("map"),
        result=html(result),
    )
