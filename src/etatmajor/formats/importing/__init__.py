"""TripleA maps, Tiled maps and VASSAL saves, as our own files. See docs/import.md."""

from etatmajor.formats.importing.folder import read_import, write_import
from etatmajor.formats.importing.result import Import

__all__ = ["Import", "read_import", "write_import"]
