"""The gazette: an issue as a page, a forum post and a picture. It is the same for every reader."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpResponse
from django.utils.safestring import mark_safe

from etatmajor.reports.bbcode import POST_LIMIT, bbcode_posts
from etatmajor.reports.campaign import downloads
from etatmajor.reports.campaign.story import sketch
from etatmajor.reports.campaign.story.facts import Fight, Issue
from etatmajor.reports.campaign.story.gazette import Gazette, verdict
from etatmajor.reports.campaign.story.headlines import battle_headline, place
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.club.files import handed_in
from etatmajor.store.club.story import reading
from etatmajor.store.drawing import draw
from etatmajor.web.campaign.cache import kept_picture
from etatmajor.web.campaign.maps import of_the_map, packed, packed_reply
from etatmajor.web.campaign.story.summary import public_words
from etatmajor.web.campaign.visit import ANYONE, Visit, campaign_page
from etatmajor.web.common.pages import download, language, say

FEATURED = 3  # battles that get a column of their own, beside all those with a final screen
MOST_POSTED_SCREENS = 10


def sketch_of(visit: Visit) -> sketch.Sketch:
    viewer = visit.viewer
    return of_the_map(
        viewer,
        (viewer.map_key, "sketch"),
        lambda canvas: sketch.Sketch(canvas, public_words(visit).view),
        lambda: draw(downloads.sketch, public_words(visit), viewer.artwork()),
    )


def asked_issue(visit: Visit) -> Issue | None:
    """The one that the address names, or else the latest. None if there is no such issue, as after an undo."""
    numbers = {str(number): number for number in range(len(reading.turns(visit.viewer)))} | {"": -1}
    number = numbers.get(visit.request.GET.get("issue", ""))
    return None if number is None else reading.issue(visit.viewer, number)


def asked_gazette(visit: Visit) -> Gazette:
    if (issue := asked_issue(visit)) is None:
        raise Http404
    return Gazette(issue, public_words(visit))


def map_key(words: Wording, issue: Issue | None = None, with_forces: bool = False) -> list[tuple[str, str]]:
    return [(mark_safe(sign), meaning) for sign, meaning in sketch.key(words, issue, with_forces)]


def battle_card(
    visit: Visit, battle: Fight, issue: Issue, screens: dict[str, dict[str, str]], at: int
) -> dict[str, Any]:
    """Its headline's wording goes by its place `at` in the list, so that neighbours differ."""
    words, is_open = public_words(visit), battle.stage == "open"
    armies = [[each for each in battle.forces if each.side == side] for side in words.view.sides]
    url = "" if is_open else visit.url("result", battle.date, battle.id)
    return {
        "place": place(battle.region, words),
        "headline": battle_headline(battle, issue, words, at + 1).text,
        "verdict": verdict(battle, words),
        "begun": words.turn(battle.date),
        "url": url,
        "by_dice": battle.by_dice,
        "forces": [{"side": army[0].side, "pieces": army} for army in armies],
        "screens": [visit.url("upload", token) for token in screens.get(battle.subject, {}).values()],
        "cutout": visit.url("cutout", battle.region, turn=battle.date),
    }


@campaign_page(ANYONE)
def page(visit: Visit) -> HttpResponse:
    words, asked = public_words(visit), asked_issue(visit)
    issue, turns = asked or reading.issue(visit.viewer), reading.turns(visit.viewer)
    gazette, number = Gazette(issue, words), issue.number
    screens = handed_in.final_screens(visit.viewer, [each.subject for each in gazette.results])
    pictured = [each for each in gazette.results if each.subject in screens]
    battles = [*pictured, *(each for each in (*gazette.settled, *gazette.unsettled) if each not in pictured)]
    featured = battles[: max(FEATURED, len(screens))]

    def briefly(listed: list[Fight]) -> list[dict[str, Any]]:
        return [battle_card(visit, each, issue, screens, 0) for each in listed if each not in featured]

    return visit.render(
        "campaign/story/gazette.html",
        gazette.name,
        gazette=gazette,
        missing=asked is None,
        has_ended=visit.viewer.ended,
        is_live=number == len(turns) - 1 and not issue.ended and gazette.unsettled,
        map=visit.url("gazette map", issue=number),
        key=map_key(words, issue),
        featured=[battle_card(visit, each, issue, screens, at) for at, each in enumerate(featured)],
        briefs=[(title, briefly(listed)) for title, listed in gazette.battle_lists.items()],
        previous=number and visit.url("gazette", issue=number - 1),
        next=number + 1 < len(turns) and visit.url("gazette", issue=number + 1),
        issues=visit.cached("issues", lambda: list(enumerate(map(words.turn, turns)))[:0:-1]),
    )


@campaign_page(ANYONE)
def issue_map(visit: Visit) -> HttpResponse:
    gazette = asked_gazette(visit)
    leading = [each.region for each in gazette.headlines if each.region]
    picture = sketch.issue_map(sketch_of(visit), gazette.issue, gazette.words, leading)
    return packed_reply(visit.request, packed(picture), ".svg")


@campaign_page(ANYONE)
def picture(visit: Visit) -> HttpResponse:
    gazette, name = asked_gazette(visit), visit.campaign.name
    png = kept_picture(
        (visit.viewer.view_key[:2], language().code, "gazette", gazette.issue.number, name),
        lambda: draw(downloads.gazette_png, gazette.words, visit.viewer.artwork(), gazette.issue, name),
    )
    return download(png, f"gazette-{gazette.issue.number}.png", "image/png")


@campaign_page(ANYONE)
def bbcode(visit: Visit) -> HttpResponse:
    """A forum's readers can load the pictures only if the campaign is public."""
    gazette = asked_gazette(visit)
    number, site = gazette.issue.number, settings.SITE_URL
    screens = handed_in.final_screens(visit.viewer, [each.subject for each in gazette.results])
    tokens = [token for each in gazette.results for token in [*screens.get(each.subject, {}).values()][:1]]
    pictures = [visit.url("gazette picture", issue=number), *(visit.url("upload", each) for each in tokens)]
    links = [f"[img]{site}{url}[/img]\n" for url in pictures[: 1 + MOST_POSTED_SCREENS] if visit.viewer.schedule.public]
    footer = "".join(["\n", *links, f"[url]{site}{visit.url('gazette', issue=number)}[/url]\n"])
    posts = bbcode_posts(gazette.document(visit.campaign.name), POST_LIMIT - 2 * len(footer))
    posts[-1] += footer
    return visit.render(
        "page.html",
        say("BBCode for a forum"),
        copies=[(f"{gazette.number} · {gazette.date}", post) for post in posts],
        long=True,
        links=[(visit.url("gazette picture", issue=number), say("Download the picture"))],
    )
