"""C29, an option that the MCP does not have: from points to figures on a table, and from casualties back to points."""

from etatmajor.campaign.model.battle import Sheet
from etatmajor.campaign.model.settings import Settings

FEWEST_FIGURES = 2  # the smallest usual unit of a skirmish


def figure_counts(sheet: Sheet, settings: Settings) -> dict[str, int]:
    """By side, in proportion to the points, rounded half up. They tell no more than the commanders' sheet (C27)."""
    most = max(1, *sheet.points.values())
    return {
        side: max(FEWEST_FIGURES, (2 * points * settings.table_figures + most) // (2 * most))
        for side, points in sheet.points.items()
    }


def points_lost(strength: int, casualties: int, figures: int) -> int:
    return strength * casualties // figures
