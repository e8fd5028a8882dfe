"""Putting a campaign on the site. Each function that starts one returns its id."""

from collections.abc import Mapping
from dataclasses import replace

from etatmajor.campaign import Position
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats.campaign import arguments, read_example
from etatmajor.formats.examples import example_names
from etatmajor.store.campaigns import creating
from etatmajor.store.club.models import Person, Work
from etatmajor.store.club.seats import take_charge
from etatmajor.store.documents import storage
from etatmajor.store.documents.map_uploads import own_position
from etatmajor.store.documents.maps import ARTWORK, DraftMap
from etatmajor.store.journal import writing


def example_titles() -> list[tuple[str, str]]:
    return [(name, read_example(name).title) for name in example_names("campaign")]


def start_campaign(
    umpire: Person, name: str, side: str, position: Position, artwork: Mapping[str, bytes] | None = None
) -> int:
    """`side` is the one that the umpire plays, as it was typed; it is empty for a neutral umpire."""
    side = side and arguments.side(position, side, "")
    if position.settings.timezone == "UTC":  # C6: a forum's times are most likely in its umpire's zone
        position = replace(position, settings=replace(position.settings, timezone=umpire.timezone))
    with creating(name, position, umpire.name, artwork) as journal:
        take_charge(journal, umpire, side)
    return journal.rows.campaign.pk


def start_from_example(umpire: Person, name: str, side: str, example: str) -> int:
    return start_campaign(umpire, name, side, read_example(example))


def start_from_upload(umpire: Person, name: str, side: str, content: bytes, file_name: str) -> int:
    return start_campaign(umpire, name, side, *in_subprocess(own_position, content, file_name))


def start_from_draft(umpire: Person, name: str, side: str, draft: Work) -> int:
    position = replace(storage.read(DraftMap, draft).position, title=draft.name)
    return start_campaign(umpire, name, side, position, storage.files_of(draft, *ARTWORK))


def adopt(umpire: Person, name: str) -> None:
    """Put on the site a campaign that was created or restored from the command line."""
    with writing(name, umpire.name) as journal:
        take_charge(journal, umpire)
        if not journal.state.books.ended:
            journal.note("adopted", {})
