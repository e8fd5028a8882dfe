"""Telling the forms apart. The readers that need a library are imported only when their form is met."""

import re
from collections.abc import Callable

from etatmajor.formats.forums import limits
from etatmajor.formats.forums.exports import JSON_START, discord_posts, discourse_posts
from etatmajor.formats.forums.pasted import pasted_posts
from etatmajor.formats.forums.posts import Post, body
from etatmajor.formats.forums.rows import header_score, sheet_posts
from etatmajor.formats.spreadsheets.cells import check_size, clean_text, is_workbook, split_cells
from etatmajor.formats.text import decode

_HTML = re.compile(
    r"\s*+<(?:!--|\?xml|(?:head|body|meta|div|table|p|ul|span|article)[\s>])|[^<]{0,500}<(?:!doctype|html[\s>])", re.I
)
_ARCHIVE = re.compile(r"\s*(?:[\w-]+:.*\n(?:[ \t].*\n){0,9}){0,9}?content-type: multipart/related", re.I)


def read_posts(content: str | bytes, is_enemy: Callable[[str], bool]) -> list[Post]:
    """Text of no known form is one post, with no author. `is_enemy` tells the other side's sheets and rows by name."""
    check_size(len(content))
    if isinstance(content, bytes) and is_workbook(content):
        from etatmajor.formats.spreadsheets.workbook import read_workbook

        posts = sheet_posts(read_workbook(content, limits.MOST_UNPACKED_MEGABYTES), is_enemy)
    else:
        posts = _posts(clean_text(decode(content) if isinstance(content, bytes) else content), is_enemy)
    lines = [line for post in posts for line in post.lines]
    limits.check_text(len(lines), sum(len(line.text) for line in lines))
    return posts


def _posts(text: str, is_enemy: Callable[[str], bool]) -> list[Post]:
    if lead := JSON_START.match(text):
        return discord_posts(text, lead.end())
    if (archived := _ARCHIVE.match(text[:5000])) or _HTML.match(text):
        from etatmajor.formats.forums.pages import archived_page, page_posts

        return page_posts(archived_page(text.lstrip()) if archived else text)
    limits.check_text(text.count("\n"), len(text))
    # A forum has headings such as "Auteur, Message" too, and a message in Discord's CSV may copy a forum.
    if "AuthorID" not in text[:300] and (posts := discourse_posts(text) or pasted_posts(text)):
        return posts
    sheet = split_cells(text, header_score)
    return sheet_posts([sheet], is_enemy) if sheet else [Post(body(text))]
