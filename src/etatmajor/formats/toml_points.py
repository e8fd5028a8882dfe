"""`tomli.loads`, made quick for a file that is mostly outlines. A list of points is JSON too, which reads faster."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

import tomli

_NUMBER = r"[ \t]*+-?(?:0|[1-9][0-9]{0,17}+)(?:\.[0-9]++)?+[ \t]*+"
_POINT = rf"[ \t\n]*+\[{_NUMBER},{_NUMBER}\][ \t\n]*+"
_POINTS = rf"(?m)^\#.*|(=[ \t]*+)\[({_POINT}(?:,{_POINT}){{3,}}+),?[ \t\n]*+\]"
_FIRST_POINT = re.compile(r"\[[ \t\n]*+\[[ \t]*+[-0-9]")  # far quicker to look for, in a file that has none
_MARK = "0.0e999_"  # before its number, it stands in for a list, as a decimal that tomli passes to `parse_float`


class _Points(NamedTuple):
    listed: str


def loads(text: str) -> dict[str, Any]:
    lists: dict[str, _Points] = {}

    def mark(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        lists[name := f"{_MARK}{len(lists)}"] = _Points(found[2])
        return f"{found[1]}{name} "

    marked = re.sub(_POINTS, mark, text) if _FIRST_POINT.search(text) and _MARK not in text else text
    if lists:
        with suppress(tomli.TOMLDecodeError):  # an error must give its line in the real text
            data = tomli.loads(marked, parse_float=lambda word: lists.pop(word, None) or float(word))
            if not lists:  # or else one was inside a string or a comment
                _fill(data)
                return data
    return tomli.loads(text)


def _fill(within: dict[str, Any] | list[Any]) -> None:
    for key, value in within.items() if isinstance(within, dict) else enumerate(within):
        if isinstance(value, _Points):
            within[key] = json.loads(f"[{value.listed}]")  # type: ignore[index]
        elif isinstance(value, (dict, list)):
            _fill(value)
