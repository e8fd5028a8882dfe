"""What the forms that give orders share."""

from typing import Any

from django import forms

from etatmajor.campaign import Attitude
from etatmajor.store.club.orders import last_ordered
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import choice_field, say, text_field


class PresentValue(forms.HiddenInput):
    """It says what a form is about. A refused form shows the present state, so it comes back with the present value."""

    def __init__(self, value: object) -> None:
        super().__init__()
        self._value = str(value)

    def format_value(self, value: object) -> str:
        return self._value


def turn_field(visit: Visit) -> forms.Field:
    """So that a form which is sent late does not act on the next turn."""
    return forms.DateField(widget=forms.HiddenInput, initial=str(visit.viewer.turn), input_formats=["%Y-%m-%d"])


def freshness_fields(visit: Visit, required: bool = True) -> dict[str, forms.Field]:
    """Hidden fields that tell whether someone else has given an order since the form was opened."""
    seen = forms.DateTimeField(widget=forms.HiddenInput, initial=lambda: _latest(visit), required=required)
    return {"turn": turn_field(visit), "seen": seen}


def _latest(visit: Visit) -> str:
    return visit.viewer.read(last_ordered).isoformat()


def bring_up_to_date(form: forms.Form, visit: Visit) -> None:
    """Once its sender has been told of a newer order or a new turn, the form can be sent again."""
    data: Any = form.data.copy()  # type: ignore[attr-defined]
    data["turn"], data["seen"] = str(visit.viewer.turn), _latest(visit)
    form.data = data


def attitude_field() -> forms.Field:
    attitudes = [
        (Attitude.CONCERTED, say("Concerted: it counts its friends there, and fights beside them")),
        (Attitude.AUTONOMOUS, say("Autonomous: it counts only itself, and fights alone")),
    ]
    return choice_field(say("Attitude"), attitudes, initial=Attitude.CONCERTED, widget=forms.RadioSelect)


def orders_field(label: str, rows: int = 10, required: bool = True) -> forms.CharField:
    """It starts empty, so that nothing but what its user writes can become an order."""
    widget = forms.Textarea({"rows": rows, "spellcheck": "false", "autocapitalize": "off", "wrap": "off"})
    return text_field(label, 500_000, widget=widget, strip=False, required=required)
