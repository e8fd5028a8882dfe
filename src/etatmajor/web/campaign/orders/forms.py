"""What the forms that give orders share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django import forms
from django.contrib import messages

from etatmajor.campaign import Attitude, Formation, Order, Refusal
from etatmajor.core import Problem, refuse
from etatmajor.reports.campaign.order_form import order_form
from etatmajor.store.club.orders import give_orders, latest_time
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import Data, choice_field, say, text_field

_MOST_LISTED = 6  # orders; more than that are counted


def turn_field(visit: Visit) -> forms.Field:
    """So that a form which is sent late does not act on the next turn."""
    return forms.DateField(widget=forms.HiddenInput, initial=str(visit.viewer.turn), input_formats=["%Y-%m-%d"])


def freshness_fields(visit: Visit) -> dict[str, forms.Field]:
    """Hidden fields that tell whether someone else has given an order since the form was opened."""
    seen = forms.DateTimeField(widget=forms.HiddenInput, initial=lambda: _latest(visit))
    return {"turn": turn_field(visit), "seen": seen}


def _latest(visit: Visit) -> str:
    return latest_time(visit.own_orders.values()).isoformat()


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


def orders_field(label: str, initial: str, required: bool = True) -> forms.CharField:
    widget = forms.Textarea({"rows": 10, "spellcheck": "false", "autocapitalize": "off", "wrap": "off"})
    return text_field(label, 500_000, widget=widget, initial=initial, strip=False, required=required)


def draft(visit: Visit, about: Callable[[Formation], bool]) -> str:
    """A line for each formation, with its standing order if it has one."""
    words = visit.own_words
    keys = [key for key in words.view.ready if about(words.view.formations[key])]
    return "\n".join(order_form(visit.viewer.own_side, words, keys, visit.own_orders))


def give(visit: Visit, given: Iterable[Order | Refusal], data: Data) -> None:
    """The valid orders are kept even if this raises `InputError` for the others."""
    with visit.writing() as viewer:
        accepted, refused = give_orders(viewer, given, data["turn"], data["seen"])
    acknowledge(visit, accepted)
    refuse([Problem(each.cause, each.text, each.rule) for each in refused])


def acknowledge(visit: Visit, orders: Sequence[Order]) -> None:
    if len(orders) > _MOST_LISTED:
        messages.success(visit.request, say("Orders taken: {count}.", count=len(orders)))
        return
    for order in orders:
        messages.success(visit.request, say("Order received: {order}", order=visit.words.order(order)))
