"""Values from stored data, with none of today's checks and none of today's defaults.

Each game's `format_1.json` gives, by class, the value of each field that stored data may lack. A value there never
changes. A new field or setting gets one more: the value with which earlier data behaves as it did.
"""

import datetime
import json
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import EnumType
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats.canonical_json import message_from
from etatmajor.formats.values import Convert

T = TypeVar("T")

_SCALARS: dict[object, Convert[Any]] = {
    datetime.date: datetime.date.fromisoformat,
    datetime.datetime: datetime.datetime.fromisoformat,
    Fraction: lambda value: Fraction(value if isinstance(value, int) else str(value)),  # 0.1 is a tenth
    Message: message_from,
}


class Format1:
    def __init__(self, game: str) -> None:
        self.tables: dict[str, Any] = json.loads((Path(__file__).parent / game / "format_1.json").read_bytes())
        self.defaults: Callable[[type], dict[str, Any]] = cache(self._defaults)
        self._readers: Callable[[type], tuple[set[str], dict[str, Convert[Any]]]] = cache(self._field_readers)

    def load(self, kind: type[T], data: Any) -> T:
        """A dataclass from a table of its fields, each read by its annotation. One that is made already is kept."""
        if type(data) is kind:
            return data
        names, readers = self._readers(kind)
        values = {**self.tables.get(kind.__name__, {}), **data}
        if values.keys() != names:
            key = min(names ^ values.keys())
            cause = Message("{key} is missing", key=key) if key in names else Message("unknown key {key}", key=key)
            raise refusal(cause, kind.__name__)
        for name, read in readers.items():
            values[name] = read(values[name])
        return kind(**values)

    def given(self, value: Any, *left_out: str) -> dict[str, Any]:
        """The fields of a dataclass that must be written."""
        usual = self.defaults(type(value))
        found = ((field.name, getattr(value, field.name)) for field in fields(value) if field.name not in left_out)
        return {name: item for name, item in found if name not in usual or item != usual[name]}

    def _defaults(self, kind: type) -> dict[str, Any]:
        readers, table = self._readers(kind)[1], self.tables.get(kind.__name__, {})
        return {name: readers[name](value) if name in readers else value for name, value in table.items()}

    def _field_readers(self, kind: Any) -> tuple[set[str], dict[str, Convert[Any]]]:
        hints, names = get_type_hints(kind), {field.name for field in fields(kind) if field.init}
        return names, {name: read for name in names if (read := self._reader(hints[name]))}

    def _reader(self, hint: Any) -> Convert[Any] | None:
        """None for a value that is right as it is."""
        origin, parts = get_origin(hint), get_args(hint)
        if isinstance(hint, EnumType):  # a word that the rules no longer have stays a string
            members = {member.value: member for member in list[Any](hint)}
            return lambda value: members.get(value, value)
        if origin not in (Union, UnionType, tuple, frozenset, Mapping):
            return _SCALARS.get(hint) or (
                partial(self.load, hint) if isinstance(hint, type) and is_dataclass(hint) else None
            )
        if not (read := self._reader(parts[1 if origin is Mapping else 0])):
            return origin if origin in (tuple, frozenset) else None
        if origin is Mapping:
            key = int if parts[0] is int else str
            return lambda table: {key(name): read(item) for name, item in table.items()}
        if origin in (tuple, frozenset):
            return lambda items: origin(map(read, items))
        return (lambda value: None if value is None else read(value)) if NoneType in parts else read


CAMPAIGN, SUPPLY, SKIRMISH = Format1("campaign"), Format1("supply"), Format1("skirmish")
