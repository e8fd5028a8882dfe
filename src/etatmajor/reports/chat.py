"""Lines of plain text as messages for a chat service."""

import re
import textwrap
from collections.abc import Sequence

from etatmajor.reports.document import printable


def chat_messages(title: str, lines: Sequence[str], link: str, limit: int, markdown: bool) -> list[str]:
    """Each has the title, and at most `limit` characters. The link, which is our own, comes last and stays a link."""
    heading = _escape(title[: limit // 8], markdown)
    room = max(limit - _length(f"{heading} (999/999)\n"), 8)
    rows: list[str] = []
    for line in lines:
        # A line is cut before it is escaped, which at most doubles it, so that no escape is cut in two.
        pieces = [line] if _length(_escape(line, markdown)) <= room else textwrap.wrap(line, room // 2)
        rows += [_escape(piece, markdown) for piece in pieces]
    parts: list[str] = []
    for row in [*rows, *textwrap.wrap(link, room)]:
        if parts and _length(joined := f"{parts[-1]}\n{row}") <= room:
            parts[-1] = joined
        else:
            parts.append(row)
    return [
        heading + f" ({number}/{len(parts)})" * (len(parts) > 1) + f"\n{part}" for number, part in enumerate(parts, 1)
    ]


def _length(text: str) -> int:
    """Some services count an emoji as two characters."""
    return len(text.encode("utf-16-le")) // 2


def _escape(text: str, markdown: bool) -> str:
    """A name must not call everyone, become a link or an emoji, or hide what follows."""
    text = re.sub(
        r"[@\[<]|\](?=\()|:(?=//|[\w+-]+:)|(?<=discord)\.", "\\g<0>\u200b", printable(text).strip(), flags=re.I
    )
    if markdown:
        text = re.sub(r"[\\*_~|`]|^[>#+-]", r"\\\g<0>", text)
        text = re.sub(r"^(\d+)\.(?= )", r"\1\\.", text)  # or it would begin a numbered list
    return text
