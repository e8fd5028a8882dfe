"""A past turn beside its map, and as text for a forum."""

import json

from django.http import HttpResponse
from django.utils.safestring import SafeString

from etatmajor.campaign.turn.absence import turns_left
from etatmajor.reports.bbcode import bbcode_posts
from etatmajor.reports.campaign.briefing import arrivals_table
from etatmajor.reports.campaign.replay import Frame, replay_of
from etatmajor.reports.campaign.report import attendance_section, dissolution_warning, refused_orders
from etatmajor.reports.campaign.sentences import is_worth_telling, sentence
from etatmajor.reports.campaign.timelines import refused_formation
from etatmajor.reports.campaign.wording import FRONTS, Wording
from etatmajor.reports.document import Bullets, Document, Heading, Paragraph, section
from etatmajor.store.club import records
from etatmajor.web.campaign.maps import map_context
from etatmajor.web.campaign.past_turns import turn_of
from etatmajor.web.campaign.report_page import ReportPage
from etatmajor.web.campaign.visit import READERS, Visit, campaign_page
from etatmajor.web.common.pages import html, language, say


@campaign_page(READERS)
def report(visit: Visit) -> HttpResponse:
    if not (turns := records.past_turns(visit.viewer)):
        return visit.render("page.html", say("Reports"), intro=say("No turn has been resolved yet."))
    turn = turn_of(visit)
    events = records.turn_events(visit.viewer, turn)
    page, (whole, frames) = ReportPage(visit, events), replay_of(events)
    words, at = page.words, turns.index(turn)
    return visit.render(
        "campaign/report.html",
        words.occasion(),
        page=page,
        fronts=[(front, json.dumps(page.focus_of(front))) for front in page.fronts],
        warnings=_warnings(visit) if turn == turns[-1] else "",
        folds=_folds(_records(visit, page)),
        turn=turn,
        turns=[(each, words.turn(each), each == turn) for each in reversed(turns)],
        previous=at > 0 and visit.url("report", turn=turns[at - 1]),
        next=turn != turns[-1] and visit.url("report", turn=turns[at + 1]),
        steps=[
            _step(frame, words) | {"url": visit.url("pieces", turn=turn, step=number)}
            for number, frame in enumerate(frames)
        ],
        bbcode=visit.url("bbcode", turn=turn),
        sides=[] if whole.side else visit.sides(),
        front_names=[
            (front, words.term(FRONTS, front)) for front in sorted({each.front for each in whole.map.regions.values()})
        ],
        **map_context(visit, whole, turn=turn),
    )


def _step(frame: Frame, words: Wording) -> dict[str, str]:
    told = [sentence(each, words) for each in frame.rulings if is_worth_telling(each, words)]
    body = html([Bullets(told)] if told else [Paragraph(say("No ruling at this step."))])
    return {"title": language().show(frame.title), "body": body}


def _warnings(visit: Visit) -> SafeString:
    """For those that still have no order: the reader's own and, for a staff or an umpire, any that is near its end."""
    viewer, now = visit.viewer, visit.viewer.now
    idle = [now.formations[key] for key in now.ready if now.formations[key].idle and not viewer.ended]
    pressing = [each for each in idle if turns_left(each, now.settings) in (1, 2)]
    own = [each for each in idle if viewer.owns(each) or (each in pressing and (viewer.is_staff or viewer.is_umpire))]
    lines = dissolution_warning([each for each in own if each.key not in visit.orders], visit.words)
    return html([Paragraph(line) for line in lines])


def _records(visit: Visit, page: ReportPage) -> Document:
    """All that belongs to no formation and to no front."""
    words, view = page.words, page.words.view
    known = {**page.events.before.formations, **view.formations}
    return [
        *refused_orders(words, [each for each in view.refused if refused_formation(each.side, each.text) not in known]),
        *attendance_section(words),
        *section(say("Formations to come"), arrivals_table(words)),
        *records.turn_records(visit.viewer, words),
    ]


def _folds(document: Document) -> list[tuple[str, SafeString]]:
    """The title and the body of each of its sections."""
    folds: list[tuple[str, Document]] = []
    for block in document:
        if isinstance(block, Heading) and block.level == 2:
            folds.append((block.text, []))
        else:
            folds[-1][1].append(block)
    return [(title, html(body)) for title, body in folds]


@campaign_page(READERS)
def bbcode(visit: Visit) -> HttpResponse:
    """The reader's own report. One who sees everything gets each side's too, to post on its forum."""
    viewer, turn, copies = visit.viewer, turn_of(visit), []
    for side in [viewer.side] if viewer.side else [*viewer.now.sides, None]:
        words = visit.wording(records.turn_view(viewer, turn, side))
        posts = bbcode_posts(records.report(viewer, words))
        for number, post in enumerate(posts, 1):
            part = say("{reader}, post {number} of {count}", reader=words.reader(), number=number, count=len(posts))
            copies.append((part if len(posts) > 1 else words.reader(), post))
    return visit.render("page.html", say("BBCode for a forum"), copies=copies, long=True)
