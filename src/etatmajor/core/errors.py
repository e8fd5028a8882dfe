"""Bad input: every problem at once, each with its place and its cause."""

from dataclasses import dataclass, field

from etatmajor.core.messages import Message


@dataclass(frozen=True)
class Problem:
    cause: Message
    place: str = ""  # a key such as "regions.13.owner", a piece, or an option
    rule: str = ""
    file: str = ""
    line: int | None = None
    keys: tuple[str | int, ...] = field(default=(), compare=False)  # the parts of a place that is a file's key

    @property
    def message(self) -> Message:
        line = self.line and Message("line {line}", line=self.line)
        where = tuple(part for part in (self.file, line, self.place) if part)
        cause = Message("{cause} ({rule})", cause=self.cause, rule=self.rule) if self.rule else self.cause
        return Message("{where}: {cause}", where=where, cause=cause) if where else cause


class InputError(ValueError):
    """What was given cannot be used. Nothing has been changed or written."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(str(problem.message) for problem in self.problems)


class DatabaseError(Exception):
    """The database is out of reach, full or damaged. What was given may be right, and can be sent again."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return str(self.problem.message)


def refusal(cause: Message, place: str = "", rule: str = "") -> InputError:
    """The error for a single problem."""
    return InputError(Problem(cause, place, rule))


def refuse(problems: list[Problem]) -> None:
    """Raise these problems together, if there are any."""
    if problems:
        raise InputError(*problems)
