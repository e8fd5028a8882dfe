"""What a view of the Logistics tab is given, and what it gives back.

A view asks its question with these, none of which changes the board:

- a tap on the map sends `tap_hex`, with `tap_side` and `tap_unit` if it fell on a counter;
- if the view keeps `drags`, a counter that is dragged stays where it is, and sends `drop_hex` with those;
- a form marked `data-ask` sends its fields when one of them changes, and with its button when one is pressed;
- whatever the view returned in `kept` comes back with every request, unless a form has a field of the same name.

A form with `data-do` runs one of the view's actions, and is refused if the board has changed since it was shown.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from etatmajor.core import Message
from etatmajor.reports.supply.map.routes import Arrow
from etatmajor.store.documents.boards import Board
from etatmajor.web.common.editing import Action
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data


class Question(NamedTuple):
    board: Board
    side: str
    form: Form
    done: bool  # whether this very request has changed the board


class Answer(NamedTuple):
    context: Data
    routes: Sequence[Arrow] = ()  # each has `hexes`, a `label` and a `kind`
    chosen: Sequence[str] = ()  # the side's pieces to highlight, by name
    kept: Mapping[str, str] = {}


class View(NamedTuple):
    label: Message
    template: str
    answer: Callable[[Question], Answer]
    actions: Mapping[str, Action[Board]] = {}
