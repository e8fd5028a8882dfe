"""Each ruling as a sentence, with its figures and its rule."""

from collections.abc import Callable
from typing import Any

from etatmajor.campaign.model.orders import Posture, Way
from etatmajor.core.messages import Message, Term, translatable
from etatmajor.core.rulings import Ruling
from etatmajor.reports.campaign.wording import BATTLES, FRONTS, POSTURES, Wording, capital

Facts = dict[str, Any]

_PLAIN = {
    "dissolved": translatable("{who} is dissolved in {region}, after {turns} turns without an order"),
    "overruled": translatable("The umpire rules that {who} {verdict}"),
    "tie": translatable(
        "Only a tie put {who} ahead of {other} under {under}: the lower number went first, then the side listed first. "
        "The umpire may settle it otherwise"
    ),
    "stopped": translatable("{who} stops in {region}, short of {to}: it meets {enemy} points of the enemy"),
    "head_on": translatable("{who} is held in {region} by an enemy coming from {to}, which goes first"),
    "over_stacked": translatable(
        "{who} goes no further than {ends}: {region} would end the turn with {total} points, above {limit}"
    ),
    "over_passing": translatable(
        "{who} goes no further than {ends}: {region} would hold {total} points on the way, above {limit}"
    ),
    "taken": translatable("{region} now belongs to: {side}"),
    "retaken": translatable("{region} changed hands, then went back to: {side}"),
    "landed": translatable("{who} lands in {region}"),
    "at_sea": translatable("{who} ends the turn at sea, bound for {region}"),
    "dropped": translatable("{who} comes down by air in {region}"),
    "cancelled": translatable(
        "The move of {who} to {region} is cancelled, and it holds: die {die}, {modifier} for {weather}, reaches {limit}"
    ),
    "goes_ahead": translatable(
        "The move of {who} to {region} is not cancelled: die {die}, {modifier} for {weather}, is below {limit}"
    ),
    "unharmed": translatable("{who} loses nothing in transit: die {die}"),
    "hazard_loss": translatable("{who} loses {percent}% in transit, on a {die}: {men} H + {materiel} M = {total}"),
    "no_points": translatable("{who} cannot withdraw from {region}: it has no movement point left"),
    "no_way_out": translatable("{who} cannot withdraw from {region}: no neighbour is open"),
    "pinned": translatable("{who} cannot withdraw from {region}: an enemy with a manoeuvre above {manoeuvre} pins it"),
    "cannot_withdraw": translatable("{who} cannot withdraw from {region}: it is out of supply"),
    "attacks": translatable("{who} attacks where it stands, in {region}, for one movement point"),
    "entrenched": translatable("{who} is now entrenched in {region}, after {turns} turns without moving"),
    "at_war": translatable("{who} goes no further than {ends}: {region} is at war"),
    "stands_aside": translatable("{who} stands aside in {region}: neither its force nor the enemy has moved"),
    "joins_first": translatable("{who} has no opponent and no way out of {region}, and joins its side's first battle"),
    "abandoned": translatable("Battle {battle} is abandoned, and both forces fall back from {region}"),
    "won": translatable("Battle {battle}, in {region}, is won by: {side}"),
    "drawn": translatable("Battle {battle}, in {region}, is a draw"),
    "garrison_fell": translatable("{who}, a beaten territorial unit, is removed from {region}"),
    "trapped": translatable(
        "{who} has no open neighbour, and stays in {region}; the umpire may evacuate it, or have it surrender"
    ),
    "pursuit_failed": translatable("{who} pursues in vain, and stays in {region}: die {die}, with {needed} needed"),
    "pursued": translatable(
        "{who} catches the enemy in {to}, and fights it next turn: die {die}, with {needed} needed"
    ),
    "caught": translatable("{who} is caught in {region}: next turn it takes no order, and must fight"),
    "continued": translatable("The next battle in {region} goes on from this one's map and positions"),
    "lost": translatable(
        "{who} bears {share} of the {points} points lost and recovers {recovered}: {men} H + {materiel} M = {total}"
    ),
    "lost_for_good": translatable(
        "{who} bears {share} of the {points} points lost and, beaten where it holds on or is cornered, recovers none: "
        "{men} H + {materiel} M = {total}"
    ),
    "destroyed": translatable("{who} has no strength left, and is removed"),
    "redeployed": translatable(
        "{who} is redeployed from {region} to {to}, the nearest front region: {side} had no neighbour left"
    ),
    "not_redeployed": translatable("The front has moved away from {region}, but no front region can take the fighters"),
    "seen_leaving": translatable("{who} is no longer in {region}"),
}
_STANCES = {
    "moving": Term("stance", "moving"),
    "immobile": Term("stance", "immobile"),
    "entrenched": Term("stance", "entrenched"),
}
VERDICTS = {
    "spared": Message("is not dissolved"),
    "first": Message("wins any tie"),
    "priority": Message("goes before all others"),
    "passes": Message("is not stopped by the enemy"),
    "goes": Message("travels whatever the die"),
    "cancelled": Message("does not travel"),
    "unharmed": Message("loses nothing in transit"),
    "fights": Message("wants to fight"),
    "declines": Message("does not want to fight"),
    "stays": Message("does not withdraw"),
    "withdraws": Message("withdraws if a neighbour is open"),
    "commands": Message("commands its force"),
}
_COMMAND = {
    "agreed": translatable("{who} commands in battle {battle}, as its officers agreed"),
    "field": translatable("{who} commands in battle {battle}, ahead of the territorial units"),
    "rank": translatable("{who} commands in battle {battle}, with the highest rank, {rank}"),
    "earliest": translatable("{who} commands in battle {battle}: at equal rank, its order came first"),
    "precedence": translatable("{who} commands in battle {battle}, as the first in processing order"),
}


