"""The heading of each post in a pasted topic. It is known by the line that dates it."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from etatmajor.formats.forums.dates import Stamp, read_short_stamp, split_stamp
from etatmajor.formats.forums.profiles import ORDER_LIKE, author_above, could_be_a_name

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
# "bare" is a date under a name, and "inline" a date after one: any unknown theme may have those.
_WEAK = ("by", "chat", "invision", "discourse", "bare", "inline")  # a sentence may look like one of these
WITH_PROFILES = ("invision", "xenforo", "discourse", "bare")  # the name is above the date
_EXPORTED = re.compile(r"\[([^\]]{8,60})\] (.{1,60}?)(?: \(pinned\))?")  # DiscordChatExporter's text
_CLOCK_ALONE = re.compile(r"— (?=\d\d?:\d\d(?: [AP]M)?$)")  # as Discord shows today's messages
_BADGE = re.compile(r"op|app|bot|(?:role icon|ic[ôo]ne d[eu] r[ôo]le|icono del? rol),.*", re.I)  # after a name there
_PRINTED_AUTHOR = re.compile(r"(?:by|par|por) (?P<name>\S+(?: \S+){0,3})")  # under the date, in phpBB's print view
# Forumactif's icon reads "Empty", and may be all that parts the date from what comes before.
_GLUE = re.compile(r"Empty|(?<=\w)(?=(?:Lun|Mar|Mer|Jeu|Ven|Sam|Dim) \d|Hier |Aujourd)")
_SUBJECT_AFTER = re.compile(r"(?<=[\dm])\s+(?:sujet du message|post subject|título del mensaje|asunto)\s?:.*", re.I)
_INVISION = re.compile(
    r"(?:(?:author|auteur|autor) )?(?:posted|post[ée](?:\(e\))?|publi[ée](?:\(e\))?|publicado|escrito|enviado) "
    r"(?P<date>[^(·]{3,50}?)(?: ?[(·].{0,60})?",
    re.I,
)
# Discourse's heading for screen readers, which a copy keeps.
_DISCOURSE = re.compile(r"(?:post|message|publication|publicación) (?:by|par|de|por) (?P<rest>[^»›:]{4,90})", re.I)
_POST_NUMBER = re.compile(r"(?:^| )#\d[\d,. ]{0,6}$")
_PRINTED_NUMBER = re.compile(r"(?:(?<=:\d\d)|(?<=[ap]m)) #?\d{1,5}$")
_BESIDE_THE_DATE = re.compile(  # XenForo's, before the number of the post
    r"|new|nouveau|nuevo|(?:thread|topic) (?:starter|author)|auteur d. .{3,20}|(?:autor|iniciador) del? .{3,12}"
    r"|add bookmark|ajouter .{0,20}(?:marque-page|signet|favori)s?|a[ñn]adir .{0,15}marcador\w*"
    r"|share|partager|compartir",
    re.I,
)
_DATE_LABEL = re.compile(r"(?:joined|inscri\w+|membre depuis|registr\w+|desde|se uni.|last \w+|created) ?:?", re.I)


class Heading(NamedTuple):
    first: int  # the indices of its lines
    last: int
    style: str
    name: str
    stamp: Stamp


def find_headings(lines: list[str], is_officer: Callable[[str], bool]) -> list[Heading]:
    """Those in the commonest style: the others are chat that ends in a date. The lines have single spaces."""
    found = [heading for index, line in enumerate(lines) if line and (heading := _heading(lines, index))]
    found = [heading for heading in found if not ORDER_LIKE.search(heading.name)]
    styles = Counter(heading.style for heading in found)
    # A date alone, or after a word or two, is also what a profile or a sentence has.
    scores = {style: count / 2 if style in ("bare", "inline") else count for style, count in styles.items()}
    for style in sorted(styles, key=lambda style: (scores[style], style not in _WEAK), reverse=True):
        headings = [heading for heading in found if heading.style == style]
        if style in WITH_PROFILES:
            headings = _with_authors(lines, headings, is_officer)
        if _are_believable(headings, is_officer):
            return headings
    return []


def _are_believable(headings: list[Heading], is_officer: Callable[[str], bool]) -> bool:
    if not headings or headings[0].style not in _WEAK:
        return bool(headings)
    officers = sum(is_officer(heading.name) for heading in headings)
    if headings[0].style == "inline":
        return 2 * officers >= len(headings)
    return len(headings) > 1 or bool(officers)


def _with_authors(lines: list[str], headings: list[Heading], is_officer: Callable[[str], bool]) -> list[Heading]:
    style = headings[0].style
    if style == "bare" and all(each.stamp.clock is None for each in headings):
        in_short = any(each.name or not each.stamp.year for each in headings)
        style = "discourse" if in_short else style
    named: list[Heading] = []
    spoken = False
    for heading in headings:
        floor, previous = (named[-1].last + 1, named[-1].name) if named else (0, "")
        if heading.name:
            named.append(heading)
        elif spoken and heading.first - floor < 8:  # the same post, dated again
            named[-1] = named[-1]._replace(last=heading.last)
        else:
            answers = heading.style == "bare"
            first, name = author_above(lines, floor, heading.first, is_officer, previous if answers else None)
            named += [heading._replace(first=first, name=name)] if name or not answers else []
        spoken = bool(heading.name)
    return [heading._replace(style=style) for heading in named]


def _heading(lines: list[str], index: int) -> Heading | None:
    line = _CLOCK_ALONE.sub("— today ", lines[index])
    if (exported := _EXPORTED.fullmatch(line)) and (dated := split_stamp(exported[1])) and not dated[0]:
        return Heading(index, index, "export", exported[2], dated[1])
    if (posted := _INVISION.fullmatch(line.lstrip("•* "))) and (stamp := read_short_stamp(posted["date"])):
        return Heading(index, index, "invision", "", stamp)
    if (spoken := _DISCOURSE.fullmatch(line)) and (heading := _after_a_name(spoken["rest"], index, "bare")):
        return heading
    if not (dated := split_stamp(_GLUE.sub(" ", _SUBJECT_AFTER.sub("", line[:600])))):
        return _date_alone(lines, index) or _after_a_name(line, index, "inline")
    (before, stamp), first = dated, index
    if len(before) < 2 and index:  # the date has a line to itself
        first = _line_above(lines, index, badges=before == "—")
        before = f"{lines[first][:600]} {before}".strip()
    for style, pattern in _STYLES.items():
        if found := re.fullmatch(pattern, before, re.I):  # compiled only now, as most files have no dated line
            if style == "posted" and (by := _PRINTED_AUTHOR.fullmatch("".join(lines[index + 1 : index + 2]))):
                return Heading(first, index + 1, "printed", by["name"], stamp)
            return Heading(first, index, style, found.groupdict().get("name", ""), stamp)
    if len(dated[0]) > 1 and could_be_a_name(before):
        return Heading(index, index, "inline", before, stamp)
    return _date_alone(lines, index)


def _line_above(lines: list[str], index: int, badges: bool) -> int:
    above = index - 1 - (index > 1 and not lines[index - 1])
    while badges and above > max(index - 4, 0) and _BADGE.fullmatch(lines[above]):
        above -= 1
    return above


def _after_a_name(text: str, index: int, style: str) -> Heading | None:
    """Discourse's: a name with no space, and a short date. When it is printed, a long one and the post's number."""
    name, _, date = text.partition(" ")
    if len(text) > 90 or not name[:1].isalpha() or not could_be_a_name(name) or _DATE_LABEL.fullmatch(name):
        return None
    stamp = read_short_stamp(_PRINTED_NUMBER.sub("", date))
    return Heading(index, index, style, name, stamp) if stamp and (style == "inline" or stamp.clock is None) else None


def _date_alone(lines: list[str], index: int) -> Heading | None:
    """XenForo follows it with the post's number. In Discourse and others, only a name comes before it."""
    line = lines[index].lstrip("•* ")
    if len(line) > 60 or not (stamp := read_short_stamp(_POST_NUMBER.sub("", line))):
        return None
    if _DATE_LABEL.fullmatch(next((each for each in lines[max(index - 2, 0) : index][::-1] if each), "")):
        return None
    for last, following in enumerate(lines[index : index + 9], index):
        following = following.lstrip("•* ")
        if _POST_NUMBER.search(following) and (last == index or following[0] == "#"):
            return Heading(index, last, "xenforo", "", stamp)
        if last > index and not _BESIDE_THE_DATE.fullmatch(following):
            break
    return Heading(index, index, "bare", "", stamp)
