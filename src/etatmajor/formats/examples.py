"""The bundled scenarios: `scenarios/GAME/NAME/` holds the files of one example."""

from pathlib import Path

from etatmajor.core import InputError, Message, Problem, with_hint
from etatmajor.formats.output import write_new_files
from etatmajor.formats.text import FilePath

SCENARIOS = Path(__file__).resolve().parent.parent / "scenarios"


def example_names(game: str) -> list[str]:
    return sorted(folder.name for folder in (SCENARIOS / game).iterdir() if folder.is_dir())


def example_folder(game: str, name: str) -> Path:
    if name not in (names := example_names(game)):
        raise InputError(Problem(with_hint(Message("there is no example named {name}", name=name), name, names)))
    return SCENARIOS / game / name


def write_example(game: str, name: str, folder: FilePath) -> list[Path]:
    """Copy the files that a user edits into a folder, and return their paths."""
    sources = sorted(path for path in example_folder(game, name).iterdir() if path.suffix in (".toml", ".txt"))
    files = {Path(folder, source.name): source.read_text(encoding="utf-8") for source in sources}
    write_new_files(files)
    return list(files)
