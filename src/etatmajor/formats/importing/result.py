"""What an import understood, before anything is written."""

import re
from collections.abc import Callable, Iterable

from etatmajor.core import Message, tidy

POSITION, MAP = "position.toml", "map.toml"
MOST_NAMED = 12  # in one warning

Say = Callable[[Message], str]  # puts the comments of the files in the user's language


class Warnings(list[Message]):
    def about(self, what: Message, names: Iterable[object]) -> None:
        """One warning for all that share a cause, if there are any."""
        if listed := list(dict.fromkeys(names)):
            self.append(Message("{what}: {names}", what=what, names=some(listed)))

    def too_large(self, cause: Message, place: str) -> None:
        """The files are still written, since only the user can choose what to leave out."""
        self.append(Message("the position will not open until you shorten {place}: {cause}", place=place, cause=cause))


def some(names: list[object] | list[str]) -> tuple[object, ...]:
    more = len(names) - MOST_NAMED
    return (*names[:MOST_NAMED], Message("… and {more} more", more=more)) if more > 0 else tuple(names)


class Names:
    """Hands out each name once: "Inf", then "Inf (2)"."""

    def __init__(self, *taken: str) -> None:
        self._uses = dict.fromkeys(taken, 1)

    def unique(self, name: str) -> str:
        new = name
        while new in self._uses:
            self._uses[name] += 1
            new = f"{name} ({self._uses[name]})"
        self._uses[new] = 1
        return new


def stem(path: str) -> str:
    """The name of an image or other file, without its folder and its extension."""
    return tidy(re.sub(r"\.[A-Za-z]{3,4}$", "", path.replace("\\", "/").rpartition("/")[2]))


def comment(text: str) -> str:
    return "".join(f"# {line}\n" for line in text.split("\n"))
