"""C30 on a battle's page, and the pages for a staff's picks and a player's standing preference."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from etatmajor import store
from etatmajor.campaign import Sheet
from etatmajor.core import GivenDice
from etatmajor.core.names import upper_first
from etatmajor.formats.values import dice_rolls
from etatmajor.reports.campaign.by_dice import PREFERENCES, due_sentence, odds_caveat, odds_table, percent
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.sheets import sheet_title
from etatmajor.store.club import claims, dice_battles
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.battle.odds import force_name, odds_bar
from etatmajor.web.campaign.battle.results import Action
from etatmajor.web.campaign.battle.retreat_choices import RetreatChoices
from etatmajor.web.campaign.visit import ALL_SEEING, PLAYERS, Visit, campaign_page
from etatmajor.web.common.pages import (
    Data,
    choice_field,
    html,
    language,
    reason_field,
    say,
    text_field,
    tick_field,
    ticks_field,
)


def odds_card(visit: Visit, sheet: Sheet) -> dict[str, Any] | None:
    viewer, words = visit.viewer, visit.words
    odds = dice_battles.odds_for(viewer, sheet) if viewer.now.settings.by_dice and not viewer.ended else None
    if odds is None:
        return None
    return {
        "heading": say("Estimated odds by dice") if odds.estimate else say("Odds by dice"),
        "bar": odds_bar(odds, words, viewer.side) | {"note": odds_caveat(odds, words)},
        "figures": html(odds_table(odds, words)),
    }


def dice_alert(visit: Visit, sheet: Sheet) -> str:
    """What the reader has to do about the dice, if anything."""
    viewer = visit.viewer
    if not viewer.now.settings.by_dice or not viewer.own_side:
        return ""
    file = viewer.battle_file(sheet)
    if file.ground == "unpicked" and _is_to_pick(viewer, sheet):
        return say("Pick it to play, or leave it to the dice")
    if file.due and _awaits_reader(viewer, sheet):
        return say("Give your choices before the roll")
    if file.offers and viewer.own_side not in file.offers and not file.due and claims.runs_battle(viewer, sheet):
        return say("Your opponent offers to roll")
    return ""


def _is_to_pick(viewer: Viewer, sheet: Sheet) -> bool:
    has_said = viewer.own_side in viewer.battle_file(sheet).picks
    return not has_said and dice_battles.may_pick(viewer, sheet) and dice_battles.picks_left(viewer, sheet) > 0


def _awaits_reader(viewer: Viewer, sheet: Sheet) -> bool:
    return any(each in dice_battles.decides_for(viewer, sheet) for each in dice_battles.awaited(viewer, sheet))


def dice_notes(visit: Visit, sheet: Sheet) -> list[str]:
    """Whom the roll waits for, as far as the reader may know."""
    viewer = visit.viewer
    if not (file := viewer.battle_file(sheet)).due or viewer.ended:
        return []
    when = due_sentence(file, visit.words)
    if waiting := [visit.words.formation(each.key) for each in dice_battles.awaited(viewer, sheet)]:
        return [
            when,
            say(
                "Until then, the roll waits for the choices of: {who}. The computer makes any that are not given.",
                who=waiting,
            ),
        ]
    return [when, say("It is rolled sooner once everyone has had their say.")]


def players_dice(visit: Visit, sheet: Sheet) -> dict[str, Action]:
    viewer, actions = visit.viewer, dict[str, Action]()
    file = viewer.battle_file(sheet)
    if not viewer.now.settings.by_dice or not viewer.own_side or file.sent:
        return actions
    own = dice_battles.decides_for(viewer, sheet)
    if file.due and own:
        actions["computer"] = Action(
            say("Leave my choices to the computer"),
            lambda viewer, sheet, _: dice_battles.finish_choices(viewer, sheet, own, computer=True),
            intro=say(
                "It chooses your retreats, holds and pursuits from what your side sees, before the dice are known."
            ),
        )
    if dice_battles.may_pick(viewer, sheet):
        actions |= _pick_actions(viewer, sheet, file.picks.get(viewer.own_side))
    if claims.runs_battle(viewer, sheet) and dice_battles.is_playable(viewer, sheet) and not file.claimed:
        actions |= _offer_action(visit, sheet, viewer.own_side in file.offers, bool(file.offers))
    return actions


def _pick_actions(viewer: Viewer, sheet: Sheet, picked: bool | None) -> dict[str, Action]:
    actions = {}
    if not picked and dice_battles.picks_left(viewer, sheet) > 0:
        actions["pick"] = Action(
            say("Keep it to play yourself") if viewer.solo else say("Pick it to play"),
            lambda viewer, sheet, _: dice_battles.pick(viewer, {sheet.id: True}),
            intro="" if viewer.solo else say("It is then played, and does not go to the dice. Both sides are told."),
        )
    if picked or _is_to_pick(viewer, sheet):
        actions["no-pick"] = Action(
            say("Leave it to the dice"),
            lambda viewer, sheet, _: dice_battles.pick(viewer, {sheet.id: False}),
            intro="" if viewer.solo else say("It is rolled, unless the other side picks it to play."),
        )
    return actions


def _offer_action(visit: Visit, sheet: Sheet, offered: bool, any_offer: bool) -> dict[str, Action]:
    if offered:
        return {
            "no-dice": Action(
                say("Take back the offer to roll"), lambda viewer, sheet, _: dice_battles.offer(viewer, sheet, False)
            )
        }
    own = dice_battles.decides_for(visit.viewer, sheet)
    choices = RetreatChoices(visit, sheet, own)

    def offer(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        dice_battles.finish_choices(viewer, sheet, own, computer=bool(data.get("computer")))
        choices.record(viewer, sheet, data)
        dice_battles.offer(viewer, sheet, True)

    fields = choices.fields()
    if fields:
        fields["computer"] = tick_field(say("Let the computer choose whatever I have not changed here"))
    intro = say("If both commanders agree, two dice settle the battle. The roll is for good, and fixes these choices.")
    title = say("Agree to roll the dice") if any_offer else say("Offer to roll the dice")
    return {"dice": Action(title, offer, fields, intro)}


def umpires_dice(visit: Visit, sheet: Sheet) -> Action:
    def roll(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        dice = GivenDice(dice_rolls(data["dice"])) if data["dice"] else None
        viewer.do(store.settle_by_dice, sheet.id, dice=dice, reason=data["reason"])

    hint = say("One for each side, then one for any pursuit. Leave it empty to use dice that the players can check.")
    by_hand = text_field(say("Dice rolled by hand, if any, such as 6,5"), 20, required=False, help_text=hint)
    waiting = [visit.words.formation(each.key) for each in dice_battles.awaited(visit.viewer, sheet)]
    return Action(
        say("Roll the dice as umpire"),
        roll,
        {"dice": by_hand, "reason": reason_field(required=False)},
        say("This is for good. After an undo, the battle keeps the same dice, retreats, holds and pursuits (C30)."),
        [say("No choices have been given yet for: {who}.", who=waiting)] if waiting else [],
        links=[(visit.url("preview roll", sheet.id), say("Preview it with dummy dice"))],
    )


@campaign_page(ALL_SEEING)
def preview_roll(visit: Visit, battle: str) -> HttpResponse:
    if visit.sheet(battle) is None or visit.viewer.ended:
        raise Http404
    return visit.render(
        "page.html",
        say("Preview it with dummy dice"),
        intro=say("These are not the real dice, which no one knows yet. Nothing is kept."),
        links=[(visit.url("battle action", battle, "roll"), say("Roll the dice as umpire"))],
        body=html(summary(dice_battles.preview(visit.viewer, battle), language())[1:]),
    )


def pick_link(visit: Visit) -> list[tuple[str, str]]:
    """For the To do page, while the reader has a pick to make: one form answers for all the battles."""
    viewer = visit.viewer
    waiting = "unpicked" in viewer.now.settings.by_dice and any(
        _is_to_pick(viewer, each) for each in viewer.now.battles
    )
    return [(visit.url("pick battles"), say("Pick the battles to play"))] if waiting else []


def dice_links(visit: Visit) -> list[tuple[str, str]]:
    """For the list of battles."""
    viewer, links = visit.viewer, []
    if not viewer.now.settings.by_dice or viewer.ended or viewer.solo:
        return []
    if any(dice_battles.may_pick(viewer, sheet) for sheet in viewer.now.battles):
        links.append((visit.url("pick battles"), say("Pick the battles to play")))
    if viewer.own_side:
        links.append((visit.url("dice preference"), say("My standing choices for the dice")))
    if viewer.is_umpire and any(viewer.battle_file(sheet).due for sheet in viewer.now.battles):
        links.append((visit.url("roll battles"), say("Roll the waiting battles now")))
    return links


@campaign_page(PLAYERS)
def pick_battles(visit: Visit) -> HttpResponse:
    viewer, side = visit.viewer, visit.viewer.own_side
    sheets = [sheet for sheet in viewer.own_view.battles if dice_battles.may_pick(viewer, sheet)]
    if not sheets:
        messages.warning(visit.request, say("You have no battle to pick at present."))
        return redirect(visit.url("battles"))

    def label(sheet: Sheet) -> str:
        odds = dice_battles.odds_for(viewer, sheet)
        assert odds
        return say(
            "{battle}, fought by {formations}. By dice you would win about {percent}%.",
            battle=sheet_title(sheet, visit.words),
            formations=force_name(sheet, visit.words, side),
            percent=percent(odds.wins[side]),
        )

    def act(data: Data) -> str:
        with visit.writing(quietly=True) as viewer:  # or every battle would have a line
            viewer.require_turn(visit.viewer.turn)
            dice_battles.pick(viewer, {sheet.id: sheet.id in data["picked"] for sheet in sheets})
            viewer.do(dice_battles.roll_due)
        messages.success(
            visit.request, say("The battles that your side picks to play: {battles}", battles=data["picked"] or "—")
        )
        return visit.url("battles")

    field = ticks_field(
        say("The battles to play"),
        [(sheet.id, label(sheet)) for sheet in sheets],
        [sheet.id for sheet in sheets if viewer.battle_file(sheet).picks.get(side)],
    )
    intro = say(
        "Your side can pick at most {most} of one turn's battles. Those that neither side picks go to the dice.",
        most=viewer.now.settings.picked_battles,
    )
    context: dict[str, Any] = {"intro": intro, "submit": say("Save"), "back": visit.url("battles"), "edits": ["picked"]}
    return visit.form(say("Pick the battles to play"), {"picked": field}, act, **context)


@campaign_page(PLAYERS)
def preference(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        dice_battles.prefer(viewer, data["preference"])
        viewer.do(dice_battles.roll_due)

    ways = [(name, upper_first(language().show(text))) for name, text in PREFERENCES.items()]
    present = dice_battles.preference(visit.viewer)
    field = choice_field(say("When a battle goes to the dice"), ways, initial=present, widget=forms.RadioSelect)
    intro = say(
        "With any answer but the first, the roll does not wait for you. A choice that you give on a battle's page "
        "still comes first. The enemy is not told."
    )
    notes = [say("As the staff, you answer for every officer who has given no answer.")] * visit.viewer.is_staff
    context: dict[str, Any] = {
        "intro": intro,
        "notes": notes,
        "submit": say("Save"),
        "back": visit.url("battles"),
        "edits": True,
    }
    return visit.action(say("My standing choices for the dice"), {"preference": field}, act, **context)
