"""Campaign reports and maps. Everything here takes a `View`, so that a side is told only what it may see.

Without a `language`, it is in English.
"""

from etatmajor.reports.campaign.data import view_json
from etatmajor.reports.campaign.drawing import draw_map
from etatmajor.reports.campaign.report import report_document

__all__ = ["draw_map", "report_document", "view_json"]
