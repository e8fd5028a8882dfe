"""Results for people: text, Markdown, BBCode and pictures, in three languages."""

from typing import TYPE_CHECKING

from etatmajor.core.lazy_imports import lazy_names
from etatmajor.reports.language import Language

if TYPE_CHECKING:
    from etatmajor.reports.bbcode import to_bbcode
    from etatmajor.reports.markdown import to_markdown
else:
    __getattr__, __dir__ = lazy_names(__name__, {"bbcode": "to_bbcode", "markdown": "to_markdown"})

__all__ = ["Language", "to_bbcode", "to_markdown"]
