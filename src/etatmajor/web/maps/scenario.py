"""What makes a map a scenario: its calendar, its briefings and the game that it is played with."""

from django import forms
from django.http import QueryDict

from etatmajor.campaign.editing.scenario import set_briefings, set_first_turn, set_length
from etatmajor.campaign.model.calendar import turns_until
from etatmajor.campaign.model.position import PUBLIC
from etatmajor.campaign.model.standings import MOST_TURNS
from etatmajor.formats.campaign.briefings import ANY, LONGEST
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
    """One that has translations is changed in the reader's language, and keeps the others."""
    seen, code = draft.view, language().code
    words = Wording(seen, language())
    labels = {PUBLIC: say("For everyone")} | {side: say("Secret: {side}", side=words.side(side)) for side in seen.sides}
    old = {reader: seen.briefings.get(reader, {}) for reader in labels}
    keys = {reader: code if texts.keys() - {ANY} else ANY for reader, texts in old.items()}

    def make(data: Data) -> DraftMap:
        typed = {reader: {**old[reader], keys[reader]: data[f"for.{reader}"]} for reader in labels}
        return draft.edited(set_briefings, typed)

    fields: dict[str, forms.Field] = {
        f"for.{reader}": text_field(
            label, LONGEST, required=False, initial=old[reader].get(keys[reader]), widget=forms.Textarea({"rows": 7})
        )
        for reader, label in labels.items()
    }
    return Edit(say("Briefings"), fields, make, say("Leave a blank line between two paragraphs."))


@edit_page(DraftMap)
def game(draft: DraftMap, query: QueryDict) -> Edit[DraftMap]:
    seen = draft.view
    return Edit(say("Your club’s game"), game_fields(seen), lambda data: draft.with_settings(game_changes(seen, data)))
