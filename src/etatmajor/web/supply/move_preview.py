"""What a move would change, for the board to show while a counter is dragged. Nothing is saved."""

from django.http import HttpResponse, JsonResponse
from django.views.decorators.gzip import gzip_page

from etatmajor import supply
from etatmajor.core import InputError, translatable
from etatmajor.reports.direction import isolated
from etatmajor.reports.supply.map.counters import draw_face, face_of
from etatmajor.reports.supply.map.style import side_looks
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents import storage
from etatmajor.store.documents.boards import Board
from etatmajor.supply.phase import GRADE
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, causes, language
from etatmajor.web.supply import phases, scene

MOST_NAMED = 3
_NEWS = {
    ("worse", GRADE["out"]): translatable("Would be out of supply: {units}"),
    ("worse", GRADE["eats"]): translatable("Would have to eat off the map: {units}"),
    ("better", GRADE["draw"]): translatable("Would be back in supply: {units}"),
    ("better", GRADE["eats"]): translatable("Would be able to eat off the map: {units}"),
}


@gzip_page  # the faces shrink to a tenth, which a phone feels
@document_page(Board)
def page(opened: Opened[Board]) -> HttpResponse:
    """`units` has the name, the face and the gain of each unit whose status would change, and `lines` says so."""
    try:
        with storage.searching(opened.work):
            answer = _preview(opened, Form(opened.request))
    except InputError as error:
        answer = {"units": [], "faces": [], "lines": [["refused", isolated(cause)] for cause in causes(error)]}
    return JsonResponse({"version": opened.work.version, **answer})


def _preview(opened: Opened[Board], form: Form) -> Data:
    board = opened.read()
    side, move = board.side(form["side"]), supply.MoveTransport if form["transport"] else supply.Move
    after = board.tried(side, move(form["owner"], form["transport"] or form["unit"], form["to"]))
    # Just after a phase, the counters have that phase's colours, until something moves.
    ran = phases.asked_for(opened, board, side, phases.NEXT if form["phase"] == phases.NEXT else "")
    shown = ran.statuses if ran else {name: own.status for name, own in board.trace(side).units.items()}
    gains = {
        name: GRADE[own.status] - GRADE[shown[name]]
        for name, own in after.units.items()
        if own.status != shown.get(name, own.status)
    }
    words, pieces, look = Words(board.position, language()), after.survey.side, side_looks(board.position.sides)[side]
    faces = {name: face_of(pieces.units[name], look, after.units[name].status, name in pieces.fueled) for name in gains}
    numbers = {face: number for number, face in enumerate(dict.fromkeys(faces.values()))}
    return {
        "units": [[name, numbers[faces[name]], gain] for name, gain in gains.items()],
        "faces": [scene.face_json(face, draw_face(face, words.language.code)) for face in numbers],
        "lines": _lines(after, gains, words),
    }


def _lines(after: supply.Trace, gains: dict[str, int], words: Words) -> list[tuple[str, str]]:
    """Each with its kind, the worst news first. A draw that becomes a throw is no news."""
    lines = []
    for (kind, grade), template in _NEWS.items():
        better = kind == "better"
        found = [name for name, gain in gains.items() if gain and (gain > 0) == better]
        if names := [name for name in found if GRADE[after.units[name].status] == grade]:
            lines.append((kind, isolated(words.say(template, units=words.some(names, MOST_NAMED)))))
    return lines or [("same", words.say("No change of supply for {side}", side=words.side(after.side)))]
