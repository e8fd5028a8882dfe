"""What the commands share: their language, their usual options, and printing."""

import copy
import importlib
import json
import locale
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count, pairwise
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import click

from etatmajor.cli.progress import echo
from etatmajor.cli.usage import usage_problem
from etatmajor.core import Dice, GivenDice, Message, RandomDice, refusal, translatable, with_hint
from etatmajor.core.dice import given_and_used
from etatmajor.core.messages import ARGUMENT_HINT
from etatmajor.formats.output import Files, unwritable, write_files
from etatmajor.formats.values import Convert, converted, dice_rolls
from etatmajor.reports.document import Document, printable
from etatmajor.reports.language import LANGUAGES, Language

F = TypeVar("F", bound=Callable[..., Any])
Words = tuple[str, ...]  # the values of a repeated option

# Our own readers and writers say what is wrong with a path, in the user's language.
PATH = click.Path(path_type=Path, readable=False)


class _LanguageWithFlags(Language):
    """Shows an `argument_hint` as " (--area)", if the command being run has an option for that argument."""

    def _translate(self, template: str) -> str:
        if not template.startswith(ARGUMENT_HINT):
            return super()._translate(template)
        names = template.removeprefix(ARGUMENT_HINT).rstrip("\x04").split()
        flags = [option.opts[0] for name in names for option in _meta().get("options", ()) if option.name == name]
        return f" ({', '.join(flags)})" if flags else ""


def _meta() -> dict[str, Any]:
    context = click.get_current_context(silent=True)
    return context.meta if context else {}


def language(context: click.Context | None = None) -> Language:
    """That of --lang, else of ETATMAJOR_LANG, else of the system, else English. A thread must give the context."""
    return _LanguageWithFlags((context.meta if context else _meta()).get("language") or _system_language())


def say(template: str, /, **values: object) -> str:
    return language().say(template, **values)


def _system_language() -> str:
    names = [os.environ.get(name, "") for name in ("ETATMAJOR_LANG", "LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        import ctypes

        names.append(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), ""))
    code = next(filter(None, names), "en")[:2].lower()
    return code if code in LANGUAGES else "en"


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


def _keep_language(context: click.Context, _: click.Parameter, code: str | None) -> None:
    if code:
        context.meta["language"] = code


def _read_dice(_context: click.Context, _: click.Parameter, rolls: str | None) -> Dice:
    return RandomDice() if rolls is None else GivenDice(dice_rolls(rolls))


lang_option = click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    is_eager=True,
    expose_value=False,
    callback=_keep_language,
    help=translatable("The language of reports and messages. By default, that of your system."),
)
json_option = click.option("--json", "as_json", is_flag=True, help=translatable("Print JSON in place of the summary."))
dice_option = click.option(
    "--dice",
    metavar="6,5",
    callback=_read_dice,
    help=translatable("Rolls made at the table, used in turn. By default, etatmajor rolls."),
)


def number_option(name: str, least: int, most: int | None, default: int | None, help: str) -> Callable[[F], F]:
    return click.option(name, type=click.IntRange(least, most), default=default, metavar="N", help=help)


def converted_option(name: str, metavar: str, convert: Convert[Any], help: str) -> Callable[[F], F]:
    """Its value is read as it would be in a file."""

    def read(_context: click.Context, _: click.Parameter, typed: str | None) -> object:
        return None if typed is None else converted(convert, typed, name)

    return click.option(name, metavar=metavar, callback=read, help=help)


def path_option(name: str, metavar: str, help: str, **settings: Any) -> Callable[[F], F]:
    return click.option(name, type=PATH, metavar=metavar, help=help, **settings)


def repeated_option(name: str, metavar: str, help: str) -> Callable[[F], F]:
    """It takes a value for each word of `metavar`."""
    return click.option(name, nargs=len(metavar.split()), multiple=True, metavar=metavar, help=help)


def warn_of_spare_dice(dice: Dice | None) -> None:
    given, used = given_and_used(dice)
    if given > used:
        complain(say("Warning: more dice than needed. Given: {given}; used: {used}.", given=given, used=used))


def print_json(data: object) -> None:
    echo(json.dumps(data, ensure_ascii=False, check_circular=False))


def print_document(document: Document) -> None:
    from etatmajor.reports.terminal import to_text  # --json does not pay for rich

    on_screen = sys.stdout.isatty()
    width = min(shutil.get_terminal_size().columns, 140) if on_screen else 200
    echo(to_text(document, width, bold=on_screen and os.name != "nt"), nl=False)


def finish(files: Files, answer: Document | Mapping[str, object] | None = None) -> None:
    """Write the files, then print a document or JSON. Call it last, so that an error leaves nothing half done."""
    write(files)
    if isinstance(answer, list):
        print_document(answer)
    elif answer is not None:
        print_json(answer)
    print_written(files)


def write(files: Files | Iterable[tuple[Path, str | bytes]]) -> None:
    """An earlier report in the same folder may have had more posts, which would pass for the end of this one."""
    written: set[Path] = set()

    def noted() -> Iterator[tuple[Path, str | bytes]]:
        for path, content in files.items() if isinstance(files, Mapping) else files:
            written.add(path)
            yield path, content

    write_files(noted())
    for whole in (path for path in written if path.suffix == ".bbcode"):
        for number in count(1):
            if (post := whole.with_suffix(f".part{number}.bbcode")) not in written:
                try:
                    post.unlink()
                except FileNotFoundError:
                    break
                except OSError as error:
                    raise unwritable(post, error) from None


def print_written(paths: Iterable[Path]) -> None:
    """Say what was written, on standard error, so that standard output stays the result alone."""
    for path in paths:
        complain(say("Wrote {path}", path=path))


def note_kept(*lines: str) -> None:
    """What to say if the command stops from here on, since its change is stored and must not be made again."""
    _meta().setdefault("kept", []).extend(lines)


def tell_kept() -> None:
    if lines := _meta().pop("kept", None):
        complain(say("The change itself is kept, so do not run this command again."))
        for line in lines:
            complain(line)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl+C waits until the end of the block."""
    import signal
    import threading

    if threading.current_thread() is not threading.main_thread():  # no other gets signals
        yield
        return
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        signal.raise_signal(signal.SIGINT)


def complain(text: str) -> None:
    echo(printable(text), err=True)
