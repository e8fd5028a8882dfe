"""The edits that a click or a form of the panel makes: the fields of each, and what it does."""

import re
from collections.abc import Container, Mapping

from django import forms

from etatmajor.campaign import NEUTRAL, View
from etatmajor.campaign.editing import map as editing
from etatmajor.campaign.editing.crop import remove_region
from etatmajor.campaign.editing.formations import with_formations
from etatmajor.campaign.model.standings import MOST_TURNS
from etatmajor.core import Message, refusal
from etatmajor.reports.campaign import wording
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.documents.maps import DraftMap
from etatmajor.store.documents.storage import CAME_FIRST, check_version
from etatmajor.web.common.editing import Action
from etatmajor.web.common.fields import number_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Fields, choice_field, language, say, text_field, tick_field

_FAR = 10**7


def _known(name: str, names: Container[str | None]) -> str:
    if name not in names:
        raise refusal(CAME_FIRST)
    return name


def _here(draft: DraftMap, form: Form) -> str:
    return _known(form["region"], draft.view.owners)


def _point(form: Form) -> tuple[float, float]:
    x, y = form.read({axis: forms.FloatField(min_value=-_FAR, max_value=_FAR) for axis in "xy"}).values()
    return x, y


def _owner(draft: DraftMap, form: Form) -> str:
    return str(form.read({"owner": owner_field(draft.view)})["owner"])


def _link(draft: DraftMap, form: Form) -> DraftMap:
    other = _known(form["other"], draft.view.owners.keys() - {region := _here(draft, form)})
    kind = form.read({"kind": choice_field("", zip(editing.LINKS, editing.LINKS, strict=True))})["kind"]
    return draft.edited(editing.toggle_link, kind, region, other, {"yes": True, "no": False}.get(form["linked"]))


def _remove(draft: DraftMap, form: Form) -> DraftMap:
    """Its formations go with it, and its number may be given again, so it must still be as it was shown."""
    if form["region"] and form["region"] not in draft.view.owners:
        return draft
    check_version(form.shown, form.latest)
    return draft.edited(remove_region, _here(draft, form))


def _disband(draft: DraftMap, form: Form) -> DraftMap:
    if not (found := draft.view.order_of_battle.get(form["formation"])):
        return draft
    if form["region"]:  # its number may have gone to a new one, elsewhere
        _known(form["region"], [found.region])
    return draft.edited(with_formations, [], [found.key])


def _region(draft: DraftMap, form: Form) -> DraftMap:
    """A name is shown in one language, so only what was changed is passed on."""
    fields = region_fields(draft.view, region := _here(draft, form))
    changed = {key: value for key, value in form.read(fields).items() if value != fields[key].initial}
    if "seas" in changed:
        changed["seas"] = filter(None, (" ".join(name.split()) for name in re.split("[;,]", changed["seas"])))
    return draft.edited(editing.describe_region, region, **changed)


def _place(draft: DraftMap, form: Form) -> DraftMap:
    region = _here(draft, form)
    if form["side"] not in ("", draft.view.owners[region]):
        raise refusal(Message("this region’s owner has just changed, so nothing was placed; look, and try again"))
    return draft.edited(editing.place_formation, region, **form.read(formation_fields(draft.view, region)))


ACTIONS: dict[str, Action[DraftMap]] = {
    "add": lambda draft, form: draft.edited(editing.add_region, _point(form), _owner(draft, form)),
    "move": lambda draft, form: draft.edited(editing.change_region, _here(draft, form), at=_point(form)),
    "owner": lambda draft, form: draft.edited(editing.set_owner, _here(draft, form), _owner(draft, form)),
    "link": _link,
    "remove": _remove,
    "disband": _disband,
    "region": _region,
    "place": _place,
}


def owner_field(seen: View, initial: str | None = None) -> forms.ChoiceField:
    words = Wording(seen, language())
    return choice_field(say("Owner"), [(side, words.side(side)) for side in (*seen.sides, NEUTRAL)], initial=initial)


def region_fields(seen: View, name: str) -> Fields:
    words, region, settings = Wording(seen, language()), seen.map.regions[name], seen.settings
    terrains = [(each, words.term(wording.TERRAINS, each)) for each in settings.terrains]
    fronts = [(each, words.term(wording.FRONTS, each)) for each in settings.air_modifiers]
    seas = "; ".join(words.name_or_id(seen.map.seas[sea]) for sea in region.seas)

    def each_turn(label: str, points: Mapping[str, int]) -> forms.Field:
        return number_field(label, points.get(name), min_value=0, required=False)

    return {
        "name": text_field(say("Name"), required=False, initial=words.name(region)),
        "owner": owner_field(seen, seen.owners[name]),
        "terrain": choice_field(say("Terrain"), terrains, initial=region.terrain),
        "front": choice_field(say("Front"), fronts, initial=region.front),
        "seas": text_field(say("Its seas, if it has a coast"), 2000, required=False, initial=seas),
        "objectives": each_turn(say("Its score each turn, as an objective"), settings.objectives),
        "men_yield": each_turn(say("The men that it yields each turn"), settings.men_yield),
        "materiel_yield": each_turn(say("The materiel that it yields, if it is a depot"), settings.materiel_yield),
        "port": tick_field(say("A port"), region.port),
        "stronghold": tick_field(say("A stronghold"), region.stronghold),
        "depot": tick_field(say("A supply depot"), region.depot),
    }


def formation_fields(seen: View, region: str) -> Fields:
    words = Wording(seen, language())
    number = max((f.number for f in seen.order_of_battle.values() if f.side == seen.owners[region]), default=0) + 1
    sizes = [(str(size), f"{words.term(wording.SIZES, name)} {size}") for name, size in seen.settings.sizes.items()]
    return {
        "number": number_field(say("Its number"), number, min_value=0, max_value=10**6),
        "type": choice_field(
            say("Type"), [(each, words.term(wording.TYPES, each)) for each in seen.settings.manoeuvre]
        ),
        "size": forms.TypedChoiceField(label=say("Size"), choices=sizes, coerce=int),
        "officer": text_field(say("Officer"), 80, required=False),
        "name": text_field(say("Its name, if it has one"), 80, required=False),
        "turn": number_field(say("Turn of its arrival, if later"), min_value=1, max_value=MOST_TURNS, required=False),
    }
