"""An issue in sentences. The page, the forum post, the picture and the chat message are all made from these."""

from collections.abc import Sequence
from dataclasses import dataclass

from etatmajor.campaign import NEUTRAL
from etatmajor.campaign.model.standings import leader
from etatmajor.reports.campaign.story.facts import Fight, Issue
from etatmajor.reports.campaign.story.headlines import Headline, battle_headline, headlines, place
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Bullets, Document, Heading, Paragraph, bullets, section

MOST_CHAT_RESULTS = 12


@dataclass(frozen=True)
class Standing:
    """How a side stands, and what this issue has brought it."""

    side: str
    score: int | None
    scored: int
    held: int
    gained: int


class Gazette:
    def __init__(self, issue: Issue, words: Wording) -> None:
        self.issue = issue
        self.words = words
        self.headlines: list[Headline] = headlines(issue, words)
        self.settled, self.unsettled, self.earlier = (
            sorted(battles, key=lambda each: -battle_headline(each, issue, words).weight)
            for battles in (issue.settled, issue.unsettled, issue.earlier)
        )
        self.results = [*self.settled, *self.earlier]

    @property
    def name(self) -> str:
        return self.words.say("The Gazette")

    @property
    def number(self) -> str:
        return self.words.say("No. {number}", number=self.issue.number)

    @property
    def date(self) -> str:
        issue, words = self.issue, self.words
        return (issue.turn_name or words.turn(issue.turn)) if issue.number else words.language.day(issue.turn)

    @property
    def summary(self) -> str:
        """The paragraph under the main headline."""
        issue, words = self.issue, self.words
        count, said = words.language.count, []
        (few, other), (n, by) = sorted((len(issue.taken_by(s)), words.the_side(s)) for s in words.view.sides)
        if n:
            by = words.say("{side}, and {count} by {other}", side=by, count=few, other=other) if few else by
            said.append(count("{n} region is taken by {side}.", "{n} regions are taken by {side}.", n, side=by))
        if not issue.number:
            said.insert(0, words.say("The two armies await their first orders."))
        elif not issue.changes:
            said.append(words.say("The front has not moved."))
        if self.settled:
            said.append(count("{n} battle has ended.", "{n} battles have ended.", len(self.settled)))
        if (n := len(self.unsettled)) and issue.ended:
            said.append(count("{n} battle is left unfinished.", "{n} battles are left unfinished.", n))
        elif n:
            said.append(count("{n} battle is still to be decided.", "{n} battles are still to be decided.", n))
        if ahead := leader(issue.score):
            low, high = sorted(issue.score.values())
            by = words.the_side(ahead)
            said.append(words.say("The score is {high} to {low} for {side}.", high=high, low=low, side=by))
        elif issue.score and issue.number:
            said.append(words.say("The score is level."))
        return " ".join(said)

    @property
    def ground(self) -> list[tuple[str, str]]:
        """Each way in which regions have changed hands, and their names, the most valuable first."""
        words, groups = self.words, dict[str, list[str]]()
        regions, worth = words.view.map.regions, self.issue.objectives
        for change in sorted(
            self.issue.changes, key=lambda c: (not c.taken, -regions[c.region].stronghold, -worth.get(c.region, 0))
        ):
            side = words.the_side(change.after)
            if change.taken:
                label = words.say("Ground taken by {side}", side=side)
            elif change.after == NEUTRAL:
                label = words.say("Ground declared neutral")
            elif change.before == NEUTRAL:
                label = words.say("Ground that enters the war for {side}", side=side)
            else:
                label = words.say("By the umpire's decision, ground for {side}", side=side)
            groups.setdefault(label, []).append(place(change.region, words))
        return [(label, words.language.join(names)) for label, names in groups.items()]

    @property
    def standings(self) -> list[Standing]:
        issue, held = self.issue, self.issue.held
        return [
            Standing(
                side,
                issue.score.get(side),
                issue.score.get(side, 0) - issue.score_before.get(side, 0),
                held[side],
                sum((change.after == side) - (change.before == side) for change in issue.changes),
            )
            for side in self.words.view.sides
        ]

    @property
    def standing_lines(self) -> list[str]:
        words, lines = self.words, []
        for each in self.standings:
            figures = [words.language.count("{n} region", "{n} regions", each.held) + _signed(each.gained)]
            if each.score is not None:
                figures.insert(0, words.say("score {points}", points=each.score) + _signed(each.scored))
            lines.append(words.labelled(words.side(each.side), ", ".join(figures)))
        return lines

    @property
    def promotions(self) -> list[tuple[str, str, str]]:
        """C33: each officer's side, name and new rank."""
        risen = [(key.partition("/"), rank) for key, rank in self.issue.promoted]
        return [(side, name, self.words.rank(side, rank)) for (side, _, name), rank in risen]

    @property
    def promotion_lines(self) -> list[str]:
        words = self.words
        return [words.labelled(f"{name} ({words.side(side)})", rank) for side, name, rank in self.promotions]

    @property
    def battle_lists(self) -> dict[str, list[Fight]]:
        """By title."""
        say = self.words.say
        return {
            say("Battles fought"): self.settled,
            say("Left unfinished") if self.issue.ended else say("Still to be decided"): self.unsettled,
            say("Settled before this turn"): self.earlier,
        }

    @property
    def lists(self) -> dict[str, list[str]]:
        """By title, those that are not empty."""
        words = self.words
        lists = {
            words.say("The front"): [words.labelled(label, names) for label, names in self.ground],
            **{title: [battle_line(each, words) for each in listed] for title, listed in self.battle_lists.items()},
            words.say("Promotions"): self.promotion_lines,
        }
        return {title: lines for title, lines in lists.items() if lines}

    def document(self, campaign: str) -> Document:
        first, *others = (each.text for each in self.headlines)
        lists = {**self.lists, self.words.say("How the sides stand"): self.standing_lines}
        return [
            Heading(f"{self.name} — {campaign}", 1),
            Paragraph(f"{self.number} · {self.date}"),
            Heading(first),
            Paragraph(self.summary),
            *bullets(others),
            *(block for title, lines in lists.items() for block in section(title, [Bullets(lines)], 3)),
        ]

    def chat_lines(self) -> list[str]:
        first, *others = (each.text for each in self.headlines)
        lines = [f"{self.name} · {self.number} · {self.date}", first, self.summary, *(f"• {each}" for each in others)]
        lines += result_lines(self.words.say("Battles fought"), self.settled, self.words)
        if self.promotions:
            lines.append(self.words.labelled(self.words.say("Promotions"), " · ".join(self.promotion_lines)))
        return lines


