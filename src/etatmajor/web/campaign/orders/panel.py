"""The map, and the panel beside it that gives an order. The panel is a whole page too, so it works with no script."""

import json
import zlib
from dataclasses import replace
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from etatmajor.campaign import Attitude, Formation, Order, Posture, Standing, Way, advice
from etatmajor.campaign.legal_moves import Choice
from etatmajor.campaign.turn.standing import as_order, ending_order
from etatmajor.core import InputError, Message, Problem, refusal, refuse
from etatmajor.reports.campaign import wording
from etatmajor.reports.campaign.solo import front_of
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import bullets
from etatmajor.store.club.orders import Seen, give_orders
from etatmajor.web.campaign.battle.odds import prospect_bar
from etatmajor.web.campaign.maps import map_context
from etatmajor.web.campaign.open_turn import formation_rows, lapsed_causes, marches, order_notes, turn_banner
from etatmajor.web.campaign.orders.forecast import attack_odds, planned_odds, warnings
from etatmajor.web.campaign.orders.forms import attitude_field, bring_up_to_date, freshness_fields
from etatmajor.web.campaign.orders.receipts import announce, conflict_cause, receipt_lines
from etatmajor.web.campaign.plan.marks import about_region, plan_context, plan_overlay
from etatmajor.web.campaign.solo.status import solo_status
from etatmajor.web.campaign.visit import ANYONE, Visit, campaign_page
from etatmajor.web.common.pages import (
    Data,
    build_form,
    causes,
    choice_field,
    html,
    is_scripted,
    make_form,
    say,
    text_field,
)

_STANDING = "standing"  # beside the ways of moving, in the list of moves


@campaign_page(ANYONE)
def map_page(visit: Visit) -> HttpResponse:
    viewer, posted = visit.viewer, visit.request.method == "POST"
    picked = viewer.now.formations.get(f"{viewer.own_side}/{visit.request.GET.get('pick')}")
    mine = _mine(visit)
    # An order that comes too late, or for a formation now in battle, still gets its form back, with the refusal.
    orderable = (*viewer.now.ready, *visit.standing) if visit.takes_orders else ()
    if picked and picked in mine and (posted or picked.key in orderable):
        return _order_page(visit, picked)
    if posted:
        raise Http404
    return list_page(visit)


def list_page(visit: Visit, status: int = 200, **context: Any) -> HttpResponse:
    """The map, with the reader's formations beside it."""
    viewer, mine = visit.viewer, _mine(visit)
    rows = formation_rows(visit, mine)
    expected = warnings(visit) if mine else []
    return panel_page(
        visit,
        None,
        status,
        banner=turn_banner(visit),
        plays=viewer.own_side and not viewer.ended,
        rows=rows,
        missing=any(row["missing"] for row in rows),
        warnings=html(bullets(expected)),
        bars=planned_odds(visit) if mine else [],
        **context,
    )


def _mine(visit: Visit) -> list[Formation]:
    """The formations that the reader may order, his or her own first."""
    viewer = visit.viewer
    mine = [f for f in viewer.now.formations.values() if viewer.may_order(f) and not f.territorial]
    return [] if viewer.ended else sorted(mine, key=lambda formation: not viewer.owns(formation))


def panel_page(visit: Visit, picked: Formation | None, status: int = 200, **context: Any) -> HttpResponse:
    plan = plan_context(visit)
    overlay = _overlay(visit, picked) | {"suggested": context.pop("suggested", [])}
    overlay |= plan_overlay(visit, plan, "planning" in context, context.get("edited"))
    context |= {
        "picked": picked,
        "plan": plan,
        "planned": picked and about_region(plan, picked.region),
        "overlay": json.dumps(overlay),
    }
    if is_scripted(visit.request) or "X-Panel" in visit.request.headers:
        return visit.render("campaign/order_panel.html", "", status, **context)
    context["solo"] = visit.viewer.solo and solo_status(visit)
    return visit.render("campaign/map.html", say("Map"), status, **map_context(visit), **context)


