"""A topic saved from the browser. Only its text is used: nothing in it is fetched or run."""

import datetime
import email
import email.policy
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from etatmajor.core import Message, refusal
from etatmajor.formats.forums.dates import Stamp, read_stamp, split_stamp
from etatmajor.formats.forums.page_text import parse_page, shown_text
from etatmajor.formats.forums.pasted import page_zone
from etatmajor.formats.forums.posts import Numbering, Post, Role, signed, tidy_name
from etatmajor.formats.text import decode


class _Layout(NamedTuple):
    """CSS selectors. Of several, the first that finds something is used."""

    post: str
    content: tuple[str, ...]
    author: tuple[str, ...]
    date: str
    unmarked: bool = False  # any theme may fit, and mark its quotations in a way of its own


_LAYOUTS = (
    _Layout(  # Invision Community 4 and 5
        ".cPost, article.ipsComment, article.ipsEntry, article[id^=elComment]",
        ("[data-role=commentContent]", ".ipsType_richText", ".ipsRichText"),
        (".cAuthorPane_author a", ".cAuthorPane_author", ".ipsEntry__username", ".ipsComment_author a", "aside h3"),
        ".ipsComment_meta, .ipsEntry__date, time",
    ),
    _Layout(  # XenForo 2 and 1
        "article.message, .message--post, li.message",
        (".message-body .bbWrapper", ".message-body", ".bbWrapper", ".messageText"),
        (".message-name .username", ".message-name", ".username"),
        ".message-attribution-main, .message-attribution, .messageMeta .DateTime, time",
    ),
    _Layout(  # Discourse, as it is saved and as it is printed
        ".topic-post, .crawler-post",
        (".cooked", ".post"),
        (".names .username", ".names a", ".creator [itemprop=name]", ".creator"),
        ".post-date, .crawler-post-infos",
    ),
    _Layout(  # phpBB, and Forumactif's themes
        ".post",
        (".content", ".entry-content", ".post-entry", ".post-content", ".postbody"),
        (
            ".author .username, .author .username-coloured",
            ".author strong",
            ".postprofile-name",
            ".name",
            ".postprofile dt",
            ".author a",
        ),
        ".author, .topic-date, .postdetails, .posthead, .date",
        unmarked=True,
    ),
)
_DISCORD_MESSAGE = ".chatlog__message"
_DISCORD_COPIES = ".chatlog__forwarded-content, .chatlog__embed"
_JOINED = re.compile("inscription|enregistr|joined|join date|registr", re.I)


def page_posts(html: str, read_text: Callable[[str], list[Post]]) -> list[Post]:
    """A page of an unknown theme reads as it would if it were pasted, by `read_text`."""
    page = parse_page(html)
    if page.body is None:
        return []
    if page.css_first(_DISCORD_MESSAGE):
        return _discord_posts(page)
    for layout in _LAYOUTS:
        if posts := _posts(page, layout):
            zone = page_zone(page.body.text())
            for post in posts:
                post.stamp = post.stamp and replace(post.stamp, zone=post.stamp.zone or zone)
            return posts
    return read_text(shown_text(page.body))


def archived_page(text: str) -> str:
    """The page within what browsers save as a single file, .mht or .mhtml."""
    for part in email.message_from_bytes(text.encode(errors="replace"), policy=email.policy.compat32).walk():
        if part.get_content_type() == "text/html" and isinstance(content := part.get_payload(decode=True), bytes):
            return decode(content)
    raise refusal(Message("this web archive holds no page; save the topic again, as HTML"))


def _posts(page: LexborHTMLParser, layout: _Layout) -> list[Post]:
    found = [(node, _first(node, layout.content)) for node in page.css(layout.post)]
    if all(content is None for _, content in found):
        return []
    posts, numbering, seen = [], Numbering(), set()
    for node, content in ((node, content or node) for node, content in found):
        if content.mem_id not in seen:  # one post may be wrapped in another
            seen.add(content.mem_id)
            lines, stamp = signed(numbering.body(shown_text(content))), _stamp(node, layout, content)
            named = _first(node, layout.author)
            author = node.attributes.get("data-author") or (named.text() if named else "")
            posts.append(Post(lines, tidy_name(author), stamp, unmarked=layout.unmarked))
    return posts


def _first(post: LexborNode, selectors: tuple[str, ...]) -> LexborNode | None:
    found = (node for selector in selectors for node in post.css(selector))
    return next((node for node in found if node.mem_id != post.mem_id), None)


def _stamp(post: LexborNode, layout: _Layout, content: LexborNode) -> Stamp | None:
    """From the post's own heading: its profile and its quotations have dates too."""
    quoted = {node.mem_id for node in content.css("time")} if content.mem_id != post.mem_id else ()
    for heading in (node for node in post.css(layout.date) if node.mem_id not in quoted):
        for node in heading.css("time, [data-time], [title]"):
            if stamp := _marked_stamp(node.attributes):
                return stamp
        dated = split_stamp(" ".join(heading.text(separator=" ").split()))
        if dated and not _JOINED.search(dated[0][-25:]):
            return dated[1]
    return None


def _marked_stamp(attributes: dict[str, str | None]) -> Stamp | None:
    """The time that an element carries for programs, or shows under the mouse."""
    count = attributes.get("data-timestamp") or attributes.get("data-time") or ""
    counted = ""
    if re.fullmatch(r"[0-9]{10}(?:[0-9]{3})?", count):  # seconds since 1970, or thousandths
        counted = datetime.datetime.fromtimestamp(int(count[:10]), datetime.UTC).isoformat()
    stamps = map(read_stamp, filter(None, (attributes.get("datetime"), counted, attributes.get("title"))))
    return next((stamp for stamp in stamps if stamp and stamp.clock is not None), None)


def _discord_posts(page: LexborHTMLParser) -> list[Post]:
    """DiscordChatExporter's page. Only the first message of a group names its author."""
    posts, numbering, author, alias = [], Numbering(discord=True), "", ""
    for node in page.css(f".chatlog__author, .chatlog__author-name, {_DISCORD_MESSAGE}"):
        named = node.css_first(".chatlog__author, .chatlog__author-name")
        if named:  # in older exports it comes before the messages, and in newer ones within the first
            author, alias = tidy_name(named.text()), tidy_name(named.attributes.get("title") or "")
        if named and named.mem_id == node.mem_id:
            continue
        content = node.css_first(".chatlog__content")
        lines = numbering.body(shown_text(content, verbatim=True)) if content else []
        for copy in node.css(_DISCORD_COPIES):
            lines += [line._replace(role=Role.COPIED) for line in numbering.body(shown_text(copy, verbatim=True))]
        posts.append(Post(lines, author, _discord_stamp(node), alias=alias))
    return posts


def _discord_stamp(message: LexborNode) -> Stamp | None:
    """The date that is shown. Its long form, under the mouse, tells the day from the month."""
    timestamps = ".chatlog__timestamp, .chatlog__short-timestamp"
    node = message.css_first(timestamps) or (message.parent and message.parent.css_first(timestamps))
    if not node:
        return None
    shown, long = read_stamp(node.text()), read_stamp(node.attributes.get("title") or "")
    if shown and long and ({shown.day, shown.month}, shown.clock) != ({long.day, long.month}, long.clock):
        return shown
    return long or shown