def sentence(ruling: Ruling, words: Wording) -> str:
    facts = _named(ruling, words)
    compose = _COMPOSED.get(ruling.code)
    said = compose(facts) if compose else Message(_PLAIN[ruling.code], **facts)
    if ruling.facts.get("ends", "") is None:  # it was at sea, and stays there
        said = Message("{who} cannot land in {region}, and stays at sea", **facts)
    if "other" in ruling.hidden:
        said = Message(_HIDDEN[ruling.rule], said=said, **facts)
    return capital(words.say("{said} ({rule}).", said=said, rule=ruling.rule))


def _named(ruling: Ruling, words: Wording) -> Facts:
    """The facts, with names in place of ids."""
    facts = {**ruling.facts, **ruling.hidden, "who": ruling.about}
    for keys, name in ((("who", "other"), words.subject), (("side",), words.side)):
        facts |= {key: name(facts[key]) for key in keys if facts.get(key)}
    facts |= {key: words.region(facts[key]) for key in ("region", "to", "ends") if key in facts}
    if verdict := facts.get("verdict"):
        facts["verdict"] = VERDICTS[verdict]
    if weather := facts.get("weather"):
        sea = words.view.map.seas.get(weather) if facts["by"] == Way.SEA else None
        facts["weather"] = (words.name(sea) or sea.id) if sea else words.term(FRONTS, weather)
        facts["modifier"] = f"{facts['modifier']:+}"
    if force := facts.get("force"):
        facts["force"] = words.language.join([words.subject(force[0]), *(key.rpartition("/")[2] for key in force[1:])])
    return facts


def _figures(facts: Facts) -> Message:
    """C14: the posture and what it was compared with."""
    facts = facts | {"posture": POSTURES[facts["posture"]], "enemy": facts.get("enemy_strength", facts["enemy"])}
    if facts["concerted"]:
        facts["own"] = Message("{own} in concert", **facts)
    if facts["most"] is None:
        return Message("{posture}, {own} against {enemy}", **facts)
    if facts["by_strength"] and "enemy_strength" not in facts:
        return Message("{posture}, with {own} it fights a strength of up to {most}", **facts)
    return Message("{posture}, {own} against {enemy}, and it fights up to {most}", **facts)


def _willing(facts: Facts) -> Message:
    if facts["posture"] == Posture.DISCREET:
        return Message("{who} wants to fight in {region}: it is discreet, and the enemy is all territorial", **facts)
    return Message("{who} wants to fight in {region}: {figures}", figures=_figures(facts), **facts)


def _unwilling(facts: Facts) -> Message:
    return Message("{who} does not want to fight in {region}: {figures}", figures=_figures(facts), **facts)


def _way(facts: Facts) -> Message:
    if facts.get("sent"):
        return Message("as the umpire ruled")
    return Message("the way it came") if facts.get("back") else Message("the safest open neighbour")


def _withdrew(facts: Facts) -> Message:
    return Message("{who} withdraws from {region} to {to}, {way}", way=_way(facts), **facts)


def _unpaired(facts: Facts) -> Message:
    return Message(
        "{who} is left without an opponent in {region}, and withdraws to {to}, {way}", way=_way(facts), **facts
    )


def _retreated(facts: Facts) -> Message:
    way = Message("as its officer chose") if facts["named"] else _way(facts)
    return Message("{who} falls back from {region} to {to}, {way}", way=way, **facts)


def _holds_on(facts: Facts) -> Message:
    if facts["stronghold"]:
        return Message("{who}, heroic and unmoved, holds on in the stronghold of {region}", **facts)
    return Message("{who}, heroic and unmoved, holds on in the port of {region}, where it is cornered", **facts)


def _battle(facts: Facts) -> Message:
    stance = _STANCES[facts["stance"]]
    if "theirs" in facts:
        stance = Message("{own} against {theirs}", own=stance, theirs=_STANCES[facts["theirs"]])
    return Message(
        "Battle {battle} for {force}, {stance}: {type} of {turns} turns, as the larger force has {size} points",
        **facts | {"stance": stance, "type": BATTLES[facts["type"]]},
    )


_COMPOSED: dict[str, Callable[[Facts], Message]] = {
    "willing": _willing,
    "unwilling": _unwilling,
    "withdrew": _withdrew,
    "unpaired": _unpaired,
    "retreated": _retreated,
    "holds_on": _holds_on,
    "battle": _battle,
    "commands": lambda facts: Message(_COMMAND[facts["why"]], **facts),
}
# For the umpire: which enemy the ruling turned on.
_HIDDEN = {
    "C8": translatable("{said}: {other}"),
    "C15": translatable("{said}: {other}, with {theirs}"),
    "C23": translatable("{said}; the quarry is {other}"),
}
CODES = frozenset(_PLAIN) | frozenset(_COMPOSED)
