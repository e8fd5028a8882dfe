"""Running a function in a process of its own, which can be ended even while it is inside C code."""

import faulthandler
import os
import pickle
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from etatmajor.core import time_limit
from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message

T = TypeVar("T")


def in_subprocess(function: Callable[..., T], *arguments: object, seconds: float | None = None) -> T:
    """Return what a module-level function returns, or raise its `InputError`.

    It is ended at the time limit, or after `seconds`. The arguments and the result are pickled. The child imports the
    function's module, and has no Django settings.
    """
    seconds = seconds or time_limit.MOST_SECONDS
    with tempfile.TemporaryDirectory(prefix="etatmajor-", ignore_cleanup_errors=True) as folder:
        answer = Path(folder, "answer")
        command, environment = start_module(__name__)
        try:
            subprocess.run(
                [*command, answer, str(seconds)],
                input=pickle.dumps((function, arguments)),
                # With TMPDIR, the temporary files of a child that is ended go with this folder.
                env=environment | {"TMPDIR": folder},
                timeout=seconds,
                check=True,
            )
        except subprocess.TimeoutExpired:
            raise time_limit.too_long() from None
        except subprocess.CalledProcessError:
            cause = Message("reading this stopped unexpectedly; the file may be damaged, or too large for the server")
            raise refusal(cause) from None
        result = pickle.loads(answer.read_bytes())
    if isinstance(result, InputError):
        raise result
    return cast(T, result)


def start_module(name: str) -> tuple[list[str], dict[str, str]]:
    """The command and its environment. Not `multiprocessing`, which forks or else runs the main module again."""
    return [sys.executable, "-P", "-m", name], os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}


def _run_child(answer: Path, seconds: float) -> None:
    faulthandler.dump_traceback_later(seconds + 5, exit=True)  # in case the parent is killed first
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        result = function(*arguments)
    except InputError as error:
        result = error
    except Exception as error:  # the log gets its kind and place, but not its text, which may quote a secret
        traceback.print_tb(error.__traceback__)
        sys.exit(type(error).__name__)
    answer.write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    _run_child(Path(sys.argv[1]), float(sys.argv[2]))
