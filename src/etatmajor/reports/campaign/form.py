"""Next turn's order form. Sent back as it is, it orders everyone to hold."""

from dataclasses import replace

from etatmajor.campaign import Order
from etatmajor.reports.campaign.wording import Wording


def order_form(side: str, words: Wording) -> list[str]:
    """A line for each formation that can take an order, by officer, with its last posture and attitude."""
    view = words.view
    last = {order.key: order for order in view.orders}
    ready = [formation for key in view.ready if (formation := view.formations[key]).side == side]
    lines = []
    for formation in sorted(ready, key=lambda formation: formation.officer or ""):
        order = last.get(formation.key) or Order(side, formation.number, "discreet", "A")
        note = ", ".join(filter(None, (formation.officer, words.kind(formation), words.region(formation.region))))
        lines.append(f"{words.order(replace(order, to=(), by='land')):<32}  # {note}")
    return lines
