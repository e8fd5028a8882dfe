"""Verdicts, by which the umpire overrules a rule for one formation. `resolve` takes them with the orders."""

from collections.abc import Iterable
from dataclasses import dataclass

from etatmajor.campaign.model.position import Position
from etatmajor.core import Message, Problem, refuse, with_hint

# Each with the rule that it overrules, and the question that it answers. A later answer replaces an earlier one.
VERDICTS = {
    "spared": ("C5", "dissolution"),  # it is not dissolved this turn
    "first": ("C6", "tie"),  # it wins any tie
    "priority": ("C6", "priority"),  # it goes before everyone, so it is the last to be cut (C9) or held (C8)
    "passes": ("C8", "stop"),  # meeting the enemy does not stop it
    "goes": ("C13", "cancellation"),
    "cancelled": ("C13", "cancellation"),
    "unharmed": ("C13", "loss"),
    "fights": ("C14", "will"),
    "declines": ("C14", "will"),
    "stays": ("C15", "withdrawal"),
    "withdraws": ("C15", "withdrawal"),  # whatever its posture, its points and the enemy's manoeuvre
    "commands": ("C19", "command"),  # as its officers agreed
}


@dataclass(frozen=True)
class Verdict:
    """The umpire overrules a rule for one formation. `kind` is a word such as "fights" or "withdraws"."""

    formation: str  # "axis/180"
    kind: str
    to: str | None = None  # where it withdraws, if that is open


def standing_verdicts(position: Position, given: Iterable[Verdict]) -> list[Verdict]:
    verdicts = list(given)
    refuse([Problem(cause, verdict.formation) for verdict in verdicts if (cause := _fault(position, verdict))])
    return list({(verdict.formation, VERDICTS[verdict.kind][1]): verdict for verdict in verdicts}.values())


def _fault(position: Position, verdict: Verdict) -> Message | None:
    if verdict.formation not in position.formations:
        return Message("there is no formation {key}", key=verdict.formation)
    if verdict.kind not in VERDICTS:
        return with_hint(Message("unknown value {value}", value=verdict.kind), verdict.kind, VERDICTS)
    if verdict.to is not None and verdict.to not in position.owners:
        return Message("unknown region {region}", region=verdict.to)
    if verdict.to is not None and verdict.kind != "withdraws":
        return Message("only the verdict withdraws takes a region")
    if verdict.kind in ("declines", "withdraws") and position.formations[verdict.formation].territorial:
        return Message("a territorial unit never leaves its region")
    return None
