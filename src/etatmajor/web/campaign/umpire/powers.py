"""A form for each power of the stored campaign, made from its fields."""

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from etatmajor import store
from etatmajor.campaign import NEUTRAL
from etatmajor.core import translatable
from etatmajor.reports.campaign.keywords import COUNTRIES
from etatmajor.reports.campaign.wording import AIMS, LEVELS, POOL_NAMES, TYPES
from etatmajor.store.club import handover
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.powers import POWERS
from etatmajor.store.powers.fields import Field
from etatmajor.web.campaign.visit import ALL_SEEING, STAFF, Visit, campaign_page
from etatmajor.web.common.pages import Data, choice_field, language, pick_field, reason_field, say, text_field

_LABELS = {
    "formation": translatable("Formation"),
    "into": translatable("Into the formation"),
    "region": translatable("Region"),
    "regions": translatable("Neutral countries or regions"),
    "officer": translatable("Officer"),
    "side": translatable("For the side"),
    "owner": translatable("For the side"),
    "winner": translatable("Winner"),
    "battle": translatable("The battle"),
    "type": translatable("Its type"),
    "size": translatable("Size, in points"),
    "points": translatable("Number of points"),
    "number": translatable("Its new number"),
    "rank": translatable("Rank, from 1 upward"),
    "name": translatable("The name"),
    "title": translatable("Game"),
    "value": translatable("The new value"),
    "level": translatable("Level"),
    "of": translatable("Which kind, if not replacement points"),
    "aim": translatable("Aim"),
    "first": translatable("First day"),
    "last": translatable("Last day"),
}
_OF_THE_STAFF = ("assign", "allot", "officer-add", "officer-excuse", "officer-recall")
_OF_THE_COMPUTER = [kind for kind in POWERS if kind.startswith("computer-")]


def power_links(visit: Visit) -> list[tuple[str, list[tuple[str, str]]]]:
    formations, officers, computer, others = [], [], [], []
    for kind, power in POWERS.items():
        link = visit.url("settings") if kind == "setting" else visit.url("power", kind), _title_and_intro(kind)[0]
        if kind.startswith("officer"):
            officers.append(link)
        elif kind in _OF_THE_COMPUTER:
            computer.append(link)
        elif power.fields[0].name == "formation":
            formations.append(link)
        else:
            others.append(link)
    groups = [(say("Formations"), formations), (say("Officers"), officers), (say("The campaign"), others)]
    return [*groups, (say("The computer"), computer)] if visit.viewer.now.settings.computer_officers else groups


def _title_and_intro(kind: str) -> tuple[str, str]:
    title, _, intro = say(POWERS[kind].help).partition(". ")
    return title.rstrip("."), intro


@campaign_page(ALL_SEEING)
def power(visit: Visit, kind: str) -> HttpResponse:
    if kind not in POWERS:
        raise Http404
    if kind == "setting" and visit.request.method != "POST":  # release 1.0's form can still be sent here
        return redirect(visit.url("settings"))
    return _form(visit, kind, None, visit.url("desk"))


@campaign_page(STAFF)
def staff_power(visit: Visit, kind: str) -> HttpResponse:
    """The lists hold only the staff's own side, and a form takes nothing that is not in its lists."""
    if kind in _OF_THE_COMPUTER:
        return _form(visit, kind, visit.viewer.own_side, visit.url("computer"))
    if kind not in _OF_THE_STAFF:
        raise Http404
    return _form(visit, kind, visit.viewer.own_side, visit.url("staff"))


def _form(visit: Visit, kind: str, side: str | None, back: str) -> HttpResponse:
    chosen = POWERS[kind]
    fields = {field.name: _field(visit, field, side) for field in chosen.fields}
    if kind == "allot" and not visit.viewer.now.settings.has_yields:
        del fields["of"]
    if kind == "create":  # a formation that is not there yet is named by its side and its number
        fields = {"side": visit.side_field(), **fields}
    for name, field in fields.items():
        field.initial = visit.request.GET.get(name)

    def act(viewer: Viewer, data: Data) -> None:
        reason = data.pop("reason")
        if kind == "create":
            data["formation"] = f"{data.pop('side')}/{data['formation']}"
        typed = {name: value for name, value in data.items() if value not in ("", None)}
        if kind in _OF_THE_COMPUTER:
            handover.direct_computer(viewer, kind, reason, typed)
        else:
            viewer.do(store.use_power, kind, reason, **typed)

    title, intro = _title_and_intro(kind)
    submit = say("End the campaign") if kind == "end" else say("Save")
    fields["reason"] = reason_field(chosen.needs_reason)
    return visit.action(title, fields, act, back=back, intro=intro, submit=submit)


def _field(visit: Visit, field: Field, side: str | None) -> forms.Field:
    label = say(_LABELS[field.name])
    if (choices := _choices(visit, field, side)) is not None:
        return pick_field(label, choices) if field.required else choice_field(label, choices, "—")
    if field.kind == "new formation":
        return forms.IntegerField(label=say("Its number"), min_value=0)
    if field.kind in ("number", "size", "points"):
        return forms.IntegerField(label=label, required=field.required)
    if field.kind == "date":
        return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}), input_formats=["%Y-%m-%d"])
    hint = _neutral_countries(visit) if field.kind == "neutral regions" else ""
    return text_field(label, help_text=hint, required=field.required)


def _neutral_countries(visit: Visit) -> str:
    seen = visit.viewer.now
    countries = {region.country for name, region in seen.map.regions.items() if seen.owners[name] == NEUTRAL}
    return ", ".join(sorted(visit.words.term(COUNTRIES, name) for name in countries - {""}))


def _choices(visit: Visit, field: Field, side: str | None) -> list[tuple[str, str]] | None:
    words, seen = visit.words, visit.viewer.now
    formations = [f for f in seen.formations.values() if side in (None, f.side)]
    officers = [each for each in visit.viewer.books.officers.values() if side in (None, each.side)]
    sides = [(name, shown) for name, shown in visit.sides() if side in (None, name)]
    return {
        "formation": [
            (f.key, f"{words.side(f.side)} {f.number} · {words.kind(f)} · {words.region(f.region)}") for f in formations
        ],
        "officer": [(each.key, f"{words.side(each.side)} · {each.name}") for each in officers],
        "region": visit.regions(),
        "side": sides,
        "owner": [*sides, (NEUTRAL, words.side(NEUTRAL))],
        "battle": [(sheet.id, f"{sheet.id} · {words.region(sheet.region)}") for sheet in seen.battles],
        "level": [(name, language().show(term)) for name, term in LEVELS.items()],
        "pool": [(name, words.term(POOL_NAMES, name)) for name in ("men", "materiel")],
        "aim": [(name, language().show(term)) for name, term in AIMS.items()],
        "type": [(name, words.term(TYPES, name)) for name in seen.settings.manoeuvre],
    }.get(field.kind)
