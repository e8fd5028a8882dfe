"""A campaign's records: how it stands, its officers, its formations, its journal and its dice. Some are files too."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any, cast

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect

from etatmajor import store
from etatmajor.campaign.model.position import key_order
from etatmajor.campaign.model.records import Roll, Service
from etatmajor.formats.spreadsheets.writing import spreadsheet
from etatmajor.reports.campaign.ledger import history_rows, officer_rows
from etatmajor.store.club.records import export, past_turns
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.journal.exports import announce_export
from etatmajor.store.ledger import eventful_turns
from etatmajor.store.reporting import dice_book
from etatmajor.web.campaign.people.service import formation_card, service_card
from etatmajor.web.campaign.standing import ground_held, standing_lines
from etatmajor.web.campaign.story.summary import story_charts
from etatmajor.web.campaign.timeline import journal_timeline
from etatmajor.web.campaign.visit import ALL_SEEING, PLAYERS, READERS, Visit, campaign_page
from etatmajor.web.common.once import MOST_BYTES
from etatmajor.web.common.pages import Data, download, language, say
from etatmajor.web.common.paging import page_of

_TABLES, _KINDS = ("officers", "formations"), ("xlsx", "csv")
_SMALL_EXPORT = 2**18  # bytes


def _titles() -> dict[str, str]:
    return {
        "standing": say("The war"),
        "officers": say("Officers"),
        "formations": say("Formations"),
        "journal": say("Journal"),
        "dice": say("Dice"),
    }


@campaign_page(READERS)
def records(visit: Visit, name: str = "standing") -> HttpResponse:
    titles = _titles()
    if name not in titles:
        raise Http404
    if (chosen := visit.request.GET.get("formation")) in visit.viewer.now.formations:  # an address of release 1.0.0
        return redirect(visit.url("formation", *key_order(chosen or "")))
    read = {"standing": _standing, "officers": _officers, "formations": _formations, "journal": _journal, "dice": _dice}
    return visit.render(
        f"campaign/records/{name}.html",
        titles[name],
        pages=[(visit.url("record", each), title, each == name) for each, title in titles.items()],
        files=[(visit.url("record file", name, kind), kind.upper()) for kind in _KINDS if name in _TABLES],
        **read[name](visit),
    )


def _is_reader(visit: Visit, service: Service) -> bool:
    seat = visit.viewer.seat
    return seat is not None and (service.officer.side, service.officer.name) == (seat.side, seat.officer)


def _standing(visit: Visit) -> Data:
    viewer, seen, armies = visit.viewer, visit.viewer.now, []
    for side, regions in ground_held(visit):
        own = [each for each in seen.formations.values() if each.side == side]
        strength, size = sum(each.strength for each in own), sum(each.size for each in own)
        army = {"side": side, "regions": regions, "score": viewer.books.score.get(side, 0)}
        if viewer.side in (None, side):
            army |= {"formations": len(own), "strength": strength, "size": size, "lost": size - strength}
        armies.append(army)
    served = [each for each in viewer.read(store.services) if _is_reader(visit, each)] if viewer.own_side else []
    return {
        "own": [formation_card(visit, each) for each in seen.formations.values() if viewer.owns(each)],
        "service": served and service_card(visit, served[0]),
        "armies": armies,
        "charts": story_charts(visit).values(),
        "scored": any(viewer.books.score.values()),
        "standing": standing_lines(visit),
    }


def _officers(visit: Visit) -> Data:
    def rank(each: Service) -> tuple[object, ...]:
        own = each.officer.side == visit.viewer.own_side
        return not _is_reader(visit, each), not own, not each.serving, -each.counts.get("won", 0)

    services = sorted(visit.viewer.read(store.services), key=rank)
    page = page_of(visit.request, services, 24)
    most = max((each.counts.get("men", 0) + each.counts.get("materiel", 0) for each in services), default=0)
    return {"page": page, "officers": [service_card(visit, each) for each in page], "most_lost": most}


def _formations(visit: Visit) -> Data:
    """The reader's own first, and last those that are gone."""
    viewer, present = visit.viewer, visit.viewer.now.formations

    def rank(key: str) -> tuple[object, ...]:
        own = key in present and viewer.owns(present[key])
        return key not in present, not own, key_order(key)[0] != viewer.own_side, key_order(key)

    page = page_of(visit.request, sorted({*present, *viewer.read(eventful_turns)}, key=rank), 60)
    gone = [key for key in page if key not in present]
    return {
        "page": page,
        "formations": [formation_card(visit, present[key]) for key in page if key in present],
        "gone": [(visit.url("formation", *key_order(key)), visit.words.formation(key)) for key in gone],
    }


