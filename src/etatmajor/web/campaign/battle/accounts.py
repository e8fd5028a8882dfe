"""The commanders' accounts of a battle: reading them, writing one, and hiding one."""

import io
from contextlib import ExitStack
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from etatmajor.campaign.model.keys import battle_subject, split_subject
from etatmajor.core import Message, memory, refusal
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats.pictures import for_showing
from etatmajor.store.club import records
from etatmajor.store.club.files import accounts as stored
from etatmajor.store.club.files import storage
from etatmajor.store.club.files.models import AccountPicture, BattleAccount
from etatmajor.web.campaign.battle.turn_files import last_files
from etatmajor.web.campaign.threads.text import post_html
from etatmajor.web.campaign.visit import ANYONE, PLAYERS, UMPIRES, Visit, campaign_page
from etatmajor.web.common.fields import picture_field
from etatmajor.web.common.pages import Data, choice_field, form_page, say, text_field, tick_field

NEW_PICTURES = range(3)  # a request may hold three files
LONGEST_CAPTION = 200

_SHRINKING_MEGABYTES = 450  # for the largest picture that `for_showing` takes


def accounts(visit: Visit, subject: str) -> dict[str, Any]:
    """For a battle that has been settled. Give it to `accounts.html` as `accounts`."""
    viewer = visit.viewer
    found, in_use = stored.accounts_of(viewer, subject), not viewer.schedule.shelf
    has_one = any(stored.is_own(viewer, each) for each in found)
    url = visit.url("battle account", *split_subject(subject))

    def row(account: BattleAccount) -> dict[str, Any]:
        return {
            "account": account,
            "html": post_html(visit, account.text, account.side),
            "when": visit.time(account.time),
            "pictures": [(each, visit.url("account picture", each.file.token)) for each in account.pictures.all()],
            "edit_url": url if in_use and stored.is_own(viewer, account) else "",
            "hide_url": visit.url("hide account", account.token) if in_use and stored.may_hide(viewer) else "",
        }

    return {
        "rows": list(map(row, found)),
        "write_url": url if in_use and not has_one and stored.may_begin(viewer, subject) else "",
        "files": last_files(visit, subject),
    }


def _fields(account: BattleAccount | None, pictures: list[AccountPicture]) -> dict[str, forms.Field]:
    readers = [
        ("all", say("Everyone, the enemy and any spectators included")),
        ("side", say("My side and a neutral umpire, until the campaign ends")),
    ]
    audience = "side" if account and not account.public else "all"
    fields: dict[str, forms.Field] = {
        "text": text_field(
            say("Your story"), stored.MOST_CHARACTERS, widget=forms.Textarea, initial=account and account.text
        ),
        "readers": choice_field(say("Who may read it"), readers, widget=forms.RadioSelect, initial=audience),
    }
    for each in pictures:
        caption = text_field(say("Caption"), LONGEST_CAPTION, required=False, initial=each.caption)
        fields |= {f"caption-{each.file.token}": caption, f"remove-{each.file.token}": tick_field(say("Remove it"))}
    for n in NEW_PICTURES:
        fields[f"picture{n}"] = picture_field(say("Add a picture, as PNG or JPEG"))
        fields[f"caption{n}"] = text_field(say("Its caption"), LONGEST_CAPTION, required=False)
    return fields | ({"delete": tick_field(say("Delete this account and its pictures"))} if account else {})


@campaign_page(PLAYERS)
def write(visit: Visit, date: str, battle: str) -> HttpResponse:
    viewer, subject = visit.viewer, battle_subject(date, battle)
    if subject not in records.results(viewer):
        raise Http404
    account, back = stored.own_account(viewer, subject), visit.url("result", date, battle)
    if not (account or stored.may_begin(viewer, subject)):
        raise PermissionDenied
    pictures = list(account.pictures.all()) if account else []
    fields, tokens = _fields(account, pictures), [each.file.token for each in pictures]

    def act(data: Data) -> str:
        if data.get("delete"):
            with visit.writing() as locked:
                stored.delete(locked, subject)
            messages.success(visit.request, say("Your account is deleted."))
            return back
        with ExitStack() as stack:
            added = [new for n in NEW_PICTURES if (new := _store_picture(visit, stack, data, n))]
            captions = {token: data[f"caption-{token}"] for token in tokens}
            removed = [token for token in tokens if data[f"remove-{token}"]]
            with visit.writing() as locked:
                stored.write(locked, subject, data["text"], data["readers"] == "all", added, captions, removed)
        messages.success(visit.request, say("Your account is saved."))
        return f"{back}#accounts"

    return form_page(
        visit.request,
        say("Your account of the battle"),
        fields,
        act,
        edits=["text", "readers", *(f"caption-{token}" for token in tokens)],
        visit=visit,
        template="campaign/battle/account_form.html",
        subtitle=visit.words.battle(battle),
        back=back,
        pictures=[(f"caption-{token}", f"remove-{token}", visit.url("account picture", token)) for token in tokens],
    )


def _store_picture(visit: Visit, stack: ExitStack, data: Data, n: int) -> stored.NewPicture | None:
    sent, caption, side = data[f"picture{n}"], data[f"caption{n}"], visit.viewer.own_side
    if not sent:
        if caption:  # a browser forgets its files when a form comes back
            raise refusal(Message("choose the picture for the caption “{caption}”, or empty it", caption=caption))
        return None
    with memory.heavy(_SHRINKING_MEGABYTES):
        content, size = in_subprocess(for_showing, sent.read(), sent.name)
    storage.check_room(visit.campaign, side, len(content))
    file = stack.enter_context(storage.storing(visit.campaign, side, "", io.BytesIO(content)))
    return stored.NewPicture(file, size, caption)


@campaign_page(UMPIRES)
def hide(visit: Visit, token: str) -> HttpResponse:
    if not stored.may_hide(visit.viewer):
        raise PermissionDenied
    account = get_object_or_404(stored.readable(visit.viewer), token=token)
    back = visit.url("result", *split_subject(account.subject))
    title = say("Show the account again") if account.hidden else say("Hide the account")

    def act(data: Data) -> str:
        with visit.writing() as locked:
            stored.hide(locked, token, data.get("reason", ""))
        return back

    fields = {} if account.hidden else {"reason": text_field(say("The reason, for its author"))}
    context: dict[str, Any] = {"visit": visit, "subtitle": account.author, "submit": title, "back": back}
    return form_page(visit.request, title, fields, act, about={"hidden": account.hidden}, **context)


@campaign_page(ANYONE)
def picture(visit: Visit, token: str) -> HttpResponse:
    if not (file := stored.picture_file(visit.viewer, token)):
        raise Http404
    storage.copy_to(file, content := io.BytesIO())
    return HttpResponse(content.getvalue(), "image/jpeg")
