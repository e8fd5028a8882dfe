"""Formations that stand in for TripleA's units."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from etatmajor.campaign import Formation, Settings
from etatmajor.core import Message
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.triplea.attachments import Options, is_set, listed
from etatmajor.formats.importing.triplea.game import Game

_SIZES = ((8, "brigade"), (5, "regiment"), (3, "battalion"), (1, "company"))  # from so many units
_NOT_TROOPS = ("isSea", "isAir", "isFactory", "isInfrastructure", "isConstruction", "isAA")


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
    if is_set(options, *_NOT_TROOPS) or listed(options, "movement")[-1:] == ["0"]:
        return None
    if is_set(options, "canBlitz"):
        return "armoured"
    return "infantry" if listed(options, "movement")[-1:] in ([], ["1"]) else "mechanised"
