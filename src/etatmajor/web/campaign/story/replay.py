"""The front from the first turn, under a slider and as an animation. Once a campaign has ended, it has both armies."""

from typing import Any

from django.http import HttpResponse

from etatmajor.core import InputError, Message, refusal
from etatmajor.reports.campaign import downloads
from etatmajor.reports.campaign.story import sketch
from etatmajor.reports.campaign.story.gazette import Gazette
from etatmajor.store.club.story import reading
from etatmajor.store.drawing import draw
from etatmajor.web.campaign.cache import kept_picture, lru_cache
from etatmajor.web.campaign.maps import packed, packed_reply
from etatmajor.web.campaign.story.gazette import asked_gazette, asked_issue, map_key, sketch_of
from etatmajor.web.campaign.story.summary import public_words
from etatmajor.web.campaign.visit import ANYONE, Visit, campaign_page
from etatmajor.web.common.pages import download, language, say

_large = lru_cache(8, megabytes=40)


def replay_context(visit: Visit) -> dict[str, Any]:
    """For `campaign/story/slider.html`."""
    words, issue = public_words(visit), asked_issue(visit) or reading.issue(visit.viewer)
    return {
        "frame": Gazette(issue, words),
        "last_issue": len(reading.turns(visit.viewer)) - 1,
        "key": map_key(words, with_forces=visit.viewer.ended),
    }


@campaign_page(ANYONE)
def page(visit: Visit) -> HttpResponse:
    title = say("The whole war, with the fog lifted") if visit.viewer.ended else say("The front, turn by turn")
    return visit.render("campaign/story/replay.html", title, **replay_context(visit))


@campaign_page(ANYONE)
def frame(visit: Visit) -> HttpResponse:
    gazette = asked_gazette(visit)
    secret = next(iter(reading.secrets(visit.viewer, gazette.issue.number)), None)
    return packed_reply(
        visit.request, packed(sketch.frame_map(sketch_of(visit), gazette.issue, secret, gazette.words)), ".svg"
    )


@campaign_page(ANYONE)
def frames(visit: Visit) -> HttpResponse:
    def make() -> bytes:
        words, drawing = public_words(visit), sketch_of(visit)
        issues, secrets, found = reading.issues(visit.viewer), reading.secrets(visit.viewer), []
        for issue in issues:
            gazette, secret = Gazette(issue, words), secrets[issue.number] if secrets else None
            texts = {"date": gazette.date, "headline": gazette.headlines[0].text, "standing": gazette.standing_lines}
            found.append(texts | {"turn": str(issue.turn)} | sketch.frame_data(drawing, issue, secret, words.view))
        whole = sketch.frame_map(drawing, issues[0], None, words)
        return packed({"map": whole, "palette": sketch.palette(words.view), "frames": found})

    return packed_reply(visit.request, _large((visit.viewer.view_key[:2], language().code, "json"), make), ".json")


@campaign_page(ANYONE)
def gif(visit: Visit) -> HttpResponse:
    def make() -> bytes:
        story = reading.issues(visit.viewer), reading.secrets(visit.viewer)
        try:
            return draw(downloads.replay_gif, public_words(visit), visit.viewer.artwork(), *story)
        except InputError:  # whose usual advice, to try something smaller, does not apply
            raise refusal(Message("the site is too busy to draw the animation just now; try again later")) from None

    made = kept_picture((visit.viewer.view_key[:2], language().code, "gif"), make)
    return download(made, "front.gif", "image/gif")
