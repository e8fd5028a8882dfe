"""A topic saved from the browser. Only its text is used: nothing in it is fetched or run."""

import email
import email.policy
import re
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from etatmajor.core import Message, refusal
from etatmajor.formats.forums import limits
from etatmajor.formats.forums.dates import Stamp, read_stamp, split_stamp
from etatmajor.formats.forums.pasted import page_zone, pasted_posts
from etatmajor.formats.forums.posts import Numbering, Post, body, signed, tidy_name
from etatmajor.formats.text import decode


class _Layout(NamedTuple):
    """CSS selectors. Of several, the first that finds something is used."""

    post: str
    content: tuple[str, ...]
    author: tuple[str, ...]
    date: str


_LAYOUTS = (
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
        ".author, .topic-date, .postdetails, .posthead",
    ),
)
_UNREAD = "script, style, template, textarea, select, head, .signature, .signature_div, .sig-content, .notice"
_BLOCKS = frozenset(re.findall(r"\w+", "p div li ul ol dl dt dd tr table pre h1 h2 h3 h4 h5 h6 hr br cite section"))
_SELDOM_CLOSED = "br|hr|img|input|meta|link|source|wbr|col|use|path|p|li|dd|dt|tr|td|th|option"
_NESTING_TAG = re.compile(rf"<(/?)(?!(?:{_SELDOM_CLOSED})\b)[a-z]", re.I)
_JOINED = re.compile("inscription|enregistr|joined|join date|registr", re.I)
_QUOTE_CLASSES = frozenset(("quote", "quotecontent", "quotetitle", "cite"))


def page_posts(html: str) -> list[Post]:
    _check_tags(html)
    page = LexborHTMLParser(html)
    for node in reversed(page.css(_UNREAD)):  # the inner ones first
        node.decompose()
    if page.body is None:
        return []
    for layout in _LAYOUTS:
        if posts := _posts(page, layout):
            zone = page_zone(page.body.text())
            for post in posts:
                post.stamp = post.stamp and replace(post.stamp, zone=post.stamp.zone or zone)
            return posts
    text = _text(page.body)  # an unknown theme reads as it would if it were pasted
    limits.check_text(text.count("\n"), len(text))
    return pasted_posts(text) or [Post(body(text))]


def _check_tags(html: str) -> None:
    limits.check(html.count("<"), limits.MOST_TAGS, Message("HTML tags"))
    depths = accumulate(-1 if closing else 1 for closing in _NESTING_TAG.findall(html))
    if max(depths, default=0) > limits.MOST_DEPTH:
        raise refusal(Message("the file is nested too deeply"))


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
            author, lines = _first(node, layout.author), signed(numbering.body(_text(content)))
            posts.append(Post(lines, tidy_name(author.text()) if author else "", _stamp(node, layout)))
    return posts


def _first(post: LexborNode, selectors: tuple[str, ...]) -> LexborNode | None:
    found = (node for selector in selectors for node in post.css(selector))
    return next((node for node in found if node.mem_id != post.mem_id), None)


def _stamp(post: LexborNode, layout: _Layout) -> Stamp | None:
    """From the post's own heading: its profile and its quotations have dates too."""
    for heading in post.css(layout.date):
        for node in heading.css("time[datetime], [title]"):
            stamp = read_stamp(node.attributes.get("datetime") or node.attributes.get("title") or "")
            if stamp and stamp.clock is not None:
                return stamp
        dated = split_stamp(" ".join(heading.text(separator=" ").split()))
        if dated and not _JOINED.search(dated[0][-25:]):
            return dated[1]
    return None


def _text(root: LexborNode) -> str:
    """The text as it is shown, with BBCode's tags around what is quoted or struck out."""
    parts: list[str] = []
    waiting: list[tuple[LexborNode | str, bool]] = [(root, False)]
    while waiting:
        node, verbatim = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node.tag == "-text":
            text = node.text_content or ""
            parts.append(text if verbatim else re.sub(r"[ \t\r\n]+", " ", text))
        elif node.tag and node.tag[0].isalpha():
            opening, closing = _marks(node)
            parts.append(opening)
            waiting.append((closing, False))
            verbatim = verbatim or node.tag in ("pre", "code")
            waiting += [(child, verbatim) for child in reversed(list(node.iter(include_text=True)))]
    return re.sub(r"\n\s*", "\n", "".join(parts)).strip()


def _marks(node: LexborNode) -> tuple[str, str]:
    attributes = node.attributes
    if node.tag == "blockquote" or _QUOTE_CLASSES.intersection((attributes.get("class") or "").split()):
        return "\n[quote]", "[/quote]\n"
    if node.tag in ("s", "strike", "del") or "line-through" in (attributes.get("style") or ""):
        return "[s]", "[/s]"
    if node.tag in ("td", "th"):
        return "", "\t"
    return ("\n", "\n") if node.tag in _BLOCKS else ("", "")
