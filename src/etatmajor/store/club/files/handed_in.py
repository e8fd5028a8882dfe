"""C20: the final screen of a battle, and the saved game that a commander hands in to the umpire with its password."""

import secrets
from collections import defaultdict

from etatmajor.campaign import Sheet
from etatmajor.core import Message, refusal
from etatmajor.formats.pictures import measure
from etatmajor.store.battles import sign_of_life, subject_of
from etatmajor.store.club.models import Upload
from etatmajor.store.club.viewer import Viewer

MOST_MEGABYTES, MOST_UPLOADS = 10, 10  # a file; and for one side in one battle


def hand_in(viewer: Viewer, sheet: Sheet, name: str, content: bytes, password: str | None = None) -> None:
    """With a password, even an empty one, it is a saved game for the umpire. Otherwise it is the final screen."""
    place = {"campaign": viewer.campaign, "subject": subject_of(sheet), "side": viewer.own_side}
    if len(content) > MOST_MEGABYTES * 2**20:
        raise refusal(Message("the file is larger than the limit of {limit} MB", limit=MOST_MEGABYTES))
    if password == "" and not content:
        raise refusal(Message("give the file, its password, or both"))
    if password is None and not measure(content):
        raise refusal(Message("the picture must be a PNG or a JPEG"))
    details = {"is_screenshot": password is None, "name": name[-120:], "password": password or "", "content": content}
    if Upload.objects.filter(**place, **details).exists():
        return
    if Upload.objects.filter(**place).count() >= MOST_UPLOADS:
        raise refusal(Message("a side can hand in {most} files for a battle", most=MOST_UPLOADS))
    Upload.objects.create(token=secrets.token_hex(16), **place, **details)
    sign_of_life(viewer._journal, sheet.id, viewer.own_side)


def handed_in_by(viewer: Viewer, sheet: Sheet) -> set[str]:
    """The sides whose last file the umpire has, of those that the reader sees."""
    found = Upload.objects.filter(campaign=viewer.campaign, subject=subject_of(sheet), is_screenshot=False)
    return {side for side in found.values_list("side", flat=True) if viewer.side in (None, side)}


def uploads_for(viewer: Viewer, subject: str) -> list[Upload]:
    """A screenshot is shown to the other side once a result is reported, and to the public once it is in."""
    found = Upload.objects.filter(campaign=viewer.campaign, subject=subject).defer("content").order_by("pk")
    if viewer.is_umpire and (not viewer.own_side or viewer.is_seeing_both_sides):
        return list(found)
    shown = viewer._journal.entries("result", *["claim"] * bool(viewer.own_side), subject=subject)
    return [upload for upload in found if upload.is_screenshot and (shown or upload.side == viewer.own_side)]


def final_screens(viewer: Viewer, subjects: list[str]) -> dict[str, dict[str, str]]:
    """C27: for each of these settled battles, the token of each side's latest screen."""
    screens = Upload.objects.filter(campaign=viewer.campaign, subject__in=subjects, is_screenshot=True)
    found: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for subject, side, token in screens.order_by("side", "pk").values_list("subject", "side", "token"):
        found[subject][side] = token
    return dict(found)
