"""The campaign map, as SVG."""

from etatmajor.reports.campaign.map.picture import draw_map

__all__ = ["draw_map"]
