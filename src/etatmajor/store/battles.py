"""A battle from its sheet to its result. What its players say is kept as notes, which no undo takes back."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from etatmajor.campaign import Outcome, Position, Result, Sheet, settle, view
from etatmajor.campaign.aftermath.choices import Lapse, settle_with_choices
from etatmajor.campaign.aftermath.clocks import is_overdue, may_call_from
from etatmajor.campaign.aftermath.dice_policy import force, has_chosen
from etatmajor.campaign.aftermath.result_checks import check_choices, find_battle
from etatmajor.campaign.model.keys import battle_subject, side_of
from etatmajor.campaign.model.records import BattleFile, Roll
from etatmajor.campaign.model.standings import after_outcome
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.core import Dice, Message, Problem, RandomDice, argument_hint, refusal, refuse
from etatmajor.store import journal as journals
from etatmajor.store.ending import end_if_finished
from etatmajor.store.history import in_lineage
from etatmajor.store.journal import Journal
from etatmajor.store.journal.dice import KeptDice, current_hashes, known_secrets, rolled_by_hand
from etatmajor.store.journal.entry import RESOLUTIONS, Entry
from etatmajor.store.orders import flag_change


def subject_of(sheet: Sheet) -> str:
    return battle_subject(sheet.date, sheet.id)


def sheet_of(journal: Journal, battle: str) -> Sheet:
    return find_battle(journal.position, battle).sheet


def unsent_sheet(journal: Journal, battle: str) -> Sheet:
    """C30: once a battle has gone to the dice, nothing but they can settle it, and no choice is left."""
    sheet = sheet_of(journal, battle)
    if journal.entries("to_dice", subject=subject_of(sheet)):
        raise refusal(Message("it has gone to the dice for good, so it can only be settled by them"), sheet.id, "C30")
    return sheet


def battle_file(journal: Journal, sheet: Sheet, side: str | None = None) -> BattleFile:
    """A battle's clocks and choices, less those of that side's enemy."""
    began = journal.entries(*RESOLUTIONS, turn=sheet.date) or [journal.entry(1)]
    file = BattleFile(began[-1].time)
    for entry in journal.entries(subject=subject_of(sheet)):
        if side is None or side in entry.audience:
            file = _filed(file, entry)
    fighters = {key for each in sheet.forces for key in sheet.keys(each)}  # the umpire may have changed the forces
    return replace(
        file,
        retreats={key: to for key, to in file.retreats.items() if key in fighters},
        hold=tuple(key for key in file.hold if key in fighters),
        pursue=tuple(key for key in file.pursue if key in fighters),
    )


def _filed(file: BattleFile, entry: Entry) -> BattleFile:
    facts, side = entry.facts, entry.facts.get("side", "")
    heard = {**file.heard, side: entry.time}
    match entry.kind:
        case "alive":
            return replace(file, heard=heard, under_way=True)
        case "call":
            return replace(file, heard=heard, called={**file.called, facts["silent"]: entry.time})
        case "step_in":
            return replace(file, stepped_in={**file.stepped_in, side: entry.time})
        case "ceasefire":
            others = tuple(each for each in file.ceasefire if each != side)
            return replace(file, heard=heard, ceasefire=others + (side,) * facts["offered"])
        case "choices":  # a side's latest choices replace its earlier ones
            retreats = {key: to for key, to in file.retreats.items() if not key.startswith(f"{side}/")}
            hold = tuple(key for key in file.hold if not key.startswith(f"{side}/"))
            return replace(file, retreats=retreats | facts["retreats"], hold=(*hold, *facts["hold"]))
        case "pursuit":
            return replace(file, pursue=(*file.pursue, *facts["formations"]))
    return _filed_for_dice(file, entry)


def _filed_for_dice(file: BattleFile, entry: Entry) -> BattleFile:
    """What the policy of C30 looks at."""
    facts, side = entry.facts, entry.facts.get("side", "")
    match entry.kind:
        case "claim":  # the game has been played, so the loser cannot take up an old offer
            return replace(file, claimed=True, offers=())
        case "dispute":
            return replace(file, disputed=True)
        case "result":  # which has been undone
            return replace(file, claimed=False, disputed=False, ground=None, due=None)
        case "dice_offer":
            others = tuple(each for each in file.offers if each != side)
            return replace(file, offers=others + (side,) * facts["offered"])
        case "pick":
            return replace(file, picks={**file.picks, side: facts["picked"]})
        case "answered":
            answer = "computer" if facts["computer"] else "own"
            return replace(file, answers={**file.answers, **dict.fromkeys(facts["formations"], answer)})
        case "dice_due" if entry.time > file.begun:  # a turn that is resolved again gives its players their time again
            return replace(
                file, ground=facts["ground"], due=facts["time"] and datetime.datetime.fromisoformat(facts["time"])
            )
        case "to_dice":
            return replace(file, sent=True)
    return file


def note_battle(
    journal: Journal, sheet: Sheet, kind: str, side: str, secret: bool = False, reason: str = "", **facts: Any
) -> None:
    facts |= {"battle": sheet.id, "side": side}
    journal.note(kind, facts, [side] if secret else None, subject=subject_of(sheet), reason=reason)


def sign_of_life(journal: Journal, battle: str, side: str) -> None:
    """C21: that side has played or answered, which stops the clock against it."""
    note_battle(journal, sheet_of(journal, battle), "alive", side)


def call_umpire(journal: Journal, battle: str, side: str) -> None:
    """C21: that side has waited a week for its opponent."""
    sheet, silent = sheet_of(journal, battle), journal.position.enemy_of(side)
    allowed = may_call_from(battle_file(journal, sheet), silent, journal.position.settings)
    if journals.now() < allowed:
        cause = Message("the umpire can be called from {time}", time=(allowed.date(), f"{allowed:%H:%M} UTC"))
        raise refusal(cause, sheet.id, "C21")
    note_battle(journal, sheet, "call", side, silent=silent)


def step_in(journal: Journal, battle: str, silent: str, reason: str = "") -> None:
    """C21: the umpire asks the silent side to answer, which starts its clock."""
    note_battle(journal, sheet_of(journal, battle), "step_in", silent, reason=reason)


def offer_ceasefire(journal: Journal, battle: str, side: str, *, offered: bool = True) -> None:
    """C21: it is agreed once both sides offer it. The result is then entered as usual."""
    note_battle(journal, sheet_of(journal, battle), "ceasefire", side, offered=offered)


def choose(journal: Journal, battle: str, side: str, retreats: Mapping[str, str], hold: Sequence[str]) -> None:
    """Where a side's formations go unless it wins, and which of them hold on if it loses."""
    sheet = unsent_sheet(journal, battle)
    check_own_fighters(sheet, side, [*retreats, *hold])
    check_choices(journal.position, find_battle(journal.position, battle), retreats, hold)
    note_battle(journal, sheet, "choices", side, secret=True, retreats=retreats, hold=hold)


