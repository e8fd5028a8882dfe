"""The gazette's issues. They take no reader, since they copy from the journal only what both sides know (C27)."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import replace

from etatmajor.campaign import Sighting
from etatmajor.campaign.model.keys import battle_region
from etatmajor.core import id_order
from etatmajor.reports.campaign.story.facts import Change, Fight, Issue, Stage
from etatmajor.store.club.story.chapters import Chapter, Data, Summaries, chapters
from etatmajor.store.journal import Journal


def issues_of(journal: Journal, wanted: Sequence[Chapter]) -> list[Issue]:
    return _issues.of(journal, wanted)


def issue_of(journal: Journal, number: int = -1) -> Issue:
    """To be read by itself, so it also has the results that its readers may have missed in the one before."""
    *before, issue = issues_of(journal, chapters(journal)[: number + 1 or None][-2:])
    return replace(issue, earlier=tuple(battle for each in before for battle in each.settled))


def _issue(chapter: Chapter, states: list[Data]) -> Issue:
    opening, before, first, last = states
    resolution, books, settings = chapter.steps[0], last["books"], last["position"].get("settings", {})
    objectives = {region: points for region, points in settings.get("objectives", {}).items() if points}
    keeps_score = objectives or settings.get("ends_by_itself") or any(books["score"].values())
    return Issue(
        number=chapter.number,
        turn=resolution.turn,
        turn_name=before["position"].get("turn_name", "") if chapter.number else "",
        owners=last["owners"],
        changes=tuple(_changes(chapter, opening["owners"], before["owners"], last["owners"])),
        battles=tuple(_battles(chapter, first["position"], last["position"])),
        objectives=objectives,
        score=books["score"] if keeps_score else {},
        score_before=before["books"]["score"] if keeps_score else {},
        promoted=tuple((officer, rank) for officer, rank in resolution.facts.get("promoted", ())),
        ended=books["ended"],
        winner=books["winner"],
    )


def _changes(chapter: Chapter, opening: Data, before: Data, after: Data) -> Iterator[Change]:
    decrees = {step.facts["region"]: step.facts["owner"] for step in chapter.steps if step.kind == "owner"}
    for region in sorted((name for name, owner in after.items() if owner != before[name]), key=id_order):
        owner = after[region]
        yield Change(region, before[region], owner, decrees.get(region) == owner, opening[region] == owner)


def _battles(chapter: Chapter, first: Data, last: Data) -> Iterator[Fight]:
    """Battles begin only with a turn, so the chapter's first position has them all."""
    for facts in (step.facts for step in chapter.steps if step.kind == "result"):
        stage: Stage = "abandoned" if facts["abandoned"] else "won" if facts["side"] else "drawn"
        yield replace(_fight(facts["battle"], first), stage=stage, winner=facts["side"], by_dice="by_dice" in facts)
    for name in sorted(last["battles"], key=lambda name: [*map(id_order, name.split("-"))]):
        yield _fight(name, last)


def _fight(name: str, position: Data) -> Fight:
    sheet, region = position["battles"][name], battle_region(name)
    forces = tuple(
        Sighting(side, number, seen["type"], seen["size"], region)
        for side in position["sides"]
        for number in sorted(sheet["forces"][side])
        for seen in [position["formations"][side][str(number)]]
    )
    return Fight(name, region, datetime.date.fromisoformat(sheet["date"]), sheet.get("attacker"), forces)


_issues = Summaries(lambda each: [each.opening, each.before, each.steps[0].state, each.steps[-1].state], _issue)
