"""The layers of the map that a page draws. Drawing is slow enough to be worth keeping, and doing ahead."""

import gzip
import json
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from django.http import Http404, HttpResponse
from django.utils.safestring import mark_safe

from etatmajor import store
from etatmajor.campaign import View, view
from etatmajor.reports.campaign.map import layers
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.reports.campaign.map.picture import draw
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.reports.typeset import to_png
from etatmajor.store.campaigns import atlas_of
from etatmajor.store.club.models import Schedule
from etatmajor.web.campaign.cache import Memory
from etatmajor.web.campaign.past_turns import turn_frames, turn_of
from etatmajor.web.campaign.visit import ANYONE, READERS, Visit, campaign_page
from etatmajor.web.common.pages import download, language

T = TypeVar("T")

_MOST_AHEAD = 5  # campaigns
_kept = Memory(300)
_drawing = threading.RLock()  # shapes are prepared in place, so one thread draws at a time


def _remember(key: Hashable, make: Callable[[], T]) -> T:
    def draw_once() -> T:
        with _drawing:  # another thread may have drawn it while this one waited
            return _kept.recall(key, make)

    return _kept.recall(key, draw_once)


def _map_key(journal: store.Journal) -> str:
    """No edit changes the map itself, so the first state stands for it. This key never leaves the server."""
    return journal.entry(1).state


def canvas_of(journal: store.Journal) -> Canvas:
    return _remember(_map_key(journal), lambda: Canvas(Chart(journal.position.map, atlas_of(journal)), None))


def _packed(content: object) -> bytes:
    return gzip.compress((content if isinstance(content, str) else json.dumps(content)).encode(), 5, mtime=0)


def _fixed(journal: store.Journal, name: str, code: str) -> bytes:
    makers = {
        "under.svg": lambda canvas: layers.under_the_regions(canvas, code),
        "over.svg": layers.over_the_regions,
        "shapes.json": layers.region_shapes,
    }
    if name not in makers:
        raise Http404
    lettering = code if name == "under.svg" else ""  # the other layers have no words
    return _remember((_map_key(journal), name, lettering), lambda: _packed(makers[name](canvas_of(journal))))


def _pieces(
    journal: store.Journal, seen: Callable[[], View], reader: str | None, code: str, frame: Hashable = None
) -> bytes:
    def make() -> bytes:
        return _packed(layers.pieces(canvas_of(journal), Wording(seen(), Language(code))))

    return _remember((journal.last.state, journal.last.head, journal.name, reader, code, frame), make)


def _reply(visit: Visit, packed: bytes, name: str) -> HttpResponse:
    kind = "image/svg+xml" if name.endswith(".svg") else "application/json"
    if "gzip" not in visit.request.headers.get("Accept-Encoding", ""):
        return HttpResponse(gzip.decompress(packed), kind)
    return HttpResponse(packed, kind, headers={"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})


@campaign_page(ANYONE)
def fixed_layer(visit: Visit, name: str) -> HttpResponse:
    response = _reply(visit, _fixed(visit.journal, name, language().code), name)
    response["Cache-Control"] = "private, max-age=3600"
    return response


@campaign_page(ANYONE)
def pieces(visit: Visit) -> HttpResponse:
    """The present position or, with `turn`, that turn's moves; with `step` too, one frame of its replay."""
    viewer, asked = visit.viewer, visit.request.GET
    turn, step = turn_of(visit) if "turn" in asked else None, asked.get("step", "")

    def seen() -> View:
        if turn is None:
            return viewer.now
        whole, frames = turn_frames(visit, turn)
        numbered = {str(number): frame.view for number, frame in enumerate(frames)} | {"": whole}
        if step not in numbered:
            raise Http404
        return numbered[step]

    return _reply(
        visit, _pieces(visit.journal, seen, viewer.side, language().code, turn and (turn, step)), "pieces.json"
    )


@campaign_page(READERS)
def picture(visit: Visit) -> HttpResponse:
    """The framed map, whole or for a front, to post on a forum. One who sees everything may ask for a side's."""
    turn, asked = turn_of(visit), visit.request.GET
    front, side = asked.get("front") or None, visit.viewer.side or asked.get("side") or None
    chart = canvas_of(visit.journal).chart
    if front not in (None, *chart.fronts) or side not in (None, *visit.viewer.now.sides):
        raise Http404
    words = visit.wording(view(store.outcome_at(visit.journal, turn), side))
    with _drawing:
        drawing = draw(Canvas(chart, front), words)
    name = f"{turn}-{side or 'umpire'}-{front or 'map'}.png"
    return download(to_png(drawing.svg, drawing.width), name, "image/png")


def map_context(visit: Visit, seen: View | None = None, **frame: object) -> dict[str, Any]:
    """What the template of a map needs."""
    code = language().code
    urls = {
        name.partition(".")[0]: visit.url("layer", name, lang=code) for name in ("under.svg", "over.svg", "shapes.json")
    }

    def legend() -> list[tuple[str, str]]:
        return layers.key(canvas_of(visit.journal), visit.wording(seen or visit.viewer.now))

    key = legend() if seen else visit.recall("legend", legend)
    return {
        "layers": urls | {"pieces": visit.url("pieces", **frame)},
        "key": [(mark_safe(sign), meaning) for sign, meaning in key],
    }


def draw_ahead() -> None:
    """Have the present maps of the latest campaigns ready before anyone asks."""
    for schedule in Schedule.objects.select_related("campaign").order_by("-pk")[:_MOST_AHEAD]:
        codes = set(schedule.campaign.seat_set.values_list("person__language", flat=True)).intersection(LANGUAGES)
        with store.reading(schedule.campaign.name) as journal:
            for code in sorted(codes):
                for name in ("shapes.json", "under.svg", "over.svg"):
                    _fixed(journal, name, code)
                for side in (None, *journal.position.sides):
                    _pieces(journal, lambda: view(journal.position, side), side, code)  # noqa: B023 (used at once)
