"""The plain part of VASSAL's expressions: properties, arithmetic, comparisons and conditions."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from etatmajor.formats.importing.vassal.commands import whole_number

LONGEST = 1000  # characters, of an expression or of a value

Lookup = Callable[[str], str]
_Value = str | int | bool
_Node = tuple[Any, ...]  # an operator, then its operands

_TOKEN = re.compile(r'"[^"\\]*"|\w+|[<>=!]=|&&|\|\||\S')
_LEVELS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))  # the loosest first
_ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: int(a / b),  # Java rounds toward zero
    "%": lambda a, b: a - b * int(a / b),
}


class Unknown(Exception):
    """Only VASSAL itself could work this out."""


def evaluate(text: str, lookup: Lookup) -> str:
    """An expression in braces, or a text with `$names$` in it. `lookup` gives a property, or raises `Unknown`."""
    if len(text) > LONGEST:
        raise Unknown
    try:
        if text.strip().startswith("{") and text.strip().endswith("}"):
            return _text(_value(_parse(text.strip()[1:-1]), lookup))
        return _text(re.sub(r"\$([^$]+)\$", lambda found: lookup(found[1]), text))
    except (RecursionError, ZeroDivisionError):
        raise Unknown from None


@lru_cache(maxsize=4096)
def _parse(text: str) -> _Node:
    return _Parser(text).closed("")


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(text))]  # the next is the last

    def closed(self, end: str) -> _Node:
        """A whole expression, and the sign that ends it."""
        node = self._choice()
        if self._tokens[-1] != end:
            raise Unknown
        self._tokens.pop()
        return node

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in wanted else ""

    def _choice(self) -> _Node:
        node = self._binary(0)
        return ("?", node, self.closed(":"), self._choice()) if self._take("?") else node

    def _binary(self, level: int) -> _Node:
        if level == len(_LEVELS):
            return self._single()
        node = self._binary(level + 1)
        while sign := self._take(*_LEVELS[level]):
            node = sign, node, self._binary(level + 1)
        return node

    def _single(self) -> _Node:
        if self._take("("):
            return self.closed(")")
        if sign := self._take("!", "-"):
            return ("!", self._single()) if sign == "!" else ("-", ("is", 0), self._single())
        if not re.fullmatch(r'".*"|\w+', self._tokens[-1]):
            raise Unknown
        word = self._tokens.pop()
        if word == "If" and self._take("("):
            return "?", self.closed(","), self.closed(","), self.closed(")")
        if word == "GetProperty" and self._take("("):
            return "get", self.closed(")")
        typed = word[1:-1] if word.startswith('"') else _typed(word)
        return ("get", ("is", word)) if typed == word else ("is", typed)


def _value(node: _Node, lookup: Lookup) -> _Value:
    sign: str = node[0]
    first, *rest = node[1:]
    if sign == "is":
        literal: _Value = first
        return literal
    left = _value(first, lookup)
    if sign == "get":
        return _typed(lookup(_text(left)))
    if sign in ("?", "!", "&&", "||"):
        if not isinstance(left, bool):
            raise Unknown
        if sign == "?":
            return _value(rest[0 if left else 1], lookup)
        return not left if sign == "!" else left if left == (sign == "||") else _value(rest[0], lookup)
    right = _value(rest[0], lookup)
    if sign in ("==", "!="):
        return (_text(left) == _text(right)) == (sign == "==")
    if type(left) is int and type(right) is int and abs(result := _ON_NUMBERS[sign](left, right)) < 2**31:
        return result
    if sign == "+" and str in (type(left), type(right)):
        return _text(_text(left) + _text(right))
    raise Unknown


def _typed(text: str) -> _Value:
    number = whole_number(text)
    return text == "true" if text in ("true", "false") else text if number is None else number


def _text(value: _Value) -> str:
    if len(text := str(value)) > LONGEST:
        raise Unknown
    return text.lower() if isinstance(value, bool) else text
