"""A document as Markdown."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from etatmajor.reports.direction import isolated
from etatmajor.reports.document import Block, Bullets, Document, Grid, Heading, Paragraph, Picture, Verbatim, printable

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "~": "&#126;"})


def to_markdown(document: Document) -> str:
    """With every text escaped."""
    return "\n\n".join(_block(block) for block in document) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_escape(text)}"
        case Paragraph(text):
            return _line(text)
        case Bullets(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case Grid(header, rows):
            return "\n".join([_row(header), "|" + "---|" * len(header), *map(_row, rows)])
        case Verbatim(lines):
            text = "\n".join(map(printable, lines))
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}\n{text}\n{fence}"
        case Picture(file, caption):
            return f"![{_escape(caption)}]({quote(file)})"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_escape, cells))} |"


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|#]", r"\\\g<0>", isolated(printable(text).strip())).translate(_ENTITIES)


def _line(text: str) -> str:
    """Escaped text that cannot start a list or a rule either."""
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+]))", r"\1\\", _escape(text))
