"""Writing scripts and plans as XML that is pleasant to edit."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from xml.sax.saxutils import quoteattr

from graph_core.behaviour.actions.plan import Trajectory

_WIDTH = 120
_POINTS_A_LINE = 4


def as_text(value: Any) -> str:
    """As an attribute has it."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Iterable):
        return " ".join(map(as_text, value))
    return str(int(value)) if math.isfinite(value) and value == int(value) else repr(float(value))


def element(name: str, attributes: Mapping[str, Any], content: Sequence[str] = ()) -> list[str]:
    """Its lines. An attribute that is None is left out."""
    lines = [f"<{name}"]
    for key, value in attributes.items():
        if value is not None:
            text = f" {key}={quoteattr(as_text(value))}"
            if len(lines[-1]) + len(text) > _WIDTH - 10 and "=" in lines[-1]:
                lines.append(" " * (len(name) + 1))
            lines[-1] += text
    lines[-1] += ">" if content else "/>"
    return [*lines, *(f"  {line}" for line in content), f"</{name}>"] if content else lines


def trajectory_lines(trajectories: Mapping[str, Trajectory]) -> list[str]:
    lines = []
    for name, path in trajectories.items():
        points = [as_text(point) for point in path.points]
        rows = ["   ".join(points[at : at + _POINTS_A_LINE]) for at in range(0, len(points), _POINTS_A_LINE)]
        lines += element("Trajectory", {"id": name}, rows)
    return element("Trajectories", {}, lines) if lines else []


def document(lines: Sequence[str]) -> str:
    return "\n".join(lines) + "\n"
