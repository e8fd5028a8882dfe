"""TOML text: parsing with errors that a player can act on, finding a key's line, and writing a piece a line."""

import datetime
import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import tomli

from etatmajor.core import InputError, Message, Problem, refusal
from etatmajor.formats import toml_points
from etatmajor.formats.text import MAX_MEGABYTES, file_error

KeyPath = tuple[str | int, ...]

_PART = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_DOTTED = rf"{_PART}(?:\s*\.\s*{_PART})*"
_JSON = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
_HEADER = re.compile(rf"\s*(\[\[?)\s*({_DOTTED})\s*\]\]?\s*(?:#.*)?$")
_ASSIGNMENT = re.compile(rf"\s*({_DOTTED})\s*=")
_WHERE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_STRING_OR_COMMENT = r"""
    \"\"\"[\s\S]*?(?:\"\"\"|\Z) | \'\'\'[\s\S]*?(?:\'\'\'|\Z) | "(?:[^"\\\n]++|\\.)*+"? | '[^'\n]*+'? | \#.*
"""
_TOKEN = re.compile(_STRING_OR_COMMENT + r"""
    | [“„«]\s?(?P<quoted>[^"“”„«»\n]*?)\s?[”“»] | ‘(?P<single>[^"‘’\n]*)’
    | (?P<space>[\u00a0\u2009\u202f]) | (?P<invisible>\u200b)
    | (?P<word>[\w\u0300-\u036f-]++)(?P<key>(?=[ \t\u00a0]*+[=.\]]))?
""", re.VERBOSE)  # fmt: skip
_FENCE = re.compile(  # pasted from a chat or a forum
    r"^```\w*[ \t]*$|\A\s*?\[code\](?=[\s\S]*\[/code\])|\[/code\]\s*\Z", re.MULTILINE
)
_TEXT_OR_DECIMAL = re.compile(_STRING_OR_COMMENT + r"| (?<![\w.])\d++\.\d++(?!\s*+[.=])", re.VERBOSE)
_LONG_KEY = re.compile(r"(?:\.[ \t]*+[\w-]++[ \t]*+){50}")
_INNER_DOT = re.compile(r"""\.(?=[ \t]*+(?:["']|[\w-]++[ \t]*+\.))""")  # any but the last of a dotted key
_TABLE = re.compile(r"^[ \t]*+\[[^,\n]*+$|\.", re.MULTILINE)  # a header, or a part of a dotted key
_SEPARATORS = "=,[{.\n"

MOST_VALUES, MOST_TABLES = 1_500_000, 200_000
_TOO_MUCH = Message(
    "the file is above the limit of {values} lines and values, or {tables} tables",
    values=MOST_VALUES,
    tables=MOST_TABLES,
)
_SAVED = "# Saved by etatmajor. Keep this line, which allows the file to be this large."


