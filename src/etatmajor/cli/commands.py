"""Commands and groups of them, whose help and usage errors are in the user's language."""

import copy
import importlib
from collections.abc import Callable, Mapping
from itertools import pairwise
from types import ModuleType
from typing import Any

import click

from etatmajor.cli.language import lang_option, language, say
from etatmajor.cli.output import complain
from etatmajor.cli.usage import usage_problem
from etatmajor.core import Message, refusal, with_hint
from etatmajor.reports.language import LANGUAGES


class _Formatter(click.HelpFormatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, say("Usage:") + " ")

    def write_heading(self, heading: str) -> None:
        headings = {"Options": Message("Options:"), "Commands": Message("Commands:")}
        self.write(language().show(headings.get(heading, f"{heading}:")) + "\n")


class _Context(click.Context):
    formatter_class = _Formatter


class Command(click.Command):
    """A command whose help and usage errors are in the user's language."""

    context_class = _Context

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        shown = _translated(self)
        shown.params = [_translated(param) if isinstance(param, click.Option) else param for param in self.params]
        click.Command.format_help(shown, ctx, formatter)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["options"] = [param for param in self.params if isinstance(param, click.Option)]
        # --help is answered as soon as it is met, so a --lang after it must be seen first.
        for option, code in pairwise(args):
            if option == "--lang" and code in LANGUAGES:
                ctx.meta["language"] = code
        try:
            return super().parse_args(ctx, args)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            complain(language().show(usage_problem(error, self.params).message))
            complain(say("For help: {command} --help", command=ctx.command_path))
            ctx.exit(2)

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if option := super().get_help_option(ctx):
            option.help = say("Show this help.")
        return option

    def get_short_help_str(self, limit: int = 45) -> str:
        return click.Command.get_short_help_str(_translated(self), 200)  # a list of commands wraps


class Group(Command, click.Group):
    command_class = Command
    group_class = type


class LazyGroup(Group):
    """Imports only the module of the command that is run, to start quickly."""

    def __init__(self, name: str, package: str, commands: Mapping[str, str], **settings: Any) -> None:
        """`commands` gives, for each module of the package, the names of its commands."""
        super().__init__(name, **settings)
        self._modules = {each: f"{package}.{module}" for module, names in commands.items() for each in names.split()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules and ctx.resilient_parsing:  # the shell is completing a word
            return None
        if cmd_name not in self._modules:
            raise refusal(with_hint(Message("there is no command {name}", name=cmd_name), cmd_name, self._modules))
        module = importlib.import_module(self._modules[cmd_name])
        return next(each for each in commands_in(module) if each.name == cmd_name)


def commands_in(*modules: ModuleType) -> list[click.Command]:
    return [each for module in modules for each in vars(module).values() if isinstance(each, click.Command)]


def command(help: str, name: str | None = None) -> Callable[[Callable[..., None]], click.Command]:
    """Make a command, with --lang."""

    def make(function: Callable[..., None]) -> click.Command:
        return lang_option(click.command(name, cls=Command, help=help)(function))

    return make


def _translated(thing: Any) -> Any:
    shown = copy.copy(thing)
    shown.help = thing.help and say(thing.help)
    return shown
