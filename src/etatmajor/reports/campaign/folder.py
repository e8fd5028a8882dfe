"""The folder of reports: one for the umpire, and one for each side."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import copy_context

from etatmajor.campaign import Atlas, View, odds
from etatmajor.campaign.legal_moves import known_position
from etatmajor.core.memory import Budget, share_heap
from etatmajor.reports.bbcode import bbcode_posts, to_bbcode
from etatmajor.reports.campaign.by_dice import odds_report
from etatmajor.reports.campaign.map import legend, png
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.reports.campaign.map.picture import Drawing, draw
from etatmajor.reports.campaign.map_choice import ALL_MAPS, MapChoice
from etatmajor.reports.campaign.order_form import order_form
from etatmajor.reports.campaign.report import Annex, whole_report
from etatmajor.reports.campaign.sheets import commanders_sheet
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Document, Picture, printable
from etatmajor.reports.language import Language
from etatmajor.reports.markdown import to_markdown
from etatmajor.reports.raster.painter import Painter

_PIXELS_AT_ONCE = 31_000_000
_MOST_REGIONS_AT_ONCE = 1000


def report_folder(
    views: list[View],
    atlas: Atlas,
    language: Language,
    annex: Callable[[Wording], Annex | None] = lambda _: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    choice: MapChoice = ALL_MAPS,
) -> Iterator[tuple[str, str | bytes]]:
    """Each file's path in the folder, and its content. They come as they are made, since all may not fit in memory.

    Each view's files are made from that view alone, and from its annex. `progress` is told how many maps are done.
    """
    readers = {view.side or "umpire": Wording(view, language) for view in views}
    fronts = _fronts(views[0], choice)
    chart = Chart(views[0].map, atlas) if fronts else None
    alone = atlas.image or len(views[0].map.regions) > _MOST_REGIONS_AT_ONCE  # one such canvas takes 400 MB
    painter, budget = Painter(), Budget(_PIXELS_AT_ONCE)
    waiting: deque[tuple[str, Future[list[bytes]]]] = deque()

    def paint(drawings: list[Drawing]) -> list[bytes]:
        scale, (width, height) = png.scale_of(drawings[0], choice.width), drawings[0].size
        with budget.taking(width * height * scale**2):
            return png.pngs(drawings, scale, None if alone else painter)

    def painted(begun: int, most_left: int) -> Iterator[tuple[str, bytes]]:
        while waiting and (len(waiting) > most_left or waiting[0][1].done()):
            name, made = waiting.popleft()
            yield from zip((f"{folder}/{name}.png" for folder in readers), made.result(), strict=True)
            progress((begun - len(waiting)) * len(views), len(fronts) * len(views))

    share_heap()
    with ExitStack() as ending:
        pool = ThreadPoolExecutor(2)  # typst, numpy and Pillow let other threads run
        ending.callback(pool.shutdown, cancel_futures=True)  # after Ctrl+C, no further map is begun
        order = list(fronts)
        order[:2] = order[1::-1]  # a front first, so that the painters have work while the whole map is laid out
        for begun, name in enumerate(order, 1):
            assert chart
            canvas = Canvas(chart, fronts[name])
            drawings = [draw(canvas, words) for words in readers.values()]
            waiting.append((name, pool.submit(copy_context().run, paint, drawings)))
            yield from ((f"{folder}/{name}.svg", each.svg) for folder, each in zip(readers, drawings, strict=True))
            canvas.forget()
            yield from painted(begun, 0 if alone else len(fronts))
        for folder, words in readers.items():
            maps = [Picture(f"{name}.png", legend.title(front, words)) for name, front in fronts.items()]
            yield from ((f"{folder}/{name}", text) for name, text in texts(words, maps, annex(words)).items())
        yield from painted(len(fronts), 0)


def _fronts(view: View, choice: MapChoice) -> dict[str, str | None]:
    """By file name: the whole map, then each front if there are several. A result has only the front of its battle."""
    if choice.which == "none":
        return {}
    fronts = sorted({region.front for region in view.map.regions.values()})
    names = _file_names(fronts) if len(fronts) > 1 and choice.which == "all" else {}
    shown = [front for front in names if not view.settled or front == view.map.regions[view.settled.region].front]
    return {"map": None} | {f"map-{names[front]}": front for front in shown}


def texts(words: Wording, maps: list[Picture], annex: Annex | None = None) -> dict[str, str]:
    view = words.view
    files = _both("report", whole_report(view, words.language, maps, annex))
    if view.side:
        return files | {"order-form.txt": "".join(f"{printable(line)}\n" for line in order_form(view.side, words))}
    names = _file_names(sheet.id for sheet in view.battles)
    for sheet in view.battles:
        # The umpire's view holds both sides' strengths, so these odds are exact.
        rolled = odds_report(sheet, odds(known_position(view), sheet.id), words) if view.settings.by_dice else []
        files |= _both(f"battles/{sheet.date}_{names[sheet.id]}", commanders_sheet(sheet, words) + rolled)
    return files


def _both(name: str, document: Document) -> dict[str, str]:
    posts = bbcode_posts(document)
    if len(posts) == 1:
        return {f"{name}.md": to_markdown(document), f"{name}.bbcode": posts[0]}
    parts = {f"{name}.part{number}.bbcode": post for number, post in enumerate(posts, 1)}
    return {f"{name}.md": to_markdown(document), f"{name}.bbcode": to_bbcode(document), **parts}


def _file_names(names: Iterable[str]) -> dict[str, str]:
    """A safe and distinct file name for each of a user's names."""
    safe: dict[str, str] = {}
    for name in names:
        plain = re.sub(r"[^\w-]+", "-", name.lower())[-60:]
        safe[name] = f"{plain}.{len(safe)}" if plain in safe.values() else plain
    return safe
