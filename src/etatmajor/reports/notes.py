"""What the person who asked for a picture should be told about it, such as that it had to be made smaller."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from etatmajor.core import Message

_notes: ContextVar[list[Message]] = ContextVar("notes")


@contextmanager
def collecting() -> Iterator[list[Message]]:
    """Those of all that is drawn in the block. Another thread must be given a copy of the context."""
    token = _notes.set(found := list[Message]())
    try:
        yield found
    finally:
        _notes.reset(token)


def add(note: Message) -> None:
    if note not in (found := _notes.get([])):
        found.append(note)
