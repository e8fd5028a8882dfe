"""The form of a board's `[settings]`."""

from fractions import Fraction

from django import forms
from django.http import HttpResponse

from etatmajor.formats.supply.values import written
from etatmajor.supply.settings import Settings
from etatmajor.web.common.documents import WRITERS, Opened, work_page
from etatmajor.web.common.pages import Data, say
from etatmajor.web.common.setting_fields import labelled, setting_field, typed_value
from etatmajor.web.supply import saved
from etatmajor.web.supply.forms import board_form, mobilities, mobility_field
from etatmajor.web.supply.saved import KIND, Board


@work_page(KIND, WRITERS)
def page(opened: Opened) -> HttpResponse:
    settings, labels = saved.board_of(opened.work).position.settings, _labels()
    present, usual = _numbers(settings), _numbers(Settings())
    fields = {
        "zones_stop": forms.MultipleChoiceField(
            label=say("The paths that a zone of control stops (S2)"),
            choices=mobilities(),
            initial=settings.zones_stop,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        ),
        "draw_mobility": mobility_field(say("Mobility of a draw (S6)"), settings.draw_mobility),
        **{key: setting_field(label, present[key], usual[key]) for key, label in labels.items()},
    }

    def make(board: Board, data: Data) -> Board:
        table = {"zones_stop": data["zones_stop"], "draw_mobility": data["draw_mobility"], "attrition": {}}
        for key in filter(data.get, labels):
            rating = key.removeprefix("attrition.")
            (table if rating == key else table["attrition"])[rating] = typed_value(data[key], usual[key])
        with labelled({f"settings.{key}": label for key, label in labels.items()}):
            return board.edited(lambda file: file.update(settings=table))

    return board_form(opened, say("Settings"), fields, make)


def _labels() -> dict[str, str]:
    return {
        "draw_range": say("Range of a draw (S6)"),
        "re_per_token": say("RE that one token feeds (S10)"),
        "tokens_per_point": say("Tokens in a supply point (S10)"),
        "plan_effort": say("Effort spent on sharing out the dumps, when very many units want them (S11)"),
        "large_stack": say("Steps that make a stack large (S12)"),
        "large_stack_modifier": say("What a large stack adds to its roll (S12)"),
        "attrition_losses": say("Steps lost, in each column of the attrition table (S12)"),
        **{
            f"attrition.{rating}": say("Action rating {rating}: the highest roll of each column", rating=rating)
            for rating in Settings().attrition
        },
    }


def _numbers(settings: Settings) -> Data:
    values = {key: written(value) if isinstance(value, Fraction) else value for key, value in vars(settings).items()}
    return values | {f"attrition.{rating}": row for rating, row in settings.attrition.items()}
