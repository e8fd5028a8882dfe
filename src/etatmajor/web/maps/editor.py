"""The map's editor. Each click is one small edit, sent as a form. The reply is the panel, with all to be drawn."""

import json
from collections import Counter
from typing import Any

from django import forms
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect

from etatmajor.campaign import NEUTRAL, Position, view
from etatmajor.campaign.editing import map
from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message
from etatmajor.formats import pictures
from etatmajor.formats.campaign.atlas import make_atlas
from etatmajor.reports.campaign.map import style
from etatmajor.reports.campaign.map.geometry import area
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.documents import storage
from etatmajor.web.common.documents import Opened, work_page
from etatmajor.web.common.pages import causes, language, say
from etatmajor.web.maps import drafts
from etatmajor.web.maps.edits import EDITS, Clash, edit_form


@work_page(drafts.KIND)
def editor(opened: Opened) -> HttpResponse:
    request, region = opened.request, opened.request.GET.get("region", "")
    position = drafts.position_of(opened.work)
    errors: list[str] = []
    failed: dict[str, forms.Form] = {}  # by edit: a form that comes back with what was typed
    if request.method == "POST":
        try:
            position, region = _edit(opened, position, region, failed)
        except InputError as error:
            errors = causes(error)
        except forms.ValidationError as error:
            errors = error.messages
        if not errors and "X-Script" not in request.headers:
            return redirect(opened.url(region=region or None))
    words, region = Wording(view(position), language()), region if region in position.owners else ""
    context = {
        "errors": errors,
        "scene": json.dumps(_scene(opened, words, region)),
        "owners": [(side, words.side(side)) for side in (*position.sides, NEUTRAL)],
        **opened.history(),
        **(_region_panel(words, region, failed) if region else _overview(opened, position, words)),
    }
    template = "maps/panel.html" if "X-Script" in request.headers else "maps/editor.html"
    return opened.render(template, opened.work.name, 400 if errors else 200, **context)


def _edit(opened: Opened, position: Position, region: str, failed: dict[str, forms.Form]) -> tuple[Position, str]:
    """Save what was sent. Gives the new position, and the region to show."""
    edit = opened.request.POST.get("edit", "")
    if edit not in EDITS or (edit != "add" and region not in position.owners):
        raise refusal(Message("it has changed since you opened this page; open it again"))
    failed[edit] = form = edit_form(edit, Wording(view(position), language()), region, opened.request.POST)
    if not form.is_valid():
        raise forms.ValidationError([str(each) for found in form.errors.values() for each in found])
    try:
        edited = EDITS[edit](position, region, form.cleaned_data)
    except Clash:
        del failed[edit]  # the panel shows the other person's values
        raise
    if edited != position:  # a form may be sent twice, by a change and by Enter
        edited = drafts.save(opened.work, edited, opened.work.version)
    del failed[edit]
    return edited, {"add": map.next_region(position), "remove": ""}.get(edit, region)


def _region_panel(words: Wording, region: str, failed: dict[str, forms.Form]) -> dict[str, Any]:
    here = [f for f in words.view.formations.values() if f.region == region]
    owned = words.view.owners[region] != NEUTRAL
    return {
        "region": region,
        "heading": words.region(region),
        "region_form": failed.get("region") or edit_form("region", words, region),
        "place_form": (failed.get("place") or edit_form("place", words, region)) if owned else None,
        "formations": [(f.key, words.formation(f.key), words.kind(f), f.officer or "") for f in here],
    }


def _overview(opened: Opened, position: Position, words: Wording) -> dict[str, Any]:
    findings = [
        (language().show(what), [(opened.url(region=name), words.region(name)) for name in names])
        for what, names in map.survey(position)
    ]
    for side in (side for side, regions in position.occupied.items() if position.owners and not regions):
        findings.append((say("{side}: no formation yet", side=words.side(side)), []))
    return {
        "findings": findings,
        "counts": {"regions": len(position.owners), "formations": len(position.formations)},
        "turn": words.open_turn(),
        "seas": [(opened.url("sea", sea=sea.id), words.name(sea) or sea.id) for sea in position.map.seas.values()],
        "straits": [
            (opened.url("strait", strait=each.id), words.name(each) or each.id)
            for each in position.map.straits.values()
        ],
    }


def _scene(opened: Opened, words: Wording, selected: str) -> dict[str, Any]:
    seen = words.view
    colours = {side: colour.counter for side, colour in zip(seen.sides, style.SIDE_COLOURS, strict=True)}
    inks = {side: colour.ink for side, colour in zip(seen.sides, style.SIDE_COLOURS, strict=True)}
    counts = Counter(f.region for f in seen.formations.values())
    regions = {
        name: {
            "at": region.at,
            "title": words.region(name),
            "name": words.name(region),
            "fill": colours.get(seen.owners[name], style.NEUTRAL_LAND),
            "ink": inks.get(seen.owners[name], "#000"),
            "port": region.port,
            "formations": counts[name],
            **{kind: [other for other in getattr(region, kind) if other > name] for kind in map.LINKS},
        }
        for name, region in seen.map.regions.items()
    }
    return {"regions": regions, "selected": selected, "address": opened.url(), "writes": opened.writes}


@work_page(drafts.KIND)
def backdrop(opened: Opened) -> HttpResponse:
    """What no edit changes: the frame, and each outline with a point inside it."""
    artwork = drafts.artwork_of(opened.work)
    shapes = {
        name: {"polygons": polygons, "at": shape.representative_point().coords[0]}
        for name, polygons in make_atlas(drafts.position_of(opened.work).map, artwork).regions.items()
        if not (shape := area(polygons)).is_empty
    }
    image = opened.url("picture") if "image" in artwork else None
    return JsonResponse({"frame": storage.data_of(opened.work)["frame"], "shapes": shapes, "image": image})


@work_page(drafts.KIND)
def picture(opened: Opened) -> HttpResponse:
    if not (content := storage.files_of(opened.work, "image").get("image")):
        raise Http404
    return HttpResponse(content, pictures.media_type(content))
