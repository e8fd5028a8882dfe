"""Quotations and signatures in a pasted topic, where nothing marks their limits but the other posts."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping

from etatmajor.formats.forums.dates import read_stamp
from etatmajor.formats.forums.names import gist
from etatmajor.formats.forums.posts import Line, Post, Role, in_role

_OPENING = re.compile(
    r"\s*(?:@?(?P<name>\S.{0,110}?)\s(?:a [ée]crit|wrote|escribi[óo]|ha escrito|a dit|said|dijo|ha dicho)"
    r"|citation|quote|cita)\s?:(?P<rest>.*)",
    re.I,
)
_OTHER_OPENING = re.compile(
    r"\W*(?:quote from|originally posted|cita(?:tion)? de|envoy[ée] par|iniciado por|zitat)\b", re.I
)
_WHEN = re.compile(r".*(?:\d|now|instant|ahora|momento|minut|hour|heure|hora).*, ")  # Invision has it before the name
_CLOSING = re.compile(  # XenForo ends a long quotation with a link
    r"\s*(?:click to expand|cliquez pour (?:agrandir|d[ée]velopper)|ha(?:z|ga|cer) clic para expandir)\W*", re.I
)
_UNNAMED = ("quote", "citation", "cita", "citer", "citar", "forwarded")  # alone on a line, these may be a button
_MENTION = re.compile(r"\s*@(?P<name>\S{1,40}) +(?P<rest>.+)")  # how Discord shows the message that is answered
_POSTS_SEARCHED = 50  # of one author, for the source of a quotation
_LONGEST_GUESS = 12  # lines of a quotation in a text with no posts


class _Quotation:
    """It lasts for as long as it follows one earlier post, line by line. One that is not `sure` may be no quotation."""

    def __init__(self, name: str, sources: Iterable[str], of_another: bool, sure: bool = True) -> None:
        self._name, self._of_another, self._sure = name, of_another, sure
        self._sources = list(sources)
        self._unread = self._left = self._sources
        self._begun, self._traced = not sure, False

    def follows(self, text: str) -> bool:
        wanted = f"\n{gist(text)}\n" if self._begun else gist(text)  # it may begin in the middle of a line
        rests = ["\n" + source.partition(wanted)[2] for source in self._unread if wanted in source]
        if rests:
            self._unread, self._left, self._traced, self._begun = rests, rests, True, True
        return bool(rests)

    def judge(self, line: Line, text: str) -> Line:
        words = gist(text)
        if not words or (not self._begun and read_stamp(text.strip(" ↑\t"))):
            return line._replace(text=text, role=Role.ASIDE)
        first, follows = not self._begun, self.follows(text)
        self._begun = True
        if follows or first:
            return line._replace(text=text, role=Role.ASIDE if follows and first else Role.SEEMS_QUOTED)
        self._unread = []
        if not self._traced and not self._sure:
            return line._replace(role=Role.MAYBE_QUOTED)
        # It may go on after a cut.
        if not self._traced or (self._of_another and any(f"\n{words}\n" in source for source in self._sources)):
            return line._replace(role=Role.AFTER_QUOTE, quoting=self._name)
        # Or its source has been edited since, and now has another order for this formation.
        edited = words[0].isdigit() and any(f"\n{words.split()[0]} " in rest for rest in self._left)
        return line._replace(role=Role.MAYBE_QUOTED, quoting=self._name) if edited else line


def mark_quotes(posts: list[Post], is_officer: Callable[[str], bool] | None = None) -> None:
    """Give `is_officer` for Discourse, where a name and a colon open a quotation."""
    earlier: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_POSTS_SEARCHED))
    for post in posts:
        gists = [gist(line.text) for line in post.lines]
        _mark_closed(post.lines)
        quotation = None
        for index, line in enumerate(post.lines):
            if line.role is not Role.OWN:
                continue
            if not (opened := _opened(line.text, gists[index], post.author, earlier, is_officer)):
                post.lines[index] = quotation.judge(line, line.text) if quotation else line
            elif quotation and quotation.follows(line.text):  # a quotation within the one that is open
                post.lines[index] = line._replace(role=Role.ASIDE)
            else:
                quotation, rest = opened
                post.lines[index] = quotation.judge(line, rest)
        for key in {gist(post.author), ""}:  # a quotation with no name may come from anyone
            earlier[key].append("\n".join(["", *filter(None, gists), ""]))


def _opened(
    text: str, words: str, author: str, earlier: Mapping[str, deque[str]], is_officer: Callable[[str], bool] | None
) -> tuple[_Quotation, str] | None:
    """The quotation that the line opens, and what the line has of it."""
    labelled = text.rstrip().endswith(":")
    if ":" in text and (opening := _OPENING.match(text)):
        name, rest, sure = _WHEN.sub("", opening["name"] or ""), opening["rest"], True
    elif words in _UNNAMED:
        name, rest, sure = "", "", False
    elif words and (words in earlier or (labelled and is_officer and words.count(" ") < 3 and is_officer(words))):
        name, rest, sure = words, "", bool(labelled and is_officer) and words != gist(author)
    elif (mention := _MENTION.match(text)) and f"\n{gist(mention['rest'])}\n" in "".join(earlier.get("", ())):
        name, rest, sure = "", mention["rest"], False
    else:
        return None
    return _Quotation(name, earlier.get(gist(name), ()), bool(name) and gist(name) != gist(author), sure), rest


def _mark_closed(lines: list[Line]) -> None:
    """A link closes the last quotation that was opened. One with no heading may begin anywhere above."""
    opened, closed, unsure = [], list[tuple[int, int]](), list[tuple[int, int]]()
    for index, line in enumerate(lines):
        if line.role is Role.OWN and ":" in line.text and _OPENING.match(line.text):
            opened.append(index)
        elif line.role is Role.OWN and _CLOSING.fullmatch(line.text):
            if not opened:
                unsure.append((closed[-1][1] if closed else 0, index))
            start = opened.pop() if opened else max(index - 1, 0)
            while closed and closed[-1][0] >= start:  # those within it
                closed.pop()
            closed.append((start, index + 1))
    for spans, role in ((closed, Role.ASIDE), (unsure, Role.MAYBE_QUOTED)):
        for start, end in spans:
            lines[start:end] = in_role(lines[start:end], role)


def with_quotes_suspected(lines: list[Line]) -> list[Line]:
    """For a text whose posts cannot be told apart: whatever follows "X wrote:" may be quoted."""
    marked, since = [], _LONGEST_GUESS
    for line in lines:
        since = 0 if (":" in line.text and _OPENING.match(line.text)) or _OTHER_OPENING.match(line.text) else since + 1
        suspect = since < _LONGEST_GUESS and line.role is Role.OWN
        marked.append(line._replace(role=Role.MAYBE_QUOTED) if suspect else line)
    return marked


def mark_signatures(posts: list[Post], closed: bool) -> None:
    """A signature ends each post of its author. It can only be suspected with one post to go by, or if nothing
    has `closed` the posts, which then run on into the next profile."""
    by_author: defaultdict[str, dict[tuple[str, ...], list[Post]]] = defaultdict(dict)
    for post in posts:
        texts = tuple(line.text.strip() for line in post.lines)
        by_author[post.author].setdefault(texts, []).append(post)
    for versions in by_author.values():
        own = [post for alike in versions.values() for post in alike]
        if len(versions) == 1 or not closed:
            for post in own:
                post.lines = in_role(post.lines, Role.MAYBE_SIGNATURE)
            continue
        columns = list(zip(*map(reversed, versions), strict=False))[:-1]  # a post is more than its signature
        length = next((index for index, texts in enumerate(columns) if len(set(texts)) > 1), len(columns))
        for post in own if length else ():
            first, *others = post.lines[-length:]
            post.lines[-length:] = [
                _as_signature(first, Role.REPEATED_ENDING),
                *(_as_signature(line, Role.MARGIN) for line in others),
            ]


def _as_signature(line: Line, role: Role) -> Line:
    return line._replace(role=role) if line.role in (Role.OWN, Role.MAYBE_QUOTED, Role.AFTER_QUOTE) else line
