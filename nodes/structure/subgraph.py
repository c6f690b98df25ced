from typing import Annotated, Any, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Kind, Literal, Ref
from graph_core.document.problems import FieldError


class Subgraph(PoseNode, tag="subgraph", frozen=True, kw_only=True):
    """Play a whole graph, kept inside this node or in a file of its own, such as builtin:humanoid."""

    family: ClassVar[str] = "Structure"

    file: Annotated[str | None, Kind.FILE, Help("A graph file, or a built-in graph")] = None
    graph: Annotated[dict[str, Any] | None, Kind.GRAPH, Help("Nodes, an output and variables, in place of a file")] = (
        None
    )
    inputs: Annotated[
        dict[str, Literal | Ref] | None,
        Kind.INPUTS,
        Help("Values for its variables, and poses that stand in for its nodes, by name"),
    ] = None

    def lower(self, program: ProgramBuilder) -> Op:
        if (self.file is None) == (self.graph is None):
            raise FieldError("file", "give it either a file or a graph of its own", unfinished=self.file is None)
        return program.include((self.graph or {}) if self.file is None else self.file, self.inputs or {})
