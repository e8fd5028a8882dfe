"""What an importer has to say, for a reader who has a board and not the importer's folder of files."""

from collections.abc import Iterable

from etatmajor.core import InputError, Message, Problem, translatable
from etatmajor.formats.importing.result import MAP
from etatmajor.formats.importing.vassal.kinds import KINDS

_FILES: dict[object, Message] = {MAP: Message("the Map tab"), KINDS: Message("the table of kinds")}
_OTHER_GAME = translatable("this save is not of the game on this board; make a new board from it")
# An empty text drops the note: the board knows its sources and its terrain better than the save does.
REWORDED = {
    "these sides have no source of supply; list their sources in {file}": "",
    "VASSAL's terrain is only a picture: every hex is open until you fill in {file}": "",
    "these pieces are off the grid of {file}, and are left out": translatable(
        "these pieces are off the grid, and are left out"
    ),
    "concealed pieces are left out, unless {file} has concealed = true: {count}": translatable(
        "concealed pieces are left out: {count}"
    ),
    "the costs in {file} are stand-ins unless a tile gives them: check them": translatable(
        "the costs are stand-ins unless a tile gives them: check the cost table"
    ),
    "tilesets outside the folder are not opened; to get their terrain, import the folder that holds them too, "
    "and choose {name}{hint}": translatable("these tilesets are missing, so their terrain is unknown"),
    "this map was not made for these boards and images; choose another folder, or rename the file": _OTHER_GAME,
    "this file is for the module {old}, not {new}; choose another folder, or change its module line": _OTHER_GAME,
}


def for_a_board(notes: Iterable[Message]) -> tuple[Message, ...]:
    return tuple(filter(None, map(_reworded, notes)))


def refusal_for_a_board(error: InputError) -> InputError:
    return InputError(*map(_placed, error.problems))


def _reworded(note: Message) -> Message | None:
    if isinstance(what := note.values.get("what"), Message):
        return (what := _reworded(what)) and Message(note.template, **{**note.values, "what": what})
    if not (template := REWORDED.get(note.template, note.template)):
        return None
    file = note.values.get("file")
    return Message(template, **{**note.values, **({"file": _FILES[file]} if file in _FILES else {})})


def _placed(problem: Problem) -> Problem:
    """A mistake in the table of kinds is placed by its kind, not by a line of a file that the reader never sees."""
    if problem.file not in _FILES:
        return problem
    kind = str(problem.keys[2]) if problem.keys[:1] == ("kinds",) and len(problem.keys) > 2 else ""
    return Problem(_reworded(problem.cause) or problem.cause, kind, problem.rule)
