"""The example that the demo starts with."""

from etatmajor.formats.skirmish import read_example
from etatmajor.store.club.models import Person, Work
from etatmajor.web.skirmish.saving import create_work


def add_example(person: Person) -> Work:
    roster = read_example("village")
    return create_work(person, roster.title, roster)
