"""The rules of the MCP campaign, C1 to C35: `resolve` a turn, `settle` a battle, and `view` what a side may see."""

from etatmajor.campaign.aftermath.by_dice import Odds, odds, settle_by_dice
from etatmajor.campaign.aftermath.settlement import settle
from etatmajor.campaign.model.atlas import Atlas
from etatmajor.campaign.model.battle import Battle, Result, Sheet
from etatmajor.campaign.model.map import NEUTRAL, Map, Region, Sea, Strait
from etatmajor.campaign.model.orders import Attitude, Order, Posture, Refusal, Standing, Way
from etatmajor.campaign.model.outcome import Move, MoveKind, Outcome
from etatmajor.campaign.model.position import Formation, Position, StandingOrder, Voyage
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.model.settings import Settings, Title
from etatmajor.campaign.model.verdicts import Verdict
from etatmajor.campaign.secrecy import Sighting, View, view
from etatmajor.campaign.turn.order_checks import check_order
from etatmajor.campaign.turn.resolution import resolve

__all__ = [
    "NEUTRAL",
    "Atlas",
    "Attitude",
    "Battle",
    "Code",
    "Formation",
    "Map",
    "Move",
    "MoveKind",
    "Odds",
    "Order",
    "Outcome",
    "Position",
    "Posture",
    "Refusal",
    "Region",
    "Result",
    "Sea",
    "Settings",
    "Sheet",
    "Sighting",
    "Standing",
    "StandingOrder",
    "Strait",
    "Title",
    "Verdict",
    "View",
    "Voyage",
    "Way",
    "check_order",
    "odds",
    "resolve",
    "settle",
    "settle_by_dice",
    "view",
]
