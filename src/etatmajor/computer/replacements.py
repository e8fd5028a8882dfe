"""Which formations the computer gives a side's replacement points, men and materiel to."""

from etatmajor.campaign import Formation, View
from etatmajor.campaign.model.reinforcements import Pool, room


def allot(view: View, points: int, pool: Pool = "points") -> dict[str, int]:
    """By formation. Those that face the enemy come first, and among them the most worn."""
    enemies = {each.region for each in view.sightings}
    barred = () if pool == "points" else view.unsupplied or ()

    def need(formation: Formation) -> tuple[bool, float]:
        here = view.map.regions[str(formation.region)]
        return enemies.isdisjoint((here.id, *here.borders)), formation.strength / formation.size

    given = {}
    for formation in sorted((view.formations[key] for key in view.ready if key not in barred), key=need):
        if share := min(points, room(formation, pool, view.settings)):
            given[formation.key], points = share, points - share
    return given
