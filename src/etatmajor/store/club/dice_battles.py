"""C30 on the site: who takes part in a battle by dice, and what each may see and say."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from typing import Any

from etatmajor.campaign import Formation, Odds, Sheet, View, advice, odds
from etatmajor.campaign.aftermath import dice_policy
from etatmajor.campaign.aftermath.dice_policy import (
    STILL_PLAYABLE,
    Players,
    ground_for_dice,
    may_be_played,
    unplayed_sides,
)
from etatmajor.campaign.model.records import Time
from etatmajor.core import Message, Problem, refusal, refuse
from etatmajor.reports.campaign import view_json
from etatmajor.reports.language import Language
from etatmajor.store import by_dice, due_battles
from etatmajor.store import journal as journals
from etatmajor.store.battles import battle_file, change_choices, declare_pursuit, settled_outcome, sheet_of
from etatmajor.store.club.models import Seat, SoloGame
from etatmajor.store.club.schedule import deadlines
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.journal import Journal


def players_of(journal: Journal) -> Players:
    return _players(journal, list(Seat.objects.filter(campaign=journal.rows.campaign)))


def players_seen_by(viewer: Viewer) -> Players:
    """The same, with one query for a whole page."""
    return _players(viewer._journal, viewer._seats)


def _players(journal: Journal, seats: Sequence[Seat]) -> Players:
    """If no player has an account, they play on a forum, and every named officer counts."""
    playing = [seat for seat in seats if seat.side]
    return Players(
        seated={f"{seat.side}/{seat.officer}" for seat in playing} if playing else None,
        staffs={seat.side for seat in playing if seat.role != "officer"},
        handed_over={side for side, each in journal.state.books.directives.items() if each.whole_side},
        unattended=len(playing) == len(seats),
        alone=len(seats) == 1,
    )


def roll_due(journal: Journal, at_once: bool = False, clock: Time | None = None, hurried: bool = False) -> None:
    """Choices close halfway to the deadline, so that its fighters can still get orders."""
    if not journal.position.battles or not journal.position.settings.by_dice:
        return
    schedule = deadlines.schedule_of(journal)
    if not at_once and (schedule.paused or SoloGame.objects.filter(campaign=schedule.campaign_id).exists()):
        return
    deadline, now = deadlines.closes(schedule), journals.now()
    latest = now + (deadline - now) / 2 if deadline and deadline > now else None
    players = players_of(journal)
    # The journal must not name the player whose secret choice was the last that a roll waited for.
    with nullcontext() if at_once else journal.signed(deadlines.AUTHOR):
        due_battles.roll_due_battles(
            journal, at_once=at_once, players=players, latest=latest, clock=clock, hurried=hurried
        )
    ask_for_orders(journal)


def is_roll_coming(viewer: Viewer) -> bool:
    """This player and all the others are ready, so a battle that is left to the dice will be rolled within seconds."""
    journal, schedule = viewer._journal, viewer.schedule
    if not (viewer.is_ready and schedule.early and journal.position.settings.by_dice) or schedule.paused:
        return False
    return deadlines.everyone_is_ready(journal) and due_battles.can_be_hurried(journal, players_seen_by(viewer))


def ask_for_orders(journal: Journal) -> None:
    """A player is no longer ready, if a roll or an awaited result has just given one of his or her formations back."""
    position, waits = journal.position, journal.position.settings.wait_for_battles
    results = [entry for entry in journal.written if entry.kind == "result" and (waits or entry.facts.get("by_dice"))]
    sheets = [sheet for entry in results if (sheet := journal.outcome_of(entry).settled)]
    if not sheets:
        return
    players = players_of(journal)
    for key in (key for sheet in sheets for side in position.sides for key in sheet.keys(side)):
        if not (freed := position.formations.get(key)) or not position.takes_orders(freed):
            continue
        seats = Seat.objects.filter(campaign=journal.rows.campaign, side=freed.side)
        if players.plays(freed, position.settings):
            seats.filter(officer=freed.officer).update(ready_for=None)
        elif players.answers_for(freed, position.settings):
            seats.exclude(role="officer").update(ready_for=None)


def is_playable(viewer: Viewer, sheet: Sheet) -> bool:
    """False if the policy leaves that battle to the dice alone, so that no one can report a result for it."""
    journal, file = viewer._journal, battle_file(viewer._journal, sheet)
    if file.sent or not journal.position.settings.by_dice:
        return not file.sent
    return may_be_played(file, ground_for_dice(journal.position, sheet, file, players_seen_by(viewer), journals.now()))


def has_no_opponent(viewer: Viewer, sheet: Sheet) -> bool:
    """No one could confirm the reader's result, so his or her word settles the battle."""
    journal = viewer._journal
    position, enemy = journal.position, journal.position.enemy_of(viewer.own_side)
    if not position.settings.by_dice:
        return False
    players = players_seen_by(viewer)
    return enemy in unplayed_sides(position, sheet, players) and not (
        enemy in players.staffs and players.leads(position, enemy)
    )


def odds_for(viewer: Viewer, sheet: Sheet) -> Odds | None:
    """Exact for those who get the whole sheet (C27), and otherwise an estimate. A spectator gets none."""
    if not viewer.sees_history:
        return None
    if viewer.side is None or viewer.commands(sheet):
        return odds(viewer._journal.position, sheet.id)
    return advice.estimated_odds(viewer.now, sheet.id)


def preview(viewer: Viewer, battle: str) -> View:
    viewer.require_sight(None)
    return viewer.sees(by_dice.preview_by_dice(viewer._journal, battle))


