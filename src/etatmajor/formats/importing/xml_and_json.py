"""XML and JSON from other programs: parsed with limits, and read a typed value at a time."""

import contextlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from etatmajor.core import InputError, Message, Problem, tidy
from etatmajor.formats import values
from etatmajor.formats.text import decode, file_error
from etatmajor.formats.values import BadValue, Convert, as_table, expected, list_of

T = TypeVar("T")

MOST_ELEMENTS = 300_000
# A declared code page, other than ISO-8859-1, which is cp1252 in practice.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding=["']((?:iso-8859-(?!1\b)|windows-)\d+)""", re.IGNORECASE)


def parse_xml(data: bytes, name: str) -> Element:
    declared = _DECLARED.match(data)
    whole = decode(data, name, declared[1].decode() if declared else "cp1252")
    text = whole.lstrip()
    if text.count("<") - text.count("</") > MOST_ELEMENTS:
        raise file_error(name, Message("the file has more than the limit of {most} elements", most=MOST_ELEMENTS))
    try:
        # A default attribute is copied into every element, so it expands as an entity does.
        if "<!ATTLIST" in text:
            raise DefusedXmlException
        return ElementTree.fromstring(text)
    except DefusedXmlException:
        cause = Message("the XML declares entities or default values, which could expand without limit; remove them")
        raise file_error(name, cause) from None
    except ParseError as error:
        line = error.position[0] + whole.count("\n", 0, len(whole) - len(text))
        cause = Message("the XML is damaged or incomplete ({why})", why=str(error).partition(":")[0])
        raise InputError(Problem(cause, file=name, line=line)) from None


def parse_json(data: bytes, name: str) -> Any:
    text = decode(data, name)
    if text.count("{") + text.count("[") > MOST_ELEMENTS:
        raise file_error(name, Message("the file has more than the limit of {most} elements", most=MOST_ELEMENTS))
    try:
        return json.loads(text)
    except RecursionError:
        raise file_error(name, Message("the file is nested too deeply")) from None
    except ValueError as error:
        cause = Message("the JSON is damaged or incomplete ({why})", why=getattr(error, "msg", "number"))
        raise InputError(Problem(cause, file=name, line=getattr(error, "lineno", None))) from None


@dataclass(frozen=True)
class Fields:
    """The attributes of an element, or a JSON object. Unlike a `Table`, it minds no unknown key and stops at once."""

    data: Mapping[str, Any]
    file: str
    place: str = ""

    def get(self, key: str, convert: Convert[T], default: T) -> T:
        return default if self.data.get(key) in (None, "") else self.need(key, convert)

    def need(self, key: str, convert: Convert[T]) -> T:
        if key not in self.data:
            raise self.error(Message("{key} is missing", key=key))
        try:
            return convert(self.data[key])
        except BadValue as bad:
            raise self.error(bad.causes[0], key) from None

    def name(self, key: str = "name") -> str:
        return tidy(self.get(key, string, ""))

    def number(self, key: str, default: float = 0) -> float:
        return self.get(key, real, default)

    def rows(self, key: str) -> list["Fields"]:
        rows = self.need(key, list_of(as_table)) if self.data.get(key) else ()
        return [Fields(row, self.file, self._within(f"{key}[{number}]")) for number, row in enumerate(rows, 1)]

    def error(self, cause: Message, key: str = "") -> InputError:
        return InputError(Problem(cause, self._within(key), file=self.file))

    def _within(self, key: str) -> str:
        return ".".join(filter(None, (self.place, key)))


def attributes(element: Element, file: str) -> Fields:
    return Fields(element.attrib, file, tidy(f"{element.tag.rpartition('.')[2]} {element.get('name', '')}"))


def string(value: object) -> str:
    if not isinstance(value, str):
        raise expected(Message("a name"), value)
    return value


def real(value: object) -> float:
    with contextlib.suppress(ValueError):
        value = float(value) if isinstance(value, str) else value
    return values.number(value)


def integer(value: object) -> int:
    return values.whole(-values.LARGEST)(float(real(value)))


def length(value: object) -> float:
    if (found := real(value)) < 0.01:
        raise expected(Message("a length above 0"), value)
    return found


def truth(value: object) -> bool:
    return str(value).strip().lower() in ("true", "1")
