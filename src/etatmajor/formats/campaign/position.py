"""Reading a position file. See docs/campaign-files.md."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from etatmajor.campaign import NEUTRAL, Position
from etatmajor.campaign.model.calendar import FIRST_DAYS
from etatmajor.campaign.model.settings import SUPPLY_RULES
from etatmajor.campaign.model.standings import is_past_its_end
from etatmajor.core import InputError, Message, Problem, refuse
from etatmajor.formats import values
from etatmajor.formats.campaign.atlas import bundled_atlases
from etatmajor.formats.campaign.battles import read_battles
from etatmajor.formats.campaign.briefings import read_briefings
from etatmajor.formats.campaign.formations import read_arrivals, read_formations
from etatmajor.formats.campaign.limits import MOST_CHARACTERS, check_counts
from etatmajor.formats.campaign.map import beside, one_of, read_map
from etatmajor.formats.campaign.settings import check_names, read_settings
from etatmajor.formats.examples import example_folder
from etatmajor.formats.text import FilePath, decode, read_text
from etatmajor.formats.toml import check_length, parse_toml
from etatmajor.formats.validation import Source
from etatmajor.formats.values import BadValue, choice, list_of, text

FORMAT = 1
USUAL_SIDES = ("axis", "allies")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.I)


def read_position(path: FilePath) -> Position:
    """As `parse_position`, for a file in any usual encoding."""
    return parse_position(read_text(path), name=str(path), folder=Path(path).parent)


def read_scenario(path: FilePath) -> Position:
    """A position that a campaign is to start from."""
    return _parse(read_text(path), str(path), Path(path).parent, starting=True)


def read_example(name: str) -> Position:
    """The opening position of a bundled campaign: "europe-1941"."""
    return read_position(example_folder("campaign", name) / "position.toml")


def parse_position(content: str, *, name: str = "", folder: FilePath | None = None) -> Position:
    """Read TOML, or raise `InputError` with every problem at once. `name` is the file's, for those problems.

    The files that it names are looked for in `folder`. With none, it may name a bundled atlas but no file, so that a
    text that someone has sent cannot open one of the server's.
    """
    return _parse(content, name, folder, starting=False)


def _parse(content: str, name: str, folder: FilePath | None, starting: bool) -> Position:
    source = _source(content, name)
    for key in ("map", "image", "atlas") if folder is None else ():
        allowed = bundled_atlases() if key == "atlas" else {}
        if key in source.root and source.root.get(key, text) not in allowed:
            cause = (
                Message("a file that is sent cannot name another; copy its map into it")
                if key == "map"
                else Message("a file that is sent cannot name another; send a zip of both, this one as position.toml")
            )
            raise InputError(Problem(cause, key, file=name))
    return _read(source, folder or ".", {}, starting)


def parse_upload(content: bytes, name: str) -> Position:
    return _parse(decode(content, name), name, None, starting=True)


def position_from_data(data: Mapping[str, Any], kept: Mapping[str, Any] = {}, starting: bool = False) -> Position:
    """The reverse of `position_to_data`, with the same checks as a file. It opens no file, whatever the data says.

    The settings that are `kept` replace the data's unchecked, since today's tables and ranges may not be theirs.
    """
    check_counts(data, "")
    tables = {key: value for key, value in data.items() if key not in ("map", "atlas", "image")}
    if kept:
        tables["settings"] = {name: value for name, value in data["settings"].items() if name not in kept}
    return _read(Source(tables), ".", kept, starting)


def _source(content: str, name: str) -> Source:
    check_length(content, MOST_CHARACTERS, name)
    data = parse_toml(content, name)
    check_counts(data, name)
    return Source(data, name, content)


def _read(source: Source, folder: FilePath, kept: Mapping[str, Any], starting: bool) -> Position:
    source.require_format(FORMAT)
    root, sources, roots = source.root, [source], [(source.root, Path(folder))]
    if map_name := root.get("map", text):
        path = beside(Path(folder), map_name)
        sources.append(map_source := _source(read_text(path), map_name))
        map_source.require_format(FORMAT)
        roots.append((map_source.root, path.parent))

    sides = root.get("sides", side_names, USUAL_SIDES)
    settings = read_settings(settings_table := root.table("settings"), kept)
    game_map, owners = read_map(roots, sides, settings)
    check_names(settings_table, settings, sides, game_map.regions)
    formations = read_formations(root.table("formations"), sides, owners, settings)
    any_day = bool(settings.turn_days) or "turn_days" in settings_table  # a bad length has had its complaint
    position = Position(
        date=root.need("date", lambda value: _turn_date(value, any_day)) or datetime.date.min,
        sides=sides,
        map=game_map,
        owners=owners,
        formations=formations,
        battles=read_battles(root.table("battles"), sides, owners, formations),
        continued=frozenset(root.items("continued", one_of(owners, Message("region")))),
        settings=settings,
        supply=root.get("supply", choice(SUPPLY_RULES)),
        title=root.get("title", text, ""),
        turn_name=root.get("turn_name", text, ""),
        briefings=read_briefings(root.table("briefings"), sides),
    )
    position = replace(position, arrivals=read_arrivals(root.table("arrivals"), position))
    # C34: `end_date` alone is not judged, as in release 1.0.0.
    is_scenario = settings.ends_by_itself or position.arrivals or position.briefings
    if starting and is_scenario and is_past_its_end(position):
        cause = Message("the last day is before the first, {date}", date=position.date)
        settings_table.complain("end_date", cause, "C34")
    refuse([problem for each in sources for problem in each.problems()])
    return position


def side_names(value: object) -> tuple[str, str]:
    names = list_of(text)(value)
    if len(names) != 2 or names[0].casefold() == names[1].casefold():
        raise BadValue(Message("a campaign has two different sides"))
    for name in names:
        # A side's name is also that of its folder of reports, beside the umpire's.
        if not re.fullmatch(r"\w[\w -]{0,39}", name) or name.casefold() in (NEUTRAL, "umpire"):
            raise BadValue(Message("a side cannot be named {name}: use letters, and not neutral or umpire", name=name))
        if _WINDOWS_DEVICE.fullmatch(name):
            raise BadValue(Message("a side cannot be named {name}: Windows allows no folder of that name", name=name))
    return names[0], names[1]


def _turn_date(value: object, any_day: bool) -> datetime.date:
    date = values.date(value)
    if any_day and date.year >= datetime.MAXYEAR - 1:
        raise BadValue(Message("that date is too far ahead"))
    if not any_day and (date.day not in FIRST_DAYS or date.year == datetime.MAXYEAR):
        raise BadValue(Message("a turn begins on the 1st or the 15th, not on {date}", date=date), rule="C3")
    return date
