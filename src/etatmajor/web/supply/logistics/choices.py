"""Reading what the user has chosen in a view's form."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from etatmajor.formats.values import as_list, whole
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Transport
from etatmajor.supply.logistics.ledger import MOST_TOKENS
from etatmajor.web.common.fields import ValueField, json_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, language, say


class Choices:
    """Each method reads one choice from the form, and notes the control that shows it."""

    def __init__(self, board: Board, side: str, at: str, form: Form, fresh: bool) -> None:
        """`fresh` ignores what was chosen before, for another hex or action."""
        self.board, self.side, self.at, self.position = board, side, at, board.position
        self.own, self.words = board.position.sides[side], Words(board.position, language())
        self._form, self._fresh = form, fresh
        self.controls: list[Data] = []

    @cached_property
    def transports(self) -> list[Transport]:
        return [each for each in self.own.transports.values() if each.hex == self.at]

    def text(self, name: str, label: str, usual: object = "", hint: str = "") -> str:
        value = ("" if self._fresh else self._form[name]) or str(usual)
        self.controls.append({"name": name, "label": label, "value": value, "hint": hint})
        return value

    def tokens(self, label: str, usual: int, least: int = 1) -> int:
        typed = self.text("tokens", label, usual)
        self.controls[-1]["numeric"] = True
        return int(ValueField(label, whole(least, MOST_TOKENS)).clean(typed))

    def destination(self) -> str:
        """A tap on the map gives it too."""
        self.text("to", say("To"), hint=say("Tap a hex, or type it"))
        self.controls[-1]["value"] = to = ("" if self._fresh else self._form["tap_hex"]) or self.controls[-1]["value"]
        return str(to)

    def one_of(self, name: str, label: str, options: Sequence[tuple[str, str]]) -> str:
        wanted = "" if self._fresh else self._form[name]
        value = wanted if wanted in dict(options) else options[0][0]
        self.controls.append({"name": name, "label": label, "value": value, "options": options})
        return value

    def some_of(self, name: str, names: Sequence[str]) -> list[str]:
        value = [] if self._fresh else ticked(self._form, name, names)
        self.controls.append({"name": name, "value": value, "boxes": names})
        return value


def ticked(form: Form, key: str, names: Iterable[str]) -> list[str]:
    """The boxes are named "key = name". A clear box sends nothing, so their form also sends "key boxes".

    Without that, they are as they were kept: a JSON list in `key`.
    """
    if form[f"{key} boxes"]:
        return [name for name in names if form[f"{key} = {name}"]]
    kept = json_field(as_list, required=False).clean(form[key]) or []
    return [name for name in names if name in kept]
