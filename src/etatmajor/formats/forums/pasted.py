"""A topic copied from the browser or from Discord. A post is known by the line that dates it."""

import datetime
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from etatmajor.formats.forums.dates import Stamp, find_zone, split_stamp
from etatmajor.formats.forums.posts import Line, Post, Role, body, signed, tidy_name
from etatmajor.formats.forums.quotations import mark_quotes, mark_signatures

_ICON = (
    r"(?:(?:unread |new |nouveau |nuevo )?(?:message|post|mensaje|nota)(?: non lu| sin leer)?"
    r"|post[ée]d?|publi[ée]|publicado)"
)
_NAME_FOLLOWS = r"(?: |(?-i:(?=[A-ZÀ-Ý])))"  # a paste may lose the space
_BY = rf"(?:par|by|por|de) ?:?{_NAME_FOLLOWS}"
_THEN = r"(?: ?[»›•·,:–—-]| le| on| el)*"
# What stands before the date, in each theme. Where it has no name, the profile above it begins with one.
_STYLES = {
    "phpbb": rf"(?:.{{0,200}}?{_ICON} ?|\W*){_BY}(?P<name>.{{1,60}}?) ?[»›](?: le| on| el)?",
    "subject": rf"{_ICON}? ?(?:sujet|subject|asunto|tema) ?:.*",
    "posted": rf"(?:(?:sujet du message|post subject|asunto) ?:.*)?{_ICON}? ?{_ICON}(?: le| on| el)? ?:?",
    "message": rf"{_ICON} ?(?:{_BY}|{_NAME_FOLLOWS})(?P<name>[^:]{{1,60}}?){_THEN}",
    "by": rf"{_BY}(?P<name>[^:]{{1,40}}?){_THEN}",
    "chat": r"(?P<name>[^–—:;\t]{1,40}?) ?—",
}
_WEAK = ("by", "chat")  # a sentence may look like one of these
_EXPORTED = re.compile(r"\[([^\]]{8,40})\] (.{1,60}?)(?: \(pinned\))?")  # DiscordChatExporter's text
_CLOCK_ALONE = re.compile(r"— (?=\d\d?:\d\d(?: [AP]M)?$)")  # as Discord shows today's messages
# Forumactif's icon reads "Empty", and may be all that parts the date from what comes before.
_GLUE = re.compile(r"Empty|(?<=\w)(?=(?:Lun|Mar|Mer|Jeu|Ven|Sam|Dim) \d|Hier |Aujourd)")
_SUBJECT_AFTER = re.compile(r"(?<=[\dm])\s+(?:sujet du message|post subject|título del mensaje|asunto)\s?:.*", re.I)
_END = re.compile(r"(?:haut|top|arriba|(?:revenir en haut|back to top|volver arriba)\b.{0,200})", re.I)
_OPENING = re.compile(
    rf"{_END.pattern}|(?:auteur|author|autor) (?:message|mensaje)|aller en bas|go down|ir abajo", re.I
)
_FURNITURE = re.compile(
    r"j.aime.*|je n.aime pas|(?:dis)?like|.* (?:aimen?t? ce message|likes? this post)|avatar d.*|user avatar"
    r"|en ligne|hors.ligne|o(?:n|ff)line",
    re.I,
)
_POST_COUNT = re.compile(r"(?:nombre de messages|messages|posts|mensajes|date d.inscription|join date)\s?:", re.I)
_ZONE = re.compile(
    r"(?:fuseau horaire|heures (?:sont )?au format|all times are|todos los horarios son)[^\n]{0,20}?"
    r"((?:utc|gmt)(?: ?[-+−] ?\d\d?(?::\d\d)?)?)([^\n]{0,15}\[ ?(?:dst|heure d.été))?",
    re.I,
)
_NO_NAME = re.compile(r"\d\W+[^\W\d]{4,}\W+\w+\W+\w")  # an order, after the time at which it was given
_PROFILE_LINES = 30


class _Header(NamedTuple):
    first: int  # the indices of its lines
    last: int
    style: str
    name: str
    stamp: Stamp


