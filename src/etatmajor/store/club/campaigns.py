"""Putting a campaign on the site. Each function that starts one returns its id."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from django.db import transaction

from etatmajor.campaign import Position
from etatmajor.core import InputError, memory
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats.campaign import arguments, read_example
from etatmajor.formats.examples import example_names
from etatmajor.store.campaigns import creating
from etatmajor.store.club.joining import new_link
from etatmajor.store.club.models import Person, Schedule, Work
from etatmajor.store.club.seats import take_charge
from etatmajor.store.club.solo.scenarios import Scenario
from etatmajor.store.documents import storage
from etatmajor.store.documents.map_uploads import own_position
from etatmajor.store.documents.maps import ARTWORK, DraftMap
from etatmajor.store.journal import writing
from etatmajor.store.journal.archive import Archive
from etatmajor.store.journal.exports import store_archive
from etatmajor.store.journal.verification import verify

# The schedule of each pace. Its first deadline is set when the umpire starts the campaign.
PACES: dict[str, dict[str, int]] = {
    "ready": {"early": True},
    **{str(days): {"days": days, "automatic": True, "early": True} for days in (1, 3, 7, 14)},
    "umpire": {},
}


def example_titles() -> list[tuple[str, str]]:
    return [(name, read_example(name).title) for name in example_names("campaign")]


@dataclass(frozen=True)
class Setup:
    """What a new campaign takes from its umpire. Without a pace, it has neither deadlines nor a link to join."""

    pace: str = ""  # one of `PACES`
    by_dice: tuple[str, ...] | None = None  # None keeps the scenario's own


def start_campaign(
    umpire: Person,
    name: str,
    side: str,
    position: Position,
    artwork: Mapping[str, bytes] | None = None,
    setup: Setup | None = None,
) -> int:
    """`side` is the one that the umpire plays, as it was typed; it is empty for a neutral umpire."""
    side = side and arguments.side(position, side, "")
    if position.settings.timezone == "UTC":  # C6: a forum's times are most likely in its umpire's zone
        position = replace(position, settings=replace(position.settings, timezone=umpire.timezone))
    if setup and setup.by_dice is not None:
        position = replace(position, settings=replace(position.settings, by_dice=setup.by_dice))
    with creating(name, position, umpire.name, artwork) as journal:
        take_charge(journal, umpire, side)
        if setup and setup.pace:
            Schedule.objects.filter(campaign=journal.rows.campaign).update(**PACES[setup.pace])
            new_link(journal)
    return journal.rows.campaign.pk


def start_from_scenario(umpire: Person, name: str, side: str, scenario: Scenario, setup: Setup) -> int:
    position = replace(scenario._position, title=scenario.title)
    return start_campaign(umpire, name, side, position, scenario._artwork(), setup)


def start_from_upload(umpire: Person, name: str, side: str, content: bytes, file_name: str, setup: Setup) -> int:
    with memory.heavy(memory.READING_MEGABYTES):
        position, artwork = in_subprocess(own_position, content, file_name)
    return start_campaign(umpire, name, side, position, artwork, setup)


def start_from_draft(umpire: Person, name: str, side: str, draft: Work, setup: Setup) -> int:
    position = replace(storage.read(DraftMap, draft).position, title=draft.name)
    return start_campaign(umpire, name, side, position, storage.files_of(draft, *ARTWORK), setup)


def restore_upload(umpire: Person, name: str, side: str, content: bytes, file_name: str) -> int:
    """From a full export, under its own name if `name` is empty. It gets a new link for its players."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "export.zip")).write_bytes(content)
        try:
            with memory.heavy(memory.READING_MEGABYTES):
                verified = in_subprocess(verify, path)
            with transaction.atomic(), Archive(path) as archive:
                name = store_archive(archive, verified, name or None)
                adopt(umpire, name, side)
                with writing(name, umpire.name) as journal:
                    if not journal.state.books.ended:
                        new_link(journal)
        except InputError as error:
            raise InputError(*(replace(each, file=each.file and file_name) for each in error.problems)) from None
    return journal.rows.campaign.pk


def adopt(umpire: Person, name: str, side: str = "") -> None:
    """Put on the site a campaign that was created or restored from the command line."""
    with writing(name, umpire.name) as journal:
        take_charge(journal, umpire, side and arguments.side(journal.position, side, ""))
        if not journal.state.books.ended:
            journal.note("adopted", {})
