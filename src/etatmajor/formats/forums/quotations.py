"""Quotations and signatures in a pasted topic, where nothing marks their limits but the other posts."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable

from etatmajor.formats.forums.dates import read_stamp
from etatmajor.formats.forums.names import gist
from etatmajor.formats.forums.posts import Line, Post, Role

_OPENING = re.compile(
    r"\s*(?:@?(?P<name>\S.{0,60}?)\s(?:a [ée]crit|wrote|escribi[óo]|ha escrito|a dit|said|dijo)|citation|quote|cita)"
    r"\s?:(?P<rest>.*)",
    re.I,
)
_POSTS_SEARCHED = 50  # of one author, for the source of a quotation


class _Quotation:
    """It lasts for as long as it follows one earlier post, line by line."""

    def __init__(self, name: str, sources: Iterable[str], of_another: bool) -> None:
        self._name, self._of_another = name, of_another
        self._sources = list(sources)
        self._unread = self._sources
        self._begun = self._traced = False

    def follows(self, text: str) -> bool:
        wanted = f"\n{gist(text)}\n" if self._begun else gist(text)  # it may begin in the middle of a line
        rests = ["\n" + source.partition(wanted)[2] for source in self._unread if wanted in source]
        if rests:
            self._unread, self._traced = rests, True
        return bool(rests)

    def judge(self, line: Line, text: str) -> Line:
        if not gist(text) or (not self._begun and read_stamp(text.strip(" ↑\t"))):
            return line._replace(text=text, role=Role.ASIDE)
        inside = self.follows(text) or not self._begun
        self._begun = True
        if inside:
            return line._replace(text=text, role=Role.ASIDE)
        self._unread, whole = [], f"\n{gist(text)}\n"
        resumed = self._of_another and any(whole in source for source in self._sources)  # after a cut, perhaps
        return line._replace(role=Role.AFTER_QUOTE, quoting=self._name) if resumed or not self._traced else line


def mark_quotes(posts: list[Post]) -> None:
    earlier: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_POSTS_SEARCHED))
    for post in posts:
        whole = "\n".join(["", *filter(None, (gist(line.text) for line in post.lines)), ""])
        quotation = None
        for index, line in enumerate(post.lines):
            if line.role is not Role.OWN:
                continue
            if not (opening := _OPENING.match(line.text)):
                post.lines[index] = quotation.judge(line, line.text) if quotation else line
            elif quotation and quotation.follows(line.text):  # a quotation within the one that is open
                post.lines[index] = line._replace(role=Role.ASIDE)
            else:
                name = opening["name"] or ""
                quotation = _Quotation(name, earlier[gist(name)], bool(name) and gist(name) != gist(post.author))
                post.lines[index] = quotation.judge(line, opening["rest"])
        for key in {gist(post.author), ""}:  # a quotation with no name may come from anyone
            earlier[key].append(whole)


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
                post.lines = [_in_role(line, Role.LAST_WORDS) for line in post.lines]
            continue
        columns = list(zip(*map(reversed, versions), strict=False))[:-1]  # a post is more than its signature
        length = next((index for index, texts in enumerate(columns) if len(set(texts)) > 1), len(columns))
        for post in own if length else ():
            first, *others = post.lines[-length:]
            post.lines[-length:] = [_in_role(first, Role.REFRAIN), *(_in_role(line, Role.MARGIN) for line in others)]


def _in_role(line: Line, role: Role) -> Line:
    return line._replace(role=role) if line.role is Role.OWN else line
