"""C34: the `[briefings]` of a position. Each is one text, or a table of its translations."""

import unicodedata

from etatmajor.campaign.model.position import PUBLIC
from etatmajor.core import Message
from etatmajor.formats.validation import Table
from etatmajor.formats.values import expected

LONGEST = 10_000
ANY = "any"  # in place of a language


def read_briefings(table: Table, sides: tuple[str, str]) -> dict[str, dict[str, str]]:
    found = {}
    if PUBLIC in sides and PUBLIC in table:
        table.complain(PUBLIC, Message("this could be the side or everyone; give that side another name"))
    for reader in dict.fromkeys((PUBLIC, *sides)):
        if table.get(reader, lambda value: isinstance(value, dict)):
            texts = table.table(reader)
            found[reader] = {code: text for code in (ANY, "en", "es", "fr") if (text := texts.get(code, paragraphs))}
        elif text := table.get(reader, paragraphs):
            found[reader] = {ANY: text}
    return {reader: found[reader] for reader in sorted(found) if found[reader]}


def paragraphs(value: object) -> str:
    """A blank line parts two of them, and any other break is a space."""
    if not isinstance(value, str) or len(value) > LONGEST:
        raise expected(Message("a text of 1 to {most} characters", most=LONGEST), value)
    lines = "\n".join(" ".join(line.split()) for line in unicodedata.normalize("NFC", value).splitlines())
    return "\n\n".join(" ".join(part.split()) for part in lines.split("\n\n") if part.strip())