def _journal(visit: Visit) -> Data:
    page = page_of(visit.request, visit.viewer.read(store.log)[::-1], 50)
    return {"page": page, "timeline": journal_timeline(visit, page)}


def _dice(visit: Visit) -> Data:
    page = page_of(visit.request, [visit.viewer.turn, *past_turns(visit.viewer)[::-1]], 4)
    books = [(turn, *visit.viewer.read(dice_book, turn)) for turn in page]
    turns = [
        (visit.words.turn(turn), secrets, [(roll, _purpose(roll)) for _, roll in rolls])
        for turn, secrets, rolls in books
    ]
    return {"page": page, "turns": turns}


def _purpose(roll: Roll) -> str:
    """In words. The stored text is kept for those who check the roll."""
    match roll.purpose.rpartition("/")[2].split():
        case [number, "cancellation"]:
            return say("Is the move of formation {number} cancelled?", number=number)
        case [number, "losses"]:
            return say("Losses of formation {number} on the way", number=number)
        case [_, battle, "die", *_]:
            return say("Battle {battle}", battle=battle)
        case [*_, battle, "pursuit"]:
            return say("Pursuit after battle {battle}", battle=battle)
    return roll.purpose


def _rows(visit: Visit, name: str) -> Any:
    if name == "officers":
        return officer_rows(visit.viewer.read(store.services), visit.words)
    return history_rows(visit.viewer.read(store.formation_history), visit.words, for_file=True)


@campaign_page(READERS)
def record_file(visit: Visit, name: str, format: str) -> HttpResponse:
    if name not in _TABLES or format not in _KINDS:
        raise Http404
    file = f"{name}.{format}"
    return download(spreadsheet(Path(file), _rows(visit, name), _titles()[name], language().code), file)


@campaign_page(PLAYERS)
def side_export(visit: Visit) -> HttpResponse:
    return _exported(visit.viewer, visit.viewer.own_side, f"{visit.viewer.own_side}.zip", _SMALL_EXPORT)


def _exported(viewer: Viewer, side: str | None, name: str, in_memory: int) -> HttpResponse:
    """One of more than `in_memory` bytes is sent from a temporary file, which has no name and goes with the reply."""
    with ExitStack() as closing:
        file = closing.enter_context(tempfile.TemporaryFile())
        export(viewer, side, file)
        size = file.tell()
        file.seek(0)
        if size <= in_memory:
            return download(file.read(), name, "application/zip")
        closing.pop_all()
        return cast(HttpResponse, FileResponse(file, as_attachment=True, filename=name, content_type="application/zip"))


@campaign_page(ALL_SEEING)
def full_export(visit: Visit) -> HttpResponse:
    def act(_: object) -> HttpResponse:
        with visit.writing(quietly=True) as viewer:
            viewer.require_sight(None)
            viewer.do(announce_export)
        return _exported(viewer, None, "campaign.zip", MOST_BYTES)  # only a reply in memory is kept for a second tap

    intro = say("It holds both sides' orders and dice. While the campaign runs, both sides are told.")
    return visit.form(
        say("Export the whole campaign"), {}, act, intro=intro, submit=say("Download"), back=visit.url("desk")
    )
