"""What the person who asked for a picture should be told about it, such as that it had to be made smaller."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from etatmajor.core import Message

T = TypeVar("T")

_MOST_LETTERS_SHOWN = 12


@dataclass
class Notes:
    messages: list[Message] = field(default_factory=list)
    letters: set[str] = field(default_factory=set)  # those that are shown as boxes, since no font has them

    def about_letters(self) -> list[Message]:
        warning = Message(
            "Warning: the picture or PDF shows boxes in place of {letters}. Change these names, or install a font that "
            "has them, such as Noto, where etatmajor runs.",
            letters=" ".join(sorted(self.letters)[:_MOST_LETTERS_SHOWN])
            + " …" * (len(self.letters) > _MOST_LETTERS_SHOWN),
        )
        return [warning] if self.letters else []


_notes: ContextVar[Notes] = ContextVar("notes")


@contextmanager
def collecting() -> Iterator[Notes]:
    """Those of all that is drawn in the block. Another thread must be given a copy of the context."""
    token = _notes.set(found := Notes())
    try:
        yield found
    finally:
        _notes.reset(token)


def add(*messages: Message, letters: Iterable[str] = ()) -> None:
    found = _notes.get(Notes())
    found.messages += [each for each in messages if each not in found.messages]
    found.letters.update(letters)


def with_notes(make: Callable[..., T], *arguments: Any) -> tuple[T, Notes]:
    """For another process to call. `passed_on` takes what it returns."""
    with collecting() as found:
        return make(*arguments), found


def passed_on(made: T, found: Notes) -> T:
    add(*found.messages, letters=found.letters)
    return made
