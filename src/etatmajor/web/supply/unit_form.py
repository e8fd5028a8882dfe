"""The form of a unit."""

import re
from fractions import Fraction

from django.http import QueryDict

from etatmajor.core import Message, refusal
from etatmajor.formats.supply.sides import too_few_full_steps
from etatmajor.formats.supply.values import points, size, written
from etatmajor.reports.supply.words import FACES, STOCKS
from etatmajor.store.documents.boards import Board
from etatmajor.supply import HQ, Unit
from etatmajor.supply.editing.pieces import pinned_to
from etatmajor.supply.position import MARKERS
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import ValueField, number_field
from etatmajor.web.common.pages import Data, Fields, choice_field, say, text_field, tick_field
from etatmajor.web.supply.fields import (
    hex_field,
    mobilities,
    mobility_field,
    mode_field,
    named,
    optional_choice,
    side_names,
)


@edit_page(Board)
def page(board: Board, query: QueryDict) -> Edit[Board]:
    """A new one, unless the address names one."""
    side = board.side(query.get("side"), strict=True)
    old = board.position.unit(side, query.get("unit", "")) if query.get("unit") else Unit("", query.get("hex", ""))

    def make(data: Data) -> Board:
        side_now, hq = data.pop("side"), _hq(data, old)
        data |= {key: data[key] or None for key in ("formation", "division", "nation", "face")}
        data |= {key: data[key] or getattr(old, key) for key in ("stocks", "mobility")}
        data |= {"engineer": {"yes": True, "no": False}.get(data["engineer"]), "barrage": data["barrage"] or Fraction()}
        new = Unit(**data, hq=hq)
        if new.printed_steps < new.steps:
            raise refusal(too_few_full_steps(new), say("Steps at full strength, if it has lost some"), "S15")
        if new.mode not in MARKERS and (new.mode, new.face) != (old.mode, old.face):
            new = new.in_mode(new.mode)
        return board.with_unit((side, old.name), side_now, new)

    fields = {
        "name": text_field(say("Name"), initial=old.name),
        "side": choice_field(say("Side"), side_names(board).items(), initial=side),
        "hex": hex_field(board, old.hex),
        **_unit_fields(old),
        **(rare := _rare_unit_fields(old)),
    }
    # A division's printed steps are in sight, or giving it its last step would make it a one-step unit.
    folded = [key for key in rare if key != "full_steps" or old.printed_steps == 1]
    pinned = pinned_to(board.position.sides[side], hq=old.name)
    intro = say("Clearing its throw range, or changing its side, unpins: {names}.", names=pinned) if pinned else ""
    return Edit(old.name or say("Add a unit"), fields, make, intro, folded)


def _hq(data: Data, old: Unit) -> HQ | None:
    """Its keys are taken out of the data."""
    keys = ("range", "mobility", "division", "move_range", "nations", "source")
    reach, mobility, division, move_range, typed, source = (data.pop(f"hq.{key}") for key in keys)
    if reach is not None:
        nations = tuple(filter(None, map(str.strip, re.split("[;,]", typed)))) or None
        return HQ(reach, mobility, division or None, move_range, nations, source)
    if not old.hq and (division or move_range is not None or typed or source):
        label = say("HQ of the division") if division else say("Throw range, if it is an HQ")
        raise refusal(Message("an HQ needs a throw range"), label)
    return None


def _unit_fields(old: Unit) -> Fields:
    hq = old.hq
    return {
        "re": ValueField(say("RE"), size, initial=written(old.re)),
        "steps": number_field(say("Steps"), old.steps, min_value=1, max_value=100),
        "rating": number_field(say("Action rating"), old.rating, min_value=0, max_value=5),
        "mode": mode_field(old.mode),
        "stocks": optional_choice(say("Internal stocks"), named(STOCKS), old.stocks),
        "mobility": optional_choice(say("Moves by"), mobilities(), old.mobility),
        "formation": text_field(say("Formation"), required=False, initial=old.formation),
        "division": text_field(say("Division"), required=False, initial=old.division),
        "nation": text_field(say("Nation"), required=False, initial=old.nation),
        "hq.range": ValueField(
            say("Throw range, if it is an HQ"), points, required=False, initial=hq and written(hq.range)
        ),
        "hq.mobility": mobility_field(say("Mobility of its throw"), hq.mobility if hq else "truck"),
        "hq.division": text_field(say("HQ of the division"), required=False, initial=hq and hq.division),
        "can_attack": tick_field(say("Can attack"), old.can_attack),
        "eat": tick_field(say("May eat off the map"), old.eat),
        "out_of_supply": tick_field(say("Marked out of supply"), old.out_of_supply),
    }


def _rare_unit_fields(old: Unit) -> Fields:
    def amount(label: str, value: Fraction | None) -> ValueField:
        return ValueField(label, points, required=False, initial=None if value is None else written(value))

    hq, engineer = old.hq, {None: "", True: "yes", False: "no"}[old.engineer]
    return {
        "full_steps": number_field(
            say("Steps at full strength, if it has lost some"),
            old.full_steps,
            min_value=1,
            max_value=100,
            required=False,
        ),
        "face": choice_field(
            say("Face that is up, in reserve, disorganized or exploit mode"), named(FACES), "—", initial=old.face
        ),
        "engineer": choice_field(
            say("Can bridge"), [("yes", say("yes")), ("no", say("no"))], say("only if it is an HQ"), initial=engineer
        ),
        "allowance": amount(say("Movement points of its move face"), old.allowance),
        "barrage": amount(say("Barrage strength"), old.barrage or None),
        "hq.move_range": amount(say("Throw range on its move face, if that differs"), hq.move_range if hq else None),
        "hq.nations": text_field(
            say("The only nations that it throws to"), required=False, initial=", ".join(hq.nations or ()) if hq else ""
        ),
        "hq.source": tick_field(say("A source for all in its throw, as the HQ of a pocket is"), bool(hq and hq.source)),
    }
