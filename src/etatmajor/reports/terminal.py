"""A document as text for a terminal."""

import io

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from etatmajor.reports.document import Block, Bullets, Document, Grid, Heading, Paragraph, Picture, Verbatim, printable


def to_text(document: Document, width: int = 120, bold: bool = False) -> str:
    page = io.StringIO()
    console = Console(file=page, width=width, force_terminal=bold, force_jupyter=False, legacy_windows=False)
    for block in document:
        if not isinstance(block, Picture):
            console.print(_block(block), soft_wrap=isinstance(block, Verbatim))
            if not isinstance(block, Heading) or block.level == 1:
                console.print()
    return "\n".join(line.rstrip() for line in page.getvalue().rstrip().split("\n")) + "\n"


def _block(block: Block) -> RenderableType:
    match block:
        case Heading(text, level):
            underline = {1: "=", 2: "-"}.get(level)
            return Text(printable(text) + (f"\n{underline * len(text)}" if underline else ""), style="bold")
        case Paragraph(text) | Picture(_, text):
            return _text(text)
        case Bullets(items):
            bullets = Table.grid(padding=(0, 1))
            bullets.add_column()
            bullets.add_column(overflow="fold")
            for item in items:
                bullets.add_row("-", _text(item))
            return bullets
        case Grid(header, rows):
            table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
            for name in header:
                table.add_column(_text(name), overflow="fold")
            for row in rows:
                table.add_row(*map(_text, row))
            return table
        case Verbatim(lines):
            return Text("\n".join(map(printable, lines)))


def _text(text: str) -> Text:
    return Text(printable(text))  # a plain string would be read as rich's markup
