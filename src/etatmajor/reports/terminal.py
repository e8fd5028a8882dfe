"""A document as text for a terminal. It is laid out here, since rich's tables take a millisecond for each row."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from etatmajor.reports.document import Block, Bullets, Document, Grid, Heading, Paragraph, Picture, Verbatim, printable

_GAP = "  "  # between columns
_WORD = re.compile(r"\s*\S+\s*")


def to_text(document: Document, width: int = 120, bold: bool = False) -> str:
    lines: list[str] = []
    for block in document:
        if not isinstance(block, Picture):
            lines += _lines(block, width, "\x1b[1m{}\x1b[0m" if bold else "{}")
            if not isinstance(block, Heading) or block.level == 1:
                lines.append("")
    return "\n".join(map(str.rstrip, lines)).rstrip() + "\n"


def _lines(block: Block, width: int, strong: str) -> Iterator[str]:
    match block:
        case Heading(text, level):
            underline = {1: "=", 2: "-"}.get(level)
            lines = _wrapped(text, width) + (_wrapped(underline * len(text), width) if underline else [])
            yield from map(strong.format, lines)
        case Paragraph(text):
            yield from _wrapped(text, width)
        case Bullets(items):
            for first, *rest in (_wrapped(item, width - 2) for item in items):
                yield f"- {first}"
                yield from (f"  {line}" for line in rest)
        case Grid(header, rows):
            widths = _column_widths([header, *rows], width)
            yield from map(strong.format, _row(header, widths, at_foot=True))
            yield "─" * (sum(widths) + len(_GAP) * (len(widths) - 1))
            yield from (line for row in rows for line in _row(row, widths))
        case Verbatim(verbatim):
            yield from map(printable, verbatim)


def _column_widths(rows: Sequence[Sequence[str]], width: int) -> list[int]:
    """The widest columns give way, until the table fits."""
    columns = zip_longest(*rows, fillvalue="")
    widths = [min(width, max(cell_len(printable(cell)) for cell in set(column))) for column in columns]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > width and max(widths) > 1:
        widths[-1 - widths[::-1].index(max(widths))] -= 1
    return widths


def _row(cells: Sequence[str], widths: Sequence[int], at_foot: bool = False) -> Iterator[str]:
    columns = [_wrapped(cell, width) for cell, width in zip(cells, widths, strict=False)]
    if at_foot:
        columns = [[""] * (max(map(len, columns)) - len(lines)) + lines for lines in columns]
    for parts in zip_longest(*columns, fillvalue=""):
        yield _GAP.join(part + " " * (width - cell_len(part)) for part, width in zip(parts, widths, strict=False))


def _wrapped(text: str, width: int) -> list[str]:
    """Not by `textwrap`, which takes a Chinese character for one cell."""
    measure = len if (text := printable(text)).isascii() else cell_len
    if measure(text) <= width:
        return [text]
    lines, used = [""], 0
    for word in _WORD.findall(text):
        if used + (needed := measure(word.rstrip())) <= width:
            lines[-1] += word
            used += measure(word)
        else:
            lines[len(lines) - (not used) :] = chop_cells(word, max(width, 2)) if needed > width else [word]
            used = measure(lines[-1])
    return [line.rstrip() for line in lines]
