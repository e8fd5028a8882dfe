"""Values as JSON that is the same, to the byte, on every machine: it gets hashed."""

import datetime
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from etatmajor.core import Message


def plain(value: Any, keep_none: bool = True) -> Any:
    """Dicts, lists, strings and numbers."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, datetime.date):
        return value.isoformat()
    if not isinstance(value, (dict, list, tuple)) and is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value) if field.init}
    if isinstance(value, Mapping):
        return {str(key): plain(item, keep_none) for key, item in value.items() if keep_none or item is not None}
    return [plain(item, keep_none) for item in value]


_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False, check_circular=False, default=plain)


def canonical(value: Any) -> bytes:
    return canonical_of_plain(plain(value))


def canonical_of_plain(value: Any) -> bytes:
    """Five times as fast, for a value whose dicts have only strings as keys."""
    return _ENCODER.encode(value).encode()


def message_from(data: Any) -> Any:
    """The reverse of `plain` for a message, or for a value of one."""
    if isinstance(data, dict):
        return Message(data["template"], **{name: message_from(value) for name, value in data["values"].items()})
    return tuple(map(message_from, data)) if isinstance(data, list) else data
