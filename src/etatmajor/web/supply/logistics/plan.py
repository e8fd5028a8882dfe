"""The plan that the Bill view is building. The page keeps it, packed, and sends it with each request."""

import base64
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from etatmajor.core import Message, refusal
from etatmajor.formats.values import BadValue, as_table, choice, flag, list_of, text, whole
from etatmajor.supply import Expense
from etatmajor.supply.logistics.spending.expenses import KINDS, MOST_EXPENSES, Kind
from etatmajor.web.common.fields import UNREADABLE

MOST_PACKED = 3000  # characters, since it travels in an address
_MOST_UNPACKED = 500_000


@dataclass
class Plan:
    expenses: list[Expense] = field(default_factory=lambda: [Expense("fuel", ())])
    active: int = 0  # the expense that taps add to
    spare_organic: bool = False

    @classmethod
    def unpacked(cls, packed: str) -> "Plan":
        if not packed:
            return cls()
        try:
            data = zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed), _MOST_UNPACKED)
            rows, active, spare = json.loads(data)
            expenses = [
                Expense(
                    choice(KINDS)(kind), list_of(text)(units), {name: text(at) for name, at in as_table(to).items()}
                )
                for kind, units, to in rows
            ]
            return cls(expenses, whole(0, len(expenses) - 1)(active), flag(spare))
        except (ValueError, TypeError, RecursionError, zlib.error, BadValue):
            raise refusal(UNREADABLE) from None

    def packed(self) -> str:
        rows = [[expense.kind, expense.units, expense.to] for expense in self.expenses]
        data = json.dumps([rows, self.active, self.spare_organic], separators=(",", ":")).encode()
        packed = base64.urlsafe_b64encode(zlib.compress(data)).decode()
        if len(packed) > MOST_PACKED or len(rows) > MOST_EXPENSES:
            raise refusal(Message("this bill is as long as the board allows; pay it, and start another"))
        return packed

    @property
    def current(self) -> Expense:
        return self.expenses[self.active]

    def start(self, kind: Kind) -> None:
        """A further expense. One that was left empty makes way for it."""
        self.expenses = [*(expense for expense in self.expenses if expense.units), Expense(kind, ())]
        self.active = len(self.expenses) - 1

    def delete(self) -> None:
        del self.expenses[self.active]
        self.expenses = self.expenses or Plan().expenses
        self.active = len(self.expenses) - 1

    def raise_expense(self) -> None:
        if self.active:
            self.active -= 1
            self.expenses.insert(self.active, self.expenses.pop(self.active + 1))

    def add(self, names: Iterable[str], to: str | None = None) -> None:
        names, now = list(names), self.current
        moves = {**now.to, **dict.fromkeys(names, to)} if to else now.to
        self.expenses[self.active] = replace(now, units=tuple(dict.fromkeys([*now.units, *names])), to=moves)

    def remove(self, names: Iterable[str]) -> None:
        names, now = set(names), self.current
        moves = {name: hex for name, hex in now.to.items() if name not in names}
        self.expenses[self.active] = replace(now, units=tuple(n for n in now.units if n not in names), to=moves)
