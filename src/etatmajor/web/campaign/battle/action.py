from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from etatmajor.campaign import Sheet
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.common.pages import Data, Fields


@dataclass(frozen=True)
class Action:
    """A button on a battle's page, and the small form that it leads to."""

    title: str
    act: Callable[[Viewer, Sheet, Data], object]
    fields: Fields = field(default_factory=dict)
    intro: str = ""
    notes: Sequence[str] = ()
    main: bool = False
