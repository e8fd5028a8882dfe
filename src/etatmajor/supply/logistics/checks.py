"""Looking up what a player names, while gathering every error."""

from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

from etatmajor.core import InputError, Message, Problem, refusal, refuse
from etatmajor.supply.position import Position, Transport, Unit

P = ParamSpec("P")
T = TypeVar("T")


class Checks:
    def __init__(self, position: Position, side: str, rule: str = "S19") -> None:
        self.position, self.side, self.rule = position, side, rule
        self.problems: list[Problem] = []

    def run(self, look_up: Callable[P, T], *given: P.args, **named: P.kwargs) -> T | None:
        try:
            return look_up(*given, **named)
        except InputError as error:
            self.problems += error.problems
            return None

    def fail(self, cause: Message, place: str = "", rule: str | None = None) -> None:
        self.problems.append(Problem(cause, place, self.rule if rule is None else rule))

    def finish(self) -> None:
        refuse(self.problems)

    def hex(self, name: str) -> str:
        """Blank if there is no such hex."""
        return self.run(self.position.hex, name) or ""

    def free_hex(self, name: str) -> str:
        """One that no enemy unit holds."""
        hex = self.hex(name)
        if enemy := next((unit for unit in self.position.enemies(self.side) if unit.hex == hex), None):
            self.fail(Message("{hex} is held by an enemy, {enemy}", hex=hex, enemy=enemy.name))
            return ""
        return hex

    def transports(self, names: Iterable[str]) -> list[Transport]:
        return list(dict.fromkeys(filter(None, (self.run(self.position.transport, self.side, name) for name in names))))

    def units(self, names: Iterable[str]) -> list[Unit]:
        return list(
            dict.fromkeys(filter(None, (self.run(_own_unit, self.position, self.side, name) for name in names)))
        )

    def in_dump(self, hex: str, tokens: int) -> None:
        """That the side has this many tokens there, in reach."""
        held = self.position.sides[self.side].dumps.get(hex)
        if held is None:
            self.fail(
                Message("{side} has no dump at {hex}", side=self.position.side_label(self.side), hex=hex), rule=""
            )
        elif tokens > held:
            self.fail(Message("it has too few tokens: {held} of {wanted}", held=held, wanted=tokens), hex, "")


def _own_unit(position: Position, side: str, name: str) -> Unit:
    """Like `Position.unit`, but an error says so if the unit is an enemy's."""
    try:
        return position.unit(side, name)
    except InputError:
        for other, pieces in position.sides.items():
            if name in pieces.units:
                label, own = position.side_label(other), position.side_label(side)
                cause = Message(
                    "{name} is an enemy: it belongs to {other}, not {side}", name=name, other=label, side=own
                )
                raise refusal(cause) from None
        raise
