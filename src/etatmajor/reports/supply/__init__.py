"""The supply phase for people: documents, JSON and pictures."""

from etatmajor.reports.supply.advice import fixes_document, reach_document, threats_document, what_if_document
from etatmajor.reports.supply.canvas import Area
from etatmajor.reports.supply.data import fixes_json, reach_json, threats_json, trace_json, what_if_json
from etatmajor.reports.supply.documents import losses_document, report_document, summary_document, units_document
from etatmajor.reports.supply.pictures import draw_position, draw_reach, draw_threats, draw_trace, to_png
from etatmajor.reports.supply.sentences import messages

__all__ = [
    "Area",
    "draw_position",
    "draw_reach",
    "draw_threats",
    "draw_trace",
    "fixes_document",
    "fixes_json",
    "losses_document",
    "messages",
    "reach_document",
    "reach_json",
    "report_document",
    "summary_document",
    "threats_document",
    "threats_json",
    "to_png",
    "trace_json",
    "units_document",
    "what_if_document",
    "what_if_json",
]
