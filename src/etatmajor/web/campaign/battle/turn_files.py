"""The files of the game in which a battle is played: the commanders' turns, the umpire's map, and the last battle's."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect

from etatmajor.campaign import Sheet
from etatmajor.campaign.model.keys import battle_subject, split_subject
from etatmajor.core import Message, refusal
from etatmajor.reports.campaign.sheets import sheet_title
from etatmajor.reports.campaign.wording import capital
from etatmajor.store.battles import subject_of
from etatmajor.store.club.commanders import open_sheet
from etatmajor.store.club.files import access, downloads, handed_in, maps, storage, turns
from etatmajor.store.club.files.models import BattleMap, StoredFile, TurnFile
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.visit import ANYONE, PLAYERS, UMPIRES, Visit, campaign_page
from etatmajor.web.common.conflicts import Start
from etatmajor.web.common.pages import (
    Data,
    Fields,
    form_page,
    is_scripted,
    language,
    make_form,
    say,
    text_field,
    tick_field,
)
from etatmajor.web.request_limits import MOST_GAME_FILE_BYTES

LAST_TURN = 999


@dataclass(frozen=True)
class Status:
    text: str  # “Turn 12 of 40, your move”
    your_move: bool
    turn: int
    time: datetime  # of the latest file

    def __str__(self) -> str:
        return self.text


def statuses(visit: Visit) -> dict[str, Status]:
    """By the id of each battle that is being played and in which a file has passed."""
    last = turns.latest(visit.viewer)
    sheets = (sheet for sheet in visit.viewer.now.battles if subject_of(sheet) in last)
    return {sheet.id: _status(visit, sheet, last[subject_of(sheet)]) for sheet in sheets}


def _status(visit: Visit, sheet: Sheet, last: TurnFile) -> Status:
    viewer = visit.viewer
    commands = viewer.commands(sheet)
    if commands:
        move = Message("your opponent's move") if last.side == viewer.own_side else Message("your move")
    else:
        move = Message("next file from: {side}", side=next(name for side, name in visit.sides() if side != last.side))
    text = language().show(turns.progress(last.turn, sheet, move))
    return Status(text, commands and last.side != viewer.own_side and not viewer.ended, last.turn, last.time)


def turn_files(visit: Visit, sheet: Sheet) -> dict[str, Any]:
    """Give it to `turn_files.html` and `attachments.html` as `files`."""
    viewer, subject = visit.viewer, subject_of(sheet)
    rows, attached = turns.passed(viewer, subject), maps.map_of(viewer, subject)
    status = _status(visit, sheet, rows[0]) if rows else None
    allowed, sends = access.may_download(viewer, subject), turns.may_send(viewer, sheet) and not viewer.schedule.shelf
    kept = _kept(visit, rows) if allowed else []
    your_move, fields = bool(status and status.your_move), _turn_fields(viewer, rows)
    return {
        "started": bool(rows),
        "status": status,
        "your_move": your_move,
        "turns": sheet.turns,
        "when": rows and visit.time(rows[0].time),
        "to_play": kept.pop(0) if your_move and kept and kept[0]["number"] == len(rows) else None,
        "kept": kept,
        "warnings": list(_warnings(viewer, sheet, rows)) if allowed and rows else [],
        "form": make_form(fields) if sends else None,
        "began": str(Start(fields, {})),
        "replaces": bool(rows) and rows[0].side == viewer.own_side,
        "action": _url(visit, "turn file", subject),
        "limit": _limit(),
        "map": [_map(visit, attached, allowed)] if attached else [],
        "map_url": _url(visit, "battle map", subject) if maps.may_attach(viewer) and not viewer.schedule.shelf else "",
        "continued": sheet.continued,
        "earlier": [_earlier(visit, each, allowed) for each in downloads.continued_from(viewer, sheet)],
    }


def last_files(visit: Visit, subject: str) -> list[dict[str, Any]]:
    """What is still kept of a battle that has been settled, as `rows` for `file_list.html`."""
    rows = _game_files(visit, subject)
    return rows if rows and access.may_download(visit.viewer, subject) else []


def _game_files(visit: Visit, subject: str) -> list[dict[str, Any]]:
    attached = maps.map_of(visit.viewer, subject)
    return [*_kept(visit, turns.passed(visit.viewer, subject)), *([_map(visit, attached, True)] if attached else [])]


def _earlier(visit: Visit, subject: str, allowed: bool) -> dict[str, Any]:
    """C24. A saved game that was handed in, and its password, stay with the umpire."""
    date, battle = split_subject(subject)
    saved = [each for each in handed_in.uploads_for(visit.viewer, subject) if not each.is_screenshot]
    return {
        "battle": battle,
        "day": language().day(datetime.fromisoformat(date).date()),
        "url": visit.url("result", date, battle),
        "rows": _game_files(visit, subject) if allowed else [],
        "saved": [{"upload": each, "url": visit.url("upload", each.token)} for each in saved],
    }


def _url(visit: Visit, page: str, subject: str) -> str:
    return visit.url(page, *split_subject(subject))


def _link(visit: Visit, file: StoredFile) -> dict[str, Any]:
    megabytes = file.size / storage.MEGABYTE
    size = say("{n} MB", n=round(megabytes)) if megabytes >= 1 else say("{n} kB", n=-(-file.size // 1024))
    until = file.expires and language().day(file.expires.astimezone(visit.zone).date())
    return {"name": file.name, "size": size, "url": visit.url("game file", file.token), "until": until}


def _kept(visit: Visit, rows: Sequence[TurnFile]) -> list[dict[str, Any]]:
    return [
        _link(visit, row.file)
        | {"what": say("Turn {turn}", turn=row.turn) if row.turn else say("Setting up"), "number": row.number}
        | {"side": row.side, "author": row.author, "when": visit.time(row.time), "replaced": row.replaced}
        for row in rows
        if row.file and storage.is_kept(row.file)
    ]


def _map(visit: Visit, attached: BattleMap, allowed: bool) -> dict[str, Any]:
    about = {"what": say("The umpire's map"), "author": attached.author, "when": visit.time(attached.time)}
    return about | (_link(visit, attached.file) | {"note": attached.note} if allowed else {})


def _warnings(viewer: Viewer, sheet: Sheet, rows: Sequence[TurnFile]) -> Iterator[str]:
    if rows[0].time < viewer.battle_file(sheet).begun:
        yield say(
            "The campaign's turn has been resolved again since this file was sent. If the sheet has changed, set the "
            "game up again."
        )
    if rows[0].turn > sheet.turns:
        yield say("This battle has only {turns} turns. The file's sender can correct its turn.", turns=sheet.turns)
    if len(rows) > 1 and turns.is_out_of_sequence(rows[0].name, rows[1].name):
        yield say(
            "The number of “{name}” does not follow that of “{previous}”. If it is the wrong file, its sender can "
            "replace it.",
            name=rows[0].name,
            previous=rows[1].name,
        )


def _too_large() -> Message:
    return Message("the file is larger than the limit of {limit} MB", limit=MOST_GAME_FILE_BYTES // storage.MEGABYTE)


def _limit() -> dict[str, Any]:
    return {"bytes": MOST_GAME_FILE_BYTES, "cause": capital(language().show(_too_large()))}


def _file_field(label: str, required: bool) -> forms.FileField:
    hint = say("At most {limit} MB.", limit=MOST_GAME_FILE_BYTES // storage.MEGABYTE)
    return forms.FileField(label=label, required=required, help_text=hint)


def last_turn_field(visit: Visit, sheet: Sheet) -> forms.FileField:
    """C20: for the form that hands a password in, which takes only a small file."""
    started = bool(turns.passed(visit.viewer, subject_of(sheet)))
    hint = say("Leave it empty if it has been passed on the battle's page, where the umpire can download it.")
    return forms.FileField(label=say("The last turn's file"), required=not started, help_text=hint if started else "")


def _turn_fields(viewer: Viewer, rows: Sequence[TurnFile]) -> Fields:
    replaces = bool(rows) and rows[0].side == viewer.own_side
    return {
        "file": _file_field(say("The right file") if replaces else say("The file that the game saved"), not replaces),
        "game_turn": forms.IntegerField(
            label=say("Turn in the game"),
            help_text=say("0 while you set up. A turn takes more than one file."),
            initial=rows[0].turn if replaces else min(turns.proposed_turn(rows), LAST_TURN),
            min_value=0,
            max_value=LAST_TURN,
        ),
        "seen": forms.CharField(widget=forms.HiddenInput, initial=turns.version(rows)),
    }


@campaign_page(PLAYERS)
def send_turn(visit: Visit, date: str, battle: str) -> HttpResponse:
    viewer, subject = visit.viewer, battle_subject(date, battle)

    def check(size: int) -> None:
        turns.check(viewer, subject, visit.request.POST.get("seen") or visit.request.GET.get("seen", ""), size)

    def send(locked: Viewer, data: Data, file: StoredFile | None) -> str:
        turns.send(locked, subject, data["seen"], data["game_turn"], file)
        return say("Your file is sent.") if file else say("The turn is corrected.")

    if (sheet := open_sheet(viewer, subject)) and not viewer.commands(sheet):
        raise PermissionDenied
    fields = _turn_fields(viewer, turns.passed(viewer, subject))
    return _upload_page(visit, subject, say("Send your file"), fields, viewer.own_side, check, send, edits=True)


@campaign_page(UMPIRES)
def attach_map(visit: Visit, date: str, battle: str) -> HttpResponse:
    viewer, subject = visit.viewer, battle_subject(date, battle)
    if not maps.may_attach(viewer):
        raise PermissionDenied
    old = maps.map_of(viewer, subject)
    fields = {
        "file": _file_field(say("Another map") if old else say("The map, as the game's file or a picture"), not old),
        "note": text_field(say("A note for the two commanders"), required=False, initial=old and old.note),
        **({"remove": tick_field(say("Remove the map"))} if old else {}),
    }

    def attach(locked: Viewer, data: Data, file: StoredFile | None) -> str:
        if data.get("remove") and not file:
            maps.remove(locked, subject)
            return say("The map is removed.")
        maps.attach(locked, subject, data["note"], file)
        return say("The map is attached.")

    def check(size: int) -> None:
        maps.check(viewer, subject, size)

    return _upload_page(visit, subject, say("Attach a map"), fields, maps.UMPIRES, check, attach, edits=["note"])


def _upload_page(
    visit: Visit,
    subject: str,
    title: str,
    fields: Fields,
    side: str,
    check: Callable[[int], None],
    record: Callable[[Viewer, Data, StoredFile | None], str],
    **context: Any,
) -> HttpResponse:
    """The file is stored first, and the campaign is locked only to record it. This form outlives the turn."""
    request, sheet = visit.request, open_sheet(visit.viewer, subject)
    scripted, back = is_scripted(request), visit.url("battle", split_subject(subject)[1])
    if scripted and request.method == "GET":  # the script asks first, so that no one waits for minutes to be refused
        size = request.GET.get("size", "")
        check(int(size) if size.isdecimal() and len(size) < 12 else 0)
        return HttpResponse(status=204)
    if sheet is None and not scripted:
        messages.warning(request, say("This battle is no longer being played."))
        return redirect(visit.url("battles"))

    def act(data: Data) -> HttpResponse | str:
        sent = data["file"]
        if sent and sent.size > MOST_GAME_FILE_BYTES:
            raise refusal(_too_large(), sent.name)
        check(sent.size if sent else 0)
        stored = storage.storing(visit.campaign, side, sent.name, sent) if sent else nullcontext()
        with stored as file, visit.writing(quietly=True) as locked:
            done = record(locked, data, file)
        messages.success(request, done)
        return HttpResponse(status=204, headers={"Location": back}) if scripted else back

    context |= {"subtitle": sheet and sheet_title(sheet, visit.words), "back": back, "limit": _limit()}
    return form_page(request, title, fields, act, visit=visit, template="campaign/battle/upload.html", **context)


@campaign_page(ANYONE)  # type: ignore[arg-type]  # the one page whose reply is streamed
def game_file(visit: Visit, token: str) -> FileResponse:
    """From a temporary file, which waitress sends by itself: a slow reader then holds no thread."""
    if not (file := downloads.game_file(visit.viewer, token)):
        raise Http404
    with ExitStack() as unless_sent:
        storage.copy_to(file, copy := unless_sent.enter_context(tempfile.TemporaryFile()))
        copy.seek(0)
        unless_sent.pop_all()
    return FileResponse(copy, as_attachment=True, filename=file.name, content_type="application/octet-stream")
