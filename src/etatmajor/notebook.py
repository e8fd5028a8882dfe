"""The picture that a notebook shows for each kind of position."""

from etatmajor import campaign
from etatmajor.core.drawable import Drawable
from etatmajor.formats.campaign import read_atlas
from etatmajor.reports.campaign.map import draw_map


def draw(value: Drawable) -> str:
    match value:
        case campaign.Position():
            return draw(campaign.view(value))
        case campaign.View():
            return draw_map(value, read_atlas(value.map))
    raise TypeError(f"no picture for {type(value).__name__}")
