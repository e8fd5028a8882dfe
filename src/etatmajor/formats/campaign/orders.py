"""A side's orders from any source. `formats.forums` finds the lines in it, and `order_line` reads each."""

import datetime
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from etatmajor.campaign import Order, Position, Refusal
from etatmajor.campaign.model.position import unknown_side
from etatmajor.core import InputError, refusal
from etatmajor.formats.campaign import arguments
from etatmajor.formats.campaign.cleaning import parted
from etatmajor.formats.campaign.order_line import LineReader
from etatmajor.formats.campaign.wrapping import unwrapped
from etatmajor.formats.forums import limits
from etatmajor.formats.forums.dates import find_zone
from etatmajor.formats.forums.detection import read_posts
from etatmajor.formats.forums.names import officer_test
from etatmajor.formats.forums.own_report import drop_reports
from etatmajor.formats.forums.selection import counted
from etatmajor.formats.forums.timeline import set_times
from etatmajor.formats.text import FilePath, read_bytes

Time = datetime.datetime | None


def read_orders(path: FilePath, side: str, position: Position, *, now: Time = None) -> list[Order | Refusal]:
    """As `parse_orders`, for a file. Without `now`, a date such as "yesterday" counts from when the file was saved."""
    data = read_bytes(path)
    with suppress(OSError, ValueError, OverflowError):
        now = now or datetime.datetime.fromtimestamp(Path(path).stat().st_mtime, datetime.UTC)
    return parse_orders(data, side, position, name=str(path), now=now)


def parse_orders(
    content: str | bytes, side: str, position: Position, *, name: str = "", now: Time = None
) -> list[Order | Refusal]:
    """An order for each line that is one, and a refusal for each that only looks like one. `resolve` takes both.

    The content is a list of orders, a forum topic, an export or a sheet; as bytes, it may be a workbook or text in any
    usual encoding. `name` is the file's, for errors. `now` is when it was copied: without it, a post whose date is
    relative or has no year takes its neighbour's.
    """
    if side not in position.sides:
        raise refusal(unknown_side(side, position.sides))

    def is_enemy(typed: str) -> bool:
        """Whether a sheet's name or a cell names the other side, and not this one: "Alliés", "Ordres Alliés"."""
        named = set()
        for word in {typed, *typed.split()} - {""}:
            with suppress(InputError):
                named.add(arguments.side(position, word, ""))
        return named == {position.enemy_of(side)}

    officers = {each.officer for each in position.formations.values() if each.side == side and each.officer}
    is_officer = officer_test(officers)
    try:
        posts = read_posts(content, is_enemy, is_officer)
        set_times(posts, find_zone(position.settings.timezone) or datetime.UTC, now)
        for post in posts:
            post.lines = [part for line in post.lines for part in parted(line)]
        limits.check_text(sum(len(post.lines) for post in posts), 0)  # one line may have held many
        reader = LineReader(position, side)
        drop_reports(posts, lambda line: isinstance(reader.read(line), Order))
        return counted(posts, lambda lines: ((each, reader.read(each)) for each in unwrapped(lines, reader)), position)
    except InputError as error:
        raise InputError(*(replace(problem, file=name) for problem in error.problems)) from None
