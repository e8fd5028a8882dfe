"""A table of orders, with a column for each part of an order, or with messages as in Discord's CSV."""

import re
from collections.abc import Callable, Sequence

from etatmajor.core import Message, refusal
from etatmajor.formats.forums import limits
from etatmajor.formats.forums.dates import read_stamp
from etatmajor.formats.forums.posts import Line, Numbering, Post, Role, tidy_name
from etatmajor.formats.spreadsheets.cells import Row, Sheet, find_header, heading

_UNIT = "(?:formations?|formacion|unites?|units?|unidad)"
_NUMBER = "(?:n|no|nr|num|numero|number|id|#)"
_HEADINGS = {
    part: re.compile(pattern)
    for part, pattern in {
        "formation": rf"(?:{_NUMBER} (?:de |d )?(?:la )?)?{_UNIT}(?: {_NUMBER})?",
        "number": _NUMBER,
        "posture": "postur[ea]s?|stance",
        "attitude": "attitudes?|actitud|a c",
        "way": "by|par|por|way|voie|via|mode|modo|transporte?",
        "origin": r".*\b(?:actuelle|actual|current|depart|origine?|origen|from|start|salida|initiale?)\b.*",
        "region": "regions?|regiones",
        "step": r"(?:\w+ ){0,2}(?:regions?|dest|destinations?|destinos?|etapes?|etapa|steps?|paso|moves?|mouvements?"
        r"|movement|movimiento|objectif|objetivo|target|itineraire|route|ruta)(?: \w+){0,2}"
        r"|r \d|to|vers|hacia|puis|then|luego",
        "message": "content|contenu|contenido|messages?|mensajes?|texte?|texto|ordres?|orders?|orden|ordenes",
        "author": "author|auteur|autor|officer|officier|oficial|player|joueur|jugador|pseudo|username|usuario",
        "date": "(?:date|fecha)(?: .*)?|timestamp|horodat(?:eur|age)|marca temporal|posted|poste le|datetime",
        "hour": "time|heure|hora",
        "side": "side|camp|bando",
    }.items()
}
_ORDINALS = (r"1|first|premiere?|primera?", r"2|second[e]?|deuxieme|segund[oa]", r"3|third|troisieme|tercera?")
_BY_LAND = ("land", "terre", "tierra", "marche", "march", "marcha")

Columns = dict[str, list[int]]


def header_score(cells: Sequence[str]) -> int:
    columns = _columns(cells)
    fields = "formation" in columns and "posture" in columns
    messages = "message" in columns and not columns.keys().isdisjoint(("author", "date", "formation"))
    exported = 100 * ("AuthorID" in cells)  # Discord's header comes before that of a table within a message
    return len(columns) + exported if fields or messages else 0


def _columns(cells: Sequence[str]) -> Columns:
    columns: Columns = {}
    names = [heading(cell) for cell in cells[:200]]
    part = None
    for index, name in enumerate(names):
        if name or part not in ("step", "region"):  # one heading may span both regions
            part = next((part for part, pattern in _HEADINGS.items() if pattern.fullmatch(name)), None)
        if part:
            columns.setdefault(part, []).append(index)
    if "number" in columns:
        columns.setdefault("formation", columns.pop("number"))
    if "region" in columns:  # beside a destination, it is where the formation stands
        columns.setdefault("step", columns.pop("region"))
    steps = columns.get("step", [])
    if all(ordinals := [_ordinal(names[index]) for index in steps]):
        steps[:] = [index for _, index in sorted(zip(ordinals, steps, strict=True))]
    return columns


def _ordinal(name: str) -> int:
    return next((rank for rank, words in enumerate(_ORDINALS, 1) if re.search(rf"\b(?:{words})\b", name)), 0)


def sheet_posts(sheets: list[Sheet], is_enemy: Callable[[str], bool]) -> list[Post]:
    """The other side's sheet and rows are passed over in silence: a refusal would show them to this side."""
    sheets = [sheet for sheet in sheets if sheet.rows and not is_enemy(sheet.name)]
    limits.check(sum(len(sheet.rows) for sheet in sheets), limits.MOST_POSTS, Message("rows"))
    headed = [(sheet, at) for sheet in sheets if (at := find_header(sheet.rows, header_score)) is not None]
    found = [sheet for sheet, _ in headed] or [sheet for sheet in sheets if any(map(_has_a_number, sheet.rows))]
    if len(found) > 1:
        names = tuple(sheet.name for sheet in found)
        raise refusal(
            Message("several sheets could hold the orders ({names}); keep one, or copy its cells", names=names)
        )
    numbering = Numbering(discord=True)
    if not headed:
        return [_loose(row, numbering) for sheet in sheets for row in sheet.rows]
    ((sheet, at),) = headed
    posts = [_loose(row, numbering) for row in sheet.rows[:at]]
    header = sheet.rows[at].cells
    columns = _columns(header)
    for row in sheet.rows[at + 1 :]:
        if not _has_a_number(row) and header_score(row.cells):
            header, columns = row.cells, _columns(row.cells)
        elif not is_enemy(" ".join(_values(row, columns, "side"))):
            posts.append(_post(row, columns, len(header), numbering))
    if not any(post.stamp for post in posts):  # that column held something else, such as the turn
        for post in posts:
            post.fault = None
    return posts


def _has_a_number(row: Row) -> bool:
    return any(cell[:1].isdigit() for cell in row.cells)


def _values(row: Row, columns: Columns, part: str) -> list[str]:
    return [row.cells[index] for index in columns.get(part, ()) if index < len(row.cells) and row.cells[index]]


def _loose(row: Row, numbering: Numbering) -> Post:
    return Post(numbering.body("\t".join(filter(None, row.cells)), row.line))


def _post(row: Row, columns: Columns, width: int, numbering: Numbering) -> Post:
    if sum(map(bool, row.cells)) == 1:
        return _loose(row, numbering)
    author, date = _values(row, columns, "author"), _values(row, columns, "date")[:1]
    if hour := _values(row, columns, "hour")[:1]:
        date = [*(day.removesuffix("T00:00:00") for day in date), *hour]
    written = " ".join(date)
    post = Post(_lines(row, columns, width, numbering), tidy_name(author[0]) if author else "", read_stamp(written))
    if written and not post.stamp:
        post.fault = Message("its date, {date}, cannot be read; write it as 2025-11-03 09:05", date=written[:60])
    return post


def _lines(row: Row, columns: Columns, width: int, numbering: Numbering) -> list[Line]:
    number, beyond = _values(row, columns, "formation")[:1], [cell for cell in row.cells[width:] if cell]
    if "posture" not in columns:
        message = " – ".join([*_values(row, columns, "message"), *beyond])
        unnumbered = number and not re.match(rf"\W*{re.escape(number[0])}\b", message)
        return numbering.body(f"{number[0]} – {message}" if unnumbered and message else message, row.line)
    stance = _values(row, columns, "posture") + _values(row, columns, "attitude")
    way = [cell for cell in _values(row, columns, "way") if heading(cell) not in _BY_LAND]
    steps = [cell for cell in _values(row, columns, "step") + beyond if cell.strip("-–—/")]
    if not stance and not steps:  # a row of the form that nobody filled in
        return []
    text = " – ".join(re.sub(r"^(\d+)[.,]0+$", r"\1", " ".join(cell.split())) for cell in number + stance + way + steps)
    return [Line(row.line, text, Role.ROW if any(map(str.isdigit, "".join(number))) else Role.OWN)]
