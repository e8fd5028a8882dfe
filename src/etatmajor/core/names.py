"""Comparing, sorting and guessing the names that people type."""

import difflib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from etatmajor.core.messages import Message

# Letters that Unicode does not split into a base and an accent, and the apostrophes of word processors.
_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‘": "'", "ʼ": "'", "`": "'"}
)


def upper_first(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def fold(text: str) -> str:
    """The text without case, accents or invisible characters."""
    if text.isascii():
        return text.lower().replace("`", "'")
    letters = unicodedata.normalize("NFKD", text.replace("´", "'")).casefold().translate(_PLAIN)
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))


def tidy(name: str, longest: int = 120) -> str:
    """A name from a form or from someone else's file: short, on one line, and with nothing unprintable."""
    shown = name[: 4 * longest]
    if not shown.isprintable():
        shown = "".join(letter if letter.isprintable() else " " for letter in shown)
    return " ".join(unicodedata.normalize("NFC", shown).split())[:longest].strip()


def is_number(text: str) -> bool:
    """Whether `int` can safely read it as a whole number."""
    return text.isascii() and text.isdigit() and len(text) <= 18


@lru_cache(maxsize=1 << 16)
def id_order(name: str) -> tuple[int, int, str]:
    """Sort key: numbers as numbers, before words."""
    return (0, int(name), name) if is_number(name) else (1, 0, name)


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known name that was most likely meant, if any is near."""
    folded = {fold(name): name for name in reversed(list(known))}
    found = difflib.get_close_matches(fold(word[:80]), folded, n=1, cutoff=0.7)
    return folded[found[0]] if found else None


def with_hint(cause: Message, word: str, known: Iterable[str]) -> Message:
    """Add the likely fix to a complaint about an unknown word: the nearest name, or a short list of them all."""
    names = list(known)
    if (guess := closest(word, names)) is not None:
        return Message("{cause}: did you mean {guess}?", cause=cause, guess=guess)
    if 0 < len(names) <= 16:
        return Message("{cause}; the choices are {choices}", cause=cause, choices=tuple(names))
    return cause
