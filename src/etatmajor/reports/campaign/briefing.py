"""C34: what a scenario tells its reader: the story so far, how to win, and the formations that are to come."""

from collections.abc import Iterable, Mapping

from etatmajor.campaign import Formation
from etatmajor.campaign.model.calendar import turns_until
from etatmajor.campaign.model.position import PUBLIC
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Document, Paragraph, bullets, grid, section


def briefing(words: Wording) -> Document:
    return [
        *briefing_texts(words),
        *section(words.say("How to win"), bullets(victory_lines(words))),
        *section(words.say("Formations to come"), arrivals_table(words)),
    ]


def briefing_texts(words: Wording) -> Document:
    document: Document = []
    for reader in (PUBLIC, *words.view.sides):
        title = words.say("The situation") if reader == PUBLIC else words.say("Secret: {side}", side=words.side(reader))
        document += section(title, _text(words.view.briefings.get(reader, {}), words))
    return document


def _text(translations: Mapping[str, str], words: Wording) -> Document:
    """In the reader's language, or else in any."""
    text = translations.get(words.language.code) or next(iter(translations.values()), "")
    return [Paragraph(part) for part in text.split("\n\n") if part]


def victory_lines(words: Wording) -> list[str]:
    view, say, lines = words.view, words.say, []
    settings = view.settings
    if settings.objectives:
        worth = worth_text(sorted(settings.objectives.items(), key=lambda each: -each[1]), words)
        lines.append(say("Each turn, a side scores for holding {objectives}. The higher score wins.", objectives=worth))
    elif settings.ends_by_itself:
        lines.append(say("The side that has gained more regions at the end wins."))
    lines += sudden_end_lines(words)
    if settings.end_date and (left := turns_until(view.date, settings.end_date, settings.turn_days)):
        lines.append(words.language.count("{n} turn is left to play.", "{n} turns are left to play.", left))
    return lines


def worth_text(objectives: Iterable[tuple[str, int]], words: Wording) -> str:
    return words.language.join(f"{words.region(name)} (+{points})" for name, points in objectives)


def sudden_end_lines(words: Wording) -> list[str]:
    return [
        words.say(
            "{side}: victory at once for holding {regions} (C34).",
            side=words.side(side),
            regions=words.language.join(map(words.region, regions)),
        )
        for side, regions in words.view.settings.sudden_end.items()
    ]


def arrivals_table(words: Wording) -> Document:
    say = words.say
    rows = [
        [f"{words.side(f.side)} {f.number}", words.kind(f), words.region(f.region), _when(f, words)]
        for f in sorted(words.view.arrivals.values(), key=lambda f: (f.side, f.arrives, f.number))
    ]
    return grid([say("Formation"), say("Type and size"), say("Region"), say("Arrives")], rows)


def _when(formation: Formation, words: Wording) -> str:
    view = words.view
    turns = turns_until(view.date, formation.arrives or view.date, view.settings.turn_days) - 1
    return words.language.count("in {n} turn", "in {n} turns", turns) if turns > 0 else words.say("as soon as it can")
