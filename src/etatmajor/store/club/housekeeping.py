"""Renaming a campaign, putting it away, and bringing it back."""

from django.db import IntegrityError, transaction

from etatmajor.core import Message, fold, refusal
from etatmajor.store import journal as journals
from etatmajor.store.campaigns import checked_name
from etatmajor.store.club.models import DELETED, Schedule, Seat, Work
from etatmajor.store.club.schedule import deadlines
from etatmajor.store.club.viewer import changed_meanwhile
from etatmajor.store.journal import Journal
from etatmajor.store.models import Blob, Campaign, Entry


def rename(journal: Journal, name: str) -> None:
    """Its addresses have its number, so they stay. The commands take the new name."""
    if (name := checked_name(name)) == journal.name:
        return
    try:
        with transaction.atomic():
            Campaign.objects.filter(pk=journal.rows.campaign.pk).update(name=name, key=fold(name))
    except IntegrityError:
        raise refusal(Message("there is already a campaign named {name}; choose another name", name=name)) from None
    journal.note("renamed", {"name": name})


def shelve(journal: Journal, shelf: str) -> None:
    """Archive or delete it or, with no shelf, restore it. It is paused, and stays so until its umpire resumes it."""
    if deadlines.schedule_of(journal).shelf == shelf:
        return
    if not journal.state.books.ended:
        deadlines.pause(journal, True, "")
    journal.note(shelf or "restored", {})
    Schedule.objects.filter(campaign=journal.rows.campaign).update(shelf=shelf)


def restore_deleted(umpire: Seat) -> None:
    with journals.writing(umpire.campaign.name, umpire.person.name) as journal:
        shelve(journal, "")


def erase_deleted(umpire: Seat, typed_name: str) -> None:
    if fold(typed_name.strip()) != umpire.campaign.key:
        raise refusal(Message("that is not the campaign's name, so nothing was erased"))
    with journals.writing(umpire.campaign.name, umpire.person.name) as journal:
        if deadlines.schedule_of(journal).shelf != DELETED:
            raise changed_meanwhile()
        erase(umpire.campaign)


def erase(campaign: Campaign) -> None:
    """For good, with its journal."""
    Work.objects.filter(skirmish__campaign=campaign).delete()
    Entry.objects.filter(campaign=campaign).delete()
    Blob.objects.filter(campaign=campaign).delete()
    Campaign.objects.filter(pk=campaign.pk).delete()
