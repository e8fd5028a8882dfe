"""C30: a battle that no one is to play is settled by two dice.

Nothing is rounded, so a power is a whole number of parts, with `POWER_SCALE` parts to a point.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from etatmajor.campaign.aftermath.choices import settle_with_choices
from etatmajor.campaign.aftermath.result_checks import check_choices, check_fighters, find_battle
from etatmajor.campaign.model.battle import Result, Sheet
from etatmajor.campaign.model.keys import battle_subject
from etatmajor.campaign.model.outcome import Outcome
from etatmajor.campaign.model.position import Formation, Position
from etatmajor.campaign.model.rulings import CampaignRuling, Code, Facts
from etatmajor.campaign.model.settings import Settings
from etatmajor.campaign.turn.supply import unsupplied
from etatmajor.core import Dice, Ruling

POWER_SCALE = 100**4  # four percentages may apply: ground, air, supply and defence
THROWS = [(first, second) for first in range(1, 7) for second in range(1, 7)]


@dataclass(frozen=True)
class Odds:
    """How many of the 36 throws each side wins. The mappings are by side."""

    wins: Mapping[str, int]
    draws: int
    powers: Mapping[str, float]  # in points
    bonuses: Mapping[str, int]  # what each adds to its die: at most one is above 0
    losses: Mapping[str, int]  # the points that each loses on average, before any are recovered
    estimate: bool = False  # it was worked out from one side's view


def formation_power(
    formation: Formation, terrain: str, settings: Settings, *, by_air: bool = False, supplied: bool = True
) -> int:
    materiel = formation.materiel * settings.ground_percent.get(terrain, 100)
    power = formation.men * 10_000 + materiel * (settings.airborne_percent if by_air else 100)
    return power * (100 if supplied else settings.unsupplied_percent) * 100


def defence_percent(sheet: Sheet, side: str, settings: Settings) -> int:
    return 100 if sheet.attacker in (None, side) else settings.defence_percent.get(sheet.type, 100)


def force_powers(position: Position, sheet: Sheet) -> dict[str, int]:
    """By side, with the defender's advantage."""
    return _force_powers(position, sheet, _formation_powers(position, sheet, unsupplied(position)))


