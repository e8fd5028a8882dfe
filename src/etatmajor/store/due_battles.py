"""C30: applying a campaign's policy. Offers to roll, picked battles, and the roll of those that are due."""

import datetime

from etatmajor.campaign import Outcome, Sheet
from etatmajor.campaign.aftermath.dice_policy import Players, awaited, ground_for_dice, is_under_way
from etatmajor.campaign.model.records import BattleFile, Time
from etatmajor.core import Message, refusal
from etatmajor.store import journal as journals
from etatmajor.store.battles import battle_file, note_battle, subject_of, unsent_sheet
from etatmajor.store.by_dice import preferences, settle_by_dice
from etatmajor.store.journal import Journal
from etatmajor.store.journal.entry import RESOLUTIONS

LEAST_PAUSE = datetime.timedelta(hours=1)
BY_COMMANDS = Players()


def offer_dice(journal: Journal, battle: str, side: str, *, offered: bool = True) -> None:
    """A commander offers to roll, or takes that back. The battle is due once both offer it."""
    sheet = unsent_sheet(journal, battle)
    if not journal.position.settings.by_dice:
        raise refusal(Message("this campaign settles no battle by dice; its umpire can turn that on"), sheet.id, "C30")
    if offered != (side in battle_file(journal, sheet).offers):
        note_battle(journal, sheet, "dice_offer", side, offered=offered)


def pick_battle(journal: Journal, battle: str, side: str, *, picked: bool = True) -> None:
    """A staff picks a battle to play, or says that it leaves it to the dice."""
    sheet, settings = unsent_sheet(journal, battle), journal.position.settings
    if "unpicked" not in settings.by_dice:
        raise refusal(Message("the staffs do not pick their battles in this campaign"), sheet.id, "C30")
    file = battle_file(journal, sheet)
    before = file.picks.get(side)
    if not picked and is_pick_spent(file, side):
        cause = Message("its players have begun it, so it goes to the dice only if both commanders agree")
        raise refusal(cause, sheet.id, "C30")
    if picked and not before and picks_left(journal, side, sheet.date) <= 0:
        cause = Message("a staff can pick at most {most} of one turn's battles", most=settings.picked_battles)
        raise refusal(cause, sheet.id, "C30")
    if picked != before:
        note_battle(journal, sheet, "pick", side, picked=picked, begun=sheet.date)


def is_pick_spent(file: BattleFile, side: str) -> bool:
    """Or a side that is losing could take its pick back, and have the dice instead."""
    return bool(file.picks.get(side) and file.heard)


def picks_left(journal: Journal, side: str, turn: datetime.date) -> int:
    """Of the battles that began in that turn. A pick stays spent when its battle has been played."""
    began = journal.entries(*RESOLUTIONS, turn=turn)
    real = (
        journal.state_at(began[-1]).position.battles if began else journal.state_at(journal.entry(1)).position.battles
    )
    subjects = {subject_of(battle.sheet) for battle in (*real, *journal.position.battles) if battle.sheet.date == turn}
    picks = {e.subject: e.facts["picked"] for e in journal.entries("pick") if e.facts["side"] == side}
    return journal.position.settings.picked_battles - sum(picks.get(subject, False) for subject in subjects)


def roll_due_battles(
    journal: Journal,
    *,
    at_once: bool = False,
    players: Players = BY_COMMANDS,
    latest: Time | None = None,
    clock: Time | None = None,
    hurried: bool = False,
) -> list[Outcome]:
    """Settle the battles that the campaign's policy sends to the dice, once their players have had their say.

    One that must wait for choices or picks is announced. It is rolled after `choice_hours`, by the `latest` time, or
    after the next turn, whichever comes first. One that is being played gets all its hours, to be finished in.
    `at_once` waits for no one, and `hurried` only for a battle that is being played. `clock` stands for the present
    in judging what is late, as the site stops it during an outage.
    """
    outcomes = []
    for sheet in [battle.sheet for battle in journal.position.battles]:
        if journal.state.books.ended:
            break
        if _is_ripe(journal, sheet, at_once, hurried, players, latest, clock or journals.now()):
            outcomes.append(settle_by_dice(journal, sheet.id))
    return outcomes


def can_be_hurried(journal: Journal, players: Players) -> bool:
    """Whether `roll_due_battles` would roll any battle now, if it were `hurried`."""
    for battle in journal.position.battles:
        file = battle_file(journal, battle.sheet)
        ground, played = _ground_and_played(journal, battle.sheet, file, players, journals.now())
        if ground and not played:
            return True
    return False


def roll_times(journal: Journal) -> list[Time]:
    """Those that have been announced for the battles, some of which may no longer stand."""
    subjects = [subject_of(battle.sheet) for battle in journal.position.battles if journal.position.settings.by_dice]
    announced = [entry for subject in subjects for entry in journal.entries("dice_due", subject=subject)]
    return [Time.fromisoformat(entry.facts["time"]) for entry in announced if entry.facts["time"]]


def _is_ripe(
    journal: Journal, sheet: Sheet, at_once: bool, hurried: bool, players: Players, latest: Time | None, clock: Time
) -> bool:
    position, now = journal.position, journals.now()
    file, window = battle_file(journal, sheet), datetime.timedelta(hours=position.settings.choice_hours)
    if file.sent and not position.settings.by_dice:
        return at_once
    ground, played = _ground_and_played(journal, sheet, file, players, clock)
    if not ground and file.ground == "stalled" and players is BY_COMMANDS:
        return False  # only the site can tell whether it still has
    if not ground:
        if file.due:
            journal.note("dice_due", {"battle": sheet.id, "ground": None, "time": None}, subject=subject_of(sheet))
        return False
    if at_once or (hurried and not played):
        return True
    if undone := _undone_at(journal, sheet):  # the umpire may want to go further back, or to correct something
        return undone + max(window, LEAST_PAUSE) <= clock
    if file.sent or not window or not (played or _waits(journal, sheet, file, ground, players)):
        return True
    if file.due:
        announced = journal.entries("dice_due", subject=subject_of(sheet))[-1]
        return file.due <= clock or (announced.turn < position.date and not played)
    if latest and not played:
        window = min(window, max(latest - now, LEAST_PAUSE))
    due = (now + window).replace(microsecond=0)
    journal.note("dice_due", {"battle": sheet.id, "ground": ground, "time": due}, subject=subject_of(sheet))
    return False


def _ground_and_played(
    journal: Journal, sheet: Sheet, file: BattleFile, players: Players, clock: Time
) -> tuple[str | None, bool]:
    """Why the battle goes to the dice, if it does, and whether its players may still finish it first."""
    if file.sent:
        return "sent", False
    ground = ground_for_dice(journal.position, sheet, file, players, clock)
    return ground, is_under_way(file, ground)


def _undone_at(journal: Journal, sheet: Sheet) -> Time | None:
    """When the umpire last went back, if that battle has had a result and no turn has been resolved since."""
    if not journal.entries("result", subject=subject_of(sheet)):
        return None
    last = journal.entries("undo", "rollback", *RESOLUTIONS)[-1]
    return None if last.kind in RESOLUTIONS else last.time


def _waits(journal: Journal, sheet: Sheet, file: BattleFile, ground: str, players: Players) -> bool:
    position = journal.position
    may_pick = (side for side in position.sides if side not in file.picks and players.leads(position, side))
    if ground == "unpicked" and any(picks_left(journal, side, sheet.date) > 0 for side in may_pick):
        return True
    return bool(awaited(position, sheet, file, players, preferences(journal)))
