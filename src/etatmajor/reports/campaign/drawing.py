"""`draw_map`. It imports the `map` package only when called, since numpy and shapely are slow to load."""

from etatmajor.campaign import Atlas, View
from etatmajor.core import Message, refusal, with_hint
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language


def draw_map(
    view: View, *, atlas: Atlas | None = None, language: Language | None = None, front: str | None = None
) -> str:
    """The map as that view knows it, in SVG: whole, or for one front. Without an atlas it is laid out automatically."""
    from etatmajor.reports.campaign.map.canvas import Canvas
    from etatmajor.reports.campaign.map.geometry import Chart
    from etatmajor.reports.campaign.map.picture import draw

    chart = Chart(view.map, atlas or Atlas())
    if front is not None and front not in chart.fronts:
        raise refusal(with_hint(Message("unknown value {value}", value=front), front, chart.fronts), "front")
    return draw(Canvas(chart, front), Wording(view, language or Language())).svg