def awaited(viewer: Viewer, sheet: Sheet) -> list[Formation]:
    """The formations that the reader sees, and whose choices a roll would wait for."""
    journal, whole = viewer._journal, sheet_of(viewer._journal, sheet.id)
    found = dice_policy.awaited(
        journal.position, whole, viewer.battle_file(sheet), players_seen_by(viewer), viewer.read(by_dice.preferences)
    )
    return [formation for formation in found if formation.key in viewer.now.formations]


def decides_for(viewer: Viewer, sheet: Sheet) -> list[Formation]:
    """Those of the reader's fighters that have no other player. The staff must not hurry an officer's choices."""
    players, settings = players_seen_by(viewer), viewer.now.settings
    fighters = (each for each in viewer.fighters(sheet) if not each.territorial)
    return [each for each in fighters if viewer.owns(each) or not players.plays(each, settings)]


def finish_choices(viewer: Viewer, sheet: Sheet, formations: Iterable[Formation], *, computer: bool) -> None:
    keys = [formation.key for formation in formations]
    viewer.do(by_dice.finish_choices, sheet.id, viewer.own_side, keys, computer=computer)


def give_choices(
    viewer: Viewer,
    sheet: Sheet,
    retreats: Mapping[int, str],
    hold: Sequence[int],
    pursue: Sequence[int],
    computer: bool,
) -> None:
    """All the reader's choices at once, by formations' numbers. They replace the earlier ones, but for pursuits."""
    side, allowed = viewer.own_side, {each.number: each for each in viewer.fighters(sheet) if not each.territorial}
    named = dict.fromkeys([*retreats, *hold, *pursue])
    cause = Message("you do not decide for it in battle {battle}", battle=sheet.id)
    refuse([Problem(cause, f"{side}/{number}") for number in named if number not in allowed])
    if not allowed:
        raise refusal(Message("you have no formation in this battle"), sheet.id)
    own, others = [allowed[n] for n in named], [f for f in decides_for(viewer, sheet) if f.number not in named]
    to = {allowed[number].key: region for number, region in retreats.items()}
    viewer.do(change_choices, sheet.id, side, [f.key for f in own + others], to, [allowed[n].key for n in hold])
    viewer.do(declare_pursuit, sheet.id, side, [allowed[number].key for number in pursue])
    finish_choices(viewer, sheet, own, computer=False)
    finish_choices(viewer, sheet, others, computer=computer)


def as_json(viewer: Viewer, battle: str, language: Language) -> dict[str, Any]:
    """How a battle stands or, once it is settled, the reader's rulings."""
    if all(each.id != battle for each in viewer.now.battles) and (outcome := settled_outcome(viewer._journal, battle)):
        assert outcome.result
        rulings = view_json(viewer.sees(outcome), language=language)["rulings"]
        return {"battle": battle, "status": "settled", "winner": outcome.result.winner, "rulings": rulings}
    sheet = viewer.sheet(battle)
    file, found = viewer.battle_file(sheet), odds_for(viewer, sheet)
    return {
        "battle": battle,
        "status": "due" if file.due or file.sent else "open",
        "odds": found and asdict(found),
        "due": file.due,
        "ground": file.ground,
        "offers": list(file.offers),
        "picks": dict(file.picks),
        "awaited": [formation.key for formation in awaited(viewer, sheet)],
        "choices": {"retreats": dict(file.retreats), "hold": list(file.hold), "pursue": list(file.pursue)},
    }


def offer(viewer: Viewer, sheet: Sheet, offered: bool) -> None:
    if not (viewer.is_staff or viewer.commands(sheet)):
        raise refusal(Message("only the force's commander or its staff can do this"), sheet.id)
    viewer.do(due_battles.offer_dice, sheet.id, viewer.own_side, offered=offered)


def may_pick(viewer: Viewer, sheet: Sheet) -> bool:
    """The staff picks. On a side that has none, each commander does."""
    if "unpicked" not in viewer.now.settings.by_dice or not viewer.own_side or viewer.ended:
        return False
    journal, file = viewer._journal, battle_file(viewer._journal, sheet)
    if due_battles.is_pick_spent(file, viewer.own_side):
        return False
    players = players_seen_by(viewer)
    ground = ground_for_dice(journal.position, sheet, file, players, journals.now())
    if file.sent or ground not in (None, "unpicked", *STILL_PLAYABLE):
        return False
    return viewer.is_staff or (viewer.commands(sheet) and viewer.own_side not in players.staffs)


def picks_left(viewer: Viewer, sheet: Sheet) -> int:
    return due_battles.picks_left(viewer._journal, viewer.own_side, sheet.date)


def pick(viewer: Viewer, picks: Mapping[str, bool]) -> None:
    """By battle. Those that are given up come first, to make room for the others."""
    for battle in sorted(picks, key=picks.__getitem__):
        if not may_pick(viewer, viewer.sheet(battle)):
            raise refusal(Message("you cannot pick this battle"), battle, "C30")
        viewer.do(due_battles.pick_battle, battle, viewer.own_side, picked=picks[battle])


def preference(viewer: Viewer) -> str:
    """An officer's is for his or her own formations, and the staff's for all those of the side that have none."""
    assert viewer.seat
    known, side = by_dice.preferences(viewer._journal, viewer.own_side), viewer.own_side
    own = None if viewer.is_staff else known.get(f"{side}/{viewer.seat.officer}")
    return own or known.get(side, "ask")


def prefer(viewer: Viewer, preferred: str) -> None:
    assert viewer.seat
    viewer.do(by_dice.set_preference, viewer.own_side, None if viewer.is_staff else viewer.seat.officer, preferred)
