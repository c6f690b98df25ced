"""What a muted node hands on, and how the nodes that it feeds do without one that has nothing to hand on."""

from collections.abc import Collection
from typing import Any

import msgspec

from graph_core.compiler.parsing import Parsed
from graph_core.document.entries import Node
from graph_core.document.fields import Field, Kind, Record, fields_of
from graph_core.document.problems import FieldPath


def without_inputs(parsed: Parsed, gone: Collection[FieldPath]) -> Node | None:
    """The node as if those inputs had never been wired. None if it can't work so, and should be bypassed itself.

    A blend space loses the point. A state or an option keeps its number, and shows the rest pose.
    """
    node: Any = parsed.node
    for path, field, _ in reversed(parsed.inputs):
        if path not in gone or field.kind is not Kind.POSE:
            continue
        if not field.required:
            node = _replaced(node, path, None)
        elif len(path) == 1:
            return None
        elif path[0] == "points":
            node = _replaced(node, path[:-1], None)
            if not node.points:
                return None
    return node


def _replaced(holder: Record | tuple[Any, ...], path: FieldPath, value: Any) -> Any:
    """None at an index removes that entry."""
    step, rest = path[0], path[1:]
    if isinstance(holder, tuple):
        assert isinstance(step, int)
        return holder[:step] + ((_replaced(holder[step], rest, value),) if rest else ()) + holder[step + 1 :]
    fields: tuple[Field, ...] = fields_of(type(holder))
    name = holder.__struct_fields__[[field.name for field in fields].index(str(step))]
    return msgspec.structs.replace(holder, **{name: _replaced(getattr(holder, name), rest, value) if rest else value})
