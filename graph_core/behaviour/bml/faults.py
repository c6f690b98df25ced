"""What can be wrong with a request, by the names that the standard gives."""

import enum
from typing import NamedTuple


class Trouble(enum.StrEnum):
    PARSING_FAILURE = "PARSING_FAILURE"
    NO_SUCH_TARGET = "NO_SUCH_TARGET"
    IMPOSSIBLE_TO_SCHEDULE = "IMPOSSIBLE_TO_SCHEDULE"
    BEHAVIOR_TYPE_NOT_SUPPORTED = "BEHAVIOR_TYPE_NOT_SUPPORTED"
    CUSTOM_BEHAVIOUR_NOT_SUPPORTED = "CUSTOM_BEHAVIOUR_NOT_SUPPORTED"
    CUSTOM_ATTRIBUTE_NOT_SUPPORTED = "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"
    CANNOT_CREATE_BEHAVIOR = "CANNOT_CREATE_BEHAVIOR"


class RefusalError(Exception):
    """Raised by a behaviour. Whoever catches it knows the line, and makes a `Fault` of it."""

    def __init__(self, trouble: Trouble, cause: str) -> None:
        super().__init__(trouble, cause)
        self.trouble, self.cause = trouble, cause


class Fault(NamedTuple):
    trouble: Trouble
    subject: str  # the id of a behaviour or a constraint; "" for the block
    line: int
    cause: str
    fatal: bool = False  # whether nothing of the block is played

    def message(self, file: str) -> str:
        place = f"{file}: line {self.line}" if file else f"line {self.line}"
        subject = f'"{self.subject}": ' if self.subject else ""
        return f"{place}: {subject}{self.cause}" + "; the block is not played" * self.fatal
