"""Compiling after an edit. One that can't change the program keeps it, so its cost doesn't grow with the graph."""

from dataclasses import replace

from graph_core.compiler.compilation import Compilation, compile_document
from graph_core.compiler.parsing import parse_node
from graph_core.document.document import Document
from graph_core.document.layout import differ_only_in_places


def recompile(document: Document, name: str, earlier: Compilation | None) -> Compilation:
    if earlier and earlier.name == name:
        if differ_only_in_places(earlier.document, document):
            return replace(earlier, document=document)
        if (added := _loose_additions(earlier, document)) and (extended := _extended(earlier, document, added)):
            return extended
    return compile_document(document, name, earlier=earlier)


def _loose_additions(earlier: Compilation, document: Document) -> list[str]:
    """The new nodes, if they and the layout are all that differs and nothing that was there can lead from them."""
    before = earlier.document
    old, new = before.section("nodes"), document.section("nodes")
    keys = (before.data.keys() | document.data.keys()) - {"nodes", "layout"}
    if (
        len(new) <= len(old)
        or (before.folder, before.file) != (document.folder, document.file)
        or any(before.data.get(key) is not document.data.get(key) for key in keys)
        or any(new.get(node) is not raw for node, raw in old.items())
        or any(problem.severity == "error" for problem in earlier.problems)
    ):
        return []
    added = new.keys() - old.keys()
    wanted = any(source in added for raw in old.values() for _, source in parse_node(raw).sources)
    return [] if wanted else [node for node in new if node in added]


def _extended(earlier: Compilation, document: Document, added: list[str]) -> Compilation | None:
    """Compiles the new nodes with their sources alone, for their problems. None if they bring more than that."""
    nodes, needed, waiting = document.section("nodes"), {}, list(added)
    while waiting:
        if (node := waiting.pop()) in nodes and node not in needed:
            needed[node] = nodes[node]
            waiting += [source for _, source in parse_node(nodes[node]).sources]
    apart = document.setting(("nodes",), needed).setting(("output",), None)
    part = compile_document(apart, earlier.name)
    problems = tuple(each for each in part.problems if each.node and each.node.partition("/")[0] in added)
    has_own_variables = not part.program.variables.keys() <= earlier.program.variables.keys()  # a sub-graph may
    if has_own_variables or part.in_scene is not None or any(each.severity == "error" for each in problems):
        return None
    return replace(
        earlier,
        document=document,
        problems=earlier.problems + problems,
        outputs={**part.outputs, **earlier.outputs},
        ports={**part.ports, **earlier.ports},
    )