def check_length(text: str, most: int, name: str) -> None:
    """A saved file spells everything out, so it may be longer than the `most` characters of one that is typed."""
    most = MAX_MEGABYTES * 2**20 if _SAVED in text[:2000] else most
    if len(text) > most:
        raise file_error(name, Message("the file is larger than the limit of {limit} MB", limit=most // 10**6))


def to_save(text: str, most: int | None = None) -> str:
    """The text as `check_length` and `parse_toml` will take it back. If they cannot, it must replace no good file."""
    text = f"{_SAVED}\n{text}" if most is not None and len(text) > most else text
    if len(text.encode(errors="replace")) > MAX_MEGABYTES * 2**20:
        why = Message("the file is larger than the limit of {limit} MB", limit=MAX_MEGABYTES)
    elif _surely_fits(text) or not _has_too_much(_TEXT_OR_DECIMAL.sub("x", text)):
        return text
    else:
        why = _TOO_MUCH
    raise not_saved(why)


def not_saved(why: Message, place: str = "") -> InputError:
    return refusal(Message("nothing was saved, since it could not be opened again: {why}", why=why), place)


def parse_toml(text: str, name: str = "") -> dict[str, Any]:
    if not text.strip():
        raise file_error(name, Message("the file is empty"))
    try:
        try:
            return _load(text, name)
        except tomli.TOMLDecodeError:
            return _load(_TOKEN.sub(_untypeset, _FENCE.sub("", text)), name)
    except RecursionError:
        raise file_error(name, Message("the file is nested too deeply")) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(_syntax_problem(str(error), text, name)) from None


def _load(text: str, name: str) -> dict[str, Any]:
    """Measure first: tomli takes a kilobyte for each table, and quadratic time over a long dotted key."""
    if not (_surely_fits(text) and len(_INNER_DOT.findall(text)) < 45):
        bare = _TEXT_OR_DECIMAL.sub("x", text)
        if _LONG_KEY.search(bare):
            raise RecursionError
        if _has_too_much(bare):
            raise file_error(name, _TOO_MUCH)
    return toml_points.loads(text)


def _surely_fits(text: str) -> bool:
    """Most files are within the limits even with their strings and comments counted."""
    return sum(map(text.count, _SEPARATORS)) <= MOST_VALUES and text.count("\n") + text.count(".") < MOST_TABLES


def _has_too_much(bare: str) -> bool:
    return sum(map(bare.count, _SEPARATORS)) > MOST_VALUES or len(_TABLE.findall(bare)) > MOST_TABLES


def _untypeset(token: re.Match[str]) -> str:
    """Undo what a word processor or a forum does to quotes and spaces. Strings and comments stay as they are."""
    if token.lastgroup == "key" and not token[0].isascii():  # TOML wants quotes around Déraa
        return toml_value(token[0])
    if token.lastgroup in ("quoted", "single"):
        return toml_value(token[token.lastgroup])
    return {"space": " ", "invisible": ""}.get(token.lastgroup or "", token[0])


def _syntax_problem(error: str, text: str, name: str) -> Problem:
    where = _WHERE.search(error)
    lines = text.rstrip().split("\n")
    line = min(int(where[1]), len(lines)) if where and where[1] else len(lines)
    if error.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        why = Message("this name is given twice")
    elif error.startswith("Invalid value"):
        why = Message("a value cannot be read; words need quotes around them, and a decimal needs a point")
    elif error.startswith("Unclosed"):
        why = Message("a comma or a closing bracket is missing")
    elif error.startswith(("Illegal character", "Unterminated")):
        why = Message("a closing quote is missing")
    elif error.startswith(("Unescaped", "Invalid hex")):
        why = Message("a backslash must be doubled, or written as /")
    elif error.startswith("Expected '='"):
        why = Message("this is not valid TOML, where each line is a name, an equals sign and a value")
    else:  # the parser's own words are English
        column = re.search(r"column (\d+)", error)
        why = Message("this is not valid TOML, from character {column}", column=column[1] if column else 1)
    cause = Message("{why}: {text}", why=why, text=lines[line - 1].strip()[:100])
    return Problem(cause, file=name, line=line)


def key_lines(text: str) -> dict[KeyPath, int]:
    """The line of each table, and of each key that begins a line."""
    found: dict[KeyPath, int] = {}
    arrays: Counter[KeyPath] = Counter()
    table: KeyPath = ()
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            table = _split(header[2])
            if header[1] == "[[":
                arrays[table] += 1
                table = (*table, arrays[table] - 1)
            found.setdefault(table, number)
        elif assignment := _ASSIGNMENT.match(line):
            found.setdefault(table + _split(assignment[1]), number)
    return found


def _split(dotted: str) -> KeyPath:
    return tuple(part.strip("\"'") for part in re.findall(_PART, dotted))


def dotted(path: KeyPath) -> str:
    """A key's path as the user would write it. The items of a list count from 1."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{_key(part)}" for part in path).lstrip(".")


def toml_table(path: tuple[str, ...], entries: Mapping[str, object]) -> str:
    """A table with an entry a line, or the top of a file if `path` is empty. Entries that are None are left out."""
    header = f"\n[{dotted(path)}]\n" if path else ""
    return header + "".join(
        f"{_key(key)} = {toml_value(value)}\n" for key, value in entries.items() if value is not None
    )


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: object) -> str:
    if isinstance(value, Mapping):
        entries = ", ".join(f"{_key(key)} = {toml_value(item)}" for key, item in value.items() if item is not None)
        return f"{{ {entries} }}" if entries else "{}"
    if isinstance(value, list | tuple):
        items = [toml_value(item) for item in value]
        if len(items) > 1 and isinstance(value[0], Mapping):
            return "[\n" + "".join(f"  {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    if isinstance(value, datetime.date):
        return value.isoformat()
    # JSON's strings, numbers and booleans are TOML's, but for DEL.
    return _JSON.encode(value).replace("\x7f", "\\u007f")
