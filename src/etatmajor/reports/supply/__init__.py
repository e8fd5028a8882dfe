"""The supply phase for people: its report, JSON and pictures. Without a `language`, they are in English."""

from typing import TYPE_CHECKING

from etatmajor.core.lazy_imports import lazy_names

if TYPE_CHECKING:
    from etatmajor.reports.supply.data import trace_json
    from etatmajor.reports.supply.documents import report_document
    from etatmajor.reports.supply.logistics.bill import bill_document, bill_json
    from etatmajor.reports.supply.logistics.haul import haul_document, haul_json
    from etatmajor.reports.supply.pictures import (
        draw_bill,
        draw_haul,
        draw_position,
        draw_reach,
        draw_threats,
        draw_trace,
        to_png,
    )
    from etatmajor.reports.supply.sentences import messages
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "data": "trace_json",
            "documents": "report_document",
            "logistics.bill": "bill_document bill_json",
            "logistics.haul": "haul_document haul_json",
            "pictures": "draw_bill draw_haul draw_position draw_reach draw_threats draw_trace to_png",
            "sentences": "messages",
        },
    )

__all__ = [
    "bill_document",
    "bill_json",
    "draw_bill",
    "draw_haul",
    "draw_position",
    "draw_reach",
    "draw_threats",
    "draw_trace",
    "haul_document",
    "haul_json",
    "messages",
    "report_document",
    "to_png",
    "trace_json",
]
