"""A roster as saved work: each step holds the tables of its file, under "roster"."""

from etatmajor.formats.skirmish import roster_from_data, roster_to_data
from etatmajor.skirmish import Roster
from etatmajor.store.club import works
from etatmajor.store.club.models import Person, Work

KIND = "skirmish"


def create_work(person: Person, name: str, roster: Roster) -> Work:
    return works.create(person, KIND, name, {"roster": checked_data(roster)})


def roster_of(work: Work) -> Roster:
    return roster_from_data(works.data_of(work)["roster"])


def checked_data(roster: Roster) -> works.Data:
    """Read back before it is saved, so that a saved roster always opens."""
    data = roster_to_data(roster)
    roster_from_data(data)
    return data
