"""The settings that a club is likely to change, as plain forms. The rest are one of the powers."""

from django import forms
from django.http import HttpResponse

from etatmajor.core import translatable
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.powers import change_settings
from etatmajor.web.campaign.visit import UMPIRES, Visit, campaign_page
from etatmajor.web.common.pages import Data, Fields, choice_field, reason_field, say, tick_field

_FIGURES = {
    "absence_turns": translatable("Turns without an order until a formation is dissolved (C5)"),
    "movement_points": translatable("Movement points (C7)"),
    "stack_limit": translatable("Points that may end a turn in one region (C9)"),
    "passing_limit": translatable("Points that may be there while some pass through (C9)"),
    "air_range": translatable("Range by air, in regions (C12)"),
    "entrench_turns": translatable("Turns standing still to be entrenched (C16)"),
    "extra_turns": translatable("Turns added when a battle is set up (C20)"),
    "silence_days": translatable("Days of silence before the umpire may be called (C21)"),
    "answer_days": translatable("Days to answer the umpire (C21)"),
    "holiday_answer_days": translatable("Days to answer in a holiday period (C21)"),
    "pursuit_on": translatable("Lowest die with which a pursuit succeeds (C23)"),
    "recovery_percent": translatable("Percentage of the losses that is recovered (C25)"),
    "supply_range": translatable("Range of supply, in borders (C28)"),
    "table_figures": translatable("Figures of the stronger force on the table (C29)"),
}


@campaign_page(UMPIRES)
def options(visit: Visit) -> HttpResponse:
    """C28 and C29. Settings are no secret, so a playing umpire need not see both sides."""
    seen = visit.viewer.now
    borders = seen.settings.supply_range
    kinds = [
        ("off", say("Not played")),
        (
            "range",
            say("By range: at most {borders} borders from a depot, or from a port that it feeds", borders=borders),
        ),
        ("rail", say("By rail: the same, and also from a railway that leads to a depot")),
    ]
    fields = {
        "supply": choice_field(say("Supply (C28)"), kinds, initial=seen.supply or "off", widget=forms.RadioSelect),
        "table": tick_field(say("Commanders may fight a battle on the table (C29)"), seen.settings.on_the_table),
        "reason": reason_field(),
    }
    intro = say(
        "A change applies at once, and both sides are told. An order already given is refused if it sends a formation "
        "that is out of supply into an enemy region."
    )
    return visit.action(say("Supply and the table"), fields, _change, edits=True, intro=intro, submit=say("Save"))


def _change(viewer: Viewer, data: Data) -> None:
    wanted = {"supply": None if data["supply"] == "off" else data["supply"], "on_the_table": data["table"]}
    present = {"supply": viewer.now.supply, "on_the_table": viewer.now.settings.on_the_table}
    viewer.do(change_settings, {name: each for name, each in wanted.items() if each != present[name]}, data["reason"])


@campaign_page(UMPIRES)
def figures(visit: Visit) -> HttpResponse:
    settings = visit.viewer.now.settings
    fields: dict[str, forms.Field] = {
        name: forms.IntegerField(label=say(label), min_value=0, initial=getattr(settings, name))
        for name, label in _FIGURES.items()
    }
    fields["compare_strengths"] = tick_field(
        say("A posture compares strengths, and not sizes (C14)"), settings.compare_strengths
    )
    return _settings_page(visit, say("The figures of the rules"), fields)


@campaign_page(UMPIRES)
def victory(visit: Visit) -> HttpResponse:
    settings, words = visit.viewer.now.settings, visit.words

    def points(label: str, initial: int | None) -> forms.Field:
        return forms.IntegerField(label=label, min_value=0, required=False, initial=initial)

    fields: dict[str, forms.Field] = {
        "end_date": forms.DateField(
            label=say("The campaign's last day, in the game"),
            required=False,
            initial=settings.end_date,
            widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
            input_formats=["%Y-%m-%d"],
        )
    }
    for side, name in visit.sides():
        label = say("Replacement points each turn: {side}", side=name)
        fields[f"replacements.{side}"] = points(label, settings.replacements.get(side))
    for region, worth in settings.objectives.items():
        label = say("Score each turn for holding {region}", region=words.region(region))
        fields[f"objectives.{region}"] = points(label, worth)
    others = [choice for choice in visit.regions() if choice[0] not in settings.objectives]
    fields["objective"] = choice_field(say("A new objective"), others, "—")
    fields["worth"] = forms.IntegerField(label=say("Its score each turn"), min_value=1, initial=1)
    return _settings_page(visit, say("Victory and replacements"), fields)


def _settings_page(visit: Visit, title: str, fields: Fields) -> HttpResponse:
    """Each field that is changed sets the setting of its name. One that is emptied goes back to the default."""

    def act(viewer: Viewer, data: Data) -> None:
        reason, objective, worth = data.pop("reason"), data.pop("objective", ""), data.pop("worth", None)
        changed = {name: value for name, value in data.items() if value != fields[name].initial}
        if objective:
            changed[f"objectives.{objective}"] = worth
        viewer.do(change_settings, changed, reason)

    intro = say("A change applies at once, and both sides are told. It can be undone.")
    return visit.action(title, {**fields, "reason": reason_field()}, act, edits=True, intro=intro, submit=say("Save"))
