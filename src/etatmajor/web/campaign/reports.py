"""A past turn beside its map, and the campaign's records."""

from pathlib import Path

from django.http import Http404, HttpResponse

from etatmajor import store
from etatmajor.campaign import view
from etatmajor.formats.spreadsheet import spreadsheet
from etatmajor.reports.bbcode import to_bbcode
from etatmajor.reports.campaign.journal import dice_section, log_table
from etatmajor.reports.campaign.ledger import history_rows, officer_rows
from etatmajor.reports.campaign.report import whole_report
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.wording import FRONTS
from etatmajor.reports.document import Bullets, Paragraph, grid
from etatmajor.store.reporting import annex, dice_book
from etatmajor.web.campaign.maps import map_context
from etatmajor.web.campaign.turns import past_turns, turn_frames, turn_of
from etatmajor.web.campaign.visit import ALL_SEEING, PLAYERS, READERS, Visit, campaign_page
from etatmajor.web.pages import download, html, language, say


@campaign_page(READERS)
def report(visit: Visit) -> HttpResponse:
    if not (turns := past_turns(visit)):
        return visit.render("page.html", say("Reports"), intro=say("No turn has been resolved yet."))
    turn = turn_of(visit)
    seen, frames = turn_frames(visit, turn)
    words = visit.wording(seen)
    steps = []
    for number, frame in enumerate(frames):
        told = [sentence(ruling, words) for ruling in frame.rulings if seen.side or ruling.code != "seen_leaving"]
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
        body=html(whole_report(seen, language(), annex=annex(visit.journal, words))[1:]),
        bbcode=visit.url("bbcode", turn=turn),
        pictures=[(visit.url("picture", turn=turn), say("The whole map"))]
        + [(visit.url("picture", turn=turn, front=front), words.term(FRONTS, front)) for front in fronts],
        **map_context(visit, seen, turn=turn),
    )


@campaign_page(READERS)
def bbcode(visit: Visit) -> HttpResponse:
    """The reader's own report. One who sees everything gets each side's too, to post on its forum."""
    viewer, outcome = visit.viewer, store.outcome_at(visit.journal, turn_of(visit))
    copies = []
    for side in [viewer.side] if viewer.side else [*outcome.position.sides, None]:
        words = visit.wording(viewer.as_set_up(view(outcome, side)))
        copies.append(
            (words.reader(), to_bbcode(whole_report(words.view, language(), annex=annex(visit.journal, words))))
        )
    return visit.render("page.html", say("BBCode for a forum"), copies=copies, long=True)


@campaign_page(READERS)
def records(visit: Visit, name: str = "officers") -> HttpResponse:
    journal, words, side = visit.journal, visit.words, visit.viewer.side
    titles = {
        "officers": say("Officers"),
        "formations": say("Formations"),
        "journal": say("Journal"),
        "dice": say("Dice of the campaign"),
    }
    page, _, kind = name.partition(".")
    tables = {
        "officers": lambda: officer_rows(store.services(journal, side), words),
        "formations": lambda: history_rows(
            store.formation_history(journal, side, visit.request.GET.get("formation")), words
        ),
    }
    if page not in titles or (kind and (page not in tables or kind not in ("csv", "xlsx"))):
        raise Http404
    if kind:
        return download(spreadsheet(Path(name), tables[page](), titles[page], language().code), name)
    chosen = visit.request.GET.get("formation")
    if page == "formations" and not chosen:
        document = []  # all of them would be thousands of lines
    elif page in tables:
        header, *rows = tables[page]()
        document = grid(header, rows)
    else:
        document = (
            log_table(store.log(journal, side)[::-1], words)
            if page == "journal"
            else dice_section(*dice_book(journal, side), words)[1:]
        )
    return visit.render(
        "campaign/records.html",
        titles[page],
        pages=[(visit.url("record", each), title, each == page) for each, title in titles.items()],
        files=[
            (visit.url("record file", f"{page}.{each}"), each.upper()) for each in ("xlsx", "csv") if page in tables
        ],
        formations=[(key, words.formation(key), key == chosen) for key in words.view.formations]
        if page == "formations"
        else [],
        body=html(document),
    )


@campaign_page(PLAYERS)
def side_export(visit: Visit) -> HttpResponse:
    return download(
        store.export_side(visit.journal, visit.viewer.own_side), f"{visit.viewer.own_side}.zip", "application/zip"
    )


@campaign_page(ALL_SEEING)
def full_export(visit: Visit) -> HttpResponse:
    def act(_: object) -> HttpResponse:
        with visit.writing(quietly=True) as viewer:
            return download(store.export(viewer.journal), "campaign.zip", "application/zip")

    intro = say("It holds both sides' orders and dice. While the campaign runs, both sides are told.")
    return visit.form(
        say("Export the whole campaign"), {}, act, intro=intro, submit=say("Download"), back=visit.url("desk")
    )
