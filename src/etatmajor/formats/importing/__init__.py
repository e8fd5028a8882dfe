"""TripleA maps, Tiled maps and VASSAL saves, as our own files. See docs/import.md."""

from etatmajor.formats.importing.folder import apply, read_remembered
from etatmajor.formats.importing.recognise import understand
from etatmajor.formats.importing.result import Import

__all__ = ["Import", "apply", "read_remembered", "understand"]
