"""A solo game's first page, which shows what has just happened, and the forms that move the game on."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from etatmajor.campaign import Sheet
from etatmajor.campaign.model.keys import split_subject
from etatmajor.core import InputError
from etatmajor.reports.campaign.solo import (
    busiest_first,
    changed_hands,
    front_of,
    holding_out_lines,
    losses_lines,
    winner_of,
)
from etatmajor.store.club import dice_battles
from etatmajor.store.club.solo import games, recap, turns
from etatmajor.store.club.viewer import changed_meanwhile
from etatmajor.web.campaign.battle.odds import odds_bar
from etatmajor.web.campaign.battle.retreat_choices import RetreatChoices
from etatmajor.web.campaign.maps import map_context
from etatmajor.web.campaign.past_turns import recap_of
from etatmajor.web.campaign.people.reinforcements import to_allot
from etatmajor.web.campaign.solo.status import solo_status
from etatmajor.web.campaign.visit import SOLO, Visit, campaign_page
from etatmajor.web.common.pages import Data, Fields, build_form, causes, say, tick_field


def game_page(visit: Visit) -> HttpResponse:
    viewer, latest = visit.viewer, recap_of(visit)
    battles = [_battle(visit, sheet) for sheet in viewer.now.battles]
    told = latest and _recap(visit, latest)
    places = [each["region"] for each in battles] + [
        item["region"] for group in (told or {}).get("groups", ()) for item in group["items"]
    ]
    return visit.render(
        "campaign/solo.html",
        say("The game"),
        solo=solo_status(visit),
        recap=told,
        battles=battles,
        reserve=to_allot(visit),
        focus=busiest_first(viewer.now, places) if places else front_of(viewer.now),
        **map_context(visit, latest.whole if latest else None, recap=latest and "yes"),
    )


def _recap(visit: Visit, latest: recap.Recap) -> dict[str, Any]:
    side, words = visit.viewer.own_side, visit.wording(latest.whole)
    groups: dict[str, list[dict[str, str]]] = {"won": [], "beaten": [], "drawn": []}
    for subject, result in latest.results.items():
        assert result.settled
        winner = winner_of(result)
        region, url = result.settled.region, visit.url("result", *split_subject(subject))
        kind = "won" if winner == side else "beaten" if winner else "drawn"
        groups[kind].append({"region": region, "name": words.region(region), "url": url})
    for kind, regions in zip(("gained", "lost"), changed_hands(latest.before, latest.whole, side), strict=True):
        groups[kind] = [{"region": region, "name": words.region(region), "url": "#map"} for region in regions]
    labels = {
        "won": say("Battles won:"),
        "beaten": say("Battles lost:"),
        "drawn": say("Battles drawn:"),
        "gained": say("Regions gained:"),
        "lost": say("Regions lost:"),
    }
    return {
        "name": words.occasion(),
        "groups": [{"kind": kind, "label": labels[kind], "items": items} for kind, items in groups.items() if items],
        "lines": [*holding_out_lines(words, latest.results.values()), *losses_lines(words)],
        "report": latest.whole.resolved and visit.url("report", turn=latest.whole.resolved),
    }


def _battle(visit: Visit, sheet: Sheet) -> dict[str, Any]:
    viewer, kept = visit.viewer, turns.is_kept(visit.viewer, sheet)
    odds = dice_battles.odds_for(viewer, sheet)
    assert odds
    links = [(visit.url("battle", sheet.id), say("Battle sheet"))]
    if kept:
        links.append((visit.url("battle action", sheet.id, "report"), say("Report the result")))
    if RetreatChoices(visit, sheet, viewer.fighters(sheet)).fields():
        links.append((visit.url("battle action", sheet.id, "choices"), say("Retreat, hold or pursuit")))
    return {
        "id": sheet.id,
        "region": sheet.region,
        "title": visit.words.region(sheet.region),
        "odds": odds_bar(odds, visit.words, viewer.own_side),
        "kept": kept,
        "links": links,
    }


def _act(visit: Visit, fields: Fields, act: Callable[[Data], None]) -> HttpResponse:
    """Whatever comes of it, the game's page follows, with any refusal."""
    form = build_form(visit.request, {"turn": forms.DateField(input_formats=["%Y-%m-%d"]), **fields})
    if form.is_bound:
        try:
            if not form.is_valid():
                raise changed_meanwhile()
            act(form.cleaned_data)
        except InputError as error:
            for cause in causes(error):
                messages.warning(visit.request, cause)
    return redirect(visit.url("overview"))


@campaign_page(SOLO)
def next_turn(visit: Visit) -> HttpResponse:
    fields = {"rest": tick_field(""), "stop": tick_field("")}
    return _act(visit, fields, lambda data: turns.next_turn(visit.viewer, data["turn"], data["rest"], data["stop"]))


@campaign_page(SOLO)
def roll_battles(visit: Visit) -> HttpResponse:
    def act(data: Data) -> None:
        posted = visit.request.POST
        with visit.writing(quietly=True) as viewer:
            viewer.require_turn(data["turn"])
            turns.roll_battles(viewer, *map(posted.getlist, ("shown", "was_kept", "keep")))

    return _act(visit, {}, act)


@campaign_page(SOLO)
def delete(visit: Visit) -> HttpResponse:
    def act(_: Data) -> str:
        with visit.writing(quietly=True) as viewer:
            games.delete_game(viewer)
        messages.success(visit.request, say("{name} is deleted.", name=visit.campaign.name))
        return reverse("solo:start")

    intro = say("The game and all its turns will be gone for good.")
    return visit.form(say("Delete this game?"), {}, act, intro=intro, submit=say("Delete"), back=reverse("solo:start"))
