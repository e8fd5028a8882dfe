"""A document as BBCode, in the few tags that phpBB and Forumactif both have."""

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from etatmajor.reports.direction import isolated
from etatmajor.reports.document import Block, Bullets, Document, Grid, Heading, Paragraph, Picture, Verbatim, printable

POST_LIMIT = 60_000  # phpBB's default for the characters of a post


def to_bbcode(document: Document) -> str:
    """For a forum, with every text escaped."""
    return "\n\n".join(filter(None, map(_block, document))) + "\n"


def bbcode_posts(document: Document, limit: int = POST_LIMIT) -> list[str]:
    """The same text, as one post if it fits. Otherwise each post is numbered, and closes every tag that it opens."""
    if _length(whole := to_bbcode(document)) <= limit:
        return [whole]
    first = document[0]
    title = _escape(first.text[: limit // 60]) + " " if isinstance(first, Heading) else ""
    room = limit - _length(f"[b]{title}(9999/9999)[/b]\n\n\n")
    posts: list[list[str]] = [[]]
    used = headings = 0
    for block in document:
        for text in _pieces(block, room // 2):
            if used + _length(text) > room:
                # Headings go with what follows them.
                kept = posts[-1][len(posts[-1]) - headings :]
                kept = kept if sum(map(_length, [*kept, text])) <= room else []
                posts[-1:] = [posts[-1][: len(posts[-1]) - len(kept)], kept]
                used, headings = sum(map(_length, kept)), len(kept)
            posts[-1].append(text)
            used, headings = used + _length(text), headings + 1 if isinstance(block, Heading) else 0
    return [
        f"[b]{title}({number}/{len(posts)})[/b]\n\n" + "".join(post).removesuffix("\n")
        for number, post in enumerate(posts, 1)
    ]


def _length(text: str) -> int:
    """As phpBB counts it, once it has escaped HTML's characters. A browser sends two for a line end."""
    return len(html.escape(text, quote=False)) + 5 * text.count('"') + text.count("\n")


def _pieces(block: Block, room: int) -> Iterator[str]:
    """A block that is too long is halved before it is marked up, so no tag is ever cut."""
    text = _block(block)
    if _length(text) > room and (halves := _halves(block)):
        for half in halves:
            yield from _pieces(half, room)
    elif text:
        yield f"{text}\n\n"


def _halves(block: Block) -> list[Block]:
    match block:
        case Heading(text) | Paragraph(text) | Bullets([text]) | Verbatim([text]) if len(text) > 1:
            cut = text.rfind(" ", len(text) // 4, len(text) // 2) + 1 or len(text) // 2
            if isinstance(block, Heading | Paragraph):
                return [replace(block, text=text[:cut]), replace(block, text=text[cut:])]
            return [type(block)([text[:cut]]), type(block)([text[cut:]])]
        case Bullets(items) | Verbatim(items) if len(items) > 1:
            return [type(block)(items[: len(items) // 2]), type(block)(items[len(items) // 2 :])]
        case Grid(header, [row]):
            return [Bullets([f"{name} {cell}" for name, cell in zip(header, row, strict=True) if cell])]
        case Grid(header, rows) if rows:
            return [Grid(header, rows[: len(rows) // 2]), Grid(header, rows[len(rows) // 2 :])]
    return []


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
    return isolated(printable(text)).replace("[", "[\u200b").replace("<", "<\u200b")
