"""How a command ends: it writes its files, prints its result, and says what was kept if it is stopped."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, NamedTuple

from etatmajor.cli.language import context_meta, say
from etatmajor.cli.progress import echo
from etatmajor.core import Dice
from etatmajor.core.dice import given_and_used
from etatmajor.formats.output import Content, Files, unwritable, write_files
from etatmajor.reports.document import Document, printable


def warn_of_spare_dice(dice: Dice | None) -> None:
    given, used = given_and_used(dice)
    if given > used:
        complain(say("Warning: more dice than needed. Given: {given}; used: {used}.", given=given, used=used))


def json_text(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, check_circular=False)


class JsonText(NamedTuple):
    """JSON in pieces, since joining or printing it whole would take as much memory again."""

    pieces: Iterable[str]


def json_pieces(data: Mapping[str, object]) -> JsonText:
    """A value that is an iterator of keys and values becomes an object, without ever being held whole."""
    pieces = ["{"]
    for index, (key, value) in enumerate(data.items()):
        pieces.append(f"{', ' * bool(index)}{json_text(key)}: ")
        pieces += ["{", *_joined(value, dict), "}"] if isinstance(value, Iterator) else [json_text(value)]
    return JsonText([*pieces, "}"])


def _joined(items: Iterator[Any], collect: Callable[[Iterator[Any]], object]) -> Iterator[str]:
    """The inside of a JSON list or object, a few items at a time."""
    comma = ""
    while some := collect(islice(items, 100)):
        yield comma + json_text(some)[1:-1]
        comma = ", "


def json_list(key: str, items: Iterator[object]) -> JsonText:
    """An object of one key. Its list may be too long to hold in memory, and is written as it is printed."""
    return JsonText(chain([f"{{{json_text(key)}: ["], _joined(items, list), ["]}"]))


def print_json(data: object) -> None:
    for piece in data.pieces if isinstance(data, JsonText) else [json_text(data)]:
        echo(piece, nl=False)
    echo("")


def print_document(document: Document) -> None:
    from etatmajor.reports.terminal import to_text  # --json does not pay for rich

    on_screen = sys.stdout.isatty()
    width = min(shutil.get_terminal_size().columns, 140) if on_screen else 200
    echo(to_text(document, width, bold=on_screen and os.name != "nt"), nl=False)


def finish(files: Files, answer: Document | Mapping[str, object] | JsonText | str | None = None) -> None:
    """Write the files, then print a document, JSON or a text. Call it last, so an error leaves nothing half done."""
    write(files)
    if isinstance(answer, list):
        print_document(answer)
    elif isinstance(answer, str):
        echo(answer)
    elif answer is not None:
        print_json(answer)
    print_written(files)


def write(files: Files | Iterable[tuple[Path, Content]]) -> None:
    """An earlier report in the same folder may have had more posts, which would pass for the end of this one."""
    written: set[Path] = set()

    def noted() -> Iterator[tuple[Path, Content]]:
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
    context_meta().setdefault("kept", []).extend(lines)


def tell_kept() -> None:
    if lines := context_meta().pop("kept", None):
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