def change_choices(
    journal: Journal, battle: str, side: str, changed: Collection[str], retreats: Mapping[str, str], hold: Sequence[str]
) -> None:
    """As `choose`, but the side's formations that are not among the `changed` keep their choices."""
    file = battle_file(journal, sheet_of(journal, battle), side)
    kept = {key: to for key, to in file.retreats.items() if key not in changed}
    choose(journal, battle, side, {**kept, **retreats}, [*(key for key in file.hold if key not in changed), *hold])


def declare_pursuit(journal: Journal, battle: str, side: str, formations: Sequence[str]) -> None:
    """C23. It cannot be taken back, and its die comes from the secret of the turn in which it is first declared."""
    sheet = unsent_sheet(journal, battle)
    check_own_fighters(sheet, side, formations)
    new = [key for key in dict.fromkeys(formations) if key not in battle_file(journal, sheet).pursue]
    if not new:
        return
    secret = _pursuit_secret(journal, sheet, side)
    if secret and _die_is_known(journal, sheet, side, secret):
        raise refusal(Message("the die of this pursuit may be known already, so no one can join it"), sheet.id, "C23")
    secret = secret or current_hashes(journal, journal.position.date)[side]
    note_battle(journal, sheet, "pursuit", side, secret=True, formations=new, hash=secret)
    if _die_is_known(journal, sheet, side, secret):  # a turn that was resolved, then reopened
        flag_change(journal, side)


def check_own_fighters(sheet: Sheet, side: str, keys: Sequence[str]) -> None:
    cause = Message("it does not fight for {side} in battle {battle}", side=side, battle=sheet.id)
    refuse([Problem(cause, key) for key in keys if key not in sheet.keys(side)])


def _pursuit_secret(journal: Journal, sheet: Sheet, side: str) -> str | None:
    declared = journal.entries("pursuit", subject=subject_of(sheet))
    return next((entry.facts["hash"] for entry in declared if entry.facts["side"] == side), None)


def _die_is_known(journal: Journal, sheet: Sheet, side: str, secret: str) -> bool:
    rolled = any(
        roll.side == side for entry in journal.entries("result", subject=subject_of(sheet)) for roll in entry.rolls
    )
    return rolled or any(each.hash == secret and each.value for each in known_secrets(journal, side))


