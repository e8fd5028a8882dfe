"""The pages that take a file or pasted cells for a board."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from etatmajor.formats.importing.vassal.kind_rows import COLUMNS, FACE_MODES, FACE_STOCKS, FEWEST_COLUMNS
from etatmajor.formats.importing.vassal.kinds import ROLES
from etatmajor.formats.values import BadValue, as_list, list_of
from etatmajor.reports.supply.words import STOCKS
from etatmajor.store.documents.board_uploads import board_upload
from etatmajor.store.documents.boards import Board
from etatmajor.store.documents.uploads import Upload
from etatmajor.web.common.documents import WRITERS, Opened, document_page
from etatmajor.web.common.fields import json_field
from etatmajor.web.common.importing import import_page, table_page
from etatmajor.web.common.pages import say
from etatmajor.web.supply.fields import mobilities, modes, named, side_names


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


@login_required
def new_from_file(request: HttpRequest) -> HttpResponse:
    return _page(request, None, "")


@document_page(Board, WRITERS)
def into_board(opened: Opened[Board]) -> HttpResponse:
    later = say(
        "A later save of this game keeps the map, the kinds of piece and your changes. Its module is remembered."
    )
    whole = say("The file takes the place of this board. You can undo that.")
    return _page(opened.request, opened, later if opened.read().vassal else whole)


@document_page(Board, WRITERS)
def units(opened: Opened[Board]) -> HttpResponse:
    return table_page(opened, "units", side_names(opened.read()))


def _page(request: HttpRequest, into: Opened[Board] | None, intro: str) -> HttpResponse:
    others = forms.Field(
        label=say("Up to two files that go with it"),
        help_text=say("The VASSAL module, a tileset, or a position’s map and scan."),
        required=False,
        widget=_SeveralFiles,
    )
    fields = {"others": others, "rows": json_field(list_of(_row), required=False)}
    intro = f"{say('A position, a Tiled map, a VASSAL save or log, or a zip.')} {intro}"
    return import_page(request, Board, into, board_upload, fields, _kinds_form, intro=intro)


def _row(cells: object) -> tuple[str, ...]:
    """A kind's name, then its columns."""
    if not FEWEST_COLUMNS < len(row := as_list(cells)) <= len(COLUMNS) + 1:
        raise BadValue
    return tuple(map(str, row))


def _kinds_form(upload: Upload) -> str:
    if not upload.kinds:
        return ""
    roles = (
        say("unit"),
        say("dump"),
        say("source"),
        say("extender"),
        say("marker"),
        say("ignore it"),
        say("transport"),
    )
    labels = {
        "role": say("Role"),
        "side": say("Side"),
        "formation": say("Formation"),
        "division": say("Division"),
        "nation": say("Nation"),
        "re": say("RE"),
        "steps": say("Steps"),
        "rating": say("Action rating"),
        "tokens": say("Tokens in a dump"),
        "mode": say("Mode"),
        "range": say("Range"),
        "mobility": say("Mobility"),
        "hq.division": say("HQ of the division"),
        **{mode: name for mode, name in modes() if mode in FACE_MODES},
        **{level: say("stocks {level}", level=STOCKS[level]) for level in FACE_STOCKS},
        "stocks": say("Internal stocks"),
        "steps_lost": say("Steps lost"),
        "engineer": say("Can bridge"),
        "hq.move_range": say("Throw range on its move face, if that differs"),
        "unit.mobility": say("Moves by"),
        "barrage": say("Barrage strength"),
    }
    choices = {"role": list(zip(ROLES, roles, strict=True)), "mobility": mobilities(), "mode": [("", "—"), *modes()]}
    choices["stocks"], choices["unit.mobility"] = [("", "—"), *named(STOCKS)], [("", "—"), *mobilities()]
    choices["engineer"] = [("", "—"), ("yes", say("yes")), ("no", say("no"))]
    lines = [
        (kind, [(column, labels[column], kind["cells"][column], choices.get(column)) for column in COLUMNS])
        for kind in upload.kinds
    ]
    return render_to_string("supply/kinds.html", {"labels": [labels[key] for key in COLUMNS], "kinds": lines})
