"""The two sides of a campaign from TripleA's alliances, and formations that stand in for its units."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from etatmajor.campaign import NEUTRAL, Formation, Settings
from etatmajor.core import Message
from etatmajor.formats.campaign.position import USUAL_SIDES
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.triplea.game import Game, Options, is_set, listed

_SIZES = ((8, "brigade"), (5, "regiment"), (3, "battalion"), (1, "company"))  # from so many units
_NOT_TROOPS = ("isSea", "isAir", "isFactory", "isInfrastructure", "isConstruction", "isAA")


def choose_sides(game: Game, warnings: Warnings) -> tuple[tuple[str, str], dict[str, str]]:
    """The two alliances with the most land, and the side of each of their players."""
    held = Counter(owner for name in game.land if (owner := game.owners.get(name)))
    # An alliance of everyone would leave no enemy.
    alliances = {name: players for name, players in game.alliances.items() if len(held) < 2 or held.keys() - players}
    allied = set[str]().union(*alliances.values())
    teams = {player: {player} for player in held if player not in allied} | alliances
    ranked = sorted(teams, key=lambda name: (NEUTRAL in name.lower(), -sum(held[each] for each in teams[name])))
    chosen = ranked[:1] + [name for name in ranked[1:] if not teams[name] & teams[ranked[0]]][:1]
    sides: list[str] = []
    side_of: dict[str, str] = {}
    for alliance in chosen:
        sides.append(_side_name(alliance, sides))
        side_of |= dict.fromkeys(teams[alliance], sides[-1])
    while len(sides) < 2:
        sides.append(_side_name("", sides))
    left_out = (player for player in held if player not in side_of)
    warnings.about(Message("a campaign has two sides, so the lands of these players are neutral"), left_out)
    first, second = sorted(sides, key=lambda side: side != USUAL_SIDES[0])  # the order gives the colours
    return (first, second), side_of


def _side_name(alliance: str, taken: list[str]) -> str:
    name = "-".join(re.findall(r"\w+", alliance.casefold()))[:40]
    return next(each for each in (name, *USUAL_SIDES) if each not in ("", NEUTRAL, "umpire", *taken))


def make_formations(
    game: Game, ids: Mapping[str, str], owners: Mapping[str, str], side_of: Mapping[str, str], warnings: Warnings
) -> dict[str, Formation]:
    """One for the land units that a side has in each of its regions."""
    armies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    unused, astray = [], []
    for each in game.placements:
        region, kind = ids.get(each.territory), _type(game.units.get(each.unit, {}))
        if kind is None:
            unused.append(each.unit)
        elif region is None or side_of.get(each.owner) != owners[region]:
            astray.append(each.territory)
        elif each.quantity > 0:
            armies[region][kind] += each.quantity
    warnings.about(Message("ships, aircraft and fixed units are left out"), unused)
    warnings.about(Message("neutral troops, and troops outside their side's land, are left out"), astray)
    settings, numbers = Settings(), Counter[str]()
    formations = []
    for region in sorted(armies, key=int):
        side, total = owners[region], armies[region].total()
        kind, most = armies[region].most_common(1)[0]
        kind = kind if 3 * most > 2 * total else "combined"
        size = settings.sizes[next(name for least, name in _SIZES if total >= least)]
        men = settings.fresh_men(kind, size)
        numbers[side] += 1
        formations.append(Formation(side, numbers[side], kind, size, men, size - men, region=region))
    return {formation.key: formation for formation in formations}


def _type(options: Options) -> str | None:
    if is_set(options, *_NOT_TROOPS) or listed(options, "movement") == ["0"]:
        return None
    if is_set(options, "canBlitz"):
        return "armoured"
    return "infantry" if listed(options, "movement") in ([], ["1"]) else "mechanised"
