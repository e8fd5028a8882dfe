"""C30 in a stored campaign: sending a battle to the dice, which is for good, and settling it by them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from etatmajor.campaign import Outcome, Result, Sheet
from etatmajor.campaign.aftermath import by_dice as rules
from etatmajor.campaign.aftermath.dice_policy import PREFERENCES, force, has_chosen, preference_of
from etatmajor.campaign.aftermath.result_checks import check_choices, check_fighters, find_battle
from etatmajor.campaign.editing.books import find_officer
from etatmajor.campaign.model.records import Roll
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.core import Dice, Message, RandomDice, argument_hint, refusal, with_hint
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.store.battles import (
    battle_file,
    change_choices,
    check_own_fighters,
    computer_choices,
    note_battle,
    record_result,
    sheet_of,
    subject_of,
    unsent_sheet,
)
from etatmajor.store.journal import Journal
from etatmajor.store.journal.dice import KeptDice, rolled_by_hand, unheld_hashes
from etatmajor.store.journal.entry import Entry


def finish_choices(journal: Journal, battle: str, side: str, formations: Sequence[str], *, computer: bool) -> None:
    """The roll need not wait for these formations. They keep to the choices given, or leave them to the computer."""
    sheet = unsent_sheet(journal, battle)
    check_own_fighters(sheet, side, formations)
    file = battle_file(journal, sheet, side)
    if computer and any(key in file.retreats or key in file.hold for key in formations):
        change_choices(journal, battle, side, formations, {}, ())
    if new := [key for key in formations if file.answers.get(key) != ("computer" if computer else "own")]:
        note_battle(journal, sheet, "answered", side, secret=True, formations=new, computer=computer)


def set_preference(journal: Journal, side: str, officer: str | None, preference: str) -> None:
    """What an officer's formations do when they are given no choices. With no officer, it is the whole side's."""
    if preference not in PREFERENCES:
        raise refusal(with_hint(Message("unknown value {value}", value=preference), preference, PREFERENCES))
    found = find_officer(journal.state.books, side, officer) if officer else None
    if officer and not found:
        names = [each.name for each in journal.state.books.officers.values() if each.side == side]
        raise refusal(with_hint(Message("unknown value {value}", value=officer), officer, names), side)
    key = found.key if found else None
    if preferences(journal, side).get(key or side) != preference:
        journal.note("preference", {"side": side, "officer": key, "preference": preference}, [side])


def preferences(journal: Journal, side: str | None = None) -> dict[str, str]:
    """By officer's key, and the staff's by the name of its side."""
    told = (entry.facts for entry in journal.entries("preference") if side is None or side in entry.audience)
    return {facts["officer"] or facts["side"]: facts["preference"] for facts in told}


def settle_by_dice(
    journal: Journal,
    battle: str | Result,
    *,
    dice: Dice | None = None,
    reason: str = "",
    first: Sequence[str] = (),
) -> Outcome:
    """Roll for a battle and settle it. A `Result` in place of its id adds retreats, holds and pursuits.

    After an undo it has the same choices and the same dice. Give `dice` only for rolls made by hand.
    """
    choices, sheet = _choices(journal, battle)
    subject, sent = subject_of(sheet), _sent(journal, sheet)
    hashes = sent.facts["hashes"] if sent else unheld_hashes(journal)
    attempts = journal.entries("result", subject=subject)
    kept = _BattleDice(journal, sheet, hashes, dice, rolled_by_hand(attempts))
    outcome = rules.settle_by_dice(journal.position, choices, dice=kept, first=first)
    _check_same_dice(kept.rolls, [entry for entry in attempts if entry.facts.get("by_dice")], reason)
    if not sent:
        facts = {"battle": sheet.id, "begun": sheet.date, "hashes": hashes}
        journal.note("to_dice", facts, subject=subject, input={"choices": choices})
    by_hand = any(roll.secret is None for roll in kept.rolls)
    record_result(journal, outcome, kept.rolls, reason, first, by_dice=True, by_hand=by_hand, begun=sheet.date)
    return outcome


def preview_by_dice(journal: Journal, battle: str | Result, *, first: Sequence[str] = ()) -> Outcome:
    """One thing that `settle_by_dice` could give. The dice are dummies."""
    return rules.settle_by_dice(journal.position, _choices(journal, battle)[0], dice=RandomDice("preview"), first=first)


def _sent(journal: Journal, sheet: Sheet) -> Entry | None:
    return next(iter(journal.entries("to_dice", subject=subject_of(sheet))), None)


def _choices(journal: Journal, battle: str | Result) -> tuple[Result, Sheet]:
    given = Result(battle) if isinstance(battle, str) else battle
    position, sheet = journal.position, sheet_of(journal, given.battle)
    if given.winner or given.abandoned or given.lost:
        raise refusal(Message("the dice decide the winner and the losses"), sheet.id, "C30")
    fought = find_battle(position, sheet.id)
    check_fighters(fought, [*given.retreats, *given.hold, *given.pursue])
    check_choices(position, fought, given.retreats, [key for key in given.hold if key in given.retreats])
    if sent := _sent(journal, sheet):
        choices = CAMPAIGN.load(Result, sent.input["choices"])
        if _added(choices, given) != _added(choices, Result(sheet.id)):
            raise refusal(
                Message("it has gone to the dice, which fixed its retreats, holds and pursuits"), sheet.id, "C30"
            )
    else:
        file = battle_file(journal, sheet)
        choices = _added(Result(sheet.id, retreats=file.retreats, hold=file.hold, pursue=file.pursue), given)
        own = {key for key in fought.precedence if has_chosen(file, key) and file.answers.get(key) != "computer"}
        own |= {*choices.retreats, *choices.hold, *given.pursue}
        for side in position.sides:
            choices = _added(choices, _left_open(journal, sheet, side, own, file.answers))
    # The umpire may have changed the forces since, by going back.
    fighters, borders = fought.precedence, position.map.regions[sheet.region].borders
    return Result(
        sheet.id,
        retreats={key: to for key, to in choices.retreats.items() if key in fighters and to in borders},
        hold=tuple(key for key in choices.hold if key in fighters),
        pursue=tuple(key for key in choices.pursue if key in fighters),
    ), sheet


def _added(choices: Result, more: Result) -> Result:
    """A retreat or a hold replaces the formation's earlier one. A pursuit is never taken back."""
    kept = {key: to for key, to in choices.retreats.items() if key not in more.hold}
    return replace(
        choices,
        retreats=kept | dict(more.retreats),
        hold=tuple(sorted({*choices.hold, *more.hold} - set(more.retreats))),
        pursue=tuple(sorted({*choices.pursue, *more.pursue})),
    )


