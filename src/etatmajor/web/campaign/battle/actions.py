"""What can be done on a battle's page. Each action is offered only to those who may use it."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect

from etatmajor import store
from etatmajor.campaign import Sheet
from etatmajor.reports.campaign.setup import is_tabletop
from etatmajor.reports.campaign.sheets import sheet_title
from etatmajor.store.battles import subject_of
from etatmajor.store.club import claims, commanders, dice_battles, skirmishes
from etatmajor.store.club.claims import Claim
from etatmajor.store.club.commanders import open_sheet
from etatmajor.store.club.files import handed_in
from etatmajor.store.club.viewer import Viewer, changed_meanwhile
from etatmajor.web.campaign.battle.by_dice import players_dice, umpires_dice
from etatmajor.web.campaign.battle.results import Action, players_results, screenshot_field, umpires_results
from etatmajor.web.campaign.battle.retreat_choices import RetreatChoices
from etatmajor.web.campaign.battle.turn_files import last_turn_field
from etatmajor.web.campaign.visit import READERS, Visit, campaign_page
from etatmajor.web.common.pages import Data, choice_field, say, text_field

_OF_THE_DICE = ("choices", "computer", "dice", "no-dice", "pick", "no-pick")  # each may be the last word before a roll
_OF_A_SOLO_GAME = ("report", "choices", "pick", "no-pick", "title")  # it has no one to wait for, or to agree with


def offered_actions(visit: Visit, sheet: Sheet, claim: Claim | None) -> dict[str, tuple[str, str]]:
    """By name, the address and the title of each."""
    links = {
        name: (visit.url("battle action", sheet.id, name), action.title)
        for name, action in _actions(visit, sheet, claim).items()
        if name != "report" or not claims.must_answer(visit.viewer, claim)
    }
    if skirmishes.may_see(visit.viewer, sheet) and dice_battles.is_playable(visit.viewer, sheet):
        links["table"] = visit.url("table", sheet.id), say("Fight it on the table")
    return links


@campaign_page(READERS)
def battle_action(visit: Visit, battle: str, name: str) -> HttpResponse:
    sheet, posted = visit.sheet(battle), visit.request.method == "POST"
    back = visit.url("overview") if visit.viewer.solo else visit.url("battle", battle)
    if name == "confirm" and _is_confirmed(visit, visit.viewer, battle):
        return redirect(back)
    if sheet is None:
        messages.warning(visit.request, say("This battle is no longer being played."))
        return redirect(back)
    claim = claims.claim_for(visit.viewer, sheet)
    actions = _actions(visit, sheet, claim)
    if name == "report" and not posted and claims.must_answer(visit.viewer, claim) and "confirm" in actions:
        return redirect(visit.url("battle action", battle, "confirm"))
    if name not in actions and _was_overtaken(visit.viewer, sheet, name, posted):
        messages.warning(visit.request, say("Nothing was done: the battle has changed since you opened that page."))
        return redirect(back)
    if (action := actions.get(name)) is None:
        raise PermissionDenied

    def act(data: Data) -> str:
        with visit.writing(quietly=name == "report" and bool(visit.viewer.solo)) as viewer:  # its recap tells
            if name == "confirm" and _is_confirmed(visit, viewer, battle):  # while this one waited for the lock
                return back
            if open_sheet(viewer, subject_of(sheet)) is None:
                raise changed_meanwhile()
            then = action.act(viewer, viewer.sheet(battle), data)
            viewer.do(dice_battles.roll_due if name in _OF_THE_DICE else dice_battles.ask_for_orders)
            return then or back

    return visit.form(
        action.title,
        action.fields,
        act,
        edits=[name for name in action.fields if name.startswith(("beaten", "pursue"))],
        back=back,
        submit=action.title,
        subtitle=sheet_title(sheet, visit.words),
        intro=action.intro,
        notes=action.notes,
        links=action.links,
    )


def _was_overtaken(viewer: Viewer, sheet: Sheet, name: str, posted: bool) -> bool:
    """A player's page may offer what a new result, the policy, a pick or an offer has since taken away."""
    runs = claims.runs_battle(viewer, sheet)
    if posted and name in ("confirm", "dispute") and runs:
        return True
    if not (runs or viewer.fighters(sheet)) or viewer.ended:
        return False
    is_offer = name in _OF_THE_DICE and bool(viewer.now.settings.by_dice)
    return is_offer or (posted and not dice_battles.is_playable(viewer, sheet))


def _is_confirmed(visit: Visit, viewer: Viewer, battle: str) -> bool:
    """Whether the result that this form confirms has settled the battle already. If so, the next page says that."""
    made = visit.request.POST.get("made")
    claim = claims.settled_claim(viewer, battle) if made else None
    if done := claim is not None and claim.time.isoformat() == made:
        messages.success(visit.request, say("This result is confirmed."))
    return done


