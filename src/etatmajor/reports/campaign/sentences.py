"""Each ruling as a sentence, with its figures and its rule."""

from collections.abc import Callable, Iterator
from typing import Final, get_args

from etatmajor.campaign import Posture, Way
from etatmajor.campaign.model.keys import name_of
from etatmajor.campaign.model.rulings import CampaignRuling, Code, Facts, Stance
from etatmajor.core import Message, terms, translatable
from etatmajor.reports.campaign.wording import BATTLES, FRONTS, POSTURES, Wording, capital

_REGIONS: Final = ("region", "to", "ends")
_PLAIN = {
    Code.DISSOLVED: Message("{who} is dissolved in {region}, after {turns} turns without an order"),
    Code.HALTED: Message("{who} halts its march in {region}, short of the enemy in {to}"),
    Code.ROUTE_CUT: Message("{who} has no friendly route left to {to}, and waits for one to open"),
    Code.UNHEARD: Message(
        "For the staff: {who} has run on its standing order for {turns} turns, with no word from its officer"
    ),
    Code.OVERRULED: Message("The umpire rules that {who} {verdict}"),
    Code.TIE: Message(
        "Only a tie put {who} ahead of {other} under {under}: the lower number went first, then the side listed first. "
        "The umpire may settle it otherwise"
    ),
    Code.STOPPED: Message("{who} stops in {region}, short of {to}: it meets {enemy} points of the enemy"),
    Code.HEAD_ON: Message("{who} is held in {region} by an enemy coming from {to}, which goes first"),
    Code.OVER_STACKED: Message(
        "{who} goes no further than {ends}: {region} would end the turn with {total} points, above {limit}"
    ),
    Code.OVER_PASSING: Message(
        "{who} goes no further than {ends}: {region} would hold {total} points on the way, above {limit}"
    ),
    Code.TAKEN: Message("{region} is taken by {the_side}"),
    Code.RETAKEN: Message("{region} is lost, and then retaken by {the_side}"),
    Code.LANDED: Message("{who} lands in {region}"),
    Code.AT_SEA: Message("{who} ends the turn at sea, bound for {region}"),
    Code.DROPPED: Message("{who} comes down by air in {region}"),
    Code.CANCELLED: Message(
        "The move of {who} to {region} is cancelled, and it holds: die {die}, {modifier} for {weather}, reaches {limit}"
    ),
    Code.GOES_AHEAD: Message(
        "The move of {who} to {region} is not cancelled: die {die}, {modifier} for {weather}, is below {limit}"
    ),
    Code.UNHARMED: Message("{who} loses nothing in transit: die {die}"),
    Code.HAZARD_LOSS: Message("{who} loses {percent}% in transit, on a {die}: {men} H + {materiel} M = {total}"),
    Code.NO_POINTS: Message("{who} cannot withdraw from {region}: it has no movement point left"),
    Code.NO_WAY_OUT: Message("{who} cannot withdraw from {region}: no neighbour is open"),
    Code.PINNED: Message("{who} cannot withdraw from {region}: an enemy with a manoeuvre above {manoeuvre} pins it"),
    Code.CANNOT_WITHDRAW: Message("{who} cannot withdraw from {region}: it is out of supply"),
    Code.ATTACKS: Message("{who} attacks where it stands, in {region}, for one movement point"),
    Code.ENTRENCHED: Message("{who} is now entrenched in {region}, after {turns} turns without moving"),
    Code.AT_WAR: Message("{who} goes no further than {ends}: {region} is at war"),
    Code.STANDS_ASIDE: Message("{who} stands aside in {region}: neither its force nor the enemy has moved"),
    Code.JOINS_FIRST: Message("{who} has no opponent and no way out of {region}, and joins its side's first battle"),
    Code.ABANDONED: Message("Battle {battle} is abandoned, and both forces fall back from {region}"),
    Code.WON: Message("Battle {battle}, in {region}, is won by {the_side}"),
    Code.DRAWN: Message("Battle {battle}, in {region}, is a draw"),
    Code.GARRISON_FELL: Message("{who}, a beaten territorial unit, is removed from {region}"),
    Code.TRAPPED: Message(
        "{who} has no open neighbour, and stays in {region}; the umpire may evacuate it, or have it surrender"
    ),
    Code.PURSUIT_FAILED: Message("{who} pursues in vain, and stays in {region}: die {die}, with {needed} needed"),
    Code.PURSUED: Message("{who} catches the enemy in {to}, and fights it next turn: die {die}, with {needed} needed"),
    Code.RAN_DOWN: Message("{who} catches the enemy in {to} with no die, as that enemy was out of supply"),
    Code.CANNOT_ESCAPE: Message("{who} cannot escape the pursuit: it was out of supply"),
    Code.BROUGHT_ON: Message("{who} arrives in {region}, and can take an order for the next turn"),
    Code.CAUGHT: Message("{who} is caught in {region}: next turn it takes no order, and must fight"),
    Code.CONTINUED: Message("The next battle in {region} goes on from this one's map and positions"),
    Code.LOST: Message(
        "{who} bears {share} of the {points} points lost and recovers {recovered}: {men} H + {materiel} M = {total}"
    ),
    Code.LOST_FOR_GOOD: Message(
        "{who} bears {share} of the {points} points lost and, beaten where it holds on or is cornered, recovers none: "
        "{men} H + {materiel} M = {total}"
    ),
    Code.DESTROYED: Message("{who} has no strength left, and is removed"),
    Code.REDEPLOYED: Message(
        "{who} is redeployed from {region} to {to}, the nearest front region: {side} had no neighbour left"
    ),
    Code.NOT_REDEPLOYED: Message("The front has moved away from {region}, but no front region can take the fighters"),
    Code.SEEN_LEAVING: Message("{who} is no longer in {region}"),
}
_STANCES = terms("stance", get_args(Stance))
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
    "agreed": Message("{who} commands in battle {battle}, as its officers agreed"),
    "field": Message("{who} commands in battle {battle}, ahead of the territorial units"),
    "rank": Message("{who} commands in battle {battle}, with the highest rank, {rank}"),
    "earliest": Message("{who} commands in battle {battle}: at equal rank, its order came first"),
    "precedence": Message("{who} commands in battle {battle}, as the first in processing order"),
}
_AWAITED = {
    "enemy": Message("{who} waits to arrive: the enemy is in {region}"),
    "full": Message("{who} waits to arrive: there is no room for it in {region}"),
    "neutral": Message("{who} waits to arrive: {region} is neutral"),
}
# By the choice, and by whether it was meant for another result.
_LAPSED = {
    ("retreat", True): Message("{who} has won, so its retreat lapses"),
    ("retreat", False): Message("{who} cannot make the retreat that was chosen for it, under {under}"),
    ("hold", True): Message("{who} is not beaten, so it has no need to hold on"),
    ("hold", False): Message("{who} was to hold on, but {under} does not allow it here"),
    ("pursue", True): Message("{who} has not won, so its pursuit lapses"),
    ("pursue", False): Message("{who} was to pursue, but {under} does not allow it here"),
}


