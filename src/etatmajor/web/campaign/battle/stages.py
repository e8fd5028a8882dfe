"""Which stage a battle is in, and the one thing that its reader should do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from etatmajor.campaign import Sheet, quick_battle
from etatmajor.campaign.aftermath.clocks import answer_due, is_overdue, last_heard, may_call_from, unanswered_calls
from etatmajor.reports.campaign.setup import is_tabletop
from etatmajor.store import journal as journals
from etatmajor.store.club import claims, dice_battles
from etatmajor.store.club.files import handed_in
from etatmajor.web.campaign.battle.by_dice import dice_alert, dice_notes
from etatmajor.web.campaign.battle.results import claim_lines
from etatmajor.web.campaign.battle.turn_files import Status
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import say

SETTING_UP, PLAYING, ENDING, DICE = "setting up", "playing", "ending", "dice"


@dataclass(frozen=True)
class Step:
    title: str
    lines: Sequence[str] = ()
    actions: Sequence[str] = ()  # by name. Only those that the reader may use are shown
    waits: bool = False  # for someone else


class Progress:
    """How far an unsettled battle has come, as the reader knows it. `status` is that of its turn files."""

    def __init__(self, visit: Visit, sheet: Sheet, status: Status | None) -> None:
        self.visit, self.viewer, self.sheet, self.status = visit, visit.viewer, sheet, status
        self.file = self.viewer.battle_file(sheet)
        self.claim = claims.claim_for(self.viewer, sheet)
        self.runs = claims.runs_battle(self.viewer, sheet)

    @cached_property
    def stage(self) -> str:
        file = self.file
        if self.claim:
            return ENDING
        if file.due or not dice_battles.is_playable(self.viewer, self.sheet):
            return DICE
        if len(file.ceasefire) == 2 or (self.status and self.status.turn >= self.sheet.turns):
            return ENDING
        if self.status:  # the first files are for buying and deploying, which need the sheet
            return PLAYING if self.status.turn else SETTING_UP
        return PLAYING if file.under_way or file.ceasefire else SETTING_UP

    @cached_property
    def alone(self) -> bool:
        """The reader's side has no opponent, and plays against the game itself."""
        viewer = self.viewer
        return bool(viewer.own_side and (viewer.solo or dice_battles.has_no_opponent(viewer, self.sheet)))

    @property
    def host(self) -> str:
        return self.viewer.own_side if self.alone else quick_battle.host(self.viewer.now, self.sheet)

    @cached_property
    def _enemy(self) -> str:
        return next(side for side in self.viewer.now.sides if side != self.viewer.own_side)

    @property
    def may_call(self) -> bool:
        is_late = may_call_from(self.file, self._enemy, self.viewer.now.settings) <= journals.now()
        return (
            is_late
            and not self.alone
            and self._enemy not in unanswered_calls(self.file)
            and not (self.status and self.status.your_move)
        )

    def next_step(self) -> Step | None:
        """None if the turn files say it."""
        if self.viewer.ended:
            return Step(say("The campaign ended before this battle did"), waits=True)
        if self.claim:
            return self._answer(self.claim)
        if self.stage == DICE:
            return self._dice()
        urgent = (self._for_the_umpire() if self.viewer.umpires_all else None) or (self.runs and self._clocks())
        return urgent or self._offer_of_dice() or (self._play() if self.runs else self._watch())

    def _answer(self, claim: claims.Claim) -> Step:
        viewer, lines = self.viewer, claim_lines(self.visit, self.sheet, claim)
        if viewer.umpires_all and (claim.disputed or not viewer.own_side):
            title = say("The result is disputed") if claim.disputed else say("A result is waiting to be confirmed")
            return Step(title, lines, ["settle"], waits=not claim.disputed)
        speaks = claims.speaks_for_side(viewer, self.sheet, claim)
        if claim.disputed:
            actions = ["report", "confirm", "dispute"]
            return Step(say("The result is disputed"), lines, actions, not speaks or viewer.has_neutral_umpire)
        if claim.side == viewer.own_side:
            return Step(say("Waiting for your opponent"), lines, ["report"], waits=True)
        if speaks:
            return Step(say("Is this result right?"), lines, ["confirm", "dispute"])
        title = say("Waiting for your staff") if claim.for_staff else say("Waiting for your commander")
        return Step(title, lines, ["choices", "dispute"], waits=True)

    def _dice(self) -> Step:
        alert, lines = dice_alert(self.visit, self.sheet), dice_notes(self.visit, self.sheet)
        actions = ["pick", "no-pick", "choices"] if self.file.ground == "unpicked" else ["choices", "pick"]
        if self.viewer.solo:
            lines = lines or [say("It is rolled with the others, unless you keep it.")]
            actions = ["choices", "pick"]
        actions += ["computer", "roll"]
        return Step(alert or say("The dice will settle this battle"), lines, actions, waits=not alert)

    def _offer_of_dice(self) -> Step | None:
        alert = dice_alert(self.visit, self.sheet)
        return Step(alert, actions=["pick", "no-pick", "dice"]) if alert else None

    def _for_the_umpire(self) -> Step | None:
        settings, side = self.viewer.now.settings, self.visit.words.side
        if is_overdue(self.file, settings, journals.now()):
            return Step(say("A side has not answered in time"), actions=["abandon", "settle"])
        if silent := [each for each in unanswered_calls(self.file) if not answer_due(self.file, each, settings)]:
            lines = [say("{side} has been silent for too long (C21).", side=side(each)) for each in silent]
            return Step(say("The umpire has been called"), lines, ["step-in"])
        if len(handed_in.handed_in_by(self.viewer, self.sheet)) == 2:
            line = say("Open them in the game, and copy the points lost.")
            return Step(say("Both sides have handed in their files"), [line], ["settle"])
        return None

    def _clocks(self) -> Step | None:
        """C21."""
        viewer, offers = self.viewer, self.file.ceasefire
        if self.alone:
            return None
        if due := answer_due(self.file, viewer.own_side, viewer.now.settings):
            line = say("Answer by {time}, or the battle is abandoned (C21).", time=self.visit.time(due))
            return Step(say("The umpire asks whether you are still playing"), [line], ["alive"])
        if viewer.own_side in handed_in.handed_in_by(viewer, self.sheet):
            line = say("The umpire enters the result once both sides have handed theirs in.")
            return Step(say("The umpire has your last file"), [line], ["choices", "report"], waits=True)
        if len(offers) == 2:
            return Step(say("The ceasefire is agreed"), [self._how_to_end()], self._endings())
        if self._enemy in offers:
            return Step(say("Your opponent offers a ceasefire"), [say("Accept it, or just play on.")], ["ceasefire"])
        if self.may_call and (self.stage != SETTING_UP or self.host != viewer.own_side):
            line = say("The last sign of life was on {time}.", time=self.visit.time(last_heard(self.file, self._enemy)))
            return Step(say("Your opponent is silent"), [line], ["call", "report"])
        return None

    def _hands_in(self) -> bool:
        """C20: the game stops short of its final screen, which the umpire reads."""
        return self.sheet.setup_turns > self.sheet.turns

    def _endings(self) -> list[str]:
        return ["file", "report"] if self._hands_in() else ["report"]

    def _how_to_end(self) -> str:
        if self._hands_in():
            return say("Hand in your last file and password for the umpire to read, or report a result yourself.")
        return say("Report who won, and the points that each side lost.")

    def _play(self) -> Step | None:
        viewer, table = self.viewer, is_tabletop(self.sheet)
        if self.alone:
            line = (
                say("Set it up on your table from the sheet below, and play it. Then report the result here.")
                if table
                else say(
                    "To play it, set up a quick battle from this sheet against that game's own computer opponent. "
                    "Then report the result here."
                )
            )
            return Step(say("This battle is yours to play"), [line], ["report", "table"])
        if self.stage == ENDING:
            return Step(say("The last turn has come"), [self._how_to_end()], self._endings())
        if not viewer.commands(self.sheet):
            return self._watch()
        if self.status:
            return None
        if self.stage == SETTING_UP:
            return self._set_up()
        line = say("Play it to turn {turns}.", turns=self.sheet.turns)
        return Step(
            say("The game is under way"), [f"{line} {self._how_to_end()}"], [*self._endings(), "alive", "table"]
        )

    def _set_up(self) -> Step:
        if is_tabletop(self.sheet):
            line = say("Agree on a day with your opponent, and choose your army from the sheet below.")
            return Step(say("Arrange the game"), [line], ["talk", "report", "table", "alive"])
        if self.host == self.viewer.own_side:
            line = say("Create it from the sheet below. Then send the first file here, or play it live.")
            return Step(say("You host this game"), [line], ["first-file", "talk", "report", "table"])
        line = say("Read the sheet below, to know what you may buy. You will be told when the first file comes.")
        return Step(say("Your opponent sets the game up"), [line], ["talk", "report", "table"], waits=True)

    def _watch(self) -> Step | None:
        """For those who do not command."""
        actions = ["settle", "table"] if self.viewer.umpires_all else ["choices"]
        if self.stage == SETTING_UP:
            return Step(say("The commanders are setting the game up"), actions=actions, waits=True)
        if self.stage == ENDING:
            return Step(say("The game is ending"), actions=actions, waits=not self.viewer.umpires_all)
        return None if self.status else Step(say("The game is under way"), actions=actions, waits=True)


def stage_names(by_dice: bool) -> dict[str, str]:
    if by_dice:
        return {DICE: say("Choices before the roll"), ENDING: say("The roll, and its result")}
    return {SETTING_UP: say("Setting up"), PLAYING: say("Playing"), ENDING: say("Ending")}
