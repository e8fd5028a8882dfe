"""Telling the forms apart. The readers that need a library are imported only when their form is met."""

import re
from collections.abc import Callable

from etatmajor.formats.forums import limits
from etatmajor.formats.forums.exports import JSON_START, discord_posts, discourse_posts
from etatmajor.formats.forums.mail import begins_as_mail, mail_posts, saved_mail_posts
from etatmajor.formats.forums.own_report import holds_a_report
from etatmajor.formats.forums.pasted import pasted_posts
from etatmajor.formats.forums.posts import Post, body
from etatmajor.formats.forums.quotations import with_quotes_suspected
from etatmajor.formats.forums.rows import header_score, sheet_posts
from etatmajor.formats.spreadsheets.cells import check_size, clean_text, is_workbook, split_cells
from etatmajor.formats.text import decode

Named = Callable[[str], bool]

_HTML = re.compile(
    r"\s*+<(?:!--|\?xml|(?:head|body|meta|div|table|p|ul|span|article|section|main|blockquote|li|ol|h\d)[\s>])|[^<]{0,500}<(?:!doctype|html[\s>])",
    re.I,
)
_ARCHIVE = re.compile(r"\s*(?:[\w-]+:.*\n(?:[ \t].*\n){0,9}){0,9}?content-type: multipart/related", re.I)


def read_posts(content: str | bytes, is_enemy: Named, is_officer: Named) -> list[Post]:
    """Text of no known form is one post, with no author.

    `is_enemy` tells the other side's sheets and rows by name, and `is_officer` an author's name from a title.
    """
    check_size(len(content))
    if isinstance(content, bytes) and is_workbook(content):
        from etatmajor.formats.spreadsheets.workbook import read_workbook

        posts = sheet_posts(read_workbook(content, limits.MOST_UNPACKED_MEGABYTES), is_enemy)
    else:
        posts = _posts(clean_text(decode(content) if isinstance(content, bytes) else content), is_enemy, is_officer)
    lines = [line for post in posts for line in post.lines]
    limits.check_text(len(lines), sum(len(line.text) for line in lines))
    return posts


def _posts(text: str, is_enemy: Named, is_officer: Named) -> list[Post]:
    if lead := JSON_START.match(text):
        return discord_posts(text, lead.end())
    if posts := saved_mail_posts(text):
        return posts
    if (archived := _ARCHIVE.match(text[:5000])) or _HTML.match(text):
        from etatmajor.formats.forums.pages import archived_page, page_posts

        page = archived_page(text.lstrip()) if archived else text
        return page_posts(page, lambda shown: _messages(shown, is_officer) or _unknown(shown))
    # A forum has headings such as "Auteur, Message" too, and a message in Discord's CSV may copy a forum.
    if "AuthorID" in text[:300]:
        limits.check_text(text.count("\n"), len(text))
    elif posts := _messages(text, is_officer):
        return posts
    elif holds_a_report(text):  # whose tables are no sheet of orders
        return _unknown(text)
    sheet = split_cells(text, header_score)
    return sheet_posts([sheet], is_enemy) if sheet else _unknown(text)


def _messages(text: str, is_officer: Named) -> list[Post] | None:
    limits.check_text(text.count("\n"), len(text))
    if begins_as_mail(text):
        return mail_posts(text)
    return discourse_posts(text) or pasted_posts(text, is_officer) or mail_posts(text)


def _unknown(text: str) -> list[Post]:
    return [Post(with_quotes_suspected(body(text)))]