def drawn(visit: Visit, order: Order) -> dict[str, Any]:
    start = visit.viewer.now.formations[order.key].region
    return {"formation": order.key, "side": order.side, "by": order.by, "route": [start, *order.to]}


def _overlay(visit: Visit, picked: Formation | None) -> dict[str, Any]:
    """What the script draws over the map."""
    seen, mine = visit.viewer.now, _mine(visit)
    focus = [picked] if picked else filter(visit.viewer.owns, mine)
    places = [(key, formation.region, formation.strength) for key, formation in seen.formations.items()]
    shown = seen.date, seen.owners, places, seen.sightings, [sheet.id for sheet in seen.battles]
    return {
        "position": zlib.crc32(repr(shown).encode()),  # a page that was left open learns that its map is out of date
        "url": visit.url("map"),
        "orders": [drawn(visit, order) for order in visit.orders.values()],
        "marches": [
            {"formation": key, "side": seen.formations[key].side, "by": _STANDING, "route": march.route}
            for key, march in marches(visit).items()
        ],
        "computer": list(visit.left_to_computer),
        "mine": [formation.key for formation in mine if visit.takes_orders and formation.key in seen.ready],
        "picked": picked and picked.key,
        "region": asked if (asked := visit.request.GET.get("region")) in seen.owners else None,  # to open the map on
        "focus": [formation.region for formation in focus if formation.region] or _solo_focus(visit),
    }


def _solo_focus(visit: Visit) -> list[str]:
    return visit.cached("front", lambda: front_of(visit.viewer.now)) if visit.viewer.solo else []


def _order_page(visit: Visit, formation: Formation) -> HttpResponse:
    words = visit.own_words
    fields = {
        "posture": choice_field(say("Posture"), _postures(formation, words), widget=forms.RadioSelect),
        "attitude": attitude_field(),
        "move": text_field(say("Destination"), 2000),
        **freshness_fields(visit),
    }
    asked, ending = visit.request.GET, "end" in visit.request.POST
    form, errors, typed = build_form(visit.request, freshness_fields(visit) if ending else fields), [], ""
    if form.is_bound and form.is_valid():
        data = form.cleaned_data
        order = ending_order(formation.side, formation.number) if ending else _order(formation, data)
        typed = words.order(order)
        try:
            _give(visit, replace(order, text=typed), form)
            return redirect(visit.url("suggest", rest=1) if "suggested" in asked else visit.url("map"))
        except InputError as error:
            errors = causes(error)
            if data["turn"] != words.view.date:
                bring_up_to_date(form, visit)
    status, standing = 400 if form.is_bound else 200, visit.standing.get(formation.key)
    if ending or not form.is_bound:
        usual = Order(formation.side, formation.number, Posture.REGULAR, Attitude.CONCERTED)
        order = visit.orders.get(formation.key, usual)
        initial = {"posture": order.posture, "attitude": order.attitude, "move": move_value(order)}
        form = make_form(fields, initial={name: asked.get(name, value) for name, value in initial.items()})
    where = say(
        "{kind}, strength {strength}, in {region}",
        kind=words.kind(formation),
        strength=formation.strength,
        region=words.region(formation.region),
    )
    return panel_page(
        visit,
        formation,
        status,
        form=form,
        orderable=form.is_bound or formation.key in words.view.ready,
        standing=standing and words.order_body(as_order(formation, standing)),
        notes=order_notes(visit, formation),
        left_to_computer=formation.key in visit.left_to_computer,
        suggested_back=visit.url("suggest") if "suggested" in asked else "",
        errors=errors,
        typed=typed,
        chosen=form["move"].value(),
        lapsed=lapsed_causes(visit).get(formation.key),
        where=where,
        unsupplied=formation.key in (words.view.unsupplied or ()),
        groups=visit.cached(("moves", formation.key), lambda: _moves(formation, words)),
        attacks=_attacks(visit, formation, f"{form['attitude'].value()}\t{form['move'].value()}"),
    )