def bonus(stronger: int, weaker: int, settings: Settings) -> int:
    """What the stronger power adds to its die. It is 0 if it is not in fact the stronger."""
    if stronger <= weaker:
        return 0
    ratios = settings.bonus_ratios
    steps = bisect_right(ratios, stronger * 100 // weaker) if weaker else len(ratios)
    return _figure(settings.bonuses, steps)


def loss_percents(margin: int, settings: Settings) -> tuple[int, int]:
    """The winner's and the loser's, when the totals differ by `margin`. They are of the smaller force's strength."""
    if not margin:
        return settings.draw_loss, settings.draw_loss
    steps = max(1, bisect_right(settings.loss_margins, abs(margin)))
    return _figure(settings.winner_losses, steps), _figure(settings.loser_losses, steps)


def odds(position: Position, battle_id: str) -> Odds:
    """The exact odds of a battle. They give away strengths, so only those who get the whole sheet may see them."""
    sheet = find_battle(position, battle_id).sheet
    powers, smaller = force_powers(position, sheet), _smaller_strength(position, sheet)
    bonuses = _bonuses(powers, position.settings)
    results = [_result(sheet.id, bonuses, throw, smaller, position.settings) for throw in THROWS]
    return Odds(
        wins={side: sum(result.winner == side for result in results) for side in position.sides},
        draws=sum(result.winner is None for result in results),
        powers={side: _points(power) for side, power in powers.items()},
        bonuses=bonuses,
        losses={side: round(sum(result.lost[side] for result in results) / len(THROWS)) for side in position.sides},
    )


def die_purpose(subject: str, side: str) -> str:
    """What tells a side's die from every other roll. `subject` is the battle's date and id."""
    return f"{subject} die of {side}"


def settle_by_dice(position: Position, choices: Result, *, dice: Dice, first: Sequence[str] = ()) -> Outcome:
    """Roll for a battle and settle it. `choices` has its id, and both sides' retreats, holds and pursuits.

    Those that the result forbids lapse, each with a ruling. The formations in `first` win any tie.
    """
    battle = find_battle(position, choices.battle)
    sheet, settings = battle.sheet, position.settings
    check_fighters(battle, [*choices.retreats, *choices.hold, *choices.pursue])
    check_choices(position, battle, choices.retreats, [key for key in choices.hold if key in choices.retreats])

    starved = unsupplied(position)
    each = _formation_powers(position, sheet, starved)
    powers = _force_powers(position, sheet, each)
    bonuses = _bonuses(powers, settings)
    throw = [dice.roll(die_purpose(battle_subject(sheet.date, sheet.id), side)) for side in position.sides]
    result = _result(sheet.id, bonuses, throw, _smaller_strength(position, sheet), settings)
    outcome, lapsed = settle_with_choices(position, result, choices, dice=dice, first=first)

    rulings = [*_power_rulings(position, sheet, each, starved)]
    for side in position.sides:
        facts: Facts = {"region": sheet.region, "side": side, "power": _points(powers[side]), "type": sheet.type}
        facts |= {"percent": defence_percent(sheet, side, settings), "points": result.lost[side]}
        rulings.append(Ruling("C30", Code.FORCE_POWER, None, facts, (side,)))
    rolled: Facts = {"region": sheet.region, "battle": sheet.id, "bonuses": bonuses}
    rolled["dice"] = dict(zip(position.sides, throw, strict=True))
    rulings.append(Ruling("C30", Code.ROLLED, None, rolled, position.sides))
    for lapse in lapsed:
        facts = {"region": sheet.region, "choice": lapse.choice, "under": lapse.rule, "moot": lapse.moot}
        rulings.append(Ruling("C30", Code.LAPSED, lapse.formation, facts, (position.formations[lapse.formation].side,)))
    return replace(outcome, rulings=(*rulings, *outcome.rulings))


def _figure(row: tuple[int, ...], steps: int) -> int:
    """Past a row's last figure that figure holds, as in C20."""
    return row[min(steps, len(row)) - 1] if steps else 0


def _points(power: int) -> float:
    return power / POWER_SCALE if power % POWER_SCALE else power // POWER_SCALE


def _formation_powers(position: Position, sheet: Sheet, starved: Collection[str]) -> dict[str, int]:
    terrain, settings = position.map.regions[sheet.region].terrain, position.settings
    return {
        key: formation_power(
            position.formations[key], terrain, settings, by_air=key in sheet.airborne, supplied=key not in starved
        )
        for side in position.sides
        for key in sheet.keys(side)
    }


def _force_powers(position: Position, sheet: Sheet, each: Mapping[str, int]) -> dict[str, int]:
    return {
        side: sum(each[key] for key in sheet.keys(side)) // 100 * defence_percent(sheet, side, position.settings)
        for side in position.sides
    }


def _smaller_strength(position: Position, sheet: Sheet) -> int:
    return min(sum(position.formations[key].strength for key in sheet.keys(side)) for side in position.sides)


def _bonuses(powers: Mapping[str, int], settings: Settings) -> dict[str, int]:
    return {side: bonus(power, min(powers.values()), settings) for side, power in powers.items()}


def _result(battle: str, bonuses: Mapping[str, int], throw: Iterable[int], smaller: int, settings: Settings) -> Result:
    totals = {side: die + added for (side, added), die in zip(bonuses.items(), throw, strict=True)}
    margin = max(totals.values()) - min(totals.values())
    winner = max(totals, key=totals.__getitem__) if margin else None
    winning, losing = loss_percents(margin, settings)
    lost = {side: smaller * (winning if side == winner else losing) // 100 for side in totals}
    return Result(battle, winner, lost=lost)


def _power_rulings(
    position: Position, sheet: Sheet, each: Mapping[str, int], starved: Collection[str]
) -> Iterator[CampaignRuling]:
    settings = position.settings
    ground = settings.ground_percent.get(position.map.regions[sheet.region].terrain, 100)
    for key, power in each.items():
        formation = position.formations[key]
        facts: Facts = {
            "region": sheet.region,
            "power": _points(power),
            "had": [formation.men, formation.materiel],
            "percent": ground,
            "air_percent": settings.airborne_percent if key in sheet.airborne else 100,
            "supply_percent": settings.unsupplied_percent if key in starved else 100,
        }
        yield Ruling("C30", Code.POWER, key, facts, (formation.side,))
