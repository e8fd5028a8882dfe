"""Sharing work with a second process, since Python's threads cannot keep two cores busy."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, Generic, Self, TypeVar, cast

from etatmajor.core.subprocesses import start_module

Tool = TypeVar("Tool")

_RESULT = b"\0result\0"


class SharedWork(Generic[Tool]):
    """The other process does the jobs in turn. This one helps once it asks for their results.

    A job is a function of the `tool`, of which each process has its own copy. Jobs and results are pickled. If the
    other process fails, its jobs are done here, where whatever went wrong raises its own error.
    """

    def __init__(self, tool: Tool) -> None:
        self._tool, self._jobs = tool, dict[object, tuple[Callable[[Tool], Any], Future[Any]]]()
        self._thread = ThreadPoolExecutor(1)
        self._child = self._thread.submit(_start, pickle.dumps(tool))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        with suppress(OSError, CancelledError), self._child.result() as child:  # closes its pipes, and waits for it
            child.kill()
            self._thread.shutdown()

    def add(self, name: object, job: Callable[[Tool], Any]) -> None:
        self._jobs[name] = job, self._thread.submit(self._call, job)

    def result(self, name: object) -> Any:
        job, made = self._jobs.pop(name)
        return job(self._tool) if made.cancel() or made.exception() else made.result()

    def results(self) -> Iterator[tuple[Any, Any]]:
        """The rest, by name. It waits for the other process only when nothing else is left to do."""
        while self._jobs:
            name = min(self._jobs, key=lambda name: (self._jobs[name][1].running(), not self._jobs[name][1].done()))
            yield name, self.result(name)

    def _call(self, job: Callable[[Tool], Any]) -> Any:
        child = self._child.result()
        try:
            _write(pickle.dumps(job), cast(IO[bytes], child.stdin))
            # Whatever it printed as Python started would be misread as the start of a result.
            if cast(IO[bytes], child.stdout).read(len(_RESULT)) != _RESULT:
                raise EOFError
            return pickle.load(cast(IO[bytes], child.stdout))
        except Exception:
            child.kill()  # its pipes are out of step
            raise


def _start(tool: bytes) -> subprocess.Popen[bytes]:
    (command, environment), pipe = start_module(__name__), subprocess.PIPE
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
    with suppress(OSError):  # if it has died already, its first job finds that out
        _write(tool, cast(IO[bytes], child.stdin))
    return child


def _write(content: bytes, stream: IO[bytes]) -> None:
    stream.write(content)
    stream.flush()


if __name__ == "__main__":
    own = pickle.load(sys.stdin.buffer)
    while True:  # until it is killed, or its parent is and the input ends
        _write(_RESULT + pickle.dumps(pickle.load(sys.stdin.buffer)(own)), sys.stdout.buffer)
