"""An issue's picture for the public webhook. It is drawn as its message is sent, and so never under a lock."""

from etatmajor.campaign.secrecy import public_view
from etatmajor.reports.campaign.downloads import gazette_png
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language
from etatmajor.store import journal as journals
from etatmajor.store.campaigns import artwork_of
from etatmajor.store.club.story.chapters import chapters
from etatmajor.store.club.story.issues import issue_of
from etatmajor.store.drawing import draw


def issue_picture(campaign: str, number: int, language: str) -> bytes | None:
    """As a PNG. None if its turn has been undone since."""
    with journals.reading(campaign) as journal:
        if number >= len(chapters(journal)):
            return None
        issue, seen, artwork = issue_of(journal, number), public_view(journal.position), artwork_of(journal)
    return draw(gazette_png, Wording(seen, Language(language)), artwork, issue, campaign)
