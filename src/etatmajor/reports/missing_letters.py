"""Letters that a PNG or a PDF shows as boxes, since no font has them. Whoever asked for it is warned."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from etatmajor.core import Message

_MOST_SHOWN = 12

_missing: ContextVar[set[str]] = ContextVar("missing letters")


@contextmanager
def collecting() -> Iterator[set[str]]:
    """Those of all that is typeset in the block. Another thread must be given a copy of the context."""
    token = _missing.set(found := set[str]())
    try:
        yield found
    finally:
        _missing.reset(token)


def note(letters: Iterable[str]) -> None:
    _missing.get(set()).update(letters)


def warning(letters: set[str]) -> Message:
    return Message(
        "Warning: the picture or PDF shows boxes in place of {letters}. Change these names, or install a font that has "
        "them, such as Noto, where etatmajor runs.",
        letters=" ".join(sorted(letters)[:_MOST_SHOWN]) + " …" * (len(letters) > _MOST_SHOWN),
    )
