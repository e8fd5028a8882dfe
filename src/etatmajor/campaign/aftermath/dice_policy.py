"""C30 in a stored campaign: which battles go to the dice, and whose word they wait for."""

import datetime
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from etatmajor.campaign.aftermath.clocks import is_overdue, last_heard
from etatmajor.campaign.model.battle import Sheet
from etatmajor.campaign.model.position import Formation, Position
from etatmajor.campaign.model.records import BattleFile, Time
from etatmajor.campaign.model.settings import Settings
from etatmajor.campaign.turn.absence import computer_plays, has_player

# What an officer's formations do when no choice is given: the roll waits, or else it goes ahead with the computer's
# choices, with no hold or pursuit, or with every hold and pursuit that the rules allow.
PREFERENCES = ("ask", "computer", "careful", "bold")
# A battle that is due on one of these grounds may still be played to its end before the roll.
STILL_PLAYABLE = ("agreed", "overdue", "stalled")


@dataclass(frozen=True)
class Players:
    """Who takes part. By default every named officer does, and there is an umpire, as when playing by commands."""

    seated: Collection[str] | None = None  # the keys of the officers who have an account on the site
    staffs: Collection[str] = ()  # the sides whose staff has one
    handed_over: Collection[str] = ()  # the sides whose staff has left the whole side to the computer
    unattended: bool = False  # no neutral umpire can end a battle that has stalled
    alone: bool = False  # there is one player, who keeps no one waiting

    def plays(self, formation: Formation, settings: Settings) -> bool:
        return not formation.territorial and has_player(formation, settings, self.seated)

    def answers_for(self, formation: Formation, settings: Settings) -> bool:
        """Whether anyone could give its choices. The staff stands in for an officer who has no player."""
        by_staff = formation.side in self.staffs and not computer_plays(formation, settings)
        return self.plays(formation, settings) or (by_staff and not formation.territorial)

    def leads(self, position: Position, side: str) -> bool:
        """Whether anyone on that side could pick a battle to play."""
        army, settings = [f for f in position.formations.values() if f.side == side], position.settings
        if self.seated is None:
            return any(not f.territorial and not computer_plays(f, settings) for f in army)
        in_command = side in self.staffs and side not in self.handed_over
        return in_command or any(self.answers_for(formation, settings) for formation in army)


def awaited_battles(position: Position) -> tuple[str, ...]:
    """The ids of those that must be settled before the open turn is resolved."""
    return tuple(battle.sheet.id for battle in position.battles) if position.settings.wait_for_battles else ()


def force(position: Position, sheet: Sheet, side: str) -> list[Formation]:
    return [position.formations[key] for key in sheet.keys(side)]


def unplayed_sides(position: Position, sheet: Sheet, players: Players) -> set[str]:
    """Those whose force in that battle has no player."""
    return {
        side
        for side in position.sides
        if not any(players.plays(formation, position.settings) for formation in force(position, sheet, side))
    }


def ground_for_dice(position: Position, sheet: Sheet, file: BattleFile, players: Players, now: Time) -> str | None:
    """Why the campaign's policy sends that battle to the dice, if it does. It looks at sizes, never at strengths."""
    settings, policy = position.settings, position.settings.by_dice
    if not policy or (file.claimed and not file.disputed):
        return None
    forces = [force(position, sheet, side) for side in position.sides]
    smaller, larger = sorted(sum(formation.size for formation in each) for each in forces)
    unplayed = unplayed_sides(position, sheet, players)
    limit = datetime.timedelta(days=settings.overdue_days)
    grounds = {
        "all": True,
        "garrison": any(all(formation.territorial for formation in each) for each in forces),
        "no_player": bool(unplayed),
        "ratio": larger * 100 >= smaller * settings.lopsided_percent,
        "unpicked": not any(file.picks.values()),
        "overdue": file.begun + limit <= now or is_overdue(file, settings, now),
    }
    if found := next((name for name, applies in grounds.items() if applies and name in policy), None):
        return found
    # A force with no player agrees to anything, unless its staff has picked the battle to play it.
    if file.offers and all(
        side in file.offers or (side in unplayed and not file.picks.get(side)) for side in sheet.forces
    ):
        return "agreed"
    return "stalled" if players.unattended and _has_stalled(position, sheet, file, players, now - limit) else None


def is_under_way(file: BattleFile, ground: str | None) -> bool:
    """Its players have begun it, and have not agreed to roll. So no one escapes a lost game by leaving it."""
    return bool(file.heard) and ground != "agreed"


def may_be_played(file: BattleFile, ground: str | None) -> bool:
    """Whether a battle that is due on that ground, or on none, may still be played to its end before the roll."""
    return not file.sent and (ground in (None, *STILL_PLAYABLE) or is_under_way(file, ground))


def _has_stalled(position: Position, sheet: Sheet, file: BattleFile, players: Players, long_ago: Time) -> bool:
    """No one can play it, or a side has long been silent, or a dispute has outlasted the time for a battle."""
    present = [
        side
        for side in position.sides
        if file.picks.get(side) or any(players.answers_for(f, position.settings) for f in force(position, sheet, side))
    ]
    silent = any(last_heard(file, side) <= long_ago for side in present)
    return not present or (silent and not players.alone) or (file.disputed and file.begun <= long_ago)


def has_chosen(file: BattleFile, key: str) -> bool:
    return key in file.answers or key in file.retreats or key in file.hold or key in file.pursue


def preference_of(formation: Formation, preferences: Mapping[str, str]) -> str:
    """`preferences` is by officer's key. The staff's is under the side's name, and serves those who have none."""
    return preferences.get(f"{formation.side}/{formation.officer}") or preferences.get(formation.side, "ask")


def awaited(
    position: Position, sheet: Sheet, file: BattleFile, players: Players, preferences: Mapping[str, str]
) -> list[Formation]:
    """The formations whose choices the roll waits for."""
    return [
        formation
        for side in position.sides
        for formation in force(position, sheet, side)
        if players.answers_for(formation, position.settings)
        and not has_chosen(file, formation.key)
        and preference_of(formation, preferences) == "ask"
    ]
