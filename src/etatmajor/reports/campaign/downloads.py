"""The site's pictures of a campaign, each made from nothing but its arguments, so that another process can draw it."""

from collections.abc import Sequence

from etatmajor.campaign import Atlas
from etatmajor.core.time_limit import time_limit
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.cutout import cutout
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.reports.campaign.map.picture import draw
from etatmajor.reports.campaign.map.png import png
from etatmajor.reports.campaign.story.animation import animation
from etatmajor.reports.campaign.story.facts import Issue, TurnSecrets
from etatmajor.reports.campaign.story.front_page import WIDTH, front_page
from etatmajor.reports.campaign.story.gazette import Gazette
from etatmajor.reports.campaign.story.sketch import Sketch
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.typeset import to_png


def map_png(words: Wording, atlas: Atlas, front: str | None) -> bytes:
    return png(draw(Canvas(Chart(words.view.map, atlas), front), words))


def cutout_svg(words: Wording, atlas: Atlas, region: str) -> str:
    return cutout(Chart(words.view.map, atlas), region, words)


def sketch(words: Wording, atlas: Atlas) -> Sketch:
    return Sketch(Canvas(Chart(words.view.map, atlas), None), words.view)


def gazette_png(words: Wording, atlas: Atlas, issue: Issue, campaign: str) -> bytes:
    return to_png(front_page(Gazette(issue, words), sketch(words, atlas), campaign), WIDTH)


def replay_gif(words: Wording, atlas: Atlas, issues: Sequence[Issue], secrets: Sequence[TurnSecrets]) -> bytes:
    drawing = sketch(words, atlas)
    with time_limit():
        return animation(drawing, issues, secrets, words)
