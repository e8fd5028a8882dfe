"""Texts kept apart from their values, so that a report can say them later in any language."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from string import Formatter

ARGUMENT_HINT = "arguments: "
Day = Callable[[datetime.date], str]  # writes a date


@dataclass(frozen=True, init=False)
class Message:
    """An English template and its values. A value may be a message, or a tuple to be listed with commas."""

    template: str
    values: Mapping[str, object] = field(hash=False)

    def __init__(self, template: str, /, **values: object) -> None:
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "values", values)

    def render(self, translate: Callable[[str], str], day: Day = str) -> str:
        # Values are put in last, so a user's braces are never read as a template.
        template, shown = translate(self.template), {}
        for name in _names(template):
            value = self.values[name]
            plain = type(value) in (str, int) and name != "turn"
            shown[name] = value if plain else render(_revived(name, value), translate, day)
        return template.format_map(shown)

    def __str__(self) -> str:
        return self.render(without_context)


def Term(context: str, text: str) -> Message:
    """A word whose translation depends on what it names: Term("terrain", "open")."""
    return Message(f"{context}\x04{text}")  # gettext's own separator


def terms(context: str, names: Iterable[str]) -> dict[str, Message]:
    """A `Term` for each name. Keep it in a module's constant, which is where the catalogues get its texts."""
    return {name: Term(context, name) for name in names}


def argument_hint(*names: str) -> Message:
    """A value that names the arguments that would help, such as "area". Only `cli` shows it, as their flags."""
    return Term(f"{ARGUMENT_HINT}{' '.join(names)}", "")


def translatable(text: str) -> str:
    """Mark a template for the catalogues, to be translated where it is shown."""
    return text


def without_context(template: str) -> str:
    return template.rpartition("\x04")[2]


def render(value: object, translate: Callable[[str], str], day: Day = str) -> str:
    if isinstance(value, Message):
        return value.render(translate, day)
    if isinstance(value, (tuple, list)):
        return ", ".join([item if type(item) is str else render(item, translate, day) for item in value])
    return day(value) if type(value) is datetime.date else str(value)


@lru_cache(maxsize=4096)
def _names(template: str) -> tuple[str, ...]:
    """A ruling's message is given all its facts, and shows few of them."""
    return tuple(name for _, name, _, _ in Formatter().parse(template) if name)


def _revived(name: str, value: object) -> object:
    """A message that a journal keeps has its turn's date as text."""
    if name == "turn" and isinstance(value, str) and value[4:5] == "-":
        with suppress(ValueError):
            return datetime.date.fromisoformat(value)
    return value
