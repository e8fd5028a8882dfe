"""The picture that a notebook shows for each kind of position."""

from etatmajor import campaign, skirmish, supply
from etatmajor.core.drawable import Drawable
from etatmajor.formats.campaign import read_atlas
from etatmajor.reports.campaign import draw_map
from etatmajor.reports.skirmish import draw_roster
from etatmajor.reports.supply import draw_position


def draw(value: Drawable) -> str:
    match value:
        case campaign.Position():
            return draw(campaign.view(value))
        case campaign.View():
            return draw_map(value, atlas=read_atlas(value.map))
        case supply.Position():
            return draw_position(value)
        case skirmish.Roster():
            return draw_roster(value)
    raise TypeError(f"no picture for {type(value).__name__}")
