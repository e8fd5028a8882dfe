"""The entries of a journal as sentences, and its dice."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from etatmajor.campaign import NEUTRAL
from etatmajor.campaign.model.keys import name_of, side_of
from etatmajor.campaign.model.records import Notice, Roll, Secret
from etatmajor.core import Message, translatable
from etatmajor.reports.campaign.by_dice import GROUNDS, PREFERENCES
from etatmajor.reports.campaign.sentences import VERDICTS
from etatmajor.reports.campaign.setting_changes import change_text
from etatmajor.reports.campaign.wording import LEVELS, POOL_NAMES, TYPES, Wording, capital
from etatmajor.reports.document import Document, Paragraph, Verbatim, bullets, grid, section

ENTRIES = {
    "create": translatable("The campaign is created"),
    "create formation": translatable("{formation} is created in {region}: {type} {size}, under {officer}"),
    "secrets": translatable("The hashes of the turn's dice are published"),
    "new_secret": translatable("The secret of the dice of {side} is replaced; the old one was {old}"),
    "post": translatable("{side} posts orders: {accepted} accepted, {refused} refused"),
    "post_after_lock": translatable("The umpire applies, for {side}, posts that are dated before the orders closed"),
    "order": translatable("The umpire enters for {side}: {orders}"),
    "withdraw": translatable("The umpire strikes out a post of {side}"),
    "lock": translatable("The orders are locked"),
    "reopen": translatable("The orders are reopened, with the same dice"),
    "changed": translatable("{side} has changed its orders since they were locked"),
    "advance": translatable("The turn is resolved"),
    "advance by hand": translatable("The turn is resolved, with dice entered by hand"),
    "overrule": translatable("The turn is resolved again, on a verdict of the umpire's"),
    "verdict": translatable("The umpire rules ahead that {formation} {verdict}"),
    "undo": translatable("The umpire undoes this, of the turn of {turn}: {undone}"),
    "rollback": translatable("The campaign goes back to the turn of {turn}"),
    "export": translatable("The whole campaign is exported, with both sides' secrets"),
    "move": translatable("{formation} is moved to {region}"),
    "reinforce": translatable("{formation} gains {points}"),
    "weaken": translatable("{formation} loses {points}"),
    "resize": translatable("{formation} now has a size of {size}"),
    "reinforce and resize": translatable("{formation} gains {points}, and now has a size of {size}"),
    "weaken and resize": translatable("{formation} loses {points}, and now has a size of {size}"),
    "merge": translatable("{formation} is merged into {into}"),
    "split": translatable("{formation} detaches {size} points as formation {number}"),
    "rename": translatable("{formation} takes the number {number}"),
    "name": translatable("{formation} is named {name}"),
    "no name": translatable("{formation} no longer has a name"),
    "disband": translatable("{formation} is disbanded"),
    "evacuate": translatable("{formation} is evacuated to {region}"),
    "surrender": translatable("{formation} surrenders"),
    "divert": translatable("{formation} is diverted to {region}"),
    "assign": translatable("{formation} is given to {officer}"),
    "allot": translatable("{formation} receives {points} replacement points"),
    "owner": translatable("{region} is now held by {owner}"),
    "no owner": translatable("{region} is now neutral"),
    "enter-war": translatable("{entered}, in alliance with {the_side}"),
    "turn-name": translatable("The turn is named {name}"),
    "holiday": translatable("A holiday period runs from {first} to {last}"),
    "officer-add": translatable("{name} joins {side}"),
    "officer-promote": translatable("{officer} now has rank {rank}"),
    "officer-promote named": translatable("{officer} now has the rank of {rank}"),
    "officer-excuse": translatable("The absence of {officer} is excused"),
    "officer-recall": translatable("The absence of {officer} is no longer excused"),
    "officer-replace": translatable("{name} takes over from {officer}"),
    "officer-remove": translatable("{officer} leaves the campaign"),
    "computer": translatable("The computer plans the turn for {the_side}"),
    "allot of": translatable("{formation} receives {points} points of {of}"),
    "computer-allot of": translatable("The computer allots {of}: {allotted}"),
    "computer-allot": translatable("The computer allots replacement points: {allotted}"),
    "computer-formation": translatable("{formation} is handed to the computer"),
    "computer-officer": translatable("The computer takes the place of {officer}"),
    "computer-unplayed": translatable("The computer takes all that no one plays for {the_side}"),
    "computer-side": translatable("The computer now plays every formation for {the_side}"),
    "computer-return-formation": translatable("{formation} is taken back from the computer"),
    "computer-return-officer": translatable("{officer} takes over from the computer"),
    "computer-return-side": translatable("The computer no longer plays for {the_side}"),
    "computer-level": translatable("The computer now plays for {the_side} at the level “{level}”"),
    "computer-aim free": translatable("The computer now chooses its own aim for {the_side}"),
    "computer-aim": translatable("The computer's aim for {the_side} is now to hold its ground"),
    "computer-aim region": translatable("The computer's aim for {the_side} is now to take {region}"),
    "battle-commander": translatable("Battle {battle}: {formation} commands its force"),
    "battle-title": translatable("Battle {battle} is played in {title}"),
    "alive": translatable("Battle {battle}: a sign of life from {side}"),
    "call": translatable("Battle {battle}: {side} calls the umpire"),
    "step_in": translatable("Battle {battle}: the umpire asks {side} to answer"),
    "ceasefire": translatable("Battle {battle}: {side} offers a ceasefire"),
    "no ceasefire": translatable("Battle {battle}: {side} takes back its offer of a ceasefire"),
    "choices": translatable("Battle {battle}: {side} gives its choices for a defeat or a draw"),
    "pursuit": translatable("Battle {battle}: a pursuit is declared for {formations}"),
    "lapsed": translatable("Battle {battle}: the choice made for {formation} is not allowed by {under}, and lapses"),
    "result": translatable("Battle {battle} is won by {the_side}"),
    "draw": translatable("Battle {battle} is a draw"),
    "abandoned": translatable("Battle {battle} is abandoned"),
    "result by dice": translatable("Battle {battle} is won on the dice by {the_side}"),
    "draw by dice": translatable("Battle {battle} is a draw on the dice"),
    "result by hand": translatable("Battle {battle} is won, on dice entered by hand, by {the_side}"),
    "draw by hand": translatable("Battle {battle} is a draw, on dice entered by hand"),
    "dice_offer": translatable("Battle {battle}: {side} offers to settle it by dice"),
    "no dice_offer": translatable("Battle {battle}: {side} takes back its offer to settle it by dice"),
    "pick": translatable("Battle {battle}: {side} picks it to play"),
    "no pick": translatable("Battle {battle}: {side} does not pick it to play"),
    "answered": translatable("Battle {battle}: the choices are made for {formations}"),
    "answered by computer": translatable("Battle {battle}: the choices for {formations} are left to the computer"),
    "preference": translatable("In battles by dice, {officer} now prefers this: {preference}"),
    "dice_due": translatable("Battle {battle} goes to the dice by {time}, as {ground}"),
    "no dice_due": translatable("Battle {battle} no longer goes to the dice"),
    "to_dice": translatable("Battle {battle} is sent to the dice, for good"),
    "backs": translatable("Battle {battle}: {name} wants {formation} to command"),
    "claim": translatable("Battle {battle}: {side} reports a result"),
    "dispute": translatable("Battle {battle}: {side} disputes the result that was reported"),
    "unveiled": translatable("The umpire, who plays for {side}, looks at the whole campaign"),
    "adopted": translatable("The site's administrator becomes an umpire"),
    "neutral": translatable("{name} becomes a neutral umpire, and sees the whole campaign"),
    "invited": translatable("{maker}, who plays for {plays}, makes an invitation to join {side}"),
    "invited neutral": translatable("{maker}, who plays for {plays}, invites a neutral umpire"),
    "joined": translatable("{name} joins {side}, on an invitation from {maker}, who plays for {plays}"),
    "joined unknown": translatable("{name} joins {side}, on an invitation whose maker is not known"),
    "admitted": translatable("{maker} admits {name} to {side}"),
    "changed_sides": translatable("{name}, who has had another place and seen its secrets, now plays for {side}"),
    "staffed": translatable("{name} becomes the staff of {side}"),
    "started": translatable("The campaign starts"),
    "deal": translatable("Formations of {side} are dealt: {hands}"),
    "no deal": translatable("No formation of {side} is dealt to a player"),
    "assign-many": translatable("These formations are given to {officer}: {numbers}"),
    "renamed": translatable("The campaign is renamed {name}"),
    "archived": translatable("The campaign is archived"),
    "deleted": translatable("The campaign is deleted"),
    "restored": translatable("The campaign is restored"),
    "unseated": translatable("The account of {name} loses its place in the campaign"),
    "password_link": translatable("{maker} makes a link to change the password of {name}"),
    "webhook": translatable("The webhook of {side} gets a new address from {maker}"),
    "no_webhook": translatable("The webhook of {side} is removed"),
    "public webhook": translatable("The public webhook gets a new address from {maker}"),
    "public no_webhook": translatable("The public webhook is removed"),
    "deadline": translatable("The deadline is now {time}"),
    "no deadline": translatable("There is no longer a deadline"),
    "outage": translatable("The site could not take orders for a time, so the deadline is now {time}"),
    "waiting": translatable("The deadline has passed, but the turn waits until these battles are settled: {battles}"),
    "paused": translatable("The campaign is paused"),
    "resumed": translatable("The campaign is resumed"),
    "end": translatable("The campaign ends, and is won by {winner}"),
    "sudden end": translatable("The campaign ends at once, and is won by {winner}, with every region needed (C34)"),
    "end undecided": translatable("The campaign ends with no winner"),
}


def _variant(kind: str, facts: Mapping[str, Any], careers: bool) -> str:
    variants = {
        "create formation": kind == "create" and facts,
        "advance by hand": kind == "advance" and facts["by_hand"],
        "resize": kind == "reinforce" and facts["size"] and not facts["points"],
        "weaken and resize": kind == "reinforce" and facts["size"] and facts["points"] < 0,
        "reinforce and resize": kind == "reinforce" and facts["size"],
        "weaken": kind == "reinforce" and facts["points"] < 0,
        "no owner": kind == "owner" and facts["owner"] == NEUTRAL,
        "officer-promote named": kind == "officer-promote" and careers,
        "computer-aim free": kind == "computer-aim" and facts["aim"] == "free",
        "computer-aim region": kind == "computer-aim" and facts["region"],
        f"{kind} of": facts.get("of") in ("men", "materiel"),
        "no deal": kind == "deal" and not facts["hands"],
        "no name": kind == "name" and not facts["name"],
        "no ceasefire": kind == "ceasefire" and not facts["offered"],
        "abandoned": kind == "result" and facts["abandoned"],
        "draw by hand": kind == "result" and facts.get("by_hand") and not facts["side"],
        "result by hand": kind == "result" and facts.get("by_hand"),
        "draw by dice": kind == "result" and facts.get("by_dice") and not facts["side"],
        "result by dice": kind == "result" and facts.get("by_dice"),
        "no dice_offer": kind == "dice_offer" and not facts["offered"],
        "no pick": kind == "pick" and not facts["picked"],
        "answered by computer": kind == "answered" and facts["computer"],
        "no dice_due": kind == "dice_due" and not facts["time"],
        "draw": kind == "result" and not facts["side"],
        "no deadline": kind == "deadline" and not facts["time"],
        "invited neutral": kind == "invited" and not facts["side"],
        f"public {kind}": kind in ("webhook", "no_webhook") and not facts["side"],
        "joined unknown": kind == "joined" and not facts["maker"],
        "sudden end": kind == "end" and facts.get("sudden"),
        "end undecided": kind == "end" and not facts["winner"],
    }
    return next((name for name, applies in variants.items() if applies), kind)


def _happened(kind: str, facts: Mapping[str, Any], words: Wording) -> Message | str:
    if kind == "setting":
        return change_text(facts, words)
    namers: dict[str, Callable[[Any], object]] = {
        "formation": words.subject,
        "into": words.subject,
        "formations": lambda keys: [words.subject(key) for key in keys],
        "region": words.region,
        "regions": lambda names: [words.region(name) for name in names],
        "side": words.side,
        "owner": words.the_side,
        "plays": words.side,
        "winner": words.the_side,
        "officer": name_of,
        "type": lambda name: TYPES.get(name, name),
        "of": POOL_NAMES.get,
        "level": LEVELS.get,
        "allotted": lambda points: [f"{words.formation(key)} +{each}" for key, each in points.items()],
        "verdict": VERDICTS.get,
        "turn": lambda date: words.turn(datetime.date.fromisoformat(date)),
        "time": lambda time: words.when(datetime.datetime.fromisoformat(time)),
        "orders": lambda orders: [order["text"] or order["number"] for order in orders],
        "refused": len,
        "battles": tuple,
        "numbers": lambda numbers: list(map(str, numbers)),
        "hands": lambda hands: [f"{name} ({', '.join(map(str, numbers)) or '—'})" for name, numbers in hands.items()],
        "ground": GROUNDS.get,
        "preference": PREFERENCES.get,
    }
    named = {"officer": Message("the staff"), "accepted": len(facts.get("orders", ()))}
    named |= {name: namers.get(name, str)(value) for name, value in facts.items() if value is not None}
    named["the_side"] = words.the_side(facts.get("side") or "")
    named |= _of_a_power(kind, facts, words)
    if kind == "undo":
        named["undone"] = _happened(facts["kind"], facts["facts"], words)
    said = Message(ENTRIES[_variant(kind, facts, words.view.settings.careers)], **named)
    if risen := [_promotion(key, rank, words) for key, rank in facts.get("promoted", ())]:
        return Message(
            "{said}, and brings promotion (C33) for {officers}", said=said, officers=words.language.join(risen)
        )
    return said


def _of_a_power(kind: str, facts: Mapping[str, Any], words: Wording) -> Mapping[str, object]:
    """The values that one kind of entry words in its own way."""
    match kind:
        case "holiday":
            return {name: datetime.date.fromisoformat(facts[name]) for name in ("first", "last")}
        case "reinforce":
            return {"points": words.language.count("{n} point", "{n} points", abs(facts["points"]))}
        case "officer-promote" if words.view.settings.careers:
            return {"rank": words.rank(side_of(facts["officer"]), facts["rank"])}
        case "enter-war":
            regions = words.language.join(map(words.region, facts["regions"]))
            entered = words.language.count(
                "{regions} enters the war", "{regions} enter the war", len(facts["regions"]), regions=regions
            )
            return {"entered": entered}
    return {}


def _promotion(officer: str, rank: int, words: Wording) -> str:
    side, _, name = officer.partition("/")
    return f"{name} ({words.side(side)}, {words.rank(side, rank)})"


def notice_sentence(notice: Notice, words: Wording) -> str:
    said = capital(words.language.show(_happened(notice.kind, notice.facts, words)))
    if notice.reason in ("", "—"):  # the site writes a dash where the journal needs a reason and no one was asked
        return f"{said}."
    return words.say("{said}. Reason: {reason}", said=said, reason=notice.reason)


def log_table(notices: Sequence[Notice], words: Wording) -> Document:
    say = words.say
    numbered = words.view.side is None
    rows = [
        [
            *[each.number] * numbered,
            words.when(each.time),
            words.turn(each.turn),
            each.author,
            marked_sentence(each, words),
        ]
        for each in notices
    ]
    return grid([*[say("Entry")] * numbered, say("Time"), say("Game turn"), say("Author"), say("What happened")], rows)


def marked_sentence(notice: Notice, words: Wording) -> str:
    said = notice_sentence(notice, words)
    return words.say("[no longer in force] {said}", said=said) if notice.undone else said


def announcements_section(notices: Sequence[Notice], words: Wording) -> Document:
    lines = [f"{words.when(each.time)} — {notice_sentence(each, words)}" for each in notices]
    return section(words.say("Announcements"), bullets(lines))


def dice_section(secrets: Sequence[Secret], rolls: Sequence[tuple[datetime.date, Roll]], words: Wording) -> Document:
    """The hashes and secrets are set as code, to be copied."""
    say = words.say
    lines = []
    for secret in secrets:
        name = f"{words.turn(secret.turn)}, {words.side(secret.side)}" + (
            f" ({say('replaced')})" if secret.replaced else ""
        )
        lines.append(say("{name}, hash: {hash}", name=name, hash=secret.hash))
        if secret.value:
            lines.append(say("{name}, secret: {secret}", name=name, secret=secret.value))
    rows = [
        [words.turn(turn), roll.purpose, roll.value, roll.secret[:8] if roll.secret else say("by hand")]
        for turn, roll in rolls
    ]
    guide = say(
        "A roll follows from its purpose and from its side's secret, whose hash is published before orders open."
    )
    table = grid([say("Game turn"), say("Purpose"), say("Roll"), say("Secret's hash")], rows, code=(1, 3))
    return section(say("Dice of the campaign"), [Paragraph(guide), Verbatim(lines), *table])
