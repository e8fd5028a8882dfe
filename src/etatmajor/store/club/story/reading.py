"""The story as the site asks for it, through a `Viewer`."""

import datetime
from itertools import accumulate

from etatmajor.campaign import View
from etatmajor.campaign.model.standings import sudden_winners
from etatmajor.campaign.secrecy import public_view
from etatmajor.reports.campaign.story.facts import Issue, TurnSecrets
from etatmajor.store.club.story.chapters import chapters
from etatmajor.store.club.story.issues import issue_of, issues_of
from etatmajor.store.club.story.turn_secrets import secrets_of
from etatmajor.store.club.viewer import Viewer


def public(viewer: Viewer) -> View:
    """For the names and the colours: whoever reads, the gazette is worded from this view."""
    return public_view(viewer._journal.position)


def turns(viewer: Viewer) -> list[datetime.date]:
    """The turn of each issue, by its number."""
    return [each.steps[0].turn for each in chapters(viewer._journal)]


def issue(viewer: Viewer, number: int = -1) -> Issue:
    return issue_of(viewer._journal, number)


def issues(viewer: Viewer) -> list[Issue]:
    return issues_of(viewer._journal, chapters(viewer._journal))


def losses(viewer: Viewer) -> dict[str, list[int]]:
    """The points lost so far, as at each issue, for the sides whose losses the reader may know."""
    sides = [side for side in viewer.now.sides if viewer.side in (None, side)]
    found = secrets_of(viewer._journal, chapters(viewer._journal)) if sides else []
    return {side: list(accumulate(secret.lost_by(side) for secret in found)) for side in sides}


def secrets(viewer: Viewer, number: int | None = None) -> list[TurnSecrets]:
    """Each issue's, or just that one's, once the end has lifted the fog. Until then there are none."""
    wanted = [each for each in chapters(viewer._journal) if number in (None, each.number)]
    return secrets_of(viewer._journal, wanted) if viewer.ended else []


def sudden_ends(viewer: Viewer) -> list[str]:
    """C34: the sides that hold all the regions of their sudden end."""
    return sudden_winners(viewer._journal.position)
