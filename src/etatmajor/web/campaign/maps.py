"""The layers of the map that a page draws. Drawing is slow enough to be worth keeping, and doing ahead."""

import gzip
import json
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import shapely
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.safestring import mark_safe

from etatmajor.campaign import View
from etatmajor.reports.campaign import downloads
from etatmajor.reports.campaign.map import layers
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.cutout import cutout as draw_cutout
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.reports.campaign.map.owners import thumbnail
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.store.club import records
from etatmajor.store.club.models import Schedule
from etatmajor.store.club.solo.scenarios import Scenario
from etatmajor.store.club.story import reading
from etatmajor.store.club.viewer import Viewer, viewing
from etatmajor.store.drawing import draw
from etatmajor.store.ledger import eventful_turns, services
from etatmajor.web.campaign.cache import kept_picture, lru_cache, one_maker
from etatmajor.web.campaign.past_turns import recap_of, turn_of
from etatmajor.web.campaign.visit import ANYONE, READERS, Visit, campaign_page
from etatmajor.web.common.pages import download, language

T = TypeVar("T")

_MOST_AHEAD = 5  # campaigns
_MOST_KEPT, _KEPT_BYTES = 300, 120 * 2**20
_BYTES_A_POINT = 250  # in the atlas, the chart and the canvas