def _left_open(journal: Journal, sheet: Sheet, side: str, own: Collection[str], answers: Mapping[str, str]) -> Result:
    """The choices of a side's formations that were given none: by their officers' preferences, or the computer's."""
    position, preferred = journal.position, preferences(journal, side)
    settings, styles = position.settings, dict[str, str]()
    for formation in force(position, sheet, side):
        if formation.key in own or formation.territorial:
            continue
        style = preference_of(formation, preferred)
        handed_over = formation.key in answers or computer_plays(formation, settings)
        # With no policy, the computer takes no part unless it is asked to.
        styles[formation.key] = "computer" if handed_over or (style == "ask" and settings.by_dice) else style
    steadfast = find_battle(position, sheet.id).steadfast
    left, bold = ([key for key in styles if styles[key] == style] for style in ("computer", "bold"))
    advised = computer_choices(position, sheet, side, left)
    return replace(
        advised, hold=(*advised.hold, *(key for key in bold if key in steadfast)), pursue=(*advised.pursue, *bold)
    )


def _check_same_dice(rolls: Sequence[Roll], attempts: Sequence[Entry], reason: str) -> None:
    """Dice entered by hand may correct others entered by hand, with a reason, but never the campaign's own."""
    earlier = {roll.purpose: roll for entry in attempts for roll in entry.rolls}
    changed = [old for roll in rolls if (old := earlier.get(roll.purpose, roll)).value != roll.value]
    if any(old.secret for old in changed):
        raise refusal(Message("this battle's dice have been rolled, and an undo does not bring new ones"), rule="C30")
    if changed and not reason.strip():
        cause = Message("other dice were entered for this battle, so give a reason{hint}", hint=argument_hint("reason"))
        raise refusal(cause, rule="C30")


class _BattleDice(KeptDice):
    """Each side's die comes from its own secret, and that of a pursuit from the winner's."""

    def __init__(
        self,
        journal: Journal,
        sheet: Sheet,
        hashes: Mapping[str, str],
        by_hand: Dice | None,
        earlier: Mapping[str, int],
    ) -> None:
        super().__init__(journal, hashes, by_hand, earlier)
        self._battle = sheet.id
        self._sides = {rules.die_purpose(subject_of(sheet), side): side for side in hashes}

    def side_of(self, purpose: str) -> str:
        if purpose in self._sides:
            return self._sides[purpose]
        bonuses = rules.odds(self._journal.position, self._battle).bonuses
        return max(self.rolls, key=lambda roll: roll.value + bonuses[roll.side]).side
