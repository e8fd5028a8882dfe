"""What makes a map a scenario: its calendar, its briefings and the game that it is played with."""

from django import forms
from django.http import QueryDict

from etatmajor.campaign.editing.own_game import rename_sides, rescale
from etatmajor.campaign.editing.scenario import set_briefings, set_first_turn, set_length
from etatmajor.campaign.model.calendar import turns_until
from etatmajor.campaign.model.position import PUBLIC
from etatmajor.campaign.model.standings import MOST_TURNS
from etatmajor.core import tidy
from etatmajor.formats.campaign.briefings import ANY, LONGEST, paragraphs
from etatmajor.formats.campaign.position import side_names
from etatmajor.formats.values import converted
from etatmajor.reports.campaign.settings import LABELS
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.documents.maps import DraftMap
from etatmajor.web.common.campaign_fields import game_changes, game_fields, turn_days_field
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import number_field
from etatmajor.web.common.pages import Data, language, say, text_field, tick_field


@edit_page(DraftMap)
def calendar(draft: DraftMap, query: QueryDict) -> Edit[DraftMap]:
    seen, widget = draft.view, forms.DateInput({"type": "date"}, "%Y-%m-%d")
    settings = seen.settings
    turns = turns_until(seen.date, settings.end_date, settings.turn_days) if settings.end_date else None

    def make(data: Data) -> DraftMap:
        changed = draft.edited(set_first_turn, data["date"], data["days"])
        if (data["turns"], data["ends"]) == (turns, settings.ends_by_itself):
            return changed
        return changed.edited(set_length, data["turns"], data["ends"])

    fields = {
        "date": forms.DateField(label=say("First day"), initial=seen.date, widget=widget),
        "days": turn_days_field(settings.turn_days),
        "turns": number_field(
            say("Number of turns, if it has an end"),
            turns,
            min_value=1,
            max_value=max(MOST_TURNS, turns or 0),
            required=False,
        ),
        "ends": tick_field(language().show(LABELS["ends_by_itself"]), settings.ends_by_itself),
    }
    return Edit(say("The turns"), fields, make)


@edit_page(DraftMap)
def briefings(draft: DraftMap, query: QueryDict) -> Edit[DraftMap]:
    """A text that is changed takes the place of its translations, which would still say the old thing."""
    seen, code = draft.view, language().code
    words = Wording(seen, language())
    labels = {PUBLIC: say("For everyone")} | {side: say("Secret: {side}", side=words.side(side)) for side in seen.sides}
    old = {reader: seen.briefings.get(reader, {}) for reader in labels}
    shown = {reader: texts.get(code) or next(iter(texts.values()), "") for reader, texts in old.items()}

    def make(data: Data) -> DraftMap:
        typed = {reader: paragraphs(data[f"for.{reader}"]) for reader in labels}
        changed = {
            reader: {**old[reader], code: text} if data.get("one_language") else {ANY: text}
            for reader, text in typed.items()
            if text != shown[reader]
        }
        return draft.edited(set_briefings, old | changed)

    fields: dict[str, forms.Field] = {
        f"for.{reader}": text_field(
            label, LONGEST, required=False, initial=shown[reader], widget=forms.Textarea({"rows": 7})
        )
        for reader, label in labels.items()
    }
    if any(texts.keys() - {ANY} for texts in old.values()):
        fields["one_language"] = tick_field(say("Change only the text in my language, and keep its translations"))
    return Edit(say("Briefings"), fields, make, say("Leave a blank line between two paragraphs."))


@edit_page(DraftMap)
def game(draft: DraftMap, query: QueryDict) -> Edit[DraftMap]:
    seen, smallest = draft.view, min(draft.view.settings.sizes.values())
    shown = [Wording(seen, language()).side(side) for side in seen.sides]

    def make(data: Data) -> DraftMap:
        typed = [tidy(data[name]) for name in ("first_side", "second_side")]
        own = dict(zip(shown, seen.sides, strict=True))  # the usual sides are shown translated
        sides = converted(side_names, [own.get(name, name) for name in typed])
        return draft.with_settings(game_changes(seen, data)).edited(rescale, data["points"]).edited(rename_sides, sides)

    hint = say("The other sizes, the formations, the stacking limits and the reinforcements change in proportion.")
    fields = {
        "first_side": text_field(say("The first side's name"), 40, initial=shown[0]),
        "second_side": text_field(say("The second side's name"), 40, initial=shown[1]),
        "points": number_field(
            say("Points of the smallest formation"),
            smallest,
            min_value=min(10, smallest),
            max_value=max(100_000, smallest),
            help_text=hint,
        ),
        **game_fields(seen),
    }
    return Edit(say("Your club’s game"), fields, make)
