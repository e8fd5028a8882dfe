"""Record what is public in tests/public.json: library names, commands and their flags, routes, and variables.

    python -m scripts.public

It only ever adds. What has been released must keep working, and tests/test_public.py holds that.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

ROOT = Path(__file__).resolve().parent.parent
RECORD = ROOT / "tests" / "public.json"
GAMES = ("campaign", "supply", "skirmish")
PACKAGES = [
    "etatmajor",
    *(f"etatmajor.{name}" for name in (*GAMES, "computer", "store", "reports")),
    *(f"etatmajor.formats.{name}" for name in (*GAMES, "tables", "importing")),
    *(f"etatmajor.reports.{name}" for name in GAMES),
]
# A program is handed these, and does not make them. Their other members are for our own use.
HANDED_OUT = {"etatmajor.store.Journal": ("name", "position")}
# Methods of a public class that only our own reports need.
OURS = {f"etatmajor.reports.Language.{name}" for name in ("day", "period", "show_as_typed")}

# For each public thing, what a caller gives it: in "order" by place, in "accepts" by name, and what it "needs".
Surface = dict[str, dict[str, list[str]]]
Items = Iterator[tuple[str, dict[str, list[str]]]]


def surface() -> Surface:
    """Django must have been set up."""
    found = [*_library(), *_commands(), *_routes(), *_api(), *_variables()]
    return {name: {key: names for key, names in shape.items() if names} for name, shape in sorted(dict(found).items())}


def breaks(released: Surface, now: Surface) -> list[str]:
    found = [f"{name} is gone" for name in released if name not in now]
    for name in released.keys() & now.keys():
        old, new = ({key: each[name].get(key, []) for key in ("order", "accepts", "needs")} for each in (released, now))
        if new["order"][: len(old["order"])] != old["order"]:
            found.append(f"{name} no longer begins with {', '.join(old['order'])}")
        found += [f"{name} no longer accepts {each}" for each in old["accepts"] if each not in new["accepts"]]
        found += [f"{name} now needs {each}" for each in new["needs"] if each not in old["needs"]]
    return sorted(found)


def _library() -> Items:
    for package in map(importlib.import_module, PACKAGES):
        for short in package.__all__:
            name, thing = f"{package.__name__}.{short}", getattr(package, short)
            yield name, {} if name in HANDED_OUT else _signature(thing)
            for member in HANDED_OUT.get(name) or (_members(thing) if inspect.isclass(thing) else ()):
                if f"{name}.{member}" not in OURS:
                    yield f"{name}.{member}", _signature(getattr(thing, member, None))


def _members(kind: type) -> list[str]:
    """Of a value, only its fields: its methods are the rules' own tools."""
    names = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else vars(kind)
    return [name for name in names if not name.startswith("_")]


def _signature(thing: object) -> dict[str, list[str]]:
    # An enumeration's signature is Python's own, and differs between its versions.
    if isinstance(thing, enum.EnumType) or not (inspect.isfunction(thing) or inspect.isclass(thing)):
        return {}
    given = [each for each in inspect.signature(thing).parameters.values() if each.name != "self"]
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    return {
        "order": [each.name for each in given if each.kind <= each.POSITIONAL_OR_KEYWORD],
        "accepts": [stars.get(each.kind, each.name) for each in given if each.kind > each.POSITIONAL_OR_KEYWORD]
        + [each.name for each in given if each.kind == each.POSITIONAL_OR_KEYWORD],
        "needs": [each.name for each in given if each.default is each.empty and each.kind not in stars],
    }


def commands(group: click.Group | None = None, path: str = "etatmajor") -> Iterator[tuple[str, click.Command]]:
    """The groups too."""
    from etatmajor.cli.main import main

    yield path, (group := group or main)
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from (
            commands(command, f"{path} {name}") if isinstance(command, click.Group) else [(f"{path} {name}", command)]
        )


def _commands() -> Items:
    for path, command in commands():
        options = [each for each in command.params if isinstance(each, click.Option)]
        choices = [
            f"{each.opts[0]}={choice}" for each in command.params for choice in getattr(each.type, "choices", ())
        ]
        shape = {
            "order": [each.name for each in command.params if isinstance(each, click.Argument)],
            "accepts": [flag for each in options for flag in (*each.opts, *each.secondary_opts)] + choices,
            "needs": [each.opts[0] for each in command.params if each.required],
        }
        yield f"command {path}", shape


def _routes(patterns: Any = None, prefix: str = "/") -> Items:
    from django.urls import get_resolver

    for each in patterns or get_resolver().url_patterns:
        route = prefix + re.sub(r"<[^>]*>", "*", str(each.pattern))
        if hasattr(each, "url_patterns"):
            yield from _routes(each.url_patterns, route)
        else:
            yield f"route {route}", {}


def _api() -> Items:
    from etatmajor.web.api import api

    schema = api.get_openapi_schema()
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            reference = re.search(r"schemas/(\w+)", str(operation.get("requestBody")))
            body = schema["components"]["schemas"][reference[1]] if reference else {}
            query = [each for each in operation["parameters"] if each["in"] == "query"]
            shape = {
                "accepts": [*body.get("properties", ()), *(each["name"] for each in query)],
                "needs": [*body.get("required", ()), *(each["name"] for each in query if each["required"])],
            }
            yield f"api {method.upper()} {path}", shape


def _variables() -> Items:
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    yield from ((f"variable {name}", {}) for name in set(re.findall(r'"(ETATMAJOR_[A-Z_]+)"', source)))


def recorded() -> Surface:
    return json.loads(RECORD.read_text(encoding="utf-8"))


if __name__ == "__main__":
    from etatmajor.web import settings

    settings.configure("http://localhost", "not a secret")
    now = surface()
    if broken := breaks(recorded(), now):
        sys.exit("\n".join(broken))
    lines = [f"{json.dumps(name)}: {json.dumps(shape)}" for name, shape in now.items()]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")