def _actions(visit: Visit, sheet: Sheet, claim: Claim | None) -> dict[str, Action]:
    viewer, actions = visit.viewer, dict[str, Action]()
    if viewer.ended:
        return actions
    file = viewer.battle_file(sheet)
    if claims.runs_battle(viewer, sheet) and dice_battles.is_playable(viewer, sheet):
        actions |= players_results(visit, sheet, claim) | _clock_actions(visit, sheet) | _game_actions(visit, sheet)
    if viewer.fighters(sheet) and not file.sent:
        actions |= _fighters_actions(visit, sheet)
    actions |= players_dice(visit, sheet)
    if viewer.umpires_all:
        actions["roll"] = umpires_dice(visit, sheet)
    if viewer.umpires_all and not file.sent:
        actions |= umpires_results(visit, sheet, claim)
        actions["step-in"] = Action(
            say("Ask a silent side to answer"),
            lambda viewer, sheet, data: viewer.do(store.step_in, sheet.id, data["side"]),
            {"side": visit.side_field(say("The silent side"))},
            say("This starts its clock. If that runs out, the battle is to be abandoned (C21)."),
        )
    return {name: action for name, action in actions.items() if name in _OF_A_SOLO_GAME or not viewer.solo}


def _clock_actions(visit: Visit, sheet: Sheet) -> dict[str, Action]:
    """C21."""
    side = visit.viewer.own_side
    offered = side in visit.viewer.battle_file(sheet).ceasefire

    def ceasefire(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        wanted = data["offer"] == "yes" if data["offer"] else not offered  # what its button said when it was shown
        if wanted != (side in viewer.battle_file(sheet).ceasefire):
            viewer.do(store.offer_ceasefire, sheet.id, side, offered=wanted)

    return {
        "alive": Action(
            say("We are still playing"),
            lambda viewer, sheet, _: viewer.do(store.sign_of_life, sheet.id, side),
            intro=say("This sign of life stops any clock that runs against your side (C21)."),
        ),
        "ceasefire": Action(
            say("Take back the ceasefire") if offered else say("Offer or accept a ceasefire"),
            ceasefire,
            {"offer": forms.CharField(widget=forms.HiddenInput, initial="no" if offered else "yes", required=False)},
            intro=say("Once both sides offer it, stop the game and report its result as usual (C21)."),
        ),
        "call": Action(
            say("Call the umpire"),
            lambda viewer, sheet, _: viewer.do(store.call_umpire, sheet.id, side),
            intro=say("You may, after a week with no sign of life from your opponent (C21)."),
        ),
    }


def _game_actions(visit: Visit, sheet: Sheet) -> dict[str, Action]:
    def choose_title(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        viewer.do(store.use_power, "battle-title", battle=sheet.id, title=data["title"])

    def hand_in(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        name, content = (data["file"].name, data["file"].read()) if data["file"] else ("", b"")
        handed_in.hand_in(viewer, sheet, name, content, data.get("password"))
        messages.success(visit.request, say("The file is handed in.") if name else say("The password is handed in."))

    post = say("Post a photo of the table") if is_tabletop(sheet) else say("Post the final screen")
    title = text_field(say("Game played"), 60, initial=sheet.title)
    actions = {
        "title": Action(say("Change the game played"), choose_title, {"title": title}),
        "screenshot": Action(post, hand_in, {"file": screenshot_field(sheet, required=True)}),
    }
    if visit.viewer.has_neutral_umpire and not is_tabletop(sheet):
        fields = {
            "file": last_turn_field(visit, sheet),
            "password": text_field(say("Its password in the game"), 120, required=False),
        }
        intro = say("Only the umpire can read them.")
        actions["file"] = Action(say("Hand in my file and password"), hand_in, fields, intro)
    return actions


def _fighters_actions(visit: Visit, sheet: Sheet) -> dict[str, Action]:
    side, actions = visit.viewer.own_side, {}
    choices = RetreatChoices(visit, sheet, visit.viewer.fighters(sheet))
    by_dice = bool(visit.viewer.now.settings.by_dice)

    def record(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        choices.record_as_final(viewer, sheet, data)
        if by_dice:
            dice_battles.finish_choices(viewer, sheet, dice_battles.decides_for(viewer, sheet), computer=False)

    if fields := choices.fields():
        intro = say("The enemy is not told of these choices.")
        if by_dice and not visit.viewer.solo:
            intro += " " + say("Once you have saved them, a roll of the dice no longer waits for you.")
        actions["choices"] = Action(say("Retreat, hold or pursuit"), record, fields, intro)
    if len(sheet.forces[side]) > 1:
        formations = [visit.viewer.now.formations[key] for key in sheet.keys(side)]
        leaders = [(f.key, f"{f.number} · {f.officer or say('the staff')}") for f in formations]
        present = f"{side}/{sheet.commanders[side]}"
        actions["commander"] = Action(
            say("Agree on the commander"),
            lambda viewer, sheet, data: commanders.back_commander(viewer, sheet, data["formation"]),
            {"formation": choice_field(say("Commander"), leaders, initial=present, widget=forms.RadioSelect)},
            say(
                "The command changes once every officer of the force has made the same choice, or if the staff "
                "decides (C19)."
            ),
        )
    return actions
