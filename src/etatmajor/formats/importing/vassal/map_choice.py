"""Matching a save with its module, and choosing the map that the game is played on."""

from collections import Counter

from etatmajor.core import Message, fold, tidy, with_hint
from etatmajor.formats.importing.result import Warnings, some
from etatmajor.formats.importing.vassal.commands import Save
from etatmajor.formats.importing.vassal.kinds import KINDS, Kinds
from etatmajor.formats.importing.vassal.module import Module, Window
from etatmajor.formats.importing.vassal.replay import Played, Slot
from etatmajor.formats.text import file_error


def check_module(save: Save, module: Module, kinds: Kinds, warnings: Warnings) -> None:
    if kinds.module and module.name and fold(kinds.module) != fold(module.name):
        cause = Message(
            "this file is for the module {old}, not {new}; choose another folder, or change its module line",
            old=kinds.module,
            new=module.name,
        )
        raise file_error(KINDS, cause)
    if save.module and (save.module, save.version) != (module.name, module.version):
        made, given = f"{save.module} {save.version}".strip(), f"{module.name} {module.version}".strip()
        warnings.append(Message("the save was made with {made}, and the module is {given}", made=made, given=given))


def choose_window(module: Module, played: Played, wanted: str | None, file: str) -> tuple[Window, list[Slot]]:
    """The one that the user named, else the one with hexes that holds most pieces."""
    windows = [window for window in module.windows if any(board.has_hexes for board in window.boards.values())]
    if not windows:
        raise file_error(file, Message("no map of this game has a hex grid"))
    if wanted:
        names = [tidy(window.name) for window in windows]
        if not (windows := [window for window in windows if fold(tidy(window.name)) == fold(wanted)]):
            cause = Message("the module has no map with hexes named {name}", name=wanted)
            raise file_error(KINDS, with_hint(cause, wanted, names))
    pieces = Counter(each.place.map for each in played.pieces if each.place)
    window = max(windows, key=lambda window: pieces[window.name])
    slots = played.boards.get(window.name) or window.default
    used = {*pieces, *played.boards}
    if used and not used & {each.name for each in module.windows}:
        cause = Message("this is not the save's module: it has no map {names}", names=some(sorted(map(tidy, used))))
        raise file_error(file, cause)
    missing = [tidy(slot.board) for slot in slots if slot.board not in window.boards]
    if missing and played.extensions:
        cause = Message(
            "the module has no board {names}; the save uses extensions, which are not read: {extensions}",
            names=some(missing),
            extensions=some(played.extensions),
        )
        raise file_error(file, cause)
    if missing:
        cause = Message("the module has no board {names}; give the version that made the save", names=some(missing))
        raise file_error(file, cause)
    if not slots:
        raise file_error(file, Message("the save does not say which board {name} uses", name=tidy(window.name)))
    return window, slots
