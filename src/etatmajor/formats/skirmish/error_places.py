"""Giving each problem of a roster its figure, its own line and its rule."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from etatmajor.core import Problem
from etatmajor.formats.skirmish.settings import SETTINGS
from etatmajor.formats.toml import dotted, key_lines
from etatmajor.formats.validation import Source
from etatmajor.formats.values import LARGEST
from etatmajor.skirmish.validation import MOST_FIGURES

_RULES = {
    "K1": "id type morale count figures",
    "K2": "weapon power heavy",
    "K3": "kind units",
    "K5": "sheet turn fire",
    "K6": "at side obstacles outline",
    "K7": "keep dispersed",
    "K8": "must_return",
    "K10": "wounds casualty",
    "K11": "nation half_of order",
    "K13": "will skills use_best",
}
_RULE_OF_KEY = {key: rule for rule, keys in _RULES.items() for key in keys.split()}
_RULE_OF_KEY |= {name: rule for name, (rule, _) in SETTINGS.items()}
_ROW = re.compile(r"(.*\.figures\[\d+\])(.*)")
_TOKEN = re.compile(r"""\n|[][{}]|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*|[“«][^”»\n]*[”»]|[\w.+-]+""")


def placed(source: Source) -> list[Problem]:
    problems = source.problems()
    rows = dict(_figure_rows(source.data, source.text)) if problems else {}
    found = []
    for problem in problems:
        place, line = problem.place, problem.line
        if (row := _ROW.fullmatch(place)) and row[1] in rows:
            name, own_line = rows[row[1]]
            place, line = name + row[2], own_line or line
        found.append(replace(problem, place=place, line=line, rule=problem.rule or _rule(problem)))
    return sorted(found, key=lambda problem: problem.line or 0)


def _rule(problem: Problem) -> str:
    """That of the innermost key which has one. No rule speaks of an unknown key: it has its table's."""
    if problem.place.startswith("obstacles"):
        return "K6"
    keys = [*re.findall(r"\w+", problem.place)[1:], problem.cause.values.get("key")]
    return next((_RULE_OF_KEY[key] for key in reversed(keys) if key in _RULE_OF_KEY), "")


def _figure_rows(data: Mapping[str, Any], text: str) -> Iterator[tuple[str, tuple[str, int | None]]]:
    """For each row of figures, its place by number, then its place by id and its line."""
    starts, offsets = key_lines(text), [0, *(end.end() for end in re.finditer("\n", text))]
    for section in ("units", "splits"):
        units = data.get(section)
        for unit, table in units.items() if isinstance(units, dict) else ():
            rows = table.get("figures") if isinstance(table, dict) else None
            path = (section, unit, "figures")
            lines = _item_lines(text, offsets[starts[path] - 1], starts[path]) if path in starts else iter(())
            for index, row in enumerate(rows[: MOST_FIGURES + 1] if isinstance(rows, list) else ()):
                name = row.get("id") if isinstance(row, dict) else None
                named = isinstance(name, str) or (type(name) is int and abs(name) <= LARGEST)
                step = str(name)[:60] if named else index
                yield dotted((*path, index)), (dotted((*path, step)), next(lines, None))


def _item_lines(text: str, offset: int, line: int) -> Iterator[int]:
    """The line of each item of the list that starts on this line."""
    depth = 0
    for token in _TOKEN.finditer(text, offset):
        first = token[0][0]
        if depth == 1 and first not in "\n#]":
            yield line
        line += first == "\n"
        depth += (first in "[{") - (first in "]}")
        if depth == 0 and first in "]\n":
            return
