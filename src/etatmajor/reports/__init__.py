"""Results for people: text, Markdown, BBCode and pictures, in three languages."""

from etatmajor.reports.bbcode import to_bbcode
from etatmajor.reports.language import Language
from etatmajor.reports.markdown import to_markdown

__all__ = ["Language", "to_bbcode", "to_markdown"]
