"""The unit and the figure that a form is about. Someone else may have removed or renamed them since it was shown."""

from etatmajor.core import InputError, Message, refusal
from etatmajor.skirmish import Figure, Unit
from etatmajor.skirmish.editing.roster import find_figure
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.forms import Form


class Gone(InputError):
    """For a form that removes its subject, this is a success."""


def unit_of(saved: SavedRoster, form: Form) -> Unit:
    try:
        return saved.roster.unit(form["unit"])
    except InputError:
        raise Gone(*refusal(Message("this unit has been removed, split or joined since you looked")).problems) from None


def figure_of(saved: SavedRoster, form: Form) -> tuple[Unit, Figure]:
    """By the key of its `row`, or else by its name."""
    unit = unit_of(saved, form)
    names = {key: name for name, key in saved.row_keys(unit).items()}
    try:
        return unit, find_figure(unit, names[form["row"]] if form["row"] else form["figure"])
    except (InputError, KeyError):
        cause = Message("{figure} is no longer in this unit", figure=form["figure"][:60])
        raise Gone(*refusal(cause, unit.title).problems) from None
