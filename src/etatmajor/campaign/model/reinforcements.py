"""What a side has to make good its losses: replacement points, which fill any, and men and materiel (C32)."""

from typing import Literal, get_args

from etatmajor.campaign.model.position import Formation, Position
from etatmajor.campaign.model.settings import Settings

Pool = Literal["men", "materiel", "points"]
POOLS: tuple[Pool, ...] = get_args(Pool)


def income(position: Position, side: str, pool: Pool) -> int:
    """After each turn."""
    settings = position.settings
    if pool == "points":
        return settings.replacements.get(side, 0)
    yields = settings.men_yield if pool == "men" else settings.materiel_yield
    return sum(points for region, points in yields.items() if position.owners[region] == side)


def room(formation: Formation, pool: Pool, settings: Settings) -> int:
    """How much of it the formation can take."""
    lost, men = formation.size - formation.strength, settings.fresh_men(formation.type, formation.size)
    own = {"men": men - formation.men, "materiel": formation.size - men - formation.materiel, "points": lost}[pool]
    return max(0, min(own, lost))
