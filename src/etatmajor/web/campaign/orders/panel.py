"""The map, and the panel beside it that gives an order. The panel is a whole page too, so it works with no script."""

import json
import zlib
from dataclasses import replace
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from etatmajor.campaign import Attitude, Formation, Order, Posture, Way, advice
from etatmajor.campaign.legal_moves import Choice
from etatmajor.core import InputError, Message, Problem, refusal, refuse
from etatmajor.reports.campaign import wording
from etatmajor.reports.campaign.solo import front_of
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Bullets
from etatmajor.store.club.orders import Seen, give_orders
from etatmajor.web.campaign.battle.odds import prospect_bar
from etatmajor.web.campaign.maps import map_context
from etatmajor.web.campaign.open_turn import formation_rows, lapsed_causes, turn_banner
from etatmajor.web.campaign.orders.forecast import attack_odds, planned_odds, warnings
from etatmajor.web.campaign.orders.forms import attitude_field, bring_up_to_date, freshness_fields
from etatmajor.web.campaign.orders.receipts import announce, conflict_cause, receipt_lines
from etatmajor.web.campaign.solo.status import solo_status
from etatmajor.web.campaign.visit import ANYONE, Visit, campaign_page
from etatmajor.web.common.pages import build_form, causes, choice_field, html, say, text_field


@campaign_page(ANYONE)
def map_page(visit: Visit) -> HttpResponse:
    viewer, posted = visit.viewer, visit.request.method == "POST"
    picked = viewer.now.formations.get(f"{viewer.own_side}/{visit.request.GET.get('pick')}")
    mine = _mine(visit)
    # An order that comes too late, or for a formation now in battle, still gets its form back, with the refusal.
    if picked and picked in mine and (posted or (visit.takes_orders and picked.key in viewer.now.ready)):
        return _order_page(visit, picked)
    if posted:
        raise Http404
    rows = formation_rows(visit, mine)
    expected = warnings(visit) if mine else []
    return _page(
        visit,
        None,
        banner=turn_banner(visit),
        plays=viewer.own_side and not viewer.ended,
        rows=rows,
        missing=any(row["missing"] for row in rows),
        warnings=html([Bullets(expected)] if expected else []),
        bars=planned_odds(visit) if mine else [],
    )


def _mine(visit: Visit) -> list[Formation]:
    """The formations that the reader may order, his or her own first."""
    viewer = visit.viewer
    mine = [f for f in viewer.now.formations.values() if viewer.may_order(f) and not f.territorial]
    return [] if viewer.ended else sorted(mine, key=lambda formation: not viewer.owns(formation))


def _page(visit: Visit, picked: Formation | None, status: int = 200, **context: Any) -> HttpResponse:
    context |= {"picked": picked, "plan": json.dumps(_plan(visit, picked))}
    if "X-Script" in visit.request.headers or "X-Panel" in visit.request.headers:
        return visit.render("campaign/order_panel.html", "", status, **context)
    context["solo"] = visit.viewer.solo and solo_status(visit)
    return visit.render("campaign/map.html", say("Map"), status, **map_context(visit), **context)


def _plan(visit: Visit, picked: Formation | None) -> dict[str, Any]:
    """What the script draws over the map."""
    seen, mine = visit.viewer.now, _mine(visit)
    focus = [picked] if picked else filter(visit.viewer.owns, mine)
    places = [(key, formation.region, formation.strength) for key, formation in seen.formations.items()]
    drawn = seen.date, seen.owners, places, seen.sightings, [sheet.id for sheet in seen.battles]
    return {
        "position": zlib.crc32(repr(drawn).encode()),  # a page that was left open learns that its map is out of date
        "orders": [
            {"formation": key, "side": order.side, "by": order.by, "route": [seen.formations[key].region, *order.to]}
            for key, order in visit.orders.items()
        ],
        "mine": [formation.key for formation in mine if visit.takes_orders and formation.key in seen.ready],
        "picked": picked and picked.key,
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
    form, errors, typed = build_form(visit.request, fields), [], ""
    if not form.is_bound:
        usual = Order(formation.side, formation.number, Posture.REGULAR, Attitude.CONCERTED)
        order = visit.orders.get(formation.key, usual)
        form.initial = {"posture": order.posture, "attitude": order.attitude, "move": _value(order)}
    elif form.is_valid():
        data = form.cleaned_data
        by, *to = data["move"].split("\t")
        order = Order(formation.side, formation.number, data["posture"], data["attitude"], tuple(to), by)
        typed = words.order(order)
        try:
            _give(visit, replace(order, text=typed), form)
            return redirect(visit.url("map"))
        except InputError as error:
            errors = causes(error)
            if data["turn"] != words.view.date:
                bring_up_to_date(form, visit)
    where = say(
        "{kind}, strength {strength}, in {region}",
        kind=words.kind(formation),
        strength=formation.strength,
        region=words.region(formation.region),
    )
    return _page(
        visit,
        formation,
        400 if form.is_bound else 200,
        form=form,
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
        attack["orders"].append(f"{attitude}\t{_value(move)}")
    return [each | {"shown": chosen in each["orders"], "orders": json.dumps(each["orders"])} for each in found]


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
        (posture, say("{why}: {text}", why=words.term(wording.POSTURES, posture).capitalize(), text=means(posture)))
        for posture in Posture
    ]


def _value(move: Choice | Order) -> str:
    return "\t".join([move.by, *move.to])  # no id holds a tab


def _moves(formation: Formation, words: Wording) -> list[tuple[str, list[dict[str, Any]]]]:
    """Every legal move, by land, by sea and by air."""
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
        groups.setdefault(choice.by, []).append({"value": _value(choice), "label": label, "outruns": outruns})
    return [(names[by], options) for by, options in groups.items()]
