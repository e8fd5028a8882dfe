"""The folder of reports: one for the umpire, and one for each side."""

import re
from collections.abc import Callable, Iterable, Iterator

from etatmajor.campaign import Atlas, View, odds
from etatmajor.campaign.legal_moves import known_position
from etatmajor.reports.bbcode import bbcode_posts, to_bbcode
from etatmajor.reports.campaign.by_dice import odds_report
from etatmajor.reports.campaign.map import legend
from etatmajor.reports.campaign.map.files import map_files
from etatmajor.reports.campaign.map_choice import ALL_MAPS, MapChoice
from etatmajor.reports.campaign.order_form import order_form
from etatmajor.reports.campaign.report import Annex, whole_report
from etatmajor.reports.campaign.sheets import commanders_sheet
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Document, Picture, printable
from etatmajor.reports.language import Language
from etatmajor.reports.markdown import to_markdown


def report_folder(
    views: list[View],
    atlas: Atlas,
    language: Language,
    annex: Callable[[Wording], Annex | None] = lambda _: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    choice: MapChoice = ALL_MAPS,
) -> Iterator[tuple[str, str | bytes]]:
    """Each file's path in the folder, and its content. They come as they are made, since all may not fit in memory.

    Each view's files are made from that view alone, and from its annex. `progress` is told how many maps are done.
    """
    readers = {view.side or "umpire": Wording(view, language) for view in views}
    fronts = _fronts(views[0], choice)
    if fronts:
        yield from map_files(readers, atlas, fronts, choice.width, progress)
    for folder, words in readers.items():
        maps = [Picture(f"{name}.png", legend.title(front, words)) for name, front in fronts.items()]
        yield from ((f"{folder}/{name}", text) for name, text in texts(words, maps, annex(words)).items())


def _fronts(view: View, choice: MapChoice) -> dict[str, str | None]:
    """By file name: the whole map, then each front if there are several. A result has only the front of its battle."""
    if choice.which == "none":
        return {}
    fronts = sorted({region.front for region in view.map.regions.values()})
    names = _file_names(fronts) if len(fronts) > 1 and choice.which == "all" else {}
    shown = [front for front in names if not view.settled or front == view.map.regions[view.settled.region].front]
    return {"map": None} | {f"map-{names[front]}": front for front in shown}


def texts(words: Wording, maps: list[Picture], annex: Annex | None = None) -> dict[str, str]:
    view = words.view
    files = _both("report", whole_report(view, words.language, maps, annex))
    if view.side:
        return files | {"order-form.txt": "".join(f"{printable(line)}\n" for line in order_form(view.side, words))}
    names = _file_names(sheet.id for sheet in view.battles)
    for sheet in view.battles:
        # The umpire's view holds both sides' strengths, so these odds are exact.
        rolled = odds_report(sheet, odds(known_position(view), sheet.id), words) if view.settings.by_dice else []
        files |= _both(f"battles/{sheet.date}_{names[sheet.id]}", commanders_sheet(sheet, words) + rolled)
    return files


def _both(name: str, document: Document) -> dict[str, str]:
    posts = bbcode_posts(document)
    if len(posts) == 1:
        return {f"{name}.md": to_markdown(document), f"{name}.bbcode": posts[0]}
    parts = {f"{name}.part{number}.bbcode": post for number, post in enumerate(posts, 1)}
    return {f"{name}.md": to_markdown(document), f"{name}.bbcode": to_bbcode(document), **parts}


def _file_names(names: Iterable[str]) -> dict[str, str]:
    """A safe and distinct file name for each of a user's names."""
    safe: dict[str, str] = {}
    for name in names:
        plain = re.sub(r"[^\w-]+", "-", name.lower())[-60:]
        safe[name] = f"{plain}.{len(safe)}" if plain in safe.values() else plain
    return safe
