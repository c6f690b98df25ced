"""What is wrong with a graph, pinned to where it is wrong."""

from dataclasses import dataclass
from typing import Literal

FieldPath = tuple[str | int, ...]  # keys and list indices from a node down, such as ("points", 1, "pose")
Subject = Literal["graph", "node", "variable", "asset", "object", "region", "character"]
Severity = Literal["error", "warning"]


def field_label(path: FieldPath) -> str:
    """A path as a programmer would write it: `points[1].pose`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


@dataclass(frozen=True)
class Problem:
    """An error stops a graph from running outside the editor. A warning doesn't."""

    cause: str
    subject: Subject = "graph"
    name: str = ""  # the node's address, or the variable's or asset's name
    field: FieldPath = ()
    severity: Severity = "error"
    file: str = ""
    inner_field: FieldPath = ()  # where the node holds a graph that is wrong as a whole, the field of that graph

    @property
    def node(self) -> str | None:
        return self.name if self.subject == "node" else None

    @property
    def place(self) -> str:
        owner = "" if self.subject == "graph" else f'{self.subject} "{self.name}"'
        return ": ".join(filter(None, [owner, field_label(self.field)]))

    def __str__(self) -> str:
        warning = "warning" if self.severity == "warning" else ""
        return ": ".join(filter(None, [self.file, warning, self.place, self.cause]))


class FieldError(Exception):
    """One fault in one field. Whoever catches it knows which node, variable or asset it belongs to."""

    def __init__(self, field: FieldPath | str, cause: str, unfinished: bool = False) -> None:
        """What is merely `unfinished` is only a warning in a node that doesn't feed the output."""
        super().__init__(cause)
        self.unfinished = unfinished
        self.field: FieldPath = (field,) if isinstance(field, str) else field
        self.cause = cause
