"""Orders from a forum topic, a chat or a spreadsheet, shown before they are taken."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpResponse

from etatmajor.reports.campaign.report import refused_orders
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Document, bullets, grid, section
from etatmajor.store.club.late_posts import is_closed
from etatmajor.store.club.pasting import Paste, read_paste, take_paste
from etatmajor.web.campaign.orders.receipts import announce, receipt_lines
from etatmajor.web.campaign.visit import ALL_SEEING, PLAYERS, Visit, campaign_page
from etatmajor.web.common.pages import Data, Fields, language, say
from etatmajor.web.common.preview import Understood, preview_page


@campaign_page(PLAYERS)
def paste_own_orders(visit: Visit) -> HttpResponse:
    return _page(visit, {}, visit.url("map"))


@campaign_page(ALL_SEEING)
def paste_any_orders(visit: Visit) -> HttpResponse:
    closed = say("The orders are closed. Posts dated before that can still be applied, and both sides are told.")
    return _page(visit, {"side": visit.side_field()}, visit.url("desk"), closed if is_closed(visit.viewer) else "")


def _page(visit: Visit, fields: Fields, back: str, more: str = "") -> HttpResponse:
    def read(content: bytes, name: str, data: Data) -> Understood:
        paste = read_paste(visit.viewer, content, name, data.get("side"))
        return Understood(_document(paste, visit.words), paste.payload)

    def apply(payload: Any) -> str:
        with visit.writing() as viewer:
            receipt = take_paste(viewer, payload)
        level = messages.SUCCESS if receipt.taken else messages.WARNING
        messages.add_message(visit.request, level, say("Orders taken: {count}.", count=len(receipt.taken)))
        announce(visit, receipt_lines(visit, replace(receipt, taken=[])))  # those have just been shown
        return back

    intro = say(
        "A saved or copied forum topic, a Discord export, a mail, CSV or xlsx. Quotations and chat are passed over."
    )
    intro += " " + say("A time with no zone is read in {zone}.", zone=visit.viewer.now.settings.timezone)
    intro = f"{intro} {more}".strip()
    title = say("Orders from a forum or a file")
    return preview_page(visit.request, title, fields, read, apply, visit=visit, intro=intro, back=back)


def _document(paste: Paste, words: Wording) -> Document:
    outdated = say("a later order for this formation counts instead")
    notes = dict.fromkeys(map(id, paste.superseded), f" ({outdated})")
    rows = [
        [words.order(o) + notes.get(id(o), ""), o.text[:120], o.author or "", words.when(o.time) if o.time else ""]
        for o in paste.orders
    ]
    doubts = [f"{each.text[:120]}: {language().show(each.cause)}" for each in paste.cautions]
    replaced = [words.order(order) for order in paste.replaced.values()]
    return [
        *refused_orders(words, paste.refused),
        *section(say("Orders to check"), bullets(doubts)),
        *section(say("Orders in force that this replaces"), bullets(replaced)),
        *section(say("Orders understood"), grid([say("Order"), say("As written"), say("Author"), say("Time")], rows)),
    ]