def _weight(value: object) -> int:
    """About how many bytes it holds. No value is too heavy to keep, since it would then be drawn at every request."""
    size = len(value) if isinstance(value, bytes) else 0
    if isinstance(value, Canvas):
        points = shapely.get_num_coordinates([value.chart.land, *value.chart.shapes.values()]).sum()
        size = len(value.chart.atlas.image or "") + value.width * value.height // 4 + _BYTES_A_POINT * int(points)
    return min(max(size, _KEPT_BYTES // _MOST_KEPT), _KEPT_BYTES // 2)


_cache = lru_cache(_KEPT_BYTES, _weight, megabytes=_KEPT_BYTES / 2**20)
_of_scans = one_maker(lru_cache(40))
_drawn_ahead = lru_cache(100)
_drawing = threading.RLock()  # shapes are prepared in place, so one thread draws at a time


def drawn(key: Hashable, make: Callable[[], T]) -> T:
    def draw_once() -> T:
        with _drawing:  # another thread may have drawn it while this one waited
            return _cache(key, make)

    return _cache(key, draw_once)


def of_the_map(viewer: Viewer, key: Hashable, quickly: Callable[[Canvas], T], from_scan: Callable[[], T]) -> T:
    """A small drawing that shows the map's own picture. Decoding that takes too long to hold up the other drawings."""
    if viewer.has_picture:
        return _of_scans(key, from_scan)
    return drawn(key, lambda: quickly(canvas_of(viewer)))


def canvas_of(viewer: Viewer) -> Canvas:
    return drawn(viewer.map_key, lambda: Canvas(Chart(viewer.now.map, viewer.atlas()), None))


def packed(content: object) -> bytes:
    return gzip.compress((content if isinstance(content, str) else json.dumps(content)).encode(), 5, mtime=0)


def _fixed(viewer: Viewer, name: str, code: str) -> bytes:
    makers = {
        "under.svg": lambda canvas: layers.under_the_regions(canvas, code),
        "over.svg": layers.over_the_regions,
        "shapes.json": layers.region_shapes,
    }
    if name not in makers:
        raise Http404
    lettering = code if name == "under.svg" else ""  # the other layers have no words
    return drawn((viewer.map_key, name, lettering), lambda: packed(makers[name](canvas_of(viewer))))


def _pieces(viewer: Viewer, seen: Callable[[], View], code: str, frame: Hashable = None) -> bytes:
    def make() -> bytes:
        return packed(layers.pieces(canvas_of(viewer), Wording(seen(), Language(code))))

    return drawn((viewer.view_key, code, frame), make)


def packed_reply(request: HttpRequest, content: bytes, name: str, max_age: int = 0) -> HttpResponse:
    kind = "image/svg+xml" if name.endswith(".svg") else "application/json"
    headers = {"Cache-Control": f"private, max-age={max_age}"} if max_age else {}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(gzip.decompress(content), kind, headers=headers)
    return HttpResponse(content, kind, headers=headers | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})


@campaign_page(ANYONE)
def fixed_layer(visit: Visit, name: str) -> HttpResponse:
    return packed_reply(visit.request, _fixed(visit.viewer, name, language().code), name, max_age=3600)


def thumbnail_reply(request: HttpRequest, scenario: Scenario) -> HttpResponse:
    def make() -> bytes:
        return packed(thumbnail(Canvas(Chart(scenario.view.map, scenario.atlas()), None), scenario.view))

    return packed_reply(request, drawn(("thumbnail", scenario.key, scenario.version), make), ".svg", max_age=3600)


@campaign_page(ANYONE)
def campaign_thumbnail(visit: Visit) -> HttpResponse:
    """Who holds what, and where the battles are. It is the same for every reader."""
    viewer = visit.viewer
    content = drawn(("thumbnail", viewer.view_key[:2]), lambda: packed(thumbnail(canvas_of(viewer), viewer.now)))
    return packed_reply(visit.request, content, ".svg", max_age=60)


@campaign_page(ANYONE)
def pieces(visit: Visit) -> HttpResponse:
    """The present position or, with `turn`, that turn's moves; with `step` too, one frame of its replay.

    With `recap`, the present position of a solo game has the moves that led to it.
    """
    viewer, asked = visit.viewer, visit.request.GET
    if "recap" in asked and viewer.solo and (latest := recap_of(visit)):
        return packed_reply(
            visit.request, _pieces(viewer, lambda: latest.whole, language().code, "recap"), "pieces.json"
        )
    turn, step = turn_of(visit) if "turn" in asked else None, asked.get("step", "")

    def seen() -> View:
        if turn is None:
            return viewer.now
        whole, frames = records.replay(viewer, turn)
        numbered = {str(number): frame.view for number, frame in enumerate(frames)} | {"": whole}
        if step not in numbered:
            raise Http404
        return numbered[step]

    return packed_reply(visit.request, _pieces(viewer, seen, language().code, turn and (turn, step)), "pieces.json")


@campaign_page(READERS)
def picture(visit: Visit) -> HttpResponse:
    """The framed map, whole or for a front, to post on a forum. One who sees everything may ask for a side's."""
    viewer, turn, asked = visit.viewer, turn_of(visit), visit.request.GET
    front, side = asked.get("front") or None, viewer.side or asked.get("side") or None
    fronts = {region.front for region in viewer.now.map.regions.values()}
    if front not in (None, *fronts) or side not in (None, *viewer.now.sides):
        raise Http404

    def make() -> bytes:
        return draw(downloads.map_png, visit.wording(records.turn_view(viewer, turn, side)), viewer.artwork(), front)

    png = kept_picture((viewer.view_key[:2], side, language().code, "map", turn, front), make)
    return download(png, f"{turn}-{side or 'umpire'}-{front or 'map'}.png", "image/png")


@campaign_page(ANYONE)
def cutout(visit: Visit, region: str) -> HttpResponse:
    """The map about a region, as it is now or, with `turn`, as that turn left it. It is the same for every reader."""
    viewer, asked = visit.viewer, visit.request.GET.get("turn")
    turn = next((each for each in records.past_turns(viewer) if str(each) == asked), None)
    if region not in viewer.now.map.regions:
        raise Http404

    def words() -> Wording:
        return visit.wording(records.public_turn(viewer, turn) if turn else viewer.now)

    content = of_the_map(
        viewer,
        (viewer.view_key[:2], language().code, region, turn),
        lambda canvas: packed(draw_cutout(canvas.chart, region, words())),
        lambda: packed(draw(downloads.cutout_svg, words(), viewer.artwork(), region)),
    )
    return packed_reply(visit.request, content, ".svg", max_age=60)


def map_context(visit: Visit, seen: View | None = None, **frame: object) -> dict[str, Any]:
    """What the template of a map needs."""
    code = language().code
    urls = {
        name.partition(".")[0]: visit.url("layer", name, lang=code) for name in ("under.svg", "over.svg", "shapes.json")
    }

    def legend() -> list[tuple[str, str]]:
        return layers.key(canvas_of(visit.viewer), visit.wording(seen or visit.viewer.now))

    key = legend() if seen else visit.cached("legend", legend)
    return {
        "layers": urls | {"pieces": visit.url("pieces", **frame)},
        "key": [(mark_safe(sign), meaning) for sign, meaning in key],
    }


def draw_ahead() -> None:
    """Have the present maps, the story and the ledger of the latest campaigns ready before anyone asks."""
    solo_last = F("campaign__solo").desc(nulls_first=True)
    for schedule in Schedule.objects.select_related("campaign").order_by(solo_last, "-pk")[:_MOST_AHEAD]:
        seats = schedule.campaign.seat_set.filter(person__language__in=LANGUAGES).select_related("person")
        for (_, code), seat in {(seat.side, seat.person.language): seat for seat in seats}.items():
            with viewing(schedule.campaign.name, seat) as viewer:
                _drawn_ahead((viewer.view_key, code), partial(_draw_layers, viewer, code))
                reading.issues(viewer)
                reading.losses(viewer)
                _read_ledger(viewer)


def _draw_layers(viewer: Viewer, code: str) -> None:
    """Once for each state, or maps too large to be all kept would be drawn over and over."""
    for name in ("shapes.json", "under.svg", "over.svg"):
        _fixed(viewer, name, code)
    _pieces(viewer, lambda: viewer.now, code)


def _read_ledger(viewer: Viewer) -> None:
    """Once for each state. The store keeps what it has decoded."""
    _cache(("ledger", viewer.view_key), lambda: [len(viewer.read(query)) for query in (services, eventful_turns)])
