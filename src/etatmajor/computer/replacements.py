"""Which formations the computer gives a side's replacement points to."""

from etatmajor.campaign import Formation, View


def allot(view: View, points: int) -> dict[str, int]:
    """By formation. Those that face the enemy come first, and among them the most worn."""
    enemies = {each.region for each in view.sightings}

    def need(formation: Formation) -> tuple[bool, float]:
        here = view.map.regions[str(formation.region)]
        return enemies.isdisjoint((here.id, *here.borders)), formation.strength / formation.size

    given = {}
    for formation in sorted((view.formations[key] for key in view.ready), key=need):
        if share := min(points, formation.size - formation.strength):
            given[formation.key], points = share, points - share
    return given
