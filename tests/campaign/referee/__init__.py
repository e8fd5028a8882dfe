"""A second umpire, slow and literal, to check the real one against. It shares only the data classes with it.

It knows C1 to C26 and C30 with the default settings, and orders that carry no time of posting.
"""

from tests.campaign.referee.dice import settle_by_dice
from tests.campaign.referee.settlement import ForbiddenError, settle
from tests.campaign.referee.turn import resolve

__all__ = ["ForbiddenError", "resolve", "settle", "settle_by_dice"]
