"""The retreats, holds and pursuits that the computer gives before a battle's result is known."""

from collections.abc import Collection

from etatmajor.campaign import Formation, Result, View
from etatmajor.campaign.advice import retreat_options
from etatmajor.campaign.aftermath.result_checks import find_battle
from etatmajor.campaign.legal_moves import known_position


def choose(view: View, battle_id: str, steadfast: Collection[str]) -> Result:
    """For the view's side. `steadfast` has those of its formations that were heroic, and had not moved (C24)."""
    position, side = known_position(view), view.side
    assert side is not None
    sheet, enemy = find_battle(position, battle_id).sheet, position.enemy_of(side)
    own = [f for key in sheet.keys(side) if not (f := view.formations[key]).territorial]
    options = {f.key: retreat_options(view, sheet, f.key, steadfast) for f in own}

    def is_prize(name: str) -> bool:
        ends = view.settings.sudden_end.values()
        return (
            bool(view.settings.objectives.get(name))
            or view.map.regions[name].depot
            or any(name in each for each in ends)
        )

    place = view.map.regions[sheet.region]
    worth_holding = is_prize(place.id) or (place.stronghold and not view.settings.objectives)
    hold = tuple(f.key for f in own if options[f.key].may_hold and worth_holding)

    # A named retreat is also made after a draw, so it is given only to cover a better region than this one.
    retreats: dict[str, str] = {}
    for formation in () if worth_holding else own:
        unguarded = (name for name, is_open in options[formation.key].regions.items() if is_open and is_prize(name))
        if to := next((name for name in unguarded if name not in {*position.occupied[side], *retreats.values()}), None):
            retreats[formation.key] = to

    def strength_in(name: str) -> int:
        return sum(f.strength for f in position.formations.values() if (f.side, f.region) == (enemy, name))

    pursuers = [f for f in own if options[f.key].may_pursue and f.key not in (view.unsupplied or ())]
    if worth_holding and len(pursuers) == len(own):
        pursuers = sorted(pursuers, key=_strength)[1:]  # one stays to guard what was won
    refuges = [strength_in(name) for name in place.borders if view.owners[name] == enemy]
    # The beaten side will have lost about half, and finds friends there or brings them up.
    resistance = strength_in(place.id) / 2 + max(refuges, default=0) + view.settings.stack_limit / 7
    is_worth_it = bool(refuges) and 0.8 * sum(map(_strength, pursuers)) >= 1.3 * resistance
    return Result(sheet.id, retreats=retreats, hold=hold, pursue=tuple(f.key for f in pursuers if is_worth_it))


def _strength(formation: Formation) -> int:
    return formation.strength
