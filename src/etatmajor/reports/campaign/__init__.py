"""The campaign for people. Everything here takes a `View`, so that a side is told only what it may see.

The map and the folder of reports are in `map` and `folder`, which are slower to import.
"""

from etatmajor.reports.campaign.data import to_json
from etatmajor.reports.campaign.report import report, summary

__all__ = ["report", "summary", "to_json"]
