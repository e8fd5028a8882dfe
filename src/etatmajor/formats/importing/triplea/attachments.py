"""A game's attachments, with its variables and its `foreach` loops written out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from xml.etree.ElementTree import Element

from etatmajor.core import Message, tidy
from etatmajor.formats.importing.xml_and_json import attributes
from etatmajor.formats.text import file_error

MOST_WRITTEN_OUT = 20_000_000  # characters

Options = dict[str, list[str]]  # an option may be repeated

_LATER_NAMES = {"isImpassible": "isImpassable", "occupiedTerrOf": "originalOwner"}
_VARIABLE, _LOOP_VARIABLE = re.compile(r"\$[^$]+\$"), re.compile(r"@[^@]+@")


@dataclass(frozen=True)
class Attachment:
    type: str
    target: str
    options: Options


def read_attachments(root: Element, file: str) -> list[Attachment]:
    """Only the names of a player's options are read, as they are many and nothing is made from them."""
    variables, found = _Variables(root, file), dict[object, Attachment]()
    for element in (each for each in root.iter() if each.tag in ("attachment", "attatchment")):
        kind, target = element.get("type", "unitType"), element.get("attachTo") or element.get("attatchTo") or ""
        given = [(_option_name(option), _option_value(option)) for option in element.iterfind("option")]
        for turn in [{}] if kind == "player" else variables.turns(element):
            options: Options = {}
            for name, value in given:
                if not any(key in value for key, word in turn.items() if not word):
                    options.setdefault(name, []).append(value if kind == "player" else variables.fill(value, turn))
            name, own = (tidy(variables.fill(text, turn)) for text in (element.get("name", ""), target))
            # A later attachment takes the place of one with its name.
            key = (kind, own, name.replace("ttatchment", "ttachment")) if name else len(found)
            found[key] = Attachment(kind, own, options)
    return list(found.values())


def _option_name(option: Element) -> str:
    name = option.get("name", "")
    name = name[:1].lower() + name[1:]
    return _LATER_NAMES.get(name, name)


def _option_value(option: Element) -> str:
    return ":".join(filter(None, (option.get("count"), option.get("value"))))


class _Variables:
    def __init__(self, root: Element, file: str) -> None:
        self._file, self._room = file, MOST_WRITTEN_OUT
        self._lists: dict[str, list[str]] = {}
        for variable in root.iterfind("variableList/variable"):
            words: list[str] = []
            for name in (element.get("name", "") for element in variable.iterfind("element")):
                words += (more := self._lists.get(name, [name]))
                self._spend(sum(map(len, more)) + 10 * len(more))
            self._lists[f"${variable.get('name', '')}$"] = words

    def turns(self, element: Element) -> Iterator[dict[str, str]]:
        """The values at each turn of its loop. Lists joined by ":" go in step, and "^" nests a loop in another."""
        loops = []
        for loop in filter(None, element.get("foreach", "").strip().split("^", 1)):
            names = loop.split(":")
            if unknown := next((name for name in names if name not in self._lists), None):
                cause = Message("there is no variable {name}", name=tidy(unknown))
                raise attributes(element, self._file).error(cause, "foreach")
            keys = [f"@{name[1:-1]}@" for name in names]
            rows = zip(*(self._lists[name] for name in names), strict=False)
            loops.append([dict(zip(keys, row, strict=True)) for row in rows])
            self._spend(len(keys) * len(loops[-1]))
        for parts in product(*loops):
            turn = {key: word for part in parts for key, word in part.items()}
            self._spend((100 + len(turn) * len(element)) * bool(parts))
            yield turn

    def fill(self, text: str, turn: Mapping[str, str]) -> str:
        if turn:
            self._spend(len(text) + 10)
            text = _LOOP_VARIABLE.sub(lambda found: self._paid(turn.get(found[0], found[0])), text)
        if "$" in text:
            text = _VARIABLE.sub(lambda found: self._paid(":".join(self._lists.get(found[0], [found[0]]))), text)
        return text

    def _paid(self, text: str) -> str:
        self._spend(len(text))
        return text

    def _spend(self, characters: int) -> None:
        self._room -= characters
        if self._room < 0:
            cause = Message("its variables expand beyond the limit of {most} characters", most=MOST_WRITTEN_OUT)
            raise file_error(self._file, cause)


def listed(options: Options, key: str) -> list[str]:
    return [name for value in options.get(key, []) for part in value.split(":") if (name := tidy(part))]


def is_set(options: Options, *keys: str) -> bool:
    """If an option is repeated, the last one counts."""
    return any(value.lower() not in ("false", "0") for key in keys for value in listed(options, key)[-1:])
