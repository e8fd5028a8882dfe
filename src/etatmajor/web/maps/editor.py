"""The map's editor. Each click is one small edit, sent as a form. The reply is the panel, with all to be drawn."""

import json
from collections import Counter

from django.http import Http404, HttpResponse, JsonResponse

from etatmajor.campaign import NEUTRAL, Formation
from etatmajor.campaign.editing.map import LINKS
from etatmajor.campaign.model.calendar import turns_until
from etatmajor.core import id_order, is_number
from etatmajor.formats import pictures
from etatmajor.formats.campaign.atlas import make_atlas
from etatmajor.reports.campaign.map import style
from etatmajor.reports.campaign.map.geometry import Chart, area
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.documents import storage
from etatmajor.store.documents.maps import ARTWORK, DraftMap
from etatmajor.web.common.conflicts import seen_json
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.editing import Shown, editor_reply
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, language, make_form, say
from etatmajor.web.maps.actions import ACTIONS, formation_fields, owner_field, region_fields


@document_page(DraftMap)
def editor(opened: Opened[DraftMap]) -> HttpResponse:
    def show(draft: DraftMap, form: Form) -> Shown:
        words, regions = Wording(draft.view, language()), draft.view.owners
        newest = max(filter(is_number, regions), key=id_order, default="")
        region = newest if form["do"] == "add" else form["region"] if form["region"] in regions else ""
        context = {"scene": json.dumps(_scene(opened, words, region)), "owners": owner_field(draft.view).choices}
        context |= _region_panel(draft, words, region) if region else _overview(opened, draft, words)
        return Shown("maps/panel.html", context)

    return editor_reply(opened, ACTIONS, show, "maps/editor.html")


def _region_panel(draft: DraftMap, words: Wording, region: str) -> Data:
    here = [f for f in words.view.order_of_battle.values() if f.region == region]
    fields = region_fields(words.view, region)
    owned = words.view.owners[region] != NEUTRAL
    return {
        "region": region,
        "owner": words.view.owners[region],
        "findings": [
            words.language.show(what) for what, names in draft.findings(of_formations=True) if region in names
        ],
        "straits": [words.name_or_id(each) for each in words.view.map.straits.values() if region in each.shores],
        "heading": words.region(region),
        "region_form": make_form(fields),
        "seen": seen_json(fields),
        "place_form": make_form(formation_fields(words.view, region), auto_id="formation_%s") if owned else None,
        "formations": [(f.key, f"{words.side(f.side)} {f.number}", _kind(f, words), f.officer or "") for f in here],
    }


def _kind(formation: Formation, words: Wording) -> str:
    if not formation.arrives:
        return words.kind(formation)
    turn = turns_until(words.view.date, formation.arrives, words.view.settings.turn_days)
    return say("{kind}, arrives in turn {turn}", kind=words.kind(formation), turn=max(2, turn))


def _overview(opened: Opened[DraftMap], draft: DraftMap, words: Wording) -> Data:
    seen = draft.view
    findings = [
        (language().show(what), [(opened.url(region=name), words.region(name)) for name in names])
        for what, names in draft.findings()
    ]
    present = {formation.side for formation in seen.formations.values()}
    for side in (side for side in seen.sides if seen.owners and side not in present):
        findings.append((say("{side}: no formation yet", side=words.side(side)), []))
    return {
        "findings": findings,
        "counts": {"regions": len(seen.owners), "formations": len(seen.formations)},
        "turn": words.open_turn(),
        "seas": [(opened.url("sea", sea=sea.id), words.name_or_id(sea)) for sea in seen.map.seas.values()],
        "straits": [
            (opened.url("strait", strait=each.id), words.name_or_id(each)) for each in seen.map.straits.values()
        ],
    }


def _scene(opened: Opened[DraftMap], words: Wording, selected: str) -> Data:
    seen = words.view
    colours = {side: colour.counter for side, colour in style.side_colours(seen).items()}
    inks = {side: colour.ink for side, colour in style.side_colours(seen).items()}
    counts = Counter(f.region for f in seen.formations.values())
    regions = {
        name: {
            "at": region.at,
            "title": words.region(name),
            "name": words.name(region),
            "fill": colours.get(seen.owners[name], style.NEUTRAL_LAND),
            "ink": inks.get(seen.owners[name], "#000"),
            "port": region.port,
            "objective": name in seen.settings.objectives,
            "formations": counts[name],
            **{kind: [other for other in getattr(region, kind) if other > name] for kind in LINKS},
        }
        for name, region in seen.map.regions.items()
    }
    return {"regions": regions, "selected": selected, "address": opened.url(), "writes": opened.writes}


@document_page(DraftMap)
def backdrop(opened: Opened[DraftMap]) -> HttpResponse:
    """What no edit changes: the frame, and each outline with a point inside it."""
    draft, artwork = opened.read(), storage.files_of(opened.work, *ARTWORK)
    atlas = make_atlas(draft.view.map, artwork)
    shapes = {
        name: {"polygons": polygons, "at": shape.representative_point().coords[0]}
        for name, polygons in atlas.regions.items()
        if not (shape := area(polygons)).is_empty
    }
    image = opened.url("picture") if "image" in artwork else None
    # Release 1.0 stored the frame of a photograph as it was before being turned upright.
    frame = [0, 0, *atlas.size] if atlas.size else draft.frame
    chart = Chart(draft.view.map, atlas) if shapes.keys() > draft.view.owners.keys() and draft.view.owners else None
    focus = list(map(float, chart.bounds(None))) if chart else frame
    return JsonResponse({"frame": frame, "focus": focus, "shapes": shapes, "image": image})


@document_page(DraftMap)
def picture(opened: Opened[DraftMap]) -> HttpResponse:
    if not (content := storage.files_of(opened.work, "image").get("image")):
        raise Http404
    return HttpResponse(content, pictures.media_type(content))