def _attacks(visit: Visit, formation: Formation, chosen: str) -> list[dict[str, Any]]:
    """Each bar of odds, with the attitudes and moves that lead to it. The script shows that of the form's choice."""
    found: list[dict[str, Any]] = []
    for (move, attitude), prospect in attack_odds(visit, formation.key).items():
        bar = prospect_bar(prospect, visit.own_words, formation.side)
        if not (attack := next((each for each in found if each["bar"] == bar), None)):
            found.append(attack := {"bar": bar, "orders": []})
        attack["orders"].append(f"{attitude}\t{move_value(move)}")
    return [each | {"shown": chosen in each["orders"], "orders": json.dumps(each["orders"])} for each in found]


def _order(formation: Formation, data: Data) -> Order:
    by, *to = data["move"].split("\t")
    order = Order(formation.side, formation.number, data["posture"], data["attitude"])
    if by == _STANDING:
        return replace(order, standing=Standing.MARCH, goal=to[0]) if to else replace(order, standing=Standing.HOLD)
    return replace(order, to=tuple(to), by=by)


def _give(visit: Visit, order: Order, form: forms.Form) -> None:
    with visit.writing() as viewer:
        receipt = give_orders(viewer, [order], form.cleaned_data["turn"], Seen(form.cleaned_data["seen"]))
        if receipt.conflicts:
            bring_up_to_date(form, Visit(visit.request, viewer))
    for conflict in receipt.conflicts:
        raise refusal(Message("{cause}; send yours again to replace it", cause=conflict_cause(visit, conflict)))
    refuse([Problem(each.cause, each.text, each.rule) for each in receipt.refused])
    announce(visit, receipt_lines(visit, receipt))


def _postures(formation: Formation, words: Wording) -> list[tuple[str, str]]:
    settings = words.view.settings
    own = formation.strength if settings.compare_strengths else formation.size

    def means(posture: Posture) -> str:
        if posture in settings.posture_percent:
            return say("alone, it withdraws from more than {most}", most=own * settings.posture_percent[posture] // 100)
        return say("it always fights") if posture == Posture.HEROIC else say("it fights only territorial units")

    return [
        (posture, words.labelled(words.term(wording.POSTURES, posture).capitalize(), means(posture)))
        for posture in Posture
    ]


def move_value(move: Choice | Order) -> str:
    if isinstance(move, Order) and move.standing:
        return "\t".join(filter(None, (_STANDING, move.goal)))
    return "\t".join([move.by, *move.to])  # no id holds a tab


def _moves(formation: Formation, words: Wording) -> list[tuple[str, list[dict[str, Any]]]]:
    """Every legal move, by land, by sea and by air, and every standing order."""
    names: dict[str, str] = {Way.LAND: say("By land"), Way.SEA: say("By sea"), Way.AIR: say("By air")}
    groups: dict[str, list[dict[str, Any]]] = {}
    for choice, outruns in advice.moves(words.view, formation.key):
        label = " → ".join(map(words.region, choice.to)) or say("Hold its position")
        if choice.to == (formation.region,):
            label = say("Attack where it stands")
        if choice.by != Way.LAND:
            label = say(
                "{way}: {to}, risk of cancellation {faces} in 6", way=names[choice.by], to=label, faces=choice.cancels
            )
        if choice.slow:
            label = say("{move}, two turns", move=label)
        if outruns:
            label = say("{move}, out of supply", move=label)
        groups.setdefault(choice.by, []).append({"value": move_value(choice), "label": label, "outruns": outruns})
    listed = [(names[by], options) for by, options in groups.items()]
    if listed and words.view.settings.standing_orders:
        listed.append((say("Standing orders"), _standing_moves(formation, words)))
    return listed


def _standing_moves(formation: Formation, words: Wording) -> list[dict[str, Any]]:
    routes = advice.march_goals(words.view, formation.key)
    return [{"value": _STANDING, "label": say("Hold until further notice")}] + [
        {
            "value": f"{_STANDING}\t{goal}",
            "label": say("March to {to}", to=words.region(goal)),
            "route": "\t".join(route),
        }
        for goal, route in routes.items()
    ]
