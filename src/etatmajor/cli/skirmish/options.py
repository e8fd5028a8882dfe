"""What the skirmish commands share."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from pathlib import Path

import click

from etatmajor.cli.commands import command
from etatmajor.cli.common import PATH, json_option, path_option
from etatmajor.cli.language import language, say
from etatmajor.cli.output import complain, finish
from etatmajor.core import Message, Problem, translatable
from etatmajor.formats.skirmish import read_roster, roster_to_toml
from etatmajor.reports.skirmish import outcome_document, outcome_json
from etatmajor.skirmish import Outcome, Roster
from etatmajor.skirmish.roster import Point

roster_argument = click.argument("roster", type=PATH)
rules_option = path_option(
    "--rules", "FILE", translatable("A file of the game's own values, in place of the stand-ins.")
)
save_option = path_option("--out", "FILE", translatable("Where to save the roster: it may be the same file."))


def play_command(help: str, name: str) -> Callable[[Callable[..., Outcome]], click.Command]:
    """A command that reads a roster, passes it to its function, and saves and reports the outcome."""

    def make(step: Callable[..., Outcome]) -> click.Command:
        @wraps(step)
        def run(roster: Path, rules: Path | None, out: Path | None, as_json: bool, **typed: object) -> None:
            deliver(step(read_roster(roster, rules=rules), **typed), out, as_json)

        return command(help, name)(roster_argument(json_option(rules_option(save_option(run)))))

    return make


def deliver(outcome: Outcome, out: Path | None, as_json: bool) -> None:
    """Save the new roster if asked to, then print the outcome."""
    report = outcome_json(outcome, language=language()) if as_json else outcome_document(outcome, language=language())
    finish({out: roster_to_toml(outcome.roster)} if out else {}, report)
    if not out:
        complain(say("Nothing was saved. To keep this result, add --out and the roster's file name."))


def point(x: str, y: str, option: str, problems: list[Problem]) -> Point:
    """Two lengths as typed, with a decimal point or comma. A bad one is added to `problems`."""

    def metres(word: str) -> float:
        with suppress(ValueError):
            if math.isfinite(value := float(word.replace(",", ".").replace("−", "-"))):
                return value
        problems.append(Problem(Message("expected metres, not {value}", value=word), option))
        return 0

    return metres(x), metres(y)


def figure_ids(typed: Iterable[str], roster: Roster, unit: str) -> list[str]:
    """Ids given one by one, or as A,B,C. An id with a comma of its own stays whole."""
    whole = {figure.id for figure in roster.unit(unit).figures}
    return [name for word in typed for name in ([word] if word in whole else word.split(",")) if name.strip()]
