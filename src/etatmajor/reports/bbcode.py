"""A document as BBCode, in the few tags that phpBB and Forumactif both have."""

from collections.abc import Iterable, Sequence

from etatmajor.reports.document import Block, Bullets, Document, Grid, Heading, Paragraph, Picture, Verbatim, printable


def to_bbcode(document: Document) -> str:
    """For a forum, with every text escaped."""
    return "\n\n".join(filter(None, map(_block, document))) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            # No [size]: it counts in percent on one forum and in pixels on another.
            title = _escape(text.upper() if level == 1 else text)
            return f"[b][u]{title}[/u][/b]" if level <= 2 else f"[b]{title}[/b]"
        case Paragraph(text):
            return _escape(text)
        case Bullets(items):
            return _list(map(_escape, items))
        case Grid(header, rows):
            return _list(_row(header, row) for row in rows)  # phpBB has no tables
        case Verbatim(lines):
            return "[code]" + "\n".join(map(_escape, lines)) + "[/code]"
        case Picture():
            return ""  # a forum needs an address, which only the poster has


def _list(items: Iterable[str]) -> str:
    return "[list]\n" + "".join(f"[*]{item}\n" for item in items) + "[/list]"


def _row(header: Sequence[str], row: Sequence[str]) -> str:
    named = len(header) > 2
    cells = [f"[i]{_escape(name)}[/i] " * named + _escape(cell) for name, cell in zip(header, row, strict=True) if cell]
    return f"[b]{_escape(row[0])}[/b] — {' · '.join(cells[bool(row[0]) :])}"


def _escape(text: str) -> str:
    """BBCode has no escape, so a zero-width space breaks what would be a tag. Some forums allow HTML too."""
    return printable(text).replace("[", "[\u200b").replace("<", "<\u200b")
