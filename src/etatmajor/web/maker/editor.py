"""The map's editor. Each click is one small edit, sent as a form. The reply is the panel, with all to be drawn."""

import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect

from etatmajor.campaign import NEUTRAL, Position, edits, making, view
from etatmajor.campaign.settings import TYPES
from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message
from etatmajor.formats import pictures
from etatmajor.formats.campaign.atlas import make_atlas
from etatmajor.reports.campaign import wording
from etatmajor.reports.campaign.map import style
from etatmajor.reports.campaign.map.chart import area
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.club import works
from etatmajor.web.maker import drafts
from etatmajor.web.pages import Data, Fields, causes, choice_field, language, say, text_field, tick_field
from etatmajor.web.works import Opened, work_page

Edit = Callable[[Position, str, Data], Position]
_FAR = 10**7


def _edit_region(position: Position, region: str, data: Data) -> Position:
    values = {key: data[key] for key in ("terrain", "front", "port", "stronghold", "depot")}
    if data["name"] != position.map.regions[region].name_in(language().code):
        values |= {"name": data["name"], "names": {}}
    position = making.change_region(making.set_owner(position, region, data["owner"]), region, **values)
    return making.set_coasts(
        position, region, filter(None, (" ".join(n.split()) for n in re.split("[;,]", data["seas"])))
    )


def _place(position: Position, region: str, data: Data) -> Position:
    key = f"{position.owners[region]}/{data['number']}"
    position = edits.create(position, key, data["type"], int(data["size"]), region)
    return edits.with_formations(position, [replace(position.formations[key], officer=data["officer"] or None)])


_EDITS: dict[str, Edit] = {
    "add": lambda position, _, data: making.add_region(position, (data["x"], data["y"]), data["owner"]),
    "move": lambda position, region, data: making.change_region(position, region, at=(data["x"], data["y"])),
    "owner": lambda position, region, data: making.set_owner(position, region, data["owner"]),
    "link": lambda position, region, data: making.toggle_link(position, data["kind"], region, data["other"]),
    "remove": lambda position, region, _: making.remove_region(position, region),
    "disband": lambda position, _, data: edits.with_formations(position, [], [data["formation"]]),
    "region": _edit_region,
    "place": _place,
}


def _fields(edit: str, words: Wording, region: str) -> Fields:
    seen = words.view
    point = {axis: forms.FloatField(min_value=-_FAR, max_value=_FAR) for axis in "xy"}
    owner = choice_field(say("Owner"), [(side, words.side(side)) for side in (*seen.sides, NEUTRAL)])
    if edit in ("region", "place"):
        owner.initial = seen.owners[region]
        return _region_fields(words, region, owner) if edit == "region" else _formation_fields(words, region)
    others = [(name, name) for name in seen.owners if name != region]
    simple: dict[str, Fields] = {
        "add": {**point, "owner": owner},
        "move": point,
        "owner": {"owner": owner},
        "link": {"kind": choice_field("", [(kind, kind) for kind in making.LINKS]), "other": choice_field("", others)},
        "remove": {},
        "disband": {"formation": choice_field(say("Formation"), [(key, key) for key in seen.formations])},
    }
    return simple[edit]


def _region_fields(words: Wording, name: str, owner: forms.Field) -> Fields:
    region, settings = words.view.map.regions[name], words.view.settings
    terrains = [(each, words.term(wording.TERRAINS, each)) for each in settings.terrains]
    fronts = [(each, words.term(wording.FRONTS, each)) for each in settings.air_modifiers]
    seas = "; ".join(words.name(words.view.map.seas[sea]) or sea for sea in region.seas)
    return {
        "name": text_field(say("Name"), 80, required=False, initial=words.name(region)),
        "owner": owner,
        "terrain": choice_field(say("Terrain"), terrains, initial=region.terrain),
        "front": choice_field(say("Front"), fronts, initial=region.front),
        "seas": text_field(say("Its seas, if it has a coast"), 2000, required=False, initial=seas),
        "port": tick_field(say("A port"), region.port),
        "stronghold": tick_field(say("A stronghold"), region.stronghold),
        "depot": tick_field(say("A supply depot"), region.depot),
    }


