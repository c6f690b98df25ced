"""The attributes that say where a step takes its object, which scripts and plans share."""

import math
from typing import Any

from graph_core.behaviour.actions.plan import Orientation, Vector
from graph_core.behaviour.actions.problems import Problems
from graph_core.behaviour.actions.validation import Node

# The fields of a step, by attribute.
FIELDS = {key: key for key in ("position", "orientation", "angle", "axis", "to", "state", "trajectory")}
FIELDS["relativeTo"] = "relative_to"


def parameters_of(node: Node, problems: Problems) -> dict[str, Any]:
    given = {field: node.values[key] for key, field in FIELDS.items() if key in node.values}
    if "axis" in given:
        given["axis"] = _direction(given["axis"], node, problems)
    if "orientation" in given:
        *axis, angle = given["orientation"]
        given["orientation"] = Orientation(_direction(axis if angle or any(axis) else (0, 1, 0), node, problems), angle)
    return given


def _direction(axis: Any, node: Node, problems: Problems) -> Vector:
    if (length := math.hypot(*axis)) < 1e-9:
        problems.error(node.line, f"<{node.written.name}>: an axis can't be all zeros")
        return 0.0, 1.0, 0.0
    x, y, z = axis if abs(length - 1) < 1e-12 else (each / length for each in axis)
    return x, y, z
