"""A board's page, and what its script asks for."""

from collections.abc import Mapping

from django.http import Http404, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from etatmajor import supply
from etatmajor.core.numbers import figure
from etatmajor.reports.supply.advice import fix_sentence, threats_document
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents import storage
from etatmajor.store.documents.boards import Board
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.editing import Shown, editor_reply
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, html, language
from etatmajor.web.supply import panels, phases, scene
from etatmajor.web.supply.actions import ACTIONS
from etatmajor.web.supply.fields import side_names
from etatmajor.web.supply.logistics import tab as logistics
from etatmajor.web.supply.logistics.view import Question


@document_page(Board)
def page(opened: Opened[Board]) -> HttpResponse:
    return opened.render("supply/board.html", opened.work.name)


@document_page(Board)
def state(opened: Opened[Board]) -> HttpResponse:
    def show(board: Board, form: Form) -> Shown:
        side, tab = board.side(form["side"]), form["tab"] if form["tab"] in (*panels.TABS, "logistics") else "play"
        wanted = phases.NEXT if form["phase"] == phases.NEXT and form["do"] != "phase" else ""
        ran, unit = phases.asked_for(opened, board, side, wanted), panels.picked(board, form)
        result = ran.trace if ran else board.trace(side)
        drawn: Data = {
            "side": side,
            "tab": tab,
            "phase": wanted if board.just_run(side) else "",
            "sides": list(board.position.sides),
            "side_names": side_names(board),
            "map": None if form["map"] == board.map_key else scene.map_json(board, opened.url("picture")),
        }
        if tab == "logistics":
            done = opened.request.method == "POST" and storage.version_made(opened.work, form.receipt) is not None
            panel, more = logistics.show(Question(board, side, form, done))
        else:
            panel, more = panels.TABS[tab](board, result, form), {}
        paths = scene.paths_of(result, unit.name) if unit and form["owner"] == side else []
        routes, chosen = [*paths, *more.get("routes", ())], more.get("chosen", ())
        drawn["pieces"] = scene.pieces_json(
            board.position, result, ran.statuses if ran else {}, routes, chosen, bool(form["zones"])
        )
        context = {"side": side, "ran": ran, **panels.owed(board, side), **panel}
        return Shown(f"supply/{tab}.html", context, drawn | more)

    return editor_reply(opened, ACTIONS | logistics.ACTIONS, show, None)


@document_page(Board)
def advice(opened: Opened[Board], name: str) -> HttpResponse:
    """The slow answers, which the page asks for once it has shown the rest."""
    form = Form(opened.request)
    with storage.searching(opened.work):
        board = opened.read()
        result = board.trace(board.side(form["side"]))
        unit = panels.picked(board, form) if form["owner"] == result.side else None
        context: Data = {"opened": opened, "kind": name}
        hexes: Mapping[str, str] = {}
        if name == "threats":
            found = supply.threats(result)
            hexes = {threat.hex: figure(threat.re or threat.out) for threat in found}
            context["text"] = html(threats_document(result, found, language(), 8)[1:])
        elif name == "reach":
            hexes = supply.reach(result, unit.name) if unit else {}
            context["unit"] = unit
        elif name == "fixes":
            words = Words(board.position, language())
            context["fixes"] = [fix_sentence(fix, words) for fix in supply.fixes(result, unit.name)] if unit else []
        else:
            raise Http404
    return JsonResponse({"hexes": hexes, "html": render_to_string("supply/advice.html", context)})


@document_page(Board)
def scan(opened: Opened[Board]) -> HttpResponse:
    if not (found := opened.read().scan):
        raise Http404
    return HttpResponse(storage.files_of(opened.work, found.file)[found.file], found.type)
