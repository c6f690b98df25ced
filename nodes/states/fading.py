"""Fields and checks that the switching nodes share."""

import enum
from collections.abc import Sequence
from typing import Annotated

from graph_core.compiler.machines import MOST_STATES
from graph_core.document.fields import Help, Seconds
from graph_core.document.problems import FieldError


class Mode(enum.StrEnum):
    CROSSFADE = "crossfade"
    INERTIALIZE = "inertialize"


Fade = Annotated[Seconds, Help("How long each change takes")]
FadeMode = Annotated[Mode, Help("Play both sides and mix them, or switch at once and let the difference die away")]


def check_names(field: str, names: Sequence[str]) -> None:
    """The names of a node's states, in the list `field`."""
    if not 0 < len(names) <= MOST_STATES:
        raise FieldError(field, f"it needs from 1 to {MOST_STATES} {field}, and has {len(names)}", unfinished=not names)
    first: dict[str, int] = {}
    for index, name in enumerate(names):
        if not name or "/" in name or name == "*":
            raise FieldError((field, index, "name"), 'a name can\'t be empty or "*", or hold "/"')
        if first.setdefault(name, index) != index:
            raise FieldError((field, index, "name"), f'{field}[{first[name]}] is called "{name}" too')
