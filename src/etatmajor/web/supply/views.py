"""A board's page, and what its script asks for."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from etatmajor import supply
from etatmajor.core.errors import InputError
from etatmajor.reports.supply.advice import fix_sentence, threats_document
from etatmajor.reports.supply.words import Words, figure
from etatmajor.store.documents import storage
from etatmajor.web.common.documents import Opened, work_page
from etatmajor.web.common.pages import causes, html, language
from etatmajor.web.supply import actions, panels, saved, scene
from etatmajor.web.supply.saved import KIND, Board


@work_page(KIND)
def page(opened: Opened) -> HttpResponse:
    return opened.render("supply/board.html", opened.work.name)


@work_page(KIND)
def state(opened: Opened) -> HttpResponse:
    """A POST acts first. A refusal is part of the answer, which then shows the board as it still is."""
    acts, errors = opened.request.method == "POST", []
    sent = opened.request.POST if acts else opened.request.GET
    if acts:
        version = sent.get("version", "")
        try:
            seen = int(version) if version.isdecimal() and len(version) < 12 else None
            saved.change(opened.work, lambda board: actions.perform(board, sent), seen)
        except InputError as error:
            errors = causes(error)
    with saved.reading(opened.work) as board:
        return JsonResponse(_state(opened, board, sent) | {"errors": errors})


def _state(opened: Opened, board: Board, sent: Mapping[str, Any]) -> scene.Json:
    side, tab = board.side(sent.get("side")), sent["tab"] if sent.get("tab") in panels.TABS else "play"
    result, unit = board.trace(side), panels.picked(board, sent)
    context = {"opened": opened, "side": side, **panels.TABS[tab](board, side, sent)}
    return {
        "version": opened.work.version,
        "side": side,
        "tab": tab,
        "sides": list(board.position.sides),
        "undo": storage.can_step(opened.work, -1),
        "redo": storage.can_step(opened.work, 1),
        "map": None if sent.get("map") == scene.map_key(board) else scene.map_json(board, opened.url("picture")),
        "pieces": scene.pieces_json(result),
        "paths": scene.paths_of(result, unit.name) if unit and sent["owner"] == side else [],
        "panel": render_to_string(f"supply/{tab}.html", context),
    }


@work_page(KIND)
def advice(opened: Opened, name: str) -> HttpResponse:
    """The slow answers, which the page asks for once it has shown the rest."""
    sent = opened.request.GET
    with saved.reading(opened.work) as board:
        result = board.trace(board.side(sent.get("side")))
        unit = panels.picked(board, sent) if sent.get("owner") == result.side else None
        context: panels.Context = {"opened": opened, "kind": name, "large": scene.is_large(board.position.map)}
        hexes: Mapping[str, str] = {}
        if name == "threats":
            found = scene.threats_of(result)
            hexes = {threat.hex: figure(threat.re or threat.out) for threat in found}
            context |= {"text": html(threats_document(result, found, language(), 8)[1:]), "near": scene.THREATS_WITHIN}
        elif name == "reach":
            hexes = scene.reach_of(result, unit.name) if unit else {}
            context |= {"unit": unit, "near": scene.REACH_WITHIN}
        elif name == "fixes":
            words = Words(board.position, language())
            context["fixes"] = [fix_sentence(fix, words) for fix in supply.fixes(result, unit.name)] if unit else []
        else:
            raise Http404
    return JsonResponse({"hexes": hexes, "html": render_to_string("supply/advice.html", context)})


@work_page(KIND)
def scan(opened: Opened) -> HttpResponse:
    if not (found := storage.data_of(opened.work)["scan"]):
        raise Http404
    return HttpResponse(storage.files_of(opened.work, found["file"])[found["file"]], found["type"])
