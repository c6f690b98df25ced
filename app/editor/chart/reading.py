"""A machine's boxes and arrows, read from its JSON however broken that is."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from app.editor.nesting import Part
from graph_core.document.document import ANY_STATE, value_at
from graph_core.document.edits import free_name
from graph_core.document.problems import Problem, field_label


class Box(NamedTuple):
    title: str
    pose: str = ""  # the id of the node that it shows
    part: Part | None = None  # None for "Any state", and for a state that transitions name and the machine lacks
    severity: str = ""
    help: str = ""


class Arrow(NamedTuple):
    source: str
    target: str
    part: Part
    condition: str  # empty where only play takes it
    clip: str
    severity: str
    help: str


def entries(raw: Any, field: str) -> list[Any]:
    found = value_at(raw, (field,))
    return found if isinstance(found, list) else []


def read_chart(raw: Any, problems: Sequence[Problem] = ()) -> tuple[dict[str, Box], list[Arrow]]:
    """Boxes by their state's name, and arrows in the order of the transitions."""
    faults: dict[object, list[Problem]] = {}
    for problem in problems:
        faults.setdefault(problem.field[:2], []).append(problem)

    def marks(part: Part, otherwise: str) -> tuple[str, str]:
        own = faults.get(part, [])
        lines = [": ".join(filter(None, [field_label(each.field[2:]), each.cause])) for each in own]
        return min((each.severity for each in own), default=""), "\n".join([otherwise, *lines])

    boxes = {ANY_STATE: Box("Any state", help="A transition from here can be taken in every state")}
    for index, state in enumerate(entries(raw, "states")):
        name, part = _text(state, "name"), ("states", index)
        boxes[free_name(name, boxes)] = Box(name, _text(state, "pose", "node"), part, *marks(part, name))
    arrows = []
    for index, transition in enumerate(entries(raw, "transitions")):
        source, target, part = _text(transition, "from"), _text(transition, "to"), ("transitions", index)
        for end in (source, target):
            boxes.setdefault(end, Box(end or "?", severity="error", help="There is no such state"))
        condition, clip = condition_of(transition), _text(transition, "clip", "node")
        help = f"{ends_of(transition)}, {f'when {condition}' if condition else 'only by play'}"
        arrows.append(Arrow(source, target, part, condition, clip, *marks(part, help)))
    return boxes, arrows


def ends_of(transition: Any) -> str:
    source = _text(transition, "from")
    return f"{'any state' if source == ANY_STATE else source} → {_text(transition, 'to')}"


def condition_of(transition: Any) -> str:
    when, waits = value_at(transition, ("when",)), value_at(transition, ("exit_time",)) is not None
    if isinstance(when, dict):
        return _text(when, "var") or _text(when, "expr") or f"← {_text(when, 'node')}"
    return "" if not when else "at its exit time" if waits else "always"


def _text(raw: Any, *path: str) -> str:
    found = value_at(raw, path)
    return found if isinstance(found, str) else ""
