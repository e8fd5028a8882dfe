"""What is told once a campaign has ended: why, its decisive battles, and its honours."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from etatmajor.campaign.model.calendar import last_day
from etatmajor.campaign.model.keys import name_of, side_of
from etatmajor.campaign.model.standings import leader
from etatmajor.reports.campaign.solo import why_it_ended
from etatmajor.reports.campaign.story.facts import Fight, Issue, TurnSecrets
from etatmajor.reports.campaign.story.headlines import place
from etatmajor.reports.campaign.wording import Wording

MOST_DECISIVE, MOST_NAMES = 4, 3


@dataclass(frozen=True)
class Decisive:
    battle: Fight
    issue: Issue
    took_region: bool
    losses: Mapping[str, int]  # by side, like the next two
    strengths: Mapping[str, int]
    commanders: Mapping[str, str | None]


@dataclass(frozen=True)
class Honour:
    title: str
    names: str
    deed: str


def reasons(last: Issue, sudden: Sequence[str], words: Wording) -> list[str]:
    """An umpire may end a campaign with no score, or against it."""
    settings = words.view.settings
    scored = (settings.objectives or settings.ends_by_itself) and last.winner == leader(last.score)
    if (sudden[0] == last.winner) if len(sudden) == 1 else scored:
        return why_it_ended(words, last.winner, last.score, sudden)
    if last.winner and last.winner != leader(last.score):
        return [words.say("The umpire has named the winner.")]
    return [words.say("The umpire has brought the campaign to an end.")]


def period(issues: Sequence[Issue], words: Wording) -> str:
    """From the campaign's first day to the last of its last turn."""
    days = [issues[0].turn, *(last_day(each.turn, words.view.settings.turn_days) for each in issues[1:][-1:])]
    return " – ".join(map(words.language.day, days))


def decisive_battles(issues: Sequence[Issue], secrets: Sequence[TurnSecrets], words: Wording) -> list[Decisive]:
    """The weightiest victories, one to a region, in the order in which they were won."""
    won = [
        Decisive(
            battle,
            issue,
            battle.region in issue.taken_by(battle.winner),
            secret.battle_losses[battle.subject],
            secret.battle_strengths[battle.subject],
            {side_of(key): name for key, name in list(secret.fighters[battle.subject].items())[:2]},
        )
        for issue, secret in zip(issues, secrets, strict=True)
        for battle in issue.battles
        if battle.winner
    ]

    def weight(each: Decisive) -> int:
        region = each.battle.region
        stake = 1 + each.issue.objectives.get(region, 0) + 2 * words.view.map.regions[region].stronghold
        return (each.battle.size + 2 * sum(each.losses.values())) * stake * (1 + each.took_region)

    best = {each.battle.region: each for each in sorted(won, key=weight)}
    chosen = sorted(best.values(), key=weight, reverse=True)[:MOST_DECISIVE]
    return sorted(chosen, key=lambda each: each.issue.number)


def stakes(decisive: Decisive, words: Wording) -> list[str]:
    """What made it matter."""
    region, said = decisive.battle.region, []
    if words.view.map.regions[region].stronghold:
        said.append(words.say("A stronghold was at stake."))
    if worth := decisive.issue.objectives.get(region):
        count = words.language.count
        said.append(count("The region was worth {n} point a turn.", "The region was worth {n} points a turn.", worth))
    if decisive.took_region:
        said.append(words.say("The winner took the region."))
    return said


def honours(issues: Sequence[Issue], secrets: Sequence[TurnSecrets], side: str, words: Wording) -> Iterator[Honour]:
    """A side's. Equals share one, and an honour that more than three would share is not given."""
    say, count = words.say, words.language.count
    led, held, victories, losses = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    for issue, secret in zip(issues, secrets, strict=True):
        losses.update(secret.losses)
        for battle in (each for each in issue.battles if each.winner == side):
            force = {key: name for key, name in secret.fighters[battle.subject].items() if side_of(key) == side}
            victories.update(force.keys())
            if commander := next(iter(force.values())):
                led[f"{side}/{commander}"] += 1
                held[f"{side}/{commander}"] += battle.attacker not in (None, side)
    present = Counter(officer for secret in secrets for officer in secret.participation)
    ranks = {officer: rank for issue in issues for officer, rank in issue.promoted}

    def officer(key: str) -> str:
        return name_of(key)

    def formation(key: str) -> str:
        """It may have been destroyed since, and so be in no view."""
        name, number = (
            next((each.names[key] for each in secrets[::-1] if key in each.names), ""),
            name_of(key),
        )
        return f"{name} ({number})" if name else words.formation(key)

    def best(
        title: str, counts: Mapping[str, int], name: Callable[[str], str], deed: Callable[[int], str]
    ) -> list[Honour]:
        own = {key: n for key, n in counts.items() if side_of(key) == side and n}
        most = max(own.values(), default=0)
        first = sorted(name(key) for key, n in own.items() if n == most)
        return [Honour(title, words.language.join(first), deed(most))] if 0 < len(first) <= MOST_NAMES else []

    yield from best(
        say("The sword"), led, officer, lambda n: count("{n} victory in command", "{n} victories in command", n)
    )
    yield from best(
        say("The shield"), held, officer, lambda n: count("{n} attack beaten off", "{n} attacks beaten off", n)
    )
    yield from best(say("The highest promotion"), ranks, officer, lambda rank: words.rank(side, rank))
    yield from best(
        say("Always at the post"), present, officer, lambda n: count("orders in {n} turn", "orders in {n} turns", n)
    )
    yield from best(
        say("The finest formation"), victories, formation, lambda n: count("{n} battle won", "{n} battles won", n)
    )
    yield from best(say("The hardest hit"), losses, formation, lambda n: count("{n} point lost", "{n} points lost", n))


def figures(issues: Sequence[Issue], secrets: Sequence[TurnSecrets], words: Wording) -> list[tuple[object, str]]:
    """The war in a few figures, each with its meaning."""
    say, fought = words.say, Counter(each.region for issue in issues for each in issue.settled)
    found: list[tuple[object, str]] = [
        (len(issues) - 1, say("Turns played")),
        (fought.total(), say("Battles fought")),
        (sum(change.taken for issue in issues for change in issue.changes), say("Regions taken")),
        (sum(sum(secret.losses.values()) for secret in secrets), say("Points lost by both sides")),
    ]
    for region, count in fought.most_common(1):
        if count > 1:
            found.append((place(region, words), say("Fought over most: {count} battles", count=count)))
    return found
