"""An issue's headlines, the weightiest first.

A club's names have no known gender, number or article. So a place stands alone before a colon, and a side comes only
after a word such as "by" or "for", where nothing agrees with it. Translations must keep to this.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from etatmajor.campaign import NEUTRAL
from etatmajor.campaign.model.keys import name_of
from etatmajor.campaign.model.standings import leader
from etatmajor.core import translatable
from etatmajor.reports.campaign.story.facts import Fight, Issue
from etatmajor.reports.campaign.wording import Wording

MOST_HEADLINES = 4

# Each kind has its weight, and wordings that are used in turn. Every {n} is at least 2.
KINDS: Mapping[str, tuple[int, *tuple[str, ...]]] = {
    "won": (1000, translatable("The war is over: victory for {side}")),
    "undecided": (1000, translatable("The war is over, with no victor")),
    "eve": (900, translatable("On the eve of the campaign")),
    "stronghold": (
        80,
        translatable("{place}: the stronghold is taken by {side}"),
        translatable("{place}: a stronghold falls, a triumph for {side}"),
    ),
    "lead": (
        64,
        translatable("The lead is taken by {side}"),
        translatable("First place in the score for {side}"),
    ),
    "objective": (
        50,
        translatable("{place}: an objective is seized by {side}"),
        translatable("{place}: a prize for {side}"),
        translatable("{place}: an objective changes hands, a success for {side}"),
    ),
    "joins": (70, translatable("The war spreads: neutral ground is drawn in for {side}")),
    "advance": (
        42,
        translatable("{n} regions are taken by {side}"),
        translatable("The front gives way: {n} regions for {side}"),
        translatable("An advance by {side} carries {n} regions"),
    ),
    "seesaw": (
        38,
        translatable("The front sways both ways: {n} regions change hands"),
        translatable("Ground is won and lost on both sides"),
        translatable("Blow for blow: the map is redrawn in {n} regions"),
    ),
    "sweep": (
        40,
        translatable("{n} battles are won by {side}"),
        translatable("Victory after victory for {side}"),
    ),
    "regained": (
        36,
        translatable("{place}: lost ground is won back by {side}"),
        translatable("{place}: the region is retaken by {side}"),
    ),
    "port": (
        34,
        translatable("{place}: the port is taken by {side}"),
        translatable("{place}: a harbour for {side}"),
    ),
    "taken": (
        26,
        translatable("{place}: the region is taken by {side}"),
        translatable("{place}: a step forward for {side}"),
        translatable("{place}: ground is gained by {side}"),
    ),
    "stormed": (
        32,
        translatable("{place}: the attack by {side} succeeds"),
        translatable("{place}: the defenders are beaten by {side}"),
    ),
    "repulsed": (
        33,
        translatable("{place}: the attack is beaten off by {side}"),
        translatable("{place}: the defence holds, a victory for {side}"),
    ),
    "victory": (
        31,
        translatable("{place}: victory for {side}"),
        translatable("{place}: the battle is won by {side}"),
    ),
    "drawn": (
        24,
        translatable("{place}: a battle with no victor"),
        translatable("{place}: honours are even"),
    ),
    "abandoned": (18, translatable("{place}: the battle is broken off")),
    "outbreak": (
        25,
        translatable("{n} battles break out"),
        translatable("The front flares up: {n} new battles"),
        translatable("The guns open in {n} new battles"),
    ),
    "attack": (
        20,
        translatable("{place}: an attack is launched by {side}"),
        translatable("{place}: an assault by {side}"),
    ),
    "meeting": (
        20,
        translatable("{place}: battle is joined"),
        translatable("{place}: the two armies clash"),
    ),
    "promotions": (17, translatable("{n} officers are promoted"), translatable("New ranks for {n} officers")),
    "promotion": (16, translatable("{officer}: a promotion"), translatable("{officer} rises in rank")),
    "goes on": (
        10,
        translatable("{place}: the fighting goes on"),
        translatable("{place}: still no decision"),
    ),
    "unfinished": (10, translatable("{place}: the guns fall silent")),
    "redrawn": (5, translatable("The umpire redraws the map")),
    "quiet": (
        0,
        translatable("All quiet along the front"),
        translatable("No battle, and no ground changes hands"),
        translatable("The lines do not move"),
    ),
}


@dataclass(frozen=True)
class Headline:
    kind: str
    text: str
    weight: float
    side: str | None = None  # the one whose news it is
    region: str | None = None


def place(region: str, words: Wording) -> str:
    name = words.name(words.view.map.regions[region])
    return name or (words.say("Region {number}", number=region) if region.isdigit() else region)


def headlines(issue: Issue, words: Wording) -> list[Headline]:
    """At least one. No two are about one region, or of one kind."""
    found = [*_of_the_war(issue, words), *_of_the_ground(issue, words), *_of_battles(issue, words)]
    chosen: list[Headline] = []
    for each in sorted(found, key=lambda each: -each.weight):
        if not any(each.kind == other.kind or (each.region and each.region == other.region) for other in chosen):
            chosen.append(each)
    return chosen[:MOST_HEADLINES] or [_headline(issue, words, "quiet")]


def battle_headline(battle: Fight, issue: Issue, words: Wording, shift: int = 0) -> Headline:
    """A `shift` gives one of its other wordings."""
    kind, side = str(battle.stage), battle.winner
    if battle.stage == "won":
        kind = "victory" if not battle.attacker else "stormed" if battle.attacker == side else "repulsed"
    elif battle.stage == "open" and issue.ended:
        kind = "unfinished"
    elif battle.stage == "open" and issue.is_new(battle):
        kind, side = "attack" if battle.attacker else "meeting", battle.attacker
    elif battle.stage == "open":
        kind = "goes on"
    stake = 4 * words.view.map.regions[battle.region].stronghold + min(issue.objectives.get(battle.region, 0), 5)
    return _headline(issue, words, kind, side, battle.region, stake + min(battle.size / 5000, 3), shift)


def _headline(
    issue: Issue,
    words: Wording,
    kind: str,
    side: str | None = None,
    region: str | None = None,
    bonus: float = 0,
    shift: int = 0,
    **values: object,
) -> Headline:
    weight, wordings = KINDS[kind][0], KINDS[kind][1:]
    names = {"side": side and words.the_side(side), "place": region and place(region, words)}
    text = words.say(wordings[(issue.number + shift) % len(wordings)], **names, **values)
    return Headline(kind, text, weight + bonus, side, region)


def _of_the_war(issue: Issue, words: Wording) -> Iterator[Headline]:
    make = partial(_headline, issue, words)
    if issue.ended:
        yield make("won" if issue.winner else "undecided", issue.winner)
    elif not issue.number:
        yield make("eve")
    if (ahead := leader(issue.score)) and any(issue.score_before.values()) and ahead != leader(issue.score_before):
        yield make("lead", ahead)
    if len(issue.promoted) > 1:
        yield make("promotions", n=len(issue.promoted))
    elif issue.promoted:
        yield make("promotion", officer=name_of(issue.promoted[0][0]))


def _of_the_ground(issue: Issue, words: Wording) -> Iterator[Headline]:
    make = partial(_headline, issue, words)
    for change in issue.changes:
        region, worth = words.view.map.regions[change.region], issue.objectives.get(change.region, 0)
        if not change.taken:
            yield make("joins", change.after) if change.before == NEUTRAL else make("redrawn")
            continue
        kinds = {"stronghold": region.stronghold, "objective": worth, "regained": change.regained, "port": region.port}
        kind = next((name for name, applies in kinds.items() if applies), "taken")
        yield make(kind, change.after, change.region, min(2 * worth, 12))
    (fewer, _), (more, side) = sorted((len(issue.taken_by(side)), side) for side in words.view.sides)
    if more >= 3 and more >= 3 * fewer:
        yield make("advance", side, bonus=min(2 * more, 24), n=more)
    elif fewer:
        yield make("seesaw", bonus=min(fewer, 10), n=more + fewer)


def _of_battles(issue: Issue, words: Wording) -> Iterator[Headline]:
    make = partial(_headline, issue, words)
    yield from (battle_headline(battle, issue, words) for battle in issue.battles)
    wins = Counter(battle.winner for battle in issue.battles)
    (fewer, _), (more, side) = sorted((wins[side], side) for side in words.view.sides)
    if more >= 3 and more >= 2 * fewer:
        yield make("sweep", side, bonus=min(2 * (more - fewer), 20), n=more)
    if (new := sum(map(issue.is_new, issue.unsettled))) >= 3:
        yield make("outbreak", bonus=min(new, 12), n=new)
