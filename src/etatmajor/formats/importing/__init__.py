"""TripleA maps, Tiled maps and VASSAL saves, as our own files. See docs/import.md."""

from etatmajor.core.imports import Import
from etatmajor.formats.importing.folder import read_import, write_import

__all__ = ["Import", "read_import", "write_import"]
