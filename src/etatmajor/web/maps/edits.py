"""The edits that a click or a form of the panel makes: the fields of each, and what it does."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms

from etatmajor.campaign import NEUTRAL, Position, view
from etatmajor.campaign.editing import formations, map
from etatmajor.campaign.model.settings import TYPES
from etatmajor.core.errors import InputError, Problem
from etatmajor.core.messages import Message
from etatmajor.reports.campaign import wording
from etatmajor.reports.campaign.wording import Wording
from etatmajor.web.common.pages import Data, Fields, choice_field, language, say, text_field, tick_field

Edit = Callable[[Position, str, Data], Position]
_FAR = 10**7


class Clash(InputError):
    """Someone else has changed the same value since this form was shown."""


def _edit_region(position: Position, region: str, data: Data) -> Position:
    """Only what was changed on the form, so that two people can work on one region."""
    fields = _fields("region", Wording(view(position), language()), region)
    seen, now = data["seen"] if isinstance(data["seen"], dict) else {}, fields["seen"].initial
    changed = {key: data[key] for key in now if data[key] not in (seen.get(key), now[key])}
    for key in changed:
        if key in seen and seen[key] != now[key]:
            cause = Message(
                "someone else has just changed this, so your change was not saved; make it again if you wish"
            )
            raise Clash(Problem(cause, str(fields[key].label)))
    if "owner" in changed:
        position = map.set_owner(position, region, changed.pop("owner"))
    if "seas" in changed:
        names = (" ".join(name.split()) for name in re.split("[;,]", changed.pop("seas")))
        position = map.set_coasts(position, region, filter(None, names))
    if "name" in changed:
        changed["names"] = {}
    return map.change_region(position, region, **changed)


def _place(position: Position, region: str, data: Data) -> Position:
    key = f"{position.owners[region]}/{data['number']}"
    position = formations.create(position, key, data["type"], int(data["size"]), region)
    return formations.with_formations(position, [replace(position.formations[key], officer=data["officer"] or None)])


EDITS: dict[str, Edit] = {
    "add": lambda position, _, data: map.add_region(position, (data["x"], data["y"]), data["owner"]),
    "move": lambda position, region, data: map.change_region(position, region, at=(data["x"], data["y"])),
    "owner": lambda position, region, data: map.set_owner(position, region, data["owner"]),
    "link": lambda position, region, data: map.toggle_link(position, data["kind"], region, data["other"]),
    "remove": lambda position, region, _: map.remove_region(position, region),
    "disband": lambda position, _, data: formations.with_formations(position, [], [data["formation"]]),
    "region": _edit_region,
    "place": _place,
}


def _fields(edit: str, words: Wording, region: str) -> Fields:
    seen = words.view
    point = {axis: forms.FloatField(min_value=-_FAR, max_value=_FAR) for axis in "xy"}
    owner = choice_field(say("Owner"), [(side, words.side(side)) for side in (*seen.sides, NEUTRAL)])
    if edit in ("region", "place"):
        owner.initial = seen.owners[region]
        return _region_fields(words, region, owner) if edit == "region" else _formation_fields(words, region)
    others = [(name, name) for name in seen.owners if name != region]
    simple: dict[str, Fields] = {
        "add": {**point, "owner": owner},
        "move": point,
        "owner": {"owner": owner},
        "link": {"kind": choice_field("", [(kind, kind) for kind in map.LINKS]), "other": choice_field("", others)},
        "remove": {},
        "disband": {"formation": choice_field(say("Formation"), [(key, key) for key in seen.formations])},
    }
    return simple[edit]


def _region_fields(words: Wording, name: str, owner: forms.Field) -> Fields:
    region, settings = words.view.map.regions[name], words.view.settings
    terrains = [(each, words.term(wording.TERRAINS, each)) for each in settings.terrains]
    fronts = [(each, words.term(wording.FRONTS, each)) for each in settings.air_modifiers]
    seas = "; ".join(words.name(words.view.map.seas[sea]) or sea for sea in region.seas)
    fields = {
        "name": text_field(say("Name"), 80, required=False, initial=words.name(region)),
        "owner": owner,
        "terrain": choice_field(say("Terrain"), terrains, initial=region.terrain),
        "front": choice_field(say("Front"), fronts, initial=region.front),
        "seas": text_field(say("Its seas, if it has a coast"), 2000, required=False, initial=seas),
        "port": tick_field(say("A port"), region.port),
        "stronghold": tick_field(say("A stronghold"), region.stronghold),
        "depot": tick_field(say("A supply depot"), region.depot),
    }
    shown = {key: field.initial for key, field in fields.items()}
    return fields | {"seen": forms.JSONField(initial=shown, required=False, widget=forms.HiddenInput)}


def _formation_fields(words: Wording, region: str) -> Fields:
    seen = words.view
    number = max((f.number for f in seen.formations.values() if f.side == seen.owners[region]), default=0) + 1
    sizes = [(str(size), f"{words.term(wording.SIZES, name)} {size}") for name, size in seen.settings.sizes.items()]
    return {
        "number": forms.IntegerField(label=say("Its number"), min_value=0, max_value=10**6, initial=number),
        "type": choice_field(say("Type"), [(each, words.term(wording.TYPES, each)) for each in TYPES]),
        "size": choice_field(say("Size"), sizes),
        "officer": text_field(say("Officer"), 80, required=False),
    }


def edit_form(edit: str, words: Wording, region: str, sent: Any = None) -> forms.Form:
    form = forms.Form(sent, label_suffix="")
    form.fields.update(_fields(edit, words, region))
    return form
