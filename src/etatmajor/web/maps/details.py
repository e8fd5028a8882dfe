"""The parts of a map that are not clicked on: its seas and its straits."""

from dataclasses import replace

from django.http import Http404, QueryDict

from etatmajor.campaign import Strait
from etatmajor.campaign.editing.map import change_sea, remove_sea, set_strait
from etatmajor.core import Term
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.documents.maps import DraftMap
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.pages import Data, choice_field, language, say, text_field, tick_field, ticks_field

_WEATHERS = {
    "atlantic": Term("weather", "Atlantic"),
    "arctic": Term("weather", "Arctic"),
    "mediterranean": Term("weather", "Mediterranean"),
}


@edit_page(DraftMap)
def sea(draft: DraftMap, query: QueryDict) -> Edit[DraftMap]:
    seen, words = draft.view, Wording(draft.view, language())
    if not (found := seen.map.seas.get(name := query.get("sea", ""))):
        raise Http404

    def make(data: Data) -> DraftMap:
        return draft.edited(remove_sea, name) if data.pop("remove") else draft.edited(change_sea, name, **data)

    weathers = [(each, words.term(_WEATHERS, each)) for each in seen.settings.sea_modifiers]
    others = [(each.id, words.name_or_id(each)) for each in seen.map.seas.values() if each is not found]
    fields = {
        "weather": choice_field(say("Its weather"), weathers, initial=found.weather),
        "joins": ticks_field(say("The seas that it opens onto") if others else "", others, found.joins),
        "remove": tick_field(say("Remove this sea")),
    }
    return Edit(words.name_or_id(found), fields, make)


@edit_page(DraftMap)
def strait(draft: DraftMap, query: QueryDict) -> Edit[DraftMap]:
    """A new one, unless the address names one."""
    seen, words = draft.view, Wording(draft.view, language())
    if not (old := seen.map.straits.get(query.get("strait", ""))) and "strait" in query:
        raise Http404
    shown = words.name_or_id(old) if old else ""

    def make(data: Data) -> DraftMap:
        name = " ".join(data["name"].split())
        new = replace(
            old if old and name == shown else Strait(old.id if old else name, name),
            seas=(data["sea"], data["other_sea"]),
            shores=(data["shore"], data["other_shore"]),
            open_while_neutral=data["open_while_neutral"] or None,
            slow=data["slow"],
        )
        return draft.edited(set_strait, old.id if old else "", None if data.get("remove") else new)

    seas = [(each.id, words.name_or_id(each)) for each in seen.map.seas.values()]
    regions = [(name, words.region(name)) for name in seen.owners]
    ends = (*old.seas, *old.shores) if old else (None,) * 4
    fields = {
        "name": text_field(say("Name"), 80, initial=shown),
        "sea": choice_field(say("It leads from this sea"), seas, initial=ends[0]),
        "other_sea": choice_field(say("To this sea"), seas, initial=ends[1]),
        "shore": choice_field(say("One shore"), regions, initial=ends[2]),
        "other_shore": choice_field(say("The other shore"), regions, initial=ends[3]),
        "open_while_neutral": choice_field(
            say("Also open to this side while it holds one shore and the other is neutral"),
            [(side, words.side(side)) for side in seen.sides],
            "—",
            initial=old and old.open_while_neutral,
        ),
        "slow": tick_field(say("A voyage through it takes two turns"), bool(old and old.slow)),
        **({"remove": tick_field(say("Remove this strait"))} if old else {}),
    }
    intro = say("A strait is open to a side that holds both shores (C11).")
    return Edit(shown or say("Add a strait"), fields, make, intro)
