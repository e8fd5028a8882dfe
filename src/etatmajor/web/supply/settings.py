"""The form of a board's `[settings]`."""

from dataclasses import asdict, replace
from fractions import Fraction

from django import forms
from django.http import QueryDict

from etatmajor.formats.supply.settings import CONVERTERS
from etatmajor.formats.supply.values import written
from etatmajor.store.documents.boards import Board
from etatmajor.supply.settings import MOBILITIES, Settings
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import setting_field
from etatmajor.web.common.pages import Data, say
from etatmajor.web.supply.fields import mobilities, mobility_field


@edit_page(Board)
def page(board: Board, query: QueryDict) -> Edit[Board]:
    settings, usual = board.position.settings, _flat(Settings())

    def make(data: Data) -> Board:
        values = {key: usual[key] if value is None else value for key, value in data.items()}
        attrition = {rating: values.pop(f"attrition.{rating}") for rating in Settings().attrition}
        values["zones_stop"] = tuple(values["zones_stop"])
        return board.edited(replace, settings=Settings(**values, attrition=attrition))

    fields: dict[str, forms.Field] = {
        "zones_stop": forms.MultipleChoiceField(
            label=say("The paths that a zone of control stops (S2)"),
            choices=mobilities(),
            initial=[each for each in MOBILITIES if each in settings.zones_stop],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        ),
        "draw_mobility": mobility_field(say("Mobility of a draw (S6)"), settings.draw_mobility),
    }
    for key, label in _labels().items():
        values = (written(each) if isinstance(each, Fraction) else each for each in (_flat(settings)[key], usual[key]))
        fields[key] = setting_field(label, CONVERTERS.get(key, CONVERTERS["attrition_losses"]), *values)
    return Edit(say("Settings"), fields, make)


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


def _flat(settings: Settings) -> Data:
    return asdict(settings) | {f"attrition.{rating}": row for rating, row in settings.attrition.items()}
