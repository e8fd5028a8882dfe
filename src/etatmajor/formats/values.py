"""Converters for `Table`: each takes a value from a file and returns it typed, or raises `BadValue`."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any, TypeVar

from etatmajor.core import InputError, Message, argument_hint, fold, is_number, refusal, with_hint

T = TypeVar("T")
Word = TypeVar("Word", bound=str)
Convert = Callable[[Any], T]

LARGEST = 10**9
LONGEST_TEXT = 300
MOST_CAUSES = 100  # for one list


class BadValue(Exception):
    def __init__(self, *causes: Message, rule: str = "") -> None:
        super().__init__(*causes)
        self.causes = causes
        self.rule = rule


def converted(convert: Convert[T], value: object, place: str = "") -> T:
    """For a value that is in no file, so that a bad one is an `InputError`."""
    try:
        return convert(value)
    except BadValue as bad:
        raise refusal(bad.causes[0], place) from None


def as_converter(look_up: Callable[[Any], T]) -> Convert[T]:
    """From a function of the rules, which raises `InputError`."""

    def convert(value: object) -> T:
        try:
            return look_up(value)
        except InputError as error:
            raise BadValue(error.problems[0].cause) from None

    return convert


def expected(kind: Message, value: object) -> BadValue:
    return BadValue(Message("expected {kind}, not {value}", kind=kind, value=_shown(value)))


def _shown(value: object) -> Message | str:
    if isinstance(value, Mapping):
        return Message("a table")
    if isinstance(value, list):
        return Message("a list")
    if isinstance(value, int) and abs(value) > 10**40:
        return "…"  # Python refuses to print the longest numbers
    return f'"{value[:60]}"' if isinstance(value, str) else str(value).lower()


def text(value: object) -> str:
    """A name on one line. A bare whole number counts as its digits."""
    if type(value) is int and abs(value) <= LARGEST:
        return str(value)
    if not isinstance(value, str) or not value.strip() or len(value) > LONGEST_TEXT:
        raise expected(Message("a text of 1 to {most} characters", most=LONGEST_TEXT), value)
    return unicodedata.normalize("NFC", " ".join(value.split()))


def optional_text(value: object) -> str:
    """A name that may be left empty, as a form would leave it."""
    return "" if isinstance(value, str) and not value.strip() else text(value)


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise expected(Message("true or false"), value)
    return value


def whole(least: int = 0, most: int = LARGEST, rule: str = "") -> Convert[int]:
    def convert(value: object) -> int:
        if (isinstance(value, str) and is_number(value.strip())) or (isinstance(value, float) and value.is_integer()):
            value = int(value)
        if type(value) is int and least <= value <= most:
            return value
        if most == LARGEST and not (type(value) is int and value > most):
            kind = Message("a whole number, {least} or more", least=least)
        else:
            kind = Message("a whole number from {least} to {most}", least=least, most=most)
        raise BadValue(*expected(kind, value).causes, rule=rule)

    return convert


def number(value: object) -> float:
    if isinstance(value, (int, float)) and type(value) is not bool and abs(value) <= LARGEST:  # nan is not
        return value
    raise expected(Message("a number"), value)


def point(value: object) -> tuple[float, float]:
    if not isinstance(value, list) or len(value) != 2:
        raise BadValue(Message("a point is two numbers, as in [10, 25]"))
    return number(value[0]), number(value[1])


def points(value: object) -> tuple[tuple[float, float], ...]:
    """As `list_of(point)`, but a good list is checked whole, since a file can have 300,000 corners."""
    items = as_list(value)
    if set(map(type, items)) == {list} and set(map(len, items)) == {2}:
        numbers = list(chain.from_iterable(items))
        if set(map(type, numbers)) <= {int, float} and all(map(float(LARGEST).__ge__, map(abs, numbers))):
            return tuple(map(tuple, items))
    return list_of(point)(value)


def date(value: object) -> datetime.date:
    if type(value) is datetime.date:
        return value
    try:
        return datetime.date.fromisoformat(str(value).strip())
    except ValueError:
        raise expected(Message("a date such as 1941-06-15"), value) from None


def choice(names: Iterable[Word], aliases: Mapping[str, Word] | None = None) -> Convert[Word]:
    """One of some words, whatever its case and accents."""
    choices = list(names)
    known = {fold(word): name for word, name in (aliases or {}).items()} | {fold(name): name for name in choices}
    exact: dict[str, Word] = {name: name for name in choices}

    def convert(value: object) -> Word:
        if isinstance(value, str) and value in exact:
            return exact[value]
        word = text(value)
        if fold(word) not in known:
            raise BadValue(with_hint(Message("unknown value {value}", value=word), word, choices))
        return known[fold(word)]

    return convert


def dice_rolls(typed: str) -> list[int]:
    words = re.findall(r"[^\s,;]+", typed)
    if not all(map(is_number, words)):
        raise refusal(Message("expected rolls such as 6,5, not {rolls}{hint}", rolls=typed, hint=argument_hint("dice")))
    return list(map(int, words))


def as_table(value: object) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise expected(Message("a table"), value)
    return value


def as_list(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise expected(Message("a list"), value)
    return value


def list_of(convert: Convert[T]) -> Convert[tuple[T, ...]]:
    """A list that is only of use whole. `Table.items` keeps the good items of one that is not."""

    def convert_all(value: object) -> tuple[T, ...]:
        items, causes = [], list[Message]()
        for item in as_list(value):
            try:
                items.append(convert(item))
            except BadValue as bad:
                causes += bad.causes
                if len(causes) >= MOST_CAUSES:
                    break
        if causes:
            raise BadValue(*causes)
        return tuple(items)

    return convert_all
