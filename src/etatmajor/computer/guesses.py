"""What the enemy may have that a side cannot see. The guess is that the enemy is much like that side."""

from dataclasses import replace
from statistics import median_low

from etatmajor.campaign import Formation, Position, View
from etatmajor.campaign.legal_moves import known_position
from etatmajor.campaign.secrecy import watched_regions


def guessed_position(seen: View, side: str) -> tuple[Position, dict[str, float]]:
    """The position with one enemy in each region out of sight, and the chance that each of those is really there."""
    position = known_position(seen)
    enemy, settings, regions = position.enemy_of(side), seen.settings, seen.map.regions
    own = [formation for formation in seen.formations.values() if not formation.territorial]
    worn = (1 + sum(f.strength for f in own)) / (1 + sum(f.size for f in own))

    def is_notable(name: str | None) -> bool:
        return name is not None and (name in settings.objectives or regions[name].stronghold or regions[name].depot)

    def likely(formation: Formation) -> Formation:
        share, dug_in = 1 if formation.territorial else (1 + 3 * worn) / 4, is_notable(formation.region)
        men, materiel = max(1, round(formation.men * share)), round(formation.materiel * share)
        return replace(formation, men=men, materiel=materiel, entrenched=dug_in or formation.territorial)

    formations = {key: likely(f) if f.side == enemy else f for key, f in position.formations.items()}
    rear = [
        name
        for name, owner in seen.owners.items()
        if owner == side and all(seen.owners[other] != enemy for other in regions[name].borders)
    ]
    chances = {}
    for notable, least in ((True, 0.8), (False, 0.15)):
        held = [name in position.occupied[side] for name in rear if is_notable(name) == notable]
        chances[notable] = max(least, sum(held) / (len(held) + 1))
    size = median_low([f.size for f in own] or [settings.stack_limit])
    men, watched = settings.fresh_men("infantry", size), watched_regions(position, side)
    hidden = [name for name, owner in seen.owners.items() if owner == enemy and name not in watched]
    presence = {}
    for number, name in enumerate(hidden, max((each.number for each in seen.sightings), default=0) + 1):
        guess = likely(Formation(enemy, number, "infantry", size, men, size - men, name))
        formations[guess.key], presence[guess.key] = guess, chances[is_notable(name)]
    return replace(position, formations=formations), presence
