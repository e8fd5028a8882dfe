"""C29: which saved roster a battle is fought with."""

from collections.abc import Callable

from etatmajor.campaign import Sheet
from etatmajor.core import Message, refusal
from etatmajor.store.battles import subject_of
from etatmajor.store.club.models import Person, Skirmish, Work
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.documents import storage


def may_see(viewer: Viewer, sheet: Sheet) -> bool:
    """The rosters are in proportion to both sides' points, so they are for those who have the whole sheet (C27)."""
    return viewer.now.settings.on_the_table and not viewer.ended and (viewer.commands(sheet) or viewer.umpires_all)


def work_of(viewer: Viewer, sheet: Sheet) -> Work | None:
    return Work.objects.filter(skirmish__campaign=viewer.campaign, skirmish__subject=_subject(sheet)).first()


def campaign_of(work: Work, person: Person) -> int | None:
    """The campaign whose battle this is, for someone who has a place in it."""
    found = Skirmish.objects.filter(work=work, campaign__seat__person=person).first()
    return found.campaign_id if found else None


def set_up(viewer: Viewer, sheet: Sheet, create: Callable[[], Work]) -> None:
    """Call it under the campaign's lock, so that the two commanders get the same roster."""
    if not (may_see(viewer, sheet) and viewer.commands(sheet)):
        raise refusal(Message("only the two commanders can fight a battle on the table"), sheet.id, "C29")
    work = work_of(viewer, sheet)
    if work is None:
        work = create()
        Skirmish.objects.create(campaign=viewer.campaign, subject=_subject(sheet), work=work)
    if not work.write_token:
        storage.share(work, True)


def _subject(sheet: Sheet) -> str:
    """A turn that is undone and played again may give a battle of the same name to other forces."""
    return " ".join([subject_of(sheet), *(key for side in sorted(sheet.forces) for key in sheet.keys(side))])
