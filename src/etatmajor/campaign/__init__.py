"""The rules of the MCP campaign, C1 to C28: `resolve` a turn, `settle` a battle, and `view` what a side may see."""

from etatmajor.campaign.atlas import Atlas
from etatmajor.campaign.battle import Battle, Result, Sheet
from etatmajor.campaign.map import NEUTRAL, Map, Region, Sea, Strait
from etatmajor.campaign.orders import Order, Refusal, check_order
from etatmajor.campaign.outcome import Move, Outcome
from etatmajor.campaign.position import Formation, Position, Voyage
from etatmajor.campaign.resolution import resolve
from etatmajor.campaign.secrecy import Sighting, View, view
from etatmajor.campaign.settings import Settings, Title
from etatmajor.campaign.settlement import settle
from etatmajor.campaign.verdicts import Verdict

__all__ = [
    "NEUTRAL",
    "Atlas",
    "Battle",
    "Formation",
    "Map",
    "Move",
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
    "Strait",
    "Title",
    "Verdict",
    "View",
    "Voyage",
    "check_order",
    "resolve",
    "settle",
    "view",
]
