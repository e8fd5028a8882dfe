"""The author of a pasted post whose heading has no name. The name is somewhere in the profile above it."""

import re
from collections.abc import Callable

from etatmajor.formats.forums.dates import read_short_stamp

ORDER_LIKE = re.compile(r"\d\W+[^\W\d]{4,}\W+\w+\W+\w")
LINK_TO_TOP = re.compile(r"(?:haut|top|arriba|(?:revenir en haut|back to top|volver arriba)\b.{0,200})", re.I)

_OPENING = re.compile(
    rf"{LINK_TO_TOP.pattern}|(?:auteur|author|autor) (?:message|mensaje)|aller en bas|go down|ir abajo", re.I
)
_DECORATION = re.compile(
    r"j.aime.*|je n.aime pas|(?:dis)?like|.* (?:aimen?t? ce message|likes? this post)|avatar d.*|user avatar"
    r"|en ligne|hors.ligne|o(?:n|ff)line",
    re.I,
)
_POST_COUNT = re.compile(r"(?:nombre de messages|messages|posts|mensajes|date d.inscription|join date)\s?:", re.I)
_LABEL = (
    r"joined|messages|posts|reaction score|reputation|points|trophy points|solutions|location|gender|interests"
    r"|inscri(?:t|ption)(?:\(e\))?(?: le)?|membre depuis|(?:score|points) de r[ée]actions?|r[ée]actions|r[ée]putation"
    r"|localisation|lieu|genre|sexe|registrado|desde|mensajes|puntuaci[óo]n de reacci[óo]n|reacciones|puntos"
    r"|ubicaci[óo]n|g[ée]nero|sexo"
)
_LABEL_ALONE = re.compile(rf"(?:{_LABEL}) ?:?", re.I)
# A picture's letter, a count, a field, a group, or one of the titles that these programs give.
_PROFILE_LINE = re.compile(
    rf"\W*\w?|\W*\d[\d,. ]*[km]?(?: (?:{_LABEL}))?|(?:{_LABEL})(?: ?:.{{0,60}}| ?\d.{{0,20}}| \w+\.? \d.{{0,12}})?"
    r"|(?:location|localisation|ubicaci[óo]n).{0,60}|(?:[\w-]+ )?(?:members?|membres?|miembros?)(?: [\w-]+){0,2}"
    r"|(?:super |global )?(?:administra|mod[ée]ra)(?:tor|teur|dor)(?:e?s)?|admins?|staff|author|auteur|autor"
    r"|newbie|rookie|apprentice|explorer|contributor|enthusiast|collaborator|community regular|rising star|proficient"
    r"|experienced|mentor|veteran|grand master|leader|regular|habitu[ée]|meneur|op|popular post|solution|bot",
    re.I,
)
_BUTTON = re.compile(
    r"(?:(?:\+? ?(?:multi-?)?quote|reply|report|likes?|share|citer|r[ée]pondre|signaler|j.aime|partager|citar|responder"
    r"|reportar|me gusta|\d++) ?)+|link to (?:comment|post)|share on other sites|lien vers le commentaire"
    r"|partager sur d.autres sites|enlace al comentario|compartir en otr.s .{3,12}",
    re.I,
)
_REACTIONS = re.compile(r"(?:r[ée]actions|reacciones) ?: ?[^\W\d]", re.I)
_MOST_LINES = 30
_MOST_NAMES = 3  # a name, a title of the member's own, and a group or whom the post answers


def profile_name(lines: list[str], first_post: bool) -> str:
    """In phpBB and Forumactif, the name that heads the profile with which these lines end."""
    lines = [line for line in lines[-_MOST_LINES:] if line and not _DECORATION.fullmatch(line)]
    start = max((index + 1 for index, line in enumerate(lines) if _OPENING.fullmatch(line)), default=None)
    counts = [index for index, line in enumerate(lines) if index >= (start or 0) and _POST_COUNT.match(line)]
    names = lines[start : counts[0] if counts else None]
    if start is None and counts and len(names) > 2:  # a picture's text repeats the name, or else the rank
        if names[-1] == names[-2]:
            return names[-3]
        if names[-1] in names[-5:-1]:
            return names[-1]
    return names[0] if names and (start or first_post) else ""


def could_be_a_name(text: str) -> bool:
    return (
        1 < len(text) <= 40
        and text.count(" ") < 4
        and not re.search(r"[:;,<>@?!…]| [-–—/] |\w{4}\.$|^\W*\d+\W", text)
        and not ORDER_LIKE.search(text)
    )


def author_above(
    lines: list[str], floor: int, index: int, is_officer: Callable[[str], bool], previous: str | None
) -> tuple[int, str]:
    """Where the name is, and the name. It is the nearest line that could be one, unless another is an officer's.

    In Discourse the name of the person answered follows the author's. Give the `previous` post's author then, whose
    name may close that post.
    """
    names: list[tuple[int, str]] = []
    for at in range(index - 1, max(floor, index - _MOST_LINES) - 1, -1):
        line = lines[at].lstrip("•* ")
        if not is_officer(line) or not could_be_a_name(line):
            if _PROFILE_LINE.fullmatch(line) or (at and _LABEL_ALONE.fullmatch(lines[at - 1])):
                continue
            if previous is None and len(line) < 30 and read_short_stamp(line):  # of joining
                continue
            if not could_be_a_name(line) or _BUTTON.fullmatch(line) or _OPENING.fullmatch(line):
                break
        names.append((at, line))
        if len(names) == _MOST_NAMES:
            break
    officers = [(at, name) for at, name in names if is_officer(name)]
    if previous is not None:
        officers = [each for each in officers if each[1] != previous or each == names[0]][::-1]
    at, name = next(iter(officers or names), (index, ""))
    while name and at > floor and lines[at - 1] in ("", name, name[0].upper()):  # what stands for the picture
        at -= 1
    return at, name


def is_button(line: str) -> bool:
    """Not a bare number, which could end an order."""
    return len(line) < 80 and not line.isdigit() and bool(_BUTTON.fullmatch(line) or _REACTIONS.match(line))