def is_worth_telling(ruling: CampaignRuling, words: Wording) -> bool:
    """The umpire is not told that a formation was seen leaving, having the ruling behind that."""
    return bool(words.view.side) or ruling.code != Code.SEEN_LEAVING


def sentence(ruling: CampaignRuling, words: Wording) -> str:
    facts = ruling.facts | ruling.hidden
    values = {**facts, **dict(_names(facts, words)), "who": ruling.about and words.subject(ruling.about)}
    said = _COMPOSED[ruling.code](facts) if ruling.code in _COMPOSED else _PLAIN[ruling.code]
    if "ends" in facts and facts["ends"] is None:  # it was at sea, and stays there
        said = Message("{who} cannot land in {region}, and stays at sea")
    said = Message(said.template, **values | dict(said.values))
    if "other" in ruling.hidden:
        said = Message(_HIDDEN[ruling.rule], said=said, **values)
    return capital(words.say("{said} ({rule}).", said=said, rule=ruling.rule))


def _names(facts: Facts, words: Wording) -> Iterator[tuple[str, object]]:
    """The facts that are ids, each with the name to show for it."""
    yield from ((key, words.region(facts[key])) for key in _REGIONS if key in facts)
    if "other" in facts:
        yield "other", words.subject(facts["other"])
    if side := facts.get("side"):
        yield "side", words.side(side)
        yield "the_side", words.the_side(side)
    if "verdict" in facts:
        yield "verdict", VERDICTS[facts["verdict"]]
    if "weather" in facts:
        sea = words.view.map.seas.get(facts["weather"]) if facts["by"] == Way.SEA else None
        yield "weather", words.name_or_id(sea) if sea else words.term(FRONTS, facts["weather"])
        yield "modifier", f"{facts['modifier']:+}"
    if "power" in facts:
        yield "power", round(facts["power"])
    if "dice" in facts:
        yield "dice", words.language.join(_total(side, facts, words) for side in words.view.sides)
    if "force" in facts:
        first, *others = facts["force"]
        yield "force", words.language.join([words.subject(first), *(name_of(key) for key in others)])


