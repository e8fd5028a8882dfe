"""A topic copied from the browser or from Discord."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from etatmajor.formats.forums.dates import find_zone
from etatmajor.formats.forums.headings import WITH_PROFILES, find_headings
from etatmajor.formats.forums.posts import Line, Post, Role, body, in_role, signed, tidy_name
from etatmajor.formats.forums.profiles import LINK_TO_TOP, is_button, profile_name
from etatmajor.formats.forums.quotations import mark_quotes, mark_signatures

_ZONE = re.compile(
    r"(?:fuseau horaire|heures (?:sont )?au format|all times are|todos los horarios son)[^\n]{0,20}?"
    r"((?:utc|gmt)(?: ?[-+−] ?\d\d?(?::\d\d)?)?)([^\n]{0,15}\[ ?(?:dst|heure d.été))?",
    re.I,
)
_COPIES = ("{Forwarded Message}", "{Embed}")  # in DiscordChatExporter's text, where they follow the author's words


def pasted_posts(text: str, is_officer: Callable[[str], bool]) -> list[Post] | None:
    raw = text.split("\n")
    lines = [" ".join(line.split()) for line in raw]
    headings = find_headings(lines, is_officer)
    if not headings:
        return None
    style = headings[0].style
    gaps = list(zip(headings, [*(heading.first for heading in headings[1:]), len(lines)], strict=True))
    ends = [_end(lines, heading.last + 1, stop) for heading, stop in gaps]
    linked = sum(end < stop for end, (_, stop) in zip(ends, gaps, strict=True))
    closed = style not in (*WITH_PROFILES, "inline", "export", "chat") and 2 * linked >= len(gaps)
    if not closed:
        ends = [stop for _, stop in gaps]  # this theme has no such link, so "Top" was someone's word
    zone, posts = page_zone(text), list[Post]()
    for heading, start, end in zip(headings, [0, *(heading.last + 1 for heading in headings)], ends, strict=False):
        author = heading.name or profile_name(lines[start : heading.first], first_post=not start)
        stamp = replace(heading.stamp, zone=heading.stamp.zone or zone)
        if style == "export":
            own = list(_exported(body("\n".join(raw[heading.last + 1 : end]), heading.last + 2, discord=True)))
        else:
            own = _body(raw, heading.last + 1, end)
        posts.append(Post(own, tidy_name(author), stamp, unmarked=style != "export"))
    _mark(posts, style, closed, is_officer)
    for post, (_, stop), end in zip(posts[:-1], gaps, ends, strict=False):
        post.lines += [Line(index + 1, raw[index], Role.MARGIN) for index in range(end, stop) if lines[index]]
    before, after = "\n".join(raw[: headings[0].first]), "\n".join(raw[ends[-1] :])
    return [Post(body(before)), *posts, Post(body(after, ends[-1] + 1))]


def _mark(posts: list[Post], style: str, closed: bool, is_officer: Callable[[str], bool]) -> None:
    for post in posts if style in WITH_PROFILES else ():
        while post.lines and is_button(post.lines[-1].text.strip()):  # they differ by post, and so hide a signature
            post.lines.pop()
    mark_quotes(posts, is_officer if style in ("discourse", "bare", "inline") else None)
    if style in ("phpbb", "invision", "xenforo"):
        mark_signatures(posts, closed or style != "phpbb")  # the others' headings take in the profile
    for post in posts if style in ("bare", "inline") else ():  # an unknown theme may head its quotations alike
        post.lines = in_role(post.lines, Role.MAYBE_QUOTED)


def page_zone(text: str) -> datetime.tzinfo | None:
    """The zone that a forum names at the foot of its pages."""
    found = _ZONE.search(text[-3000:])
    zone = find_zone(found[1]) if found else None
    if found and zone and found[2]:  # older forums name the winter offset, and add that it is summer
        return find_zone(f"{(zone.utcoffset(None) or datetime.timedelta()).total_seconds() // 3600 + 1:+.0f}")
    return zone


def _end(lines: list[str], start: int, stop: int) -> int:
    """Where the link to the top of the page closes a post."""
    return next((index for index in range(stop - 1, start - 1, -1) if LINK_TO_TOP.fullmatch(lines[index])), stop)


def _body(raw: list[str], start: int, end: int) -> list[Line]:
    """A post whose heading could not be read is part of the one above, but not of its signature."""
    lines = body("\n".join(raw[start:end]), start + 1)
    cuts = [index for index, line in enumerate(lines) if LINK_TO_TOP.fullmatch(line.text.strip())]
    return [line for first, last in pairwise([0, *cuts, len(lines)]) for line in signed(lines[first:last])]


def _exported(lines: list[Line]) -> Iterator[Line]:
    copied = False
    for line in lines:
        copied = copied or line.text.strip() in _COPIES
        yield line._replace(role=Role.COPIED) if copied else line
