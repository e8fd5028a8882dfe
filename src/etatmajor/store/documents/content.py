"""What each kind of document must provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from etatmajor.core import Message
from etatmajor.formats.spreadsheets.table_kind import Kind

Data = dict[str, Any]
Files = Mapping[str, bytes]


class Content(ABC):
    """A document at one step of its history. Its `data` is decoded when it is first used, with no rule checked.

    A method that changes it gives a new one, and raises `InputError` unless the result reads back as a file would.
    """

    kind: ClassVar[str]  # in the database, and in addresses
    read_with: ClassVar[tuple[str, ...]] = ()  # those of its files that an upload into it needs

    def __init__(self, data: Data, files: Files | None = None) -> None:
        self.data = data
        self.files = files or {}  # new ones, to be stored with it

    def __reduce__(self) -> tuple[type[Self], tuple[Data, Files]]:
        return type(self), (self.data, self.files)

    def reuse(self, other: Self) -> None:  # noqa: B027
        """Take from another step of the same document whatever is slow to decode and has not changed."""

    def megabytes(self) -> float:
        """About how much it holds of what it has decoded and worked out, if that can be much."""
        return 0

    def summary(self, earlier: Self) -> Message:
        """What has changed since the step before, in a few words that can follow "Undo:"."""
        return Message("the last change")

    @abstractmethod
    def table(self, name: str) -> Kind[Any] | None:
        """One of its spreadsheets."""

    @abstractmethod
    def with_table(self, result: Any, files: Files) -> Self:
        """After the import of a spreadsheet gave this result. `files` are those of `read_with`."""
