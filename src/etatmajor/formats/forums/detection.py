"""Telling the forms apart. The readers that need a library are imported only when their form is met."""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass

from etatmajor.formats.forums import limits
from etatmajor.formats.forums.exports import JSON_START, discord_posts, discourse_posts
from etatmajor.formats.forums.pasted import pasted_posts
from etatmajor.formats.forums.posts import Post, body
from etatmajor.formats.forums.rows import header_score, sheet_posts
from etatmajor.formats.forums.timeline import set_times
from etatmajor.formats.spreadsheets.cells import check_size, clean_text, is_workbook, split_cells
from etatmajor.formats.text import decode

_HTML = re.compile(
    r"\s*+<(?:!--|\?xml|(?:head|body|meta|div|table|p|ul|span|article)[\s>])|[^<]{0,500}<(?:!doctype|html[\s>])", re.I
)
_ARCHIVE = re.compile(r"\s*(?:[\w-]+:.*\n(?:[ \t].*\n){0,9}){0,9}?content-type: multipart/related", re.I)


@dataclass(frozen=True)
class Context:
    zone: datetime.tzinfo = datetime.UTC  # of a time that names none
    now: datetime.datetime | None = None  # when the topic was copied: "yesterday" counts from it
    is_enemy: Callable[[str], bool] = lambda name: False  # whether a sheet or a row belongs to the other side


def decode_posts(data: bytes, context: Context) -> list[Post]:
    check_size(len(data))
    if not is_workbook(data):
        return parse_posts(decode(data), context)
    from etatmajor.formats.spreadsheets.workbook import read_workbook

    return _timed(sheet_posts(read_workbook(data, limits.MOST_UNPACKED_MEGABYTES), context.is_enemy), context)


def parse_posts(text: str, context: Context) -> list[Post]:
    """Text of no known form is one post, with no author and no time."""
    return _timed(_posts(clean_text(text), context), context)


def _timed(posts: list[Post], context: Context) -> list[Post]:
    limits.check_text(
        sum(len(post.lines) for post in posts), sum(len(line.text) for post in posts for line in post.lines)
    )
    set_times(posts, context.zone, context.now)
    return posts


def _posts(text: str, context: Context) -> list[Post]:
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
    return sheet_posts([sheet], context.is_enemy) if sheet else [Post(body(text))]
