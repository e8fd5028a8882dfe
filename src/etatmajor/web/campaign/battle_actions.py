"""What can be done on a battle's page. Each action is a small form, offered only to those who may use it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse

from etatmajor import store
from etatmajor.campaign import Result, Sheet
from etatmajor.store.battles import battle_file, sheet_of
from etatmajor.store.club import claims, skirmishes
from etatmajor.store.club.claims import Claim
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.visit import READERS, Visit, campaign_page
from etatmajor.web.pages import Data, Fields, choice_field, reason_field, say, text_field, tick_field


@dataclass(frozen=True)
class Action:
    title: str
    act: Callable[[Viewer, Sheet, Data], object]
    fields: Fields = field(default_factory=dict)
    intro: str = ""
    main: bool = False


def offered_actions(visit: Visit, sheet: Sheet, claim: Claim | None) -> list[dict[str, Any]]:
    actions = _actions(visit, sheet, claim)
    links = [
        {"url": visit.url("battle action", sheet.id, name), "title": each.title, "main": each.main}
        for name, each in actions.items()
    ]
    if skirmishes.may_see(visit.viewer, sheet):
        links.insert(1, {"url": visit.url("table", sheet.id), "title": say("Fight it on the table"), "main": False})
    return links


@campaign_page(READERS)
def battle_action(visit: Visit, battle: str, name: str) -> HttpResponse:
    sheet = next((sheet for sheet in visit.viewer.now.battles if sheet.id == battle), None)
    if sheet is None:
        raise Http404
    action = _actions(visit, sheet, claims.claim_of(visit.journal, sheet)).get(name)
    if action is None:
        raise PermissionDenied

    def act(viewer: Viewer, data: Data) -> None:
        action.act(viewer, sheet_of(viewer.journal, battle), data)

    return visit.action(
        action.title, action.fields, act, visit.url("battle", battle), intro=action.intro, submit=action.title
    )


def _actions(visit: Visit, sheet: Sheet, claim: Claim | None) -> dict[str, Action]:
    viewer, actions = visit.viewer, dict[str, Action]()
    if viewer.ended:
        return actions
    if claims.speaks_for_side(viewer, sheet, claim):
        actions |= _result_actions(visit, claim) | _commanders_actions(visit, sheet)
    if viewer.fighters(sheet):
        actions |= _fighters_actions(visit, sheet)
    return actions | (_umpires_actions(visit, sheet, claim) if viewer.umpires_all else {})


def _result_fields(visit: Visit, claim: Claim | None) -> dict[str, forms.Field]:
    winner = choice_field(
        say("Winner"),
        [*visit.sides(), ("/", say("A draw"))],
        initial=claim and (claim.winner or "/"),
        widget=forms.RadioSelect,
    )
    return {"winner": winner} | {
        f"lost{number}": forms.IntegerField(
            label=say("Points lost by: {side}", side=name),
            min_value=0,
            max_value=10**9,
            initial=claim and claim.lost.get(side),
        )
        for number, (side, name) in enumerate(visit.sides())
    }


def _verdict(viewer: Viewer, data: Data) -> tuple[str | None, dict[str, int]]:
    lost = {side: data[f"lost{number}"] for number, side in enumerate(viewer.journal.position.sides)}
    return None if data["winner"] == "/" else data["winner"], lost


def _picture_field(required: bool) -> forms.FileField:
    return forms.FileField(
        label=say("The final screen, as PNG or JPEG"),
        required=required,
        widget=forms.FileInput({"accept": "image/png,image/jpeg"}),
    )


def _result_actions(visit: Visit, claim: Claim | None) -> dict[str, Action]:
    def report(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        if file := data["file"]:
            claims.hand_in(viewer, sheet, file.name, file.read())
        claims.report_result(viewer, sheet, *_verdict(viewer, data))

    first = say("Give any retreat, hold or pursuit first: the battle is settled as soon as the result is confirmed.")
    fields = _result_fields(visit, None) | {"file": _picture_field(required=False)}
    actions = {"report": Action(say("Report the result"), report, fields, first, main=claim is None)}
    if claim is None or claim.side == visit.viewer.own_side:
        return actions
    made = {"made": forms.DateTimeField(widget=forms.HiddenInput, initial=claim.time.isoformat())}
    return {
        "confirm": Action(
            say("Confirm the result"),
            lambda v, s, data: claims.confirm_result(v, s, data["made"]),
            made,
            first,
            main=True,
        ),
        "dispute": Action(
            say("Dispute the result"),
            lambda v, s, data: claims.dispute_result(v, s, data["reason"], data["made"]),
            made | {"reason": text_field(say("What is wrong with it? Both sides will read this."), 1000)},
        ),
    } | (actions if claim.disputed else {})


def _commanders_actions(visit: Visit, sheet: Sheet) -> dict[str, Action]:
    side = visit.viewer.own_side
    offered = side in battle_file(visit.journal, sheet, side).ceasefire
    actions = {
        "alive": Action(
            say("We are still playing"),
            lambda v, s, _: store.sign_of_life(v.journal, s.id, side),
            intro=say("This sign of life stops any clock that runs against your side (C21)."),
        ),
        "ceasefire": Action(
            say("Take back the ceasefire") if offered else say("Offer or accept a ceasefire"),
            lambda v, s, _: store.offer_ceasefire(v.journal, s.id, side, not offered),
        ),
        "call": Action(
            say("Call the umpire"),
            lambda v, s, _: store.call_umpire(v.journal, s.id, side),
            intro=say("You may, after a week with no sign of life from your opponent (C21)."),
        ),
        "title": Action(
            say("Change the game played"),
            lambda v, s, data: store.use_power(v.journal, "battle-title", battle=s.id, title=data["title"]),
            {"title": text_field(say("Game"), 60, initial=sheet.title)},
        ),
        "screenshot": Action(
            say("Post the final screen"),
            lambda v, s, data: claims.hand_in(v, s, data["file"].name, data["file"].read()),
            {"file": _picture_field(required=True)},
        ),
    }
    if visit.viewer.has_neutral_umpire:
        actions["file"] = Action(
            say("Hand in my file and password"),
            lambda v, s, data: claims.hand_in(v, s, data["file"].name, data["file"].read(), data["password"]),
            {
                "file": forms.FileField(label=say("The last turn's file")),
                "password": text_field(say("Its password in the game"), 120, required=False),
            },
            say("Only the umpire can read them."),
        )
    return actions


def _fighters_actions(visit: Visit, sheet: Sheet) -> dict[str, Action]:
    viewer, words, side = visit.viewer, visit.words, visit.viewer.own_side
    file = battle_file(visit.journal, sheet, side)
    own = [formation.key for formation in viewer.fighters(sheet) if not formation.territorial]
    neighbours = [name for name in words.view.map.regions[sheet.region].borders if words.view.owners[name] == side]
    retreats = [
        ("/", say("Hold on, where C24 allows it")),
        *((name, say("Fall back to {region}", region=words.region(name))) for name in neighbours),
    ]
    fields: dict[str, forms.Field] = {}
    for number, key in enumerate(own):
        chosen = "/" if key in file.hold else file.retreats.get(key, "")
        label = say("{who}, unless it wins", who=words.formation(key))
        fields[f"beaten{number}"] = choice_field(label, retreats, say("As the rules decide"), initial=chosen)
        fields[f"pursue{number}"] = tick_field(
            say("{who} pursues if it wins. This cannot be taken back.", who=words.formation(key)), key in file.pursue
        )
        fields[f"pursue{number}"].disabled = key in file.pursue

    def choose(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        now = battle_file(viewer.journal, sheet, side)  # the other officers' choices stay as they are
        wishes = {
            **now.retreats,
            **dict.fromkeys(now.hold, "/"),
            **{key: data[f"beaten{n}"] for n, key in enumerate(own)},
        }
        retreats = {key: to for key, to in wishes.items() if to not in ("", "/")}
        store.choose(viewer.journal, sheet.id, side, retreats, [key for key, to in wishes.items() if to == "/"])
        store.declare_pursuit(viewer.journal, sheet.id, side, [key for n, key in enumerate(own) if data[f"pursue{n}"]])

    actions = (
        {
            "choices": Action(
                say("Retreat, hold or pursuit"), choose, fields, say("The enemy is not told of these choices.")
            )
        }
        if own
        else {}
    )
    if len(sheet.forces[side]) > 1:
        formations = [words.view.formations[key] for key in sheet.keys(side)]
        leaders = [(f.key, " · ".join(filter(None, (str(f.number), f.officer)))) for f in formations]
        actions["commander"] = Action(
            say("Agree on the commander"),
            lambda v, s, data: claims.back_commander(v, s, data["formation"]),
            {
                "formation": choice_field(
                    say("Commander"), leaders, initial=f"{side}/{sheet.commanders[side]}", widget=forms.RadioSelect
                )
            },
            say(
                "The command changes once every officer of the force has made the same choice, or if the staff "
                "decides (C19)."
            ),
        )
    return actions


def _umpires_actions(visit: Visit, sheet: Sheet, claim: Claim | None) -> dict[str, Action]:
    def settle(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        winner, lost = _verdict(viewer, data)
        store.enter_result(viewer.journal, Result(sheet.id, winner, lost=lost), reason=data["reason"])

    def abandon(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        store.enter_result(viewer.journal, Result(sheet.id, abandoned=True), reason=data["reason"])

    why = {"reason": reason_field(required=False)}
    return {
        "settle": Action(say("Enter the result as umpire"), settle, _result_fields(visit, claim) | why, main=True),
        "step-in": Action(
            say("Ask a silent side to answer"),
            lambda v, s, data: store.step_in(v.journal, s.id, data["side"]),
            {"side": choice_field(say("The silent side"), visit.sides(), widget=forms.RadioSelect)},
        ),
        "abandon": Action(say("Abandon the battle"), abandon, why),
    }