def _formation_fields(words: Wording, region: str) -> Fields:
    seen = words.view
    number = max((f.number for f in seen.formations.values() if f.side == seen.owners[region]), default=0) + 1
    sizes = [(str(size), f"{words.term(wording.SIZES, name)} {size}") for name, size in seen.settings.sizes.items()]
    return {
        "number": forms.IntegerField(label=say("Its number"), min_value=0, max_value=10**6, initial=number),
        "type": choice_field(say("Type"), [(each, words.term(wording.TYPES, each)) for each in TYPES]),
        "size": choice_field(say("Size"), sizes),
        "officer": text_field(say("Officer"), 80, required=False),
    }


def _form(edit: str, words: Wording, region: str, sent: Any = None) -> forms.Form:
    form = forms.Form(sent, label_suffix="")
    form.fields.update(_fields(edit, words, region))
    return form


@work_page(drafts.KIND)
def editor(opened: Opened) -> HttpResponse:
    request, region = opened.request, opened.request.GET.get("region", "")
    position = drafts.position_of(opened.work)
    words, errors, failed = Wording(view(position), language()), [], {}
    if request.method == "POST":
        edit = request.POST.get("edit", "")
        try:
            if edit not in _EDITS or (edit != "add" and region not in position.owners):
                raise refusal(Message("it has changed since you opened this page; open it again"))
            failed[edit] = form = _form(edit, words, region, request.POST)
            if form.is_valid():
                chosen = making.next_region(position) if edit == "add" else region
                drafts.change(opened.work, lambda it: _EDITS[edit](it, region, form.cleaned_data), opened.work.version)
                return redirect(opened.url(region=None if edit == "remove" else chosen))
            errors = [str(each) for found in form.errors.values() for each in found]
        except InputError as error:
            errors = causes(error)
    region = region if region in position.owners else ""
    context: dict[str, Any] = {"errors": errors, "scene": json.dumps(_scene(opened, words, region))}
    context |= _region_panel(words, region, failed) if region else _overview(opened, position, words)
    context |= {"undo": works.can_step(opened.work, -1), "redo": works.can_step(opened.work, 1)}
    context |= {"owners": [(side, words.side(side)) for side in (*position.sides, NEUTRAL)]}
    template = "maker/panel.html" if "X-Panel" in request.headers else "maker/editor.html"
    return opened.render(template, opened.work.name, 400 if errors else 200, **context)


def _region_panel(words: Wording, region: str, failed: dict[str, forms.Form]) -> dict[str, Any]:
    here = [f for f in words.view.formations.values() if f.region == region]
    owned = words.view.owners[region] != NEUTRAL
    return {
        "region": region,
        "heading": words.region(region),
        "region_form": failed.get("region") or _form("region", words, region),
        "place_form": (failed.get("place") or _form("place", words, region)) if owned else None,
        "formations": [(f.key, words.formation(f.key), words.kind(f), f.officer or "") for f in here],
    }


def _overview(opened: Opened, position: Position, words: Wording) -> dict[str, Any]:
    findings = [
        (language().show(what), [(opened.url(region=name), words.region(name)) for name in names])
        for what, names in making.survey(position)
    ]
    for side in (side for side, regions in position.occupied.items() if position.owners and not regions):
        findings.append((say("{side}: no formation yet", side=words.side(side)), []))
    return {
        "findings": findings,
        "counts": {"regions": len(position.owners), "formations": len(position.formations)},
        "turn": words.open_turn(),
        "seas": [(opened.url("sea", sea=sea.id), words.name(sea) or sea.id) for sea in position.map.seas.values()],
        "has_picture": works.has_file(opened.work, "image"),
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
            **{kind: [other for other in getattr(region, kind) if other > name] for kind in making.LINKS},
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
    image = opened.url("image") if "image" in artwork else None
    return JsonResponse({"frame": works.data_of(opened.work)["frame"], "shapes": shapes, "image": image})


@work_page(drafts.KIND)
def image(opened: Opened) -> HttpResponse:
    if not (content := works.files_of(opened.work, "image").get("image")):
        raise Http404
    return HttpResponse(content, pictures.media_type(content))