def pasted_posts(text: str) -> list[Post] | None:
    raw = text.split("\n")
    lines = [" ".join(line.split()) for line in raw]
    headers = _headers(lines)
    if not headers:
        return None
    gaps = list(zip(headers, [*(header.first for header in headers[1:]), len(lines)], strict=True))
    ends = [_end(lines, header.last + 1, stop) for header, stop in gaps]
    closed = 2 * sum(end < stop for end, (_, stop) in zip(ends, gaps, strict=True)) >= len(gaps)
    if not closed:
        ends = [stop for _, stop in gaps]  # this theme has no such link, so "Top" was someone's word
    zone, posts = page_zone(text), list[Post]()
    for header, start, end in zip(headers, [0, *(header.last + 1 for header in headers)], ends, strict=False):
        above = lines[max(start, header.first - _PROFILE_LINES) : header.first]
        author = header.name or _profile_name(above, first_post=not start)
        stamp = replace(header.stamp, zone=header.stamp.zone or zone)
        posts.append(Post(_body(raw, header.last + 1, end), tidy_name(author), stamp))
    mark_quotes(posts)
    if headers[0].style == "phpbb":
        mark_signatures(posts, closed)
    for post, (_, stop), end in zip(posts[:-1], gaps, ends, strict=False):
        post.lines += [Line(index + 1, raw[index], Role.MARGIN) for index in range(end, stop) if lines[index]]
    before, after = "\n".join(raw[: headers[0].first]), "\n".join(raw[ends[-1] :])
    return [Post(body(before)), *posts, Post(body(after, ends[-1] + 1))]


def page_zone(text: str) -> datetime.tzinfo | None:
    """The zone that a forum names at the foot of its pages."""
    found = _ZONE.search(text[-3000:])
    zone = find_zone(found[1]) if found else None
    if found and zone and found[2]:  # older forums name the winter offset, and add that it is summer
        return find_zone(f"{(zone.utcoffset(None) or datetime.timedelta()).total_seconds() // 3600 + 1:+.0f}")
    return zone


def _headers(lines: list[str]) -> list[_Header]:
    """Those in the commonest style: the others are chat that ends in a date."""
    found = [header for index, line in enumerate(lines) if line and (header := _header(lines, index))]
    found = [header for header in found if not _NO_NAME.search(header.name)]
    if not found:
        return []
    styles = Counter(header.style for header in found)
    style = max(styles, key=lambda style: (styles[style], style not in _WEAK))
    found = [header for header in found if header.style == style]
    return [] if style in _WEAK and len(found) == 1 else found


def _header(lines: list[str], index: int) -> _Header | None:
    line = _CLOCK_ALONE.sub("— today ", lines[index])
    if (exported := _EXPORTED.fullmatch(line)) and (dated := split_stamp(exported[1])) and not dated[0]:
        return _Header(index, index, "export", exported[2], dated[1])
    if not (dated := split_stamp(_GLUE.sub(" ", _SUBJECT_AFTER.sub("", line[:600])))):
        return None
    (before, stamp), first = dated, index
    if len(before) < 2 and index:  # the date has a line to itself
        first = index - 1 - (index > 1 and not lines[index - 1])
        before = f"{lines[first][:600]} {before}".strip()
    for style, pattern in _STYLES.items():
        if found := re.fullmatch(pattern, before, re.I):  # compiled only now, as most files have no dated line
            return _Header(first, index, style, found.groupdict().get("name", ""), stamp)
    return None


def _end(lines: list[str], start: int, stop: int) -> int:
    """Where the link to the top of the page closes a post."""
    return next((index for index in range(stop - 1, start - 1, -1) if _END.fullmatch(lines[index])), stop)


def _body(raw: list[str], start: int, end: int) -> list[Line]:
    """A post whose heading could not be read is part of the one above, but not of its signature."""
    lines = body("\n".join(raw[start:end]), start + 1)
    cuts = [index for index, line in enumerate(lines) if _END.fullmatch(line.text.strip())]
    return [line for first, last in pairwise([0, *cuts, len(lines)]) for line in signed(lines[first:last])]


def _profile_name(lines: list[str], first_post: bool) -> str:
    """The name that heads the profile with which these lines end."""
    lines = [line for line in lines if line and not _FURNITURE.fullmatch(line)]
    start = max((index + 1 for index, line in enumerate(lines) if _OPENING.fullmatch(line)), default=None)
    counts = [index for index, line in enumerate(lines) if index >= (start or 0) and _POST_COUNT.match(line)]
    names = lines[start : counts[0] if counts else None]
    if start is None and counts and len(names) > 2:  # a picture's text repeats the name, or else the rank
        if names[-1] == names[-2]:
            return names[-3]
        if names[-1] in names[-5:-1]:
            return names[-1]
    return names[0] if names and (start or first_post) else ""
