"""The folder of reports: one for the umpire, and one for each side."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from etatmajor.campaign import View
from etatmajor.campaign.atlas import Atlas
from etatmajor.reports.bbcode import to_bbcode
from etatmajor.reports.campaign.form import order_form
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.chart import Chart
from etatmajor.reports.campaign.map.picture import draw
from etatmajor.reports.campaign.report import report
from etatmajor.reports.campaign.sheets import commanders_sheet
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Block, Document, Picture, printable
from etatmajor.reports.language import Language
from etatmajor.reports.markdown import to_markdown
from etatmajor.reports.typeset import to_png


def report_folder(
    views: list[View], atlas: Atlas, language: Language, annex: Callable[[Wording], Document] = lambda _: []
) -> dict[str, str | bytes]:
    """The files by their path in the folder. Each view's files are made from that view alone, and from its annex."""
    chart = Chart(views[0].map, atlas)
    canvases = {"map": Canvas(chart, None)}
    if len(chart.fronts) > 1:
        canvases |= {f"map-{name}": Canvas(chart, front) for front, name in _file_names(chart.fronts).items()}
    files: dict[str, str | bytes] = {}
    pngs: dict[str, Future[bytes]] = {}
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:  # typst lets other threads run
        for view in views:
            words, folder = Wording(view, language), view.side or "umpire"
            pictures = []
            for name, canvas in canvases.items():
                drawing = draw(canvas, words)
                files[f"{folder}/{name}.svg"] = drawing.svg
                pngs[f"{folder}/{name}.png"] = pool.submit(to_png, drawing.svg, drawing.width)
                pictures.append(Picture(f"{name}.png", drawing.title))
            files |= {f"{folder}/{name}": text for name, text in texts(words, pictures, annex(words)).items()}
    return files | {name: png.result() for name, png in pngs.items()}


def texts(words: Wording, maps: list[Picture], annex: Sequence[Block] = ()) -> dict[str, str]:
    view = words.view
    files = _both("report", report(view, words.language, maps, annex))
    if view.side:
        return files | {"order-form.txt": "".join(f"{printable(line)}\n" for line in order_form(view.side, words))}
    names = _file_names(sheet.id for sheet in view.battles)
    for sheet in view.battles:
        files |= _both(f"battles/{sheet.date}_{names[sheet.id]}", commanders_sheet(sheet, words))
    return files


def _both(name: str, document: Document) -> dict[str, str]:
    return {f"{name}.md": to_markdown(document), f"{name}.bbcode": to_bbcode(document)}


def _file_names(names: Iterable[str]) -> dict[str, str]:
    """A safe and distinct file name for each of a user's names."""
    safe: dict[str, str] = {}
    for name in names:
        plain = re.sub(r"[^\w-]+", "-", name.lower())[-60:]
        safe[name] = f"{plain}.{len(safe)}" if plain in safe.values() else plain
    return safe
