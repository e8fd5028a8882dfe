"""The language of a command: that of --lang, or else that of the system."""

import locale
import os
import sys
from typing import Any

import click

from etatmajor.core import translatable
from etatmajor.core.messages import ARGUMENT_HINT
from etatmajor.reports.language import LANGUAGES, Language


class _LanguageWithFlags(Language):
    """Shows an `argument_hint` as " (--area)", if the command being run has an option for that argument."""

    def _translate(self, template: str) -> str:
        if not template.startswith(ARGUMENT_HINT):
            return super()._translate(template)
        names = template.removeprefix(ARGUMENT_HINT).rstrip("\x04").split()
        flags = [
            option.opts[0] for name in names for option in context_meta().get("options", ()) if option.name == name
        ]
        return f" ({', '.join(flags)})" if flags else ""


def context_meta() -> dict[str, Any]:
    context = click.get_current_context(silent=True)
    return context.meta if context else {}


def language(context: click.Context | None = None) -> Language:
    """That of --lang, else of ETATMAJOR_LANG, else of the system, else English. A thread must give the context."""
    return _LanguageWithFlags((context.meta if context else context_meta()).get("language") or _system_language())


def say(template: str, /, **values: object) -> str:
    return language().say(template, **values)


def _system_language() -> str:
    names = [os.environ.get(name, "") for name in ("ETATMAJOR_LANG", "LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        import ctypes

        names.append(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), ""))
    code = next(filter(None, names), "en")[:2].lower()
    return code if code in LANGUAGES else "en"


def _keep_language(context: click.Context, _: click.Parameter, code: str | None) -> None:
    if code:
        context.meta["language"] = code


lang_option = click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    is_eager=True,
    expose_value=False,
    callback=_keep_language,
    help=translatable("The language of reports and messages. By default, that of your system."),
)
