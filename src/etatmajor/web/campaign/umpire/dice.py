"""C30: the umpire's form for the battles that go to the dice, and the roll of those that are waiting."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse

from etatmajor.core.names import upper_first
from etatmajor.reports.campaign.settings import DICE_POLICIES
from etatmajor.reports.campaign.sheets import sheet_title
from etatmajor.store.club import dice_battles
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.umpire.options import DICE_FIGURES, label_of, settings_page
from etatmajor.web.campaign.visit import ALL_SEEING, UMPIRES, Visit, campaign_page
from etatmajor.web.common.pages import Data, language, say, tick_field, ticks_field


@campaign_page(UMPIRES)
def policy(visit: Visit) -> HttpResponse:
    settings = visit.viewer.now.settings
    kinds = [(name, upper_first(language().show(text))) for name, text in DICE_POLICIES.items()]
    fields: dict[str, forms.Field] = {
        "by_dice": ticks_field(label_of("by_dice"), kinds, settings.by_dice),
        **{
            name: forms.IntegerField(label=label_of(name), min_value=0, initial=getattr(settings, name))
            for name in DICE_FIGURES
        },
        "wait_for_battles": tick_field(label_of("wait_for_battles"), settings.wait_for_battles),
    }
    fields["lopsided_percent"].help_text = say("300 is three to one.")
    fields["choice_hours"].help_text = say("The roll comes sooner once they all have. With 0, it waits for no one.")
    intro = say(
        "Two dice can settle a battle that no one is to play. A battle goes to them if it is of any kind that you "
        "tick, even if it has begun. With any box ticked, two commanders can agree to roll."
    )
    stalled = say(
        "This campaign has no neutral umpire, so with any box ticked the dice also settle a battle that has stalled."
    )
    notes = [] if visit.viewer.has_neutral_umpire else [stalled]
    return settings_page(visit, say("Battles by dice"), fields, intro=intro, notes=notes)


@campaign_page(ALL_SEEING)
def roll_battles(visit: Visit) -> HttpResponse:
    def waiting(viewer: Viewer) -> list[str]:
        return [sheet_title(sheet, visit.words) for sheet in viewer.now.battles if viewer.battle_file(sheet).due]

    def act(viewer: Viewer, _: Data) -> None:
        before = len(viewer.now.battles)
        viewer.do(dice_battles.roll_due, at_once=True)
        if len(viewer.now.battles) == before:
            messages.warning(visit.request, say("No battle is due to be rolled."))

    return visit.action(
        say("Roll the waiting battles now"),
        {},
        act,
        intro=say("This waits for no more picks or choices, and is for good. The computer makes the missing choices."),
        notes=waiting(visit.viewer),
        back=visit.url("battles"),
    )
