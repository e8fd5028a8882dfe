"""Which of a battle's files a reader may fetch, those of the battle that it continues included (C24)."""

from django.db.models.functions import Coalesce

from etatmajor.campaign import Sheet
from etatmajor.campaign.model.keys import split_subject, subject_region
from etatmajor.store.club import records
from etatmajor.store.club.files.access import may_download
from etatmajor.store.club.files.models import StoredFile
from etatmajor.store.club.viewer import Viewer


def continued_from(viewer: Viewer, sheet: Sheet) -> list[str]:
    """The subjects of the battles of the last contact in its region. There may have been several."""
    if not sheet.continued:
        return []
    there = [
        each for each in records.results(viewer) if subject_region(each) == sheet.region and each < str(sheet.date)
    ]
    return sorted(each for each in there if split_subject(each)[0] == split_subject(max(there))[0])


def game_file(viewer: Viewer, token: str) -> StoredFile | None:
    """A turn file or a map."""
    files = StoredFile.objects.filter(campaign=viewer.campaign, token=token)
    file = files.annotate(subject=Coalesce("turnfile__subject", "battlemap__subject")).first()
    if file is None or not file.subject:
        return None
    heirs = (sheet for sheet in viewer.now.battles if sheet.continued and viewer.commands(sheet))
    allowed = may_download(viewer, file.subject) or any(file.subject in continued_from(viewer, each) for each in heirs)
    return file if allowed else None
