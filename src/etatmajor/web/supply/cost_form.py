"""The form of a map's cost table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from etatmajor.core import InputError, Message, Term, refusal
from etatmajor.formats.supply.maps import read_costs
from etatmajor.formats.supply.values import written_cost
from etatmajor.formats.toml import dotted
from etatmajor.formats.validation import Source
from etatmajor.reports.supply.words import MOBILITIES, Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply.editing.map import set_bridged, set_costs
from etatmajor.supply.map import NO_COST
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.pages import Data, choice_field, language, say
from etatmajor.web.supply.fields import optional_choice, refuse_by_label
from etatmajor.web.supply.kinds import kinds_by_use

_SPARE_ROWS = 3
_ALL = Term("cost", "all")


class _CostTable(forms.Widget):
    """Its value has the costs of each kind, by mobility."""

    def __init__(self, words: Words) -> None:
        super().__init__()
        self._words = words

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Data:
        table: Data = {}
        for kind, *row in zip(*map(data.getlist, ("kind", *MOBILITIES)), strict=False):
            if any(row) or (kind.strip() and kind not in self._words.position.map.costs):
                while kind in table:
                    kind += " "  # so that the reader finds the name twice, and neither row is lost
                table[kind] = dict(zip(MOBILITIES, row, strict=True))
        return table

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        words, known = self._words, self._words.position.map.costs
        names = list(map(words.show, MOBILITIES.values()))
        rows = [
            (kind, kind in known and words.kind(kind), zip(MOBILITIES, names, cells.values(), strict=True))
            for kind, cells in [*value.items(), *[("", dict.fromkeys(MOBILITIES, ""))] * _SPARE_ROWS]
        ]
        return render_to_string("supply/costs.html", {"names": names, "rows": rows})


@edit_page(Board)
def page(board: Board, query: QueryDict) -> Edit[Board]:
    words, kinds = Words(board.position, language()), kinds_by_use(board.map)["hexsides"]
    hexsides = {f"bridged.{kind}": kind for kind in kinds}
    lowered = {f"as {kind}": kind for kind in (NO_COST, *kinds, *(board.map.bridged or {}).values())}

    def make(data: Data) -> Board:
        source = Source(data["costs"])
        typed = read_costs(source.root)
        cells = ((kind, mobility, name) for kind in source.root for mobility, name in MOBILITIES.items())
        labels = {dotted((kind, key)): f"{words.kind(kind)}, {words.show(name)}" for kind, key, name in cells}
        if any(not kind.strip() for kind in source.root):
            raise refusal(Message("a row has costs and no name"))
        refuse_by_label(source, labels | {dotted((kind,)): words.kind(kind.strip()) for kind in source.root})
        try:
            bridged = {kind: lowered.get(data[name]) for name, kind in hexsides.items() if data[name]}
            return board.edited(lambda position: set_costs(set_bridged(position, bridged), typed))
        except InputError as error:
            raise InputError(*(replace(each, place=words.kind(each.place)) for each in error.problems)) from None

    worded = {"no": say("no"), "all": language().show(_ALL)}  # a file reads these in each of the three languages
    table = board.map.costs.items()
    rows = {
        kind: {key: worded.get(str(shown := written_cost(cost)), shown) for key, cost in row.items()}
        for kind, row in table
    }
    intro = say(
        "A cost is a number, a fraction such as 1/3, “all” or “no”. Fill a blank row to add a kind; empty a row’s "
        "costs to remove it."
    )
    field = forms.Field(label="", widget=_CostTable(words), initial=rows, required=False)
    bridges = {name: _bridged_field(words, kind, lowered) for name, kind in hexsides.items()}
    return Edit(say("Cost table"), {"costs": field, **bridges}, make, intro)


def _bridged_field(words: Words, kind: str, lowered: Mapping[str, str]) -> forms.ChoiceField:
    choices = [("same", say("costs the same"))] + [
        (key, say("costs nothing") if lower == NO_COST else say("costs as: {kind}", kind=words.kind(lower)))
        for key, lower in lowered.items()
        if lower != kind
    ]
    label = say("Bridged by an HQ or engineers (S14): {kind}", kind=words.kind(kind))
    if (bridged := words.position.map.bridged) is None:  # any answer, even "the same", ends the report's note
        return choice_field(label, choices, "—")
    now = bridged.get(kind, kind)
    return optional_choice(label, choices, "same" if now == kind else f"as {now}")
