"""Typed reading of a parsed file that goes on past its errors, so that the user gets them all at once.

A `Table` hands out values through the converters of `values`. A bad value is noted and reads as absent, which lets the
checks between values run in the same pass. `Source.check` then adds every key that nobody asked for, and raises.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any, TypeVar, overload

from etatmajor.core import InputError, Message, Problem, closest, refuse, with_hint
from etatmajor.formats.toml import KeyPath, dotted, key_lines, parse_toml
from etatmajor.formats.values import BadValue, Convert, as_list, as_table, text, whole

T = TypeVar("T")

MOST_PROBLEMS = 1000  # finding a likely fix for each is slow
_NO_KEYS = frozenset[str]()


class Source:
    """One file being read, and its problems so far."""

    def __init__(self, data: Mapping[str, Any], name: str = "", text: str = "") -> None:
        self.name = name
        self.data = data
        self.text = text
        self._noted: list[tuple[KeyPath, Message, str]] = []
        self._tables: list[Table] = []
        self.root = self.open(data, ())

    @classmethod
    def from_toml(cls, text: str, name: str = "") -> "Source":
        return cls(parse_toml(text, name), name, text)

    def require_format(self, newest: int) -> None:
        """Stop at once on a file from a later release, whose other errors would only mislead."""
        found = self.root.get("format", whole(1), 1)
        if found > newest:
            cause = Message("format {found} comes from a newer etatmajor; please upgrade", found=found)
            raise InputError(Problem(cause, file=self.name))

    def open(self, data: Mapping[str, Any], path: KeyPath) -> "Table":
        self._tables.append(table := Table(self, data, path))
        return table

    def note(self, path: KeyPath, cause: Message, rule: str = "") -> None:
        self._noted.append((path, cause, rule))
        if len(self._noted) > MOST_PROBLEMS:
            raise InputError(*self._placed(self._noted))

    def problems(self) -> list[Problem]:
        """All that is wrong, in the order of the file."""
        of_keys = (found for table in self._tables for found in table.key_problems())
        return self._placed([*self._noted, *islice(of_keys, MOST_PROBLEMS + 1 - len(self._noted))])

    def _placed(self, noted: list[tuple[KeyPath, Message, str]]) -> list[Problem]:
        lines = key_lines(self.text) if noted else {}

        def line(path: KeyPath) -> int | None:
            return next((lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in lines), None)

        problems = [Problem(cause, dotted(path), rule, self.name, line(path), path) for path, cause, rule in noted]
        problems.sort(key=lambda problem: problem.line or 0)
        if len(problems) > MOST_PROBLEMS:
            stopped = Message("checking stopped at {most} problems", most=MOST_PROBLEMS)
            return [Problem(stopped, file=self.name), *problems[:MOST_PROBLEMS]]
        return problems

    def close(self) -> None:
        """Free a large file at once. Its tables point back to it, so it would wait for the garbage collector."""
        self._tables.clear()
        del self.root

    def check(self) -> None:
        refuse(self.problems())


@cache
def _joined(keys: frozenset[str], *more: str) -> frozenset[str]:
    """One set serves all the tables of a kind, of which a file may have 300,000."""
    return keys.union(more)


class Table:
    __slots__ = ("_asked", "_data", "_missing", "_offered", "path", "source")

    def __init__(self, source: Source, data: Mapping[str, Any], path: KeyPath) -> None:
        self.source = source
        self.path = path
        self._data = data
        self._asked: set[str] = set()
        self._offered: frozenset[str] = _NO_KEYS  # by `optional`
        self._missing: tuple[str, ...] = ()

    def __contains__(self, key: str) -> bool:
        return key in self._data

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    @overload
    def get(self, key: str, convert: Convert[T]) -> T | None: ...
    @overload
    def get(self, key: str, convert: Convert[T], default: T) -> T: ...
    def get(self, key: str, convert: Convert[T], default: T | None = None) -> T | None:
        """An optional value: the default if it is absent or bad."""
        self._asked.add(key)
        if key not in self._data:
            return default
        try:
            return convert(self._data[key])
        except BadValue as bad:
            for cause in bad.causes:
                self.complain(key, cause, bad.rule)
            return default

    def optional(self, defaults: Mapping[str, Any], **converters: Convert[Any]) -> dict[str, Any]:
        """`get` for several keys."""
        self._offered = _joined(self._offered, *converters)
        data, get = self._data, self.get
        return {
            key: get(key, read, defaults[key]) if key in data else defaults[key] for key, read in converters.items()
        }

    def need(self, key: str, convert: Convert[T]) -> T | None:
        """A required value: None, and a problem, if it is absent or bad."""
        if key not in self._data:
            self._missing += (key,)
        return self.get(key, convert)

    def items(self, key: str, convert: Convert[T]) -> list[T]:
        """The good items of a list; each bad one is a problem of its own."""
        return [item for _, item in self._numbered(key, convert)]

    def name(self, key: str, convert: Convert[str] = text) -> str:
        """A key that is the user's own name for something."""
        try:
            return convert(key)
        except BadValue as bad:
            self.complain(key, bad.causes[0])
            return key

    def table(self, key: str) -> "Table":
        """A table within this one: empty if it is absent or bad."""
        return self.source.open(self.get(key, as_table, {}), (*self.path, key))

    def tables(self) -> Iterator[tuple[str, "Table"]]:
        """Every entry, where the keys are the user's own names for tables."""
        for key in self._data:
            if (data := self.get(key, as_table)) is not None:
                yield key, self.source.open(data, (*self.path, key))

    def rows(self, key: str) -> list["Table"]:
        """A list of tables."""
        return [self.source.open(data, (*self.path, key, index)) for index, data in self._numbered(key, as_table)]

    def complain(self, key: str | None, cause: Message, rule: str = "") -> None:
        """Note a problem with one key, or with the whole table if `key` is None."""
        self.source.note(self.path if key is None else (*self.path, key), cause, rule)

    def skip(self, keys: Iterable[str]) -> None:
        """Do not call these keys unknown: they have had their complaint, or cannot be judged."""
        self._asked.update(keys)

    def key_problems(self) -> Iterator[tuple[KeyPath, Message, str]]:
        unknown = [key for key in self._data if key not in self._asked]
        known = self._asked | self._offered if unknown else self._asked
        for key in unknown:
            cause = with_hint(Message("unknown key {key}", key=key), key, sorted(known))
            yield (*self.path, key), cause, ""
        for key in self._missing:
            mistyped = any(closest(other, known) == key for other in unknown[:MOST_PROBLEMS])
            if not mistyped:  # one typo is one problem
                yield self.path, Message("{key} is missing", key=key), ""

    def _numbered(self, key: str, convert: Convert[T]) -> Iterator[tuple[int, T]]:
        for index, item in enumerate(self.get(key, as_list) or ()):
            try:
                yield index, convert(item)
            except BadValue as bad:
                for cause in bad.causes:
                    self.source.note((*self.path, key, index), cause, bad.rule)
