"""Next turn's order form. Sent back as it is, it orders everyone to hold."""

from dataclasses import replace

from etatmajor.campaign import Attitude, Order, Posture, Way
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.reports.campaign.wording import Wording


def order_form(side: str, words: Wording) -> list[str]:
    """A line for each formation, by officer: a hold in its last posture. Those that need no order (C31) have none."""
    view = words.view
    last = {order.key: order for order in view.orders}
    ready = [formation for key in view.ready if (formation := view.formations[key]).side == side]
    ready = [
        f for f in ready if not (f.standing and view.settings.standing_orders) and not computer_plays(f, view.settings)
    ]
    lines = []
    for formation in sorted(ready, key=lambda formation: formation.officer or ""):
        order = last.get(formation.key) or Order(side, formation.number, Posture.DISCREET, Attitude.AUTONOMOUS)
        order = replace(order, to=(), by=Way.LAND, standing="", goal=None)
        note = ", ".join(filter(None, (formation.officer, words.kind(formation), words.region(formation.region))))
        lines.append(f"{words.order(order):<32}  # {note}")
    return lines
