"""The bundled position, as someone's own board."""

from etatmajor.formats.supply import read_example
from etatmajor.store.club.models import Person, Work
from etatmajor.web.supply import saved


def add_example(person: Person) -> Work:
    position = read_example("levant-1941")
    return saved.create(person, position.title or "Levant 1941", position)