def enter_result(
    journal: Journal, result: Result, *, dice: Dice | None = None, reason: str = "", first: Sequence[str] = ()
) -> Outcome:
    """Settle a battle, with the choices of its sides and of the computer, and any that the result adds."""
    sheet = unsent_sheet(journal, result.battle)
    file = battle_file(journal, sheet)
    if result.abandoned and not reason.strip() and not is_overdue(file, journal.position.settings, journals.now()):
        hint = argument_hint("reason")
        raise refusal(
            Message("no clock has run out, so give a reason{hint}, such as a known defection", hint=hint), rule="C21"
        )
    previewed, lapsed = _previewed(journal, result, file, first)  # no refusal depends on the die
    result = previewed.result or result
    kept: KeptDice | None = None
    if result.winner and result.pursue:
        declare_pursuit(journal, sheet.id, result.winner, result.pursue)
        secret = _pursuit_secret(journal, sheet, result.winner) or ""
        earlier = rolled_by_hand(journal.entries("result", subject=subject_of(sheet)))
        kept = KeptDice(journal, {result.winner: secret}, dice, earlier)
    outcome = settle(journal.position, result, dice=kept, first=first)
    for lapse in (lapse for lapse in lapsed if not lapse.moot):
        side = side_of(lapse.formation)
        note_battle(journal, sheet, "lapsed", side, True, formation=lapse.formation, under=lapse.rule)
    record_result(journal, outcome, kept.rolls if kept else (), reason, first)
    return outcome


def record_result(
    journal: Journal, outcome: Outcome, rolls: Sequence[Roll], reason: str, first: Sequence[str], **facts: Any
) -> None:
    """The step that settles a battle, whether it was played or rolled."""
    result, sheet = outcome.result, outcome.settled
    assert result is not None
    assert sheet is not None
    journal.step(
        "result",
        replace(journal.state, position=outcome.position, books=after_outcome(journal.state.books, outcome)),
        {"battle": sheet.id, "side": result.winner, "abandoned": result.abandoned, **facts},
        outcome=outcome,
        subject=subject_of(sheet),
        input={"result": result, "first": first},
        rolls=rolls,
        reason=reason,
    )
    end_if_finished(journal)


def preview_result(journal: Journal, result: Result, *, first: Sequence[str] = ()) -> Outcome:
    """What `enter_result` would give. The die of a pursuit is a dummy."""
    return _previewed(journal, result, battle_file(journal, unsent_sheet(journal, result.battle)), first)[0]


def _previewed(journal: Journal, result: Result, file: BattleFile, first: Sequence[str]) -> tuple[Outcome, list[Lapse]]:
    position, sheet = journal.position, sheet_of(journal, result.battle)
    retreats, hold, pursue = dict(file.retreats), file.hold, file.pursue
    for side in position.sides:
        advised = computer_choices(position, sheet, side, _left_to_computer(position, sheet, side, file))
        secret = advised.pursue and _pursuit_secret(journal, sheet, side)
        retreats, hold = retreats | dict(advised.retreats), hold + advised.hold
        if not (secret and _die_is_known(journal, sheet, side, secret)):  # else it is too late to join
            pursue += advised.pursue
    ahead = Result(result.battle, retreats=retreats, hold=hold, pursue=pursue)
    return settle_with_choices(position, result, ahead, dice=RandomDice("preview"), first=first)


def _left_to_computer(position: Position, sheet: Sheet, side: str, file: BattleFile) -> list[str]:
    """In a battle that people have played."""
    return [
        each.key
        for each in force(position, sheet, side)
        if not has_chosen(file, each.key) and computer_plays(each, position.settings)
    ]


def computer_choices(position: Position, sheet: Sheet, side: str, keys: Collection[str]) -> Result:
    """Its retreats, holds and pursuits for some formations of a side. It is not told how the battle ends."""
    from etatmajor.computer.after_battle import choose

    if not keys:
        return Result(sheet.id)
    steadfast = [key for key in find_battle(position, sheet.id).steadfast if key in sheet.keys(side)]
    advised = choose(view(position, side), sheet.id, steadfast)
    return Result(
        sheet.id,
        retreats={key: to for key, to in advised.retreats.items() if key in keys},
        hold=tuple(key for key in advised.hold if key in keys),
        pursue=tuple(key for key in advised.pursue if key in keys),
    )


def last_result(journal: Journal, battle: str) -> Entry | None:
    """The result in force of the latest battle with that id, if it has one."""
    return next((step for step in reversed(in_lineage(journal, "result")) if step.facts["battle"] == battle), None)


def settled_outcome(journal: Journal, battle: str) -> Outcome | None:
    return journal.outcome_of(step) if (step := last_result(journal, battle)) else None
