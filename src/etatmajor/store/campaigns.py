"""Creating and listing campaigns."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from etatmajor.campaign import Atlas, Position
from etatmajor.campaign.model.standings import open_books
from etatmajor.core import Message, refusal
from etatmajor.formats.campaign.atlas import make_atlas, read_artwork
from etatmajor.store.database import connected
from etatmajor.store.journal import Journal, begin
from etatmajor.store.journal.dice import publish_secrets
from etatmajor.store.journal.state import State, checked

LONGEST_NAME = 80


def create(
    name: str, position: Position, author: str = "umpire", *, artwork: Mapping[str, bytes] | None = None
) -> None:
    """The map's atlas and image, or else `artwork`, are copied in, so the campaign needs no file afterwards."""
    with creating(name, position, author, artwork):
        pass


@contextmanager
def creating(name: str, position: Position, author: str, artwork: Mapping[str, bytes] | None) -> Iterator[Journal]:
    """The new campaign is kept with all that is done in the block, or not at all. It is checked before the lock."""
    name, artwork = checked_name(name), read_artwork(position.map) if artwork is None else artwork
    make_atlas(position.map, artwork)  # refuse a bad picture now, not at the first report
    position = checked(position)
    with connected():
        from etatmajor.store.journal.queries import Rows, atomic

        with atomic():
            rows = Rows.create(name)
            blobs = {kind: rows.put(content) for kind, content in artwork.items()}
            journal = begin(rows, State(position, open_books(position), blobs), author)
            publish_secrets(journal)
            yield journal


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise refusal(Message("a campaign's name has 1 to {most} printable characters", most=LONGEST_NAME))
    return name


def campaign_names() -> list[str]:
    """The campaigns in the database, in alphabetical order."""
    with connected():
        from etatmajor.store.journal.queries import names

        return names()


def artwork_of(journal: Journal) -> dict[str, bytes]:
    return {kind: journal.rows.get(name) for kind, name in journal.state.artwork.items()}


def atlas_of(journal: Journal) -> Atlas:
    return make_atlas(journal.position.map, artwork_of(journal))