def _signed(change: int) -> str:
    return f"\u00a0({change:+})".replace("-", "−") if change else ""


def verdict(battle: Fight, words: Wording) -> str:
    """How a battle stands, to follow its place."""
    say = words.say
    if battle.stage == "open":
        by = battle.attacker and words.the_side(battle.attacker)
        return say("an attack by {side}", side=by) if by else say("a clash of the two armies")
    if battle.winner:
        said = say("victory for {side}", side=words.the_side(battle.winner))
    else:
        said = say("no victor") if battle.stage == "drawn" else say("broken off")
    return say("{result}, by dice", result=said) if battle.by_dice else said


def battle_line(battle: Fight, words: Wording) -> str:
    return words.labelled(place(battle.region, words), verdict(battle, words))


def result_lines(title: str, battles: Sequence[Fight], words: Wording) -> list[str]:
    """For a chat, which must not be flooded."""
    lines = [f"• {battle_line(each, words)}" for each in battles[:MOST_CHAT_RESULTS]]
    if len(battles) > MOST_CHAT_RESULTS:
        lines.append(and_more(len(battles) - MOST_CHAT_RESULTS, words))
    return [title, *lines] if lines else []


def and_more(count: int, words: Wording) -> str:
    return words.say("… and {count} more", count=count)
