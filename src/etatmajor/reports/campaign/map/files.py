"""The maps of a folder of reports, as SVG and as PNG. A second process paints while this one lays out."""

from collections.abc import Callable, Generator, Iterator, Mapping
from functools import partial

from etatmajor.campaign import Atlas
from etatmajor.core.shared_work import SharedWork
from etatmajor.reports.campaign.map import png
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.reports.campaign.map.labels import usual_signs
from etatmajor.reports.campaign.map.picture import draw
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.notes import passed_on, with_notes
from etatmajor.reports.raster.painter import Painter
from etatmajor.reports.raster.series import Series, paint, typeset_ahead

_MOST_REGIONS_SHARED = 1000


def map_files(
    readers: Mapping[str, Wording],
    atlas: Atlas,
    fronts: Mapping[str, str | None],
    width: int | None,
    progress: Callable[[int, int], None],
) -> Iterator[tuple[str, str | bytes]]:
    """`readers` are by folder, and `fronts` by file name."""
    game_map, done = next(iter(readers.values())).view.map, list[str]()

    def svgs(name: str, canvas: Canvas) -> Generator[tuple[str, str], None, Series]:
        drawings = [draw(canvas, words) for words in readers.values()]
        yield from ((f"{folder}/{name}.svg", each.svg) for folder, each in zip(readers, drawings, strict=True))
        canvas.forget()
        return png.series(drawings, png.scale_of(drawings[0], width))

    def pngs(name: str, painted: list[bytes]) -> Iterator[tuple[str, bytes]]:
        yield from zip((f"{folder}/{name}.png" for folder in readers), painted, strict=True)
        done.append(name)
        progress(len(done) * len(readers), len(fronts) * len(readers))

    if len(fronts) == 1 or atlas.image or len(game_map.regions) > _MOST_REGIONS_SHARED:  # one canvas may take 400 MB
        chart = Chart(game_map, atlas)
        for name, front in fronts.items():
            yield from pngs(name, paint((yield from svgs(name, Canvas(chart, front))), Painter()))
        return

    with SharedWork(painter := Painter()) as shared:
        # The other process has time for these before the first map is laid out.
        signs = set() if width else set().union(*map(usual_signs, readers.values()))
        shared.add(None, partial(with_notes, typeset_ahead, signs))
        chart = Chart(game_map, atlas)
        for name in _in_order(chart, fronts):
            shared.add(name, partial(with_notes, paint, (yield from svgs(name, Canvas(chart, fronts[name])))))
        painter.sprites |= passed_on(*shared.result(None))
        for name, made in shared.results():
            yield from pngs(name, passed_on(*made))


def _in_order(chart: Chart, fronts: Mapping[str, str | None]) -> list[str]:
    """The largest first, so that both processes end together. But the whole map is slow to lay out, and goes second."""

    def area(name: str) -> float:
        left, top, right, bottom = chart.bounds(fronts[name])
        return (right - left) * (bottom - top)

    whole, largest, *others = sorted(fronts, key=area, reverse=True)
    return [largest, whole, *others]
