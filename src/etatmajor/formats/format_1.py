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
from functools import cache
from operator import itemgetter
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from etatmajor.core import Message, refusal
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
        self._loader: Callable[[Any], Convert[Any]] = cache(self._make_loader)

    def load(self, kind: type[T], data: Mapping[str, Any]) -> T:
        """A dataclass from a table of its fields, each read by its annotation. A field may be a dataclass already."""
        return cast(T, self._loader(kind)(data))

    def given(self, value: Any, *left_out: str) -> dict[str, Any]:
        """The fields of a dataclass that must be written."""
        usual = self.defaults(type(value))
        found = ((field.name, getattr(value, field.name)) for field in fields(value) if field.name not in left_out)
        return {name: item for name, item in found if name not in usual or item != usual[name]}

    def _defaults(self, kind: type) -> dict[str, Any]:
        hints, table = get_type_hints(kind), self.tables.get(kind.__name__, {})
        return {name: read(value) if (read := self._reader(hints[name])) else value for name, value in table.items()}

    def _make_loader(self, hint: Any) -> Convert[Any]:
        kind = get_origin(hint) or hint
        hints, usual = get_type_hints(kind), self.tables.get(kind.__name__, {})
        bound = dict(zip(getattr(kind, "__parameters__", ()), get_args(hint), strict=False))  # Ruling[Code, Facts]
        names = [field.name for field in fields(kind) if field.init]
        found = enumerate(self._reader(bound.get(hints[name], hints[name])) for name in names)
        readers, known, take = [(index, read) for index, read in found if read], set(names), itemgetter(*names)

        def load(data: Any) -> Any:
            if type(data) is kind:
                return data
            if data.keys() != known and (data := usual | data).keys() != known:
                key = min(known ^ data.keys())
                cause = Message("{key} is missing", key=key) if key in known else Message("unknown key {key}", key=key)
                raise refusal(cause, kind.__name__)
            values = [*take(data)]
            for index, read in readers:
                values[index] = read(values[index])
            return kind(*values)

        return load

    def _reader(self, hint: Any) -> Convert[Any] | None:
        """None for a value that is right as it is."""
        origin, parts = get_origin(hint), get_args(hint)
        if isinstance(hint, EnumType):  # a word that the rules no longer have stays a string
            members = {member.value: member for member in list[Any](hint)}
            return lambda value: members.get(value, value)
        if origin not in (Union, UnionType, tuple, frozenset, Mapping):
            return _SCALARS.get(hint) or (self._loader(hint) if is_dataclass(origin or hint) else None)
        if not (read := self._reader(parts[1 if origin is Mapping else 0])):
            return origin if origin in (tuple, frozenset) else None
        if origin is Mapping:
            key = int if parts[0] is int else str
            return lambda table: {key(name): read(item) for name, item in table.items()}
        if origin in (tuple, frozenset):
            return lambda items: origin(map(read, items))
        return (lambda value: None if value is None else read(value)) if NoneType in parts else read


CAMPAIGN, SUPPLY, SKIRMISH = Format1("campaign"), Format1("supply"), Format1("skirmish")
