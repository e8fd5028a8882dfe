"""How long a battle's turn files and map are kept."""

import datetime

from django.db.models.functions import Coalesce

from etatmajor.campaign import Position
from etatmajor.campaign.model.keys import split_subject, subject_region
from etatmajor.store import journal as journals
from etatmajor.store.battles import subject_of
from etatmajor.store.club.files.models import StoredFile
from etatmajor.store.journal import Journal

KEPT_FOR = datetime.timedelta(days=30)  # after the battle, whose result may yet be undone


def set_expiry(journal: Journal) -> None:
    """Start the clock of the files that are no longer needed, and stop that of any that are needed again."""
    files = StoredFile.objects.filter(campaign=journal.rows.campaign)
    found = files.annotate(subject=Coalesce("turnfile__subject", "battlemap__subject")).filter(subject__isnull=False)
    if not (rows := list(found.values_list("pk", "subject", "expires"))):
        return
    needed = set() if journal.state.books.ended else _needed(journal.position, {subject for _, subject, _ in rows})
    files.filter(pk__in=[pk for pk, subject, expires in rows if expires and subject in needed]).update(expires=None)
    over = [pk for pk, subject, expires in rows if not expires and subject not in needed]
    files.filter(pk__in=over).update(expires=journals.now() + KEPT_FOR)


def _needed(position: Position, subjects: set[str]) -> set[str]:
    """The battles being played, and the last ones in each region where a battle is continued, or may be (C24).

    It does not look at the mark of C24, which is the loser's secret: the date of expiry is shown to both commanders.
    """
    sheets = [battle.sheet for battle in position.battles]
    playing = set(map(subject_of, sheets))
    held = ({each.region for each in position.formations.values() if each.side == side} for side in position.sides)
    regions = set.intersection(*held) - {sheet.region for sheet in sheets if not sheet.continued}
    current = {(sheet.region, str(sheet.date)) for sheet in sheets}
    contacts = {subject: (subject_region(subject), split_subject(subject)[0]) for subject in subjects}
    last = dict(sorted(set(contacts.values()) - current))  # by region, its latest date
    return playing | {
        subject
        for subject, (region, date) in contacts.items()
        if (region, date) in current or (region in regions and last[region] == date)
    }
