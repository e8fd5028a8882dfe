"""The boxes in which a player types the dice that were rolled at the table."""

from collections.abc import Collection

from etatmajor.core import Dice, GivenDice, RandomDice
from etatmajor.formats.values import whole
from etatmajor.web.common.fields import ValueField
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Fields, say


def die_field(label: str) -> ValueField:
    return ValueField(
        label, whole(1, 6), error_messages={"required": say("type this die too, or leave them all blank")}
    )


def attrition_fields(hex: str) -> Fields:
    """Their names tie the dice to the stack in that hex."""
    return {f"die {die} {hex}": die_field(say("{hex}, die {die}", hex=hex, die=die)) for die in (1, 2)}


def read_dice(form: Form, boxes: Fields, unneeded: Collection[str] = ()) -> Dice:
    """The rolls typed in these boxes, in turn, less the `unneeded` ones. If all are blank, the site rolls."""
    if not any(form[name] for name in boxes):
        return RandomDice()
    return GivenDice(form.read({name: box for name, box in boxes.items() if name not in unneeded}).values())
