"""The rules of the MCP campaign, C1 to C35: `resolve` a turn, `settle` a battle, and `view` what a side may see."""

from etatmajor.campaign.aftermath.by_dice import Odds, odds, settle_by_dice
from etatmajor.campaign.aftermath.settlement import settle
from etatmajor.campaign.model.atlas import Atlas
from etatmajor.campaign.model.battle import Battle, Result, Sheet
from etatmajor.campaign.model.map import NEUTRAL, Map, Region, Sea, Strait
from etatmajor.campaign.model.orders import Attitude as Attitude
from etatmajor.campaign.model.orders import Order, Refusal
from etatmajor.campaign.model.orders import Posture as Posture
from etatmajor.campaign.model.orders import Standing as Standing
from etatmajor.campaign.model.orders import Way as Way
from etatmajor.campaign.model.outcome import Move, Outcome
from etatmajor.campaign.model.outcome import MoveKind as MoveKind
from etatmajor.campaign.model.position import Formation, Position, StandingOrder, Voyage
from etatmajor.campaign.model.rulings import Code as Code
from etatmajor.campaign.model.settings import Settings, Title
from etatmajor.campaign.model.verdicts import Verdict
from etatmajor.campaign.secrecy import Sighting, View, view
from etatmajor.campaign.turn.order_checks import check_order
from etatmajor.campaign.turn.resolution import resolve

# The enums above are left out: a program uses plain strings, and each member would be a promise.
__all__ = [
    "NEUTRAL",
    "Atlas",
    "Battle",
    "Formation",
    "Map",
    "Move",
    "Odds",
    "Order",
    "Outcome",
    "Position",
    "Refusal",
    "Region",
    "Result",
    "Sea",
    "Settings",
    "Sheet",
    "Sighting",
    "StandingOrder",
    "Strait",
    "Title",
    "Verdict",
    "View",
    "Voyage",
    "check_order",
    "odds",
    "resolve",
    "settle",
    "settle_by_dice",
    "view",
]
