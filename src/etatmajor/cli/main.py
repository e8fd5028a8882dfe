"""The `etatmajor` command."""

import errno
import gc
import io
import os
import sys

import click

from etatmajor.cli.commands import LazyGroup
from etatmajor.cli.language import lang_option, language, say
from etatmajor.cli.output import complain, tell_kept
from etatmajor.cli.progress import working
from etatmajor.core import DatabaseError, InputError, Message, translatable
from etatmajor.reports import notes

_COMMANDS = {
    "play": "play",
    "demo": "demo",
    "serve": "serve",
    "campaign": "campaign",
    "supply": "supply",
    "skirmish": "skirmish",
    "importing": "import",
    "spreadsheets": "table",
    "hosting": "account backup restore doctor",
    "completion": "completion",
}
MOST_PROBLEMS_SHOWN = 200
# How the system, the loader of libraries and `threading` say it.
_NO_MEMORY = (os.strerror(errno.ENOMEM), "failed to map segment", "cannot map zero-fill", "can't start new thread")


class Main(LazyGroup):
    def invoke(self, ctx: click.Context) -> object:
        try:
            with working(lambda: language(ctx).say("Working…")), notes.collecting() as noted:
                result = super().invoke(ctx)
            for note in noted.messages + noted.about_letters():
                complain(language().show(note))
            return result
        except InputError as error:
            for problem in error.problems[:MOST_PROBLEMS_SHOWN]:
                complain(language().show_as_typed(problem.message))
            if (more := len(error.problems) - MOST_PROBLEMS_SHOWN) > 0:
                complain(say("… and {more} more", more=more))
            code = 2
        except DatabaseError as error:
            complain(language().show(error.problem.message))
            code = 2
        except KeyboardInterrupt:
            complain(say("Interrupted."))
            code = 1
        except click.exceptions.Exit:
            raise
        except Exception as error:
            if not _lacks_memory(error):  # a closed pipe, or a fault of ours
                tell_kept()
                raise
            error.__traceback__ = error.__context__ = error.__cause__ = None  # their frames hold the memory
            gc.collect()
            complain(say("There is not enough memory for this. Close other programs, or try a smaller file."))
            code = 1
        tell_kept()
        raise click.exceptions.Exit(code)


def _lacks_memory(error: BaseException | None) -> bool:
    if error is None:
        return False
    said = isinstance(error, OSError | ImportError | RuntimeError) and any(sign in str(error) for sign in _NO_MEMORY)
    return said or isinstance(error, MemoryError) or _lacks_memory(error.__cause__ or error.__context__)


main = Main(
    "etatmajor",
    "etatmajor.cli",
    _COMMANDS,
    help=translatable("A wargame umpire that does the bookkeeping and explains each decision by its rule."),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
_VERSION = translatable("Show the version.")
click.version_option(package_name="etatmajor", message="%(prog)s %(version)s", help=_VERSION)(main)
lang_option(main)


def run() -> None:
    # At its usual pace, the collector takes a tenth of a short command. Most now end before its first round.
    gc.set_threshold(500_000)
    gc.callbacks.append(lambda *_: gc.set_threshold(100_000))
    # No command multiplies matrices, and numpy would reserve 40 MB or more for a thread on each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe defaults to a code page that lacks most region names.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        main(prog_name="etatmajor", windows_expand_args=False)
    except Exception:
        if os.environ.get("ETATMAJOR_DEBUG"):
            raise
        complain(language().show(_apology()))
        sys.exit(1)
    finally:
        if "django" not in sys.modules:  # the collection at exit is slow, and is needed only to close a database
            gc.freeze()


def _apology() -> Message:
    """Keep the details of a fault of ours in a file, where they help a bug report and frighten no one."""
    import tempfile
    import traceback

    try:
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", prefix="etatmajor-", suffix=".log", delete=False
        ) as log:
            log.write(traceback.format_exc())
    except OSError:
        return Message("etatmajor stopped on a fault of its own.")
    return Message("etatmajor stopped on a fault of its own. Please report it, with the file {log}", log=log.name)
