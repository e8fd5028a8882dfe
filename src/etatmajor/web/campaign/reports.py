"""A past turn beside its map, and as text for a forum."""

from django.http import HttpResponse

from etatmajor.campaign.model.rulings import Code
from etatmajor.reports.bbcode import bbcode_posts
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.wording import FRONTS
from etatmajor.reports.document import Bullets, Paragraph
from etatmajor.store.club import records
from etatmajor.web.campaign.maps import map_context
from etatmajor.web.campaign.past_turns import own_rulings, rulings_by_formation, turn_of
from etatmajor.web.campaign.visit import READERS, Visit, campaign_page
from etatmajor.web.common.pages import html, language, say


@campaign_page(READERS)
def report(visit: Visit) -> HttpResponse:
    if not (turns := records.past_turns(visit.viewer)):
        return visit.render("page.html", say("Reports"), intro=say("No turn has been resolved yet."))
    turn = turn_of(visit)
    seen, frames = records.replay(visit.viewer, turn)
    words = visit.wording(seen)
    steps = []
    for number, frame in enumerate(frames):
        told = [sentence(ruling, words) for ruling in frame.rulings if seen.side or ruling.code != Code.SEEN_LEAVING]
        body = html([Bullets(told)] if told else [Paragraph(say("No ruling at this step."))])
        steps.append(
            {"title": language().show(frame.title), "url": visit.url("pieces", turn=turn, step=number), "body": body}
        )
    fronts = sorted({region.front for region in seen.map.regions.values()})
    return visit.render(
        "campaign/report.html",
        words.occasion(),
        turns=[(each, words.turn(each), each == turn) for each in reversed(turns)],
        steps=steps,
        own=own_rulings(visit, rulings_by_formation(words)),
        body=html(records.report(visit.viewer, words)[1:]),
        bbcode=visit.url("bbcode", turn=turn),
        turn=turn,
        sides=[] if seen.side else visit.sides(),
        fronts=[(front, words.term(FRONTS, front)) for front in fronts],
        **map_context(visit, seen, turn=turn),
    )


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
