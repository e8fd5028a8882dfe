"""Showing that long work goes on. Only a terminal sees it, so logs and pipes stay clean."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from etatmajor.reports.document import printable

QUIET_SECONDS = 1.7  # with the start of Python, two seconds
_TICK = 0.2

_lock = threading.Lock()
_users = 0  # how many blocks are using the screen
_quiet_since = 0.0
_shown = 0  # the length of the line of `working`, while it is on the screen


@contextmanager
def working(doing: Callable[[], str]) -> Iterator[None]:
    """Around a whole command: whenever it has been silent for two seconds, a line counts the time taken."""
    global _quiet_since
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    started = _quiet_since = time.monotonic()
    finished = threading.Event()

    def watch() -> None:
        # Not with rich: beside a busy thread, importing it would take longer than most commands.
        while not finished.wait(_TICK):
            with _lock:
                if not (_users or finished.is_set()) and (now := time.monotonic()) - _quiet_since >= QUIET_SECONDS:
                    minutes, seconds = divmod(round(now - started), 60)
                    _show(f"{doing()} {minutes}:{seconds:02}")

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with own_screen():
            finished.set()


def _show(line: str) -> None:
    global _shown
    if line or _shown:
        sys.stderr.write(f"\r{line:{_shown}}\r{line}")  # spaces, since an old Windows console has no code to erase
        sys.stderr.flush()
        _shown = len(line)


@contextmanager
def own_screen() -> Iterator[None]:
    """The line of `working` stays away during the block, which prints, asks or serves."""
    global _users, _quiet_since
    with _lock:
        _show("")
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            _quiet_since = time.monotonic()


def echo(text: str | bytes, *, nl: bool = True, err: bool = False) -> None:
    """Commands print only through this."""
    with own_screen():
        click.echo(text, nl=nl, err=err)  # noqa: TID251


@contextmanager
def progress(doing: str, counted: bool = False) -> Iterator[Callable[[int, int], None]]:
    """A bar with the time taken, which goes away at the end. It pulses until it is told how many of how many.

    One that is `counted` also shows those figures, and the time left.
    """
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    more = (MofNCompleteColumn(), TimeRemainingColumn()) if counted else ()
    bar = Progress(*columns, *more, console=Console(stderr=True), transient=True, redirect_stdout=False)
    with own_screen(), bar:
        task = bar.add_task(printable(doing), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
