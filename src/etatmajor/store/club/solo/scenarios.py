"""What a solo game can start from: every bundled campaign, and a person's own draft maps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from etatmajor.campaign import Atlas, Position, View
from etatmajor.campaign.secrecy import public_view
from etatmajor.core import Message, memory
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats.campaign import read_example
from etatmajor.formats.campaign.atlas import make_atlas, read_artwork
from etatmajor.formats.examples import example_names
from etatmajor.formats.importing.result import stem
from etatmajor.formats.text import file_error
from etatmajor.reports.campaign.wording import TITLES
from etatmajor.store.club.models import Person, Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.content import Files
from etatmajor.store.documents.map_uploads import own_position
from etatmajor.store.documents.maps import ARTWORK, DraftMap

PLAYERS = {"desert-1942": (1, 4), "stalingrad-1942": (2, 8), "normandy-1944": (2, 12)}  # that each is made for
_example = cache(read_example)


@dataclass(frozen=True)
class Scenario:
    key: str  # an example's name, or a draft's token
    title: str
    version: int  # of a draft; 0 for an example
    _position: Position
    _artwork: Callable[[], Files]

    @property
    def label(self) -> Message | str:
        """Its title, which for an example is translated when it is shown."""
        return TITLES.get(self.title, self.title)

    @property
    def view(self) -> View:
        return public_view(self._position)

    @property
    def forces(self) -> dict[str, int]:
        """How many formations each side has to order."""
        sides = [each.side for each in self._position.formations.values() if not each.territorial]
        return {side: sides.count(side) for side in self._position.sides}

    @property
    def is_playable(self) -> bool:
        return any(self.forces.values())

    def atlas(self) -> Atlas:
        return make_atlas(self._position.map, self._artwork())


def scenarios_of(person: Person) -> list[Scenario]:
    """The examples, from the smallest; then the drafts that have forces."""
    examples = sorted(map(_from_example, example_names("campaign")), key=lambda each: sum(each.forces.values()))
    drafts = map(_from_draft, storage.documents_of(person, DraftMap.kind))
    return [each for each in (*examples, *drafts) if each.is_playable]


def find_scenario(person: Person, key: str) -> Scenario | None:
    if key in example_names("campaign"):
        return _from_example(key)
    work = Work.objects.filter(person=person, kind=DraftMap.kind, token=key).first()
    return _from_draft(work) if work else None


def _from_example(name: str) -> Scenario:
    position = _example(name)
    return Scenario(name, position.title or name, 0, position, partial(read_artwork, position.map))


def _from_draft(work: Work) -> Scenario:
    position = storage.read(DraftMap, work).position
    return Scenario(work.token, work.name, work.version, position, partial(storage.files_of, work, *ARTWORK))


def add_scenario(person: Person, position: Position, artwork: Files, file_name: str) -> Scenario:
    """A file is kept among its owner's maps, unless the same is there already."""
    if all(formation.territorial for formation in position.formations.values()):
        raise file_error(file_name, Message("it has no formation that can take orders, so there is nothing to play"))
    draft = DraftMap.new(position, artwork)
    for work in storage.documents_of(person, DraftMap.kind):
        if storage.read(DraftMap, work).position == draft.position and storage.files_of(work, *ARTWORK) == artwork:
            return _from_draft(work)
    name = (position.title or stem(file_name) or file_name)[: storage.LONGEST_NAME]
    return _from_draft(storage.create(person, name, draft))


def add_upload(person: Person, content: bytes, file_name: str) -> Scenario:
    with memory.heavy(memory.READING_MEGABYTES):
        position, artwork = in_subprocess(own_position, content, file_name)
    return add_scenario(person, position, artwork, file_name)
