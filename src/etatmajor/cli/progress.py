"""Showing that long work goes on. Only a terminal sees it, so logs and pipes stay clean."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from etatmajor.reports.document import printable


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
    with Progress(*columns, *more, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(doing), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