def _total(side: str, facts: Facts, words: Wording) -> str:
    die, bonus = facts["dice"][side], facts["bonuses"][side]
    if not bonus:
        return f"{words.side(side)} {die}"
    return words.say(
        "{side} {die} + a bonus of {bonus} = {total}", side=words.side(side), die=die, bonus=bonus, total=die + bonus
    )


def _power(facts: Facts) -> Message:
    men, materiel = facts["had"]
    said = Message(
        "{men} H + {materiel} M at {percent}% on this ground", men=men, materiel=materiel, percent=facts["percent"]
    )
    if facts["air_percent"] != 100:
        said = Message("{said} and {percent}% for coming by air", said=said, percent=facts["air_percent"])
    if facts["supply_percent"] != 100:
        said = Message("{said}, all at {percent}% for lack of supply", said=said, percent=facts["supply_percent"])
    return Message("{who} has a power of {power}: {sum}", sum=said)


def _force_power(facts: Facts) -> Message:
    if facts["percent"] == 100:
        return Message("{side}: the force has a power of {power}, and loses {points} points")
    return Message("{side}: the force has a power of {power}, at {percent}% in defence, and loses {points} points")


def _figures(facts: Facts) -> Message:
    """C14: the posture and what it was compared with."""
    own = Message("{own} in concert", own=facts["own"]) if facts["concerted"] else facts["own"]
    enemy = facts.get("enemy_strength", facts["enemy"])
    values = {"posture": POSTURES[facts["posture"]], "own": own, "enemy": enemy, "most": facts["most"]}
    if facts["most"] is None:
        return Message("{posture}, {own} against {enemy}", **values)
    if facts["by_strength"] and "enemy_strength" not in facts:
        return Message("{posture}, with {own} it fights a strength of up to {most}", **values)
    return Message("{posture}, {own} against {enemy}, and it fights up to {most}", **values)


def _willing(facts: Facts) -> Message:
    if facts["posture"] == Posture.DISCREET:
        return Message("{who} wants to fight in {region}: it is discreet, and the enemy is all territorial")
    return Message("{who} wants to fight in {region}: {figures}", figures=_figures(facts))


def _way(facts: Facts) -> Message:
    if facts.get("named"):
        return Message("as its officer chose")
    if facts.get("sent"):
        return Message("as the umpire ruled")
    return Message("the way it came") if facts.get("back") else Message("the safest open neighbour")


def _holds_on(facts: Facts) -> Message:
    if facts["stronghold"]:
        return Message("{who}, heroic and unmoved, holds on in the stronghold of {region}")
    return Message("{who}, heroic and unmoved, holds on in the port of {region}, where it is cornered")


def _arrived(facts: Facts) -> Message:
    if facts["holds"]:
        return Message("{who} has arrived in {region}, and holds there until further notice")
    return Message("{who} has arrived in {region}, and the computer gives its orders from now on")


def _battle(facts: Facts) -> Message:
    stance = _STANCES[facts["stance"]]
    if "theirs" in facts:
        stance = Message("{own} against {theirs}", own=stance, theirs=_STANCES[str(facts["theirs"])])
    return Message(
        "Battle {battle} for {force}, {stance}: {type} of {turns} turns, as the larger force has {size} points",
        stance=stance,
        type=BATTLES[facts["type"]],
    )


# The sentences that depend on the facts. `sentence` fills in the values that these leave open.
_COMPOSED: dict[Code, Callable[[Facts], Message]] = {
    Code.WILLING: _willing,
    Code.UNWILLING: lambda f: Message("{who} does not want to fight in {region}: {figures}", figures=_figures(f)),
    Code.WITHDREW: lambda f: Message("{who} withdraws from {region} to {to}, {way}", way=_way(f)),
    Code.UNPAIRED: lambda f: Message(
        "{who} is left without an opponent in {region}, and withdraws to {to}, {way}", way=_way(f)
    ),
    Code.RETREATED: lambda f: Message("{who} falls back from {region} to {to}, {way}", way=_way(f)),
    Code.HOLDS_ON: _holds_on,
    Code.ARRIVED: _arrived,
    Code.AWAITED: lambda f: _AWAITED[f["hindrance"]],
    Code.BATTLE: _battle,
    Code.COMMANDS: lambda f: _COMMAND[f["why"]],
    Code.POWER: _power,
    Code.FORCE_POWER: _force_power,
    Code.ROLLED: lambda _: Message("The dice of battle {battle}: {dice}"),
    Code.LAPSED: lambda f: _LAPSED[f["choice"], bool(f["moot"])],
}
# For the umpire: which enemy the ruling turned on.
_HIDDEN = {
    "C8": translatable("{said}: {other}"),
    "C15": translatable("{said}: {other}, with {theirs}"),
    "C23": translatable("{said}; the quarry is {other}"),
}
