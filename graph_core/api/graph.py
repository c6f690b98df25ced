"""A graph that can be loaded, edited, checked and saved."""

import copy
import json
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np

from graph_core.assets import MOTION_SUFFIXES, cached_asset
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.recompiling import recompile
from graph_core.document import edits, states
from graph_core.document.document import BUILTIN, EMBEDDED, MANNEQUIN, Document, join_address, split_address
from graph_core.document.files import check_nesting, graph_path, read_document, write_document
from graph_core.document.history import History
from graph_core.document.library import node_types, unknown_type
from graph_core.document.problems import FieldPath, Problem
from graph_core.errors import KinetreeError
from graph_core.formats.embedded import embed
from graph_core.motion.clip import Clip

_MOST_PROBLEMS_SHOWN = 20

File = str | os.PathLike[str]
FieldName = str | Sequence[str | int]  # "weight", or a path into a list such as ("points", 1, "pose")


def load(file: File, strict: bool = True) -> "Graph":
    """Open a graph file or a built-in graph. A motion file gives a graph that plays it.

    A graph with errors raises, unless `strict` is false: then they are in its `problems`.
    """
    name = _file_name(file)
    graph = Graph()
    if name == MANNEQUIN or Path(name).suffix.lower() in MOTION_SUFFIXES:
        cached_asset(name, None, None)
        asset = graph.add_asset(name)
        graph.connect(graph.add_node("clip", asset, asset=asset))
        graph._history = History(graph._document)
    else:
        graph._history = History(read_document(graph_path(name)))
    graph._name = name
    if strict:
        graph._runnable()
    return graph


class Graph:
    """A blend tree as data. Every edit can be undone, and one that raises has changed nothing.

    An edit may leave the graph unfinished or wrong: `problems` says so, and `Character` refuses to run it.
    """

    def __init__(self) -> None:
        self._history = History(Document.empty(Path.cwd().resolve()))
        self._name = ""
        self._compiled: tuple[Document, str, Compilation] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_compiled": None}

    @property
    def problems(self) -> list[Problem]:
        """All that is wrong. Each has `severity`, `node`, `field` and `cause`, and prints as one line."""
        return list(self._compilation().problems)

    def save(self, file: File) -> None:
        """Write the graph whole or not at all. The same graph always gives the same bytes."""
        name = _file_name(file)
        if name.startswith(BUILTIN):
            raise KinetreeError(f"{name}: a built-in graph can't be overwritten; save to a file of your own")
        if Path(name).suffix.lower() in MOTION_SUFFIXES:
            raise KinetreeError(f"{name}: that is the name of a motion file; save a graph as .json")
        write_document(self._document, Path(name))

    def to_dict(self) -> dict[str, Any]:
        """A copy of the graph's JSON."""
        return copy.deepcopy(self._document.data)

    def edit(self, label: str = "Edit", gesture: object = None) -> AbstractContextManager[None]:
        """Make the edits in a `with` block one undo step, and take them all back if it raises.

        Blocks in a row that have the same `gesture`, such as the moves of one drag, share a step.
        """
        return self._history.editing(label, gesture)

    def undo(self) -> bool:
        """Take back the last edit. False if there is none."""
        return self._history.undo()

    def redo(self) -> bool:
        return self._history.redo()

    def add_asset(self, file: File, name: str | None = None, scale: float | None = None, up: str | None = None) -> str:
        """Link a motion file and return the asset's name. The first becomes the character."""
        file = _file_name(file)
        entry = _given(file=self._document.relative(file), scale=scale, up=up)
        return self._add_asset(name, Path(file.removeprefix(BUILTIN)).stem, entry)

    def add_clip(self, clip: Clip, name: str | None = None) -> str:
        """Keep a clip in the graph itself, as an asset with no file, and return that asset's name."""
        if not isinstance(clip, Clip):
            raise KinetreeError(f"expected a clip from make_clip or read_asset, not {clip!r:.80}")
        return self._add_asset(name, clip.name, {EMBEDDED: embed(clip)})

    def set_asset(self, name: str, /, **fields: Any) -> None:
        """Change an asset's `file`, `scale` or `up`. None leaves a setting to be found from the file."""
        if "file" in fields:
            fields["file"] = self._document.relative(_file_name(fields["file"]))
        self._update("assets", name, fields)

    def rename_asset(self, name: str, new_name: str) -> None:
        self._apply(f"Rename {name}", edits.rename_asset(self._document, name, new_name))

    def remove_asset(self, name: str) -> None:
        """Unlink an asset. If it was the character, the first that is left takes over."""
        with self.edit(f"Remove {name}"):
            self._set(self._document.entry_path("assets", name), None)
            if self._document.at(("character",)) == name:
                self._set(("character",), next(iter(self._document.section("assets")), None))

    def set_character(self, asset: str) -> None:
        """Choose the asset that gives the skeleton and the mesh."""
        self._document.entry_path("assets", asset)
        self._set(("character",), asset, f"Make {asset} the character")

    def add_variable(self, name: str, type: str = "float", **fields: Any) -> None:
        """`fields` are those of a variable in a file, such as `default`, `min`, `max` and `rate`."""
        self._add("variables", name, _given(type=type, **fields))

    def set_variable(self, name: str, /, **fields: Any) -> None:
        """Change a variable's declaration. None removes a field."""
        self._update("variables", name, fields)

    def rename_variable(self, name: str, new_name: str) -> None:
        """Rename a variable wherever it is used."""
        self._apply(f"Rename {name}", edits.rename_variable(self._document, name, new_name))

    def remove_variable(self, name: str) -> None:
        """Remove a variable. The inputs that were bound to it go back to their defaults."""
        self._apply(f"Remove {name}", edits.remove_variable(self._document, name))

    def add_node(self, type: str, id: str | None = None, /, **fields: Any) -> str:
        """Add a node whose `fields` are as in a file, and return its id."""
        if not isinstance(type, str) or type not in node_types():
            raise KinetreeError(unknown_type(type))
        id = edits.free_name(type.rpartition(".")[2], self._document.section("nodes")) if id is None else id
        self._add("nodes", id, {"type": type} | _given(**fields))
        return id

    def set_field(self, node: str, field: FieldName, value: Any) -> None:
        """Set a field as a file would have it. None resets it, or removes an entry from a list."""
        self._set((*self._document.entry_path("nodes", node), *_field_path(field)), value, f"Change {node}")

    def connect(self, source: str, target: str | None = None, field: FieldName = (), port: str | None = None) -> None:
        """Wire `source` to a field of `target`, or with no target to the output. Wrong types and cycles raise."""
        path = () if target is None else _field_path(field)
        self._apply(f"Wire {source}", edits.wire(self._document, source, port, target, path))

    def disconnect_output(self, scope: str = "") -> None:
        """Unwire the graph's output, or that of the sub-graph `scope`. Unwire a node's input with `set_field`."""
        self._set((*self._document.body_path(scope), "output"), None, "Unwire the output")

    def move_node(self, node: str, x: float, y: float) -> None:
        """Place a node on the editor's canvas."""
        *body, _, node_id = self._document.entry_path("nodes", node)
        self._set((*body, "layout", node_id), [x, y], f"Move {node}")

    def rename_node(self, node: str, new_id: str) -> str:
        """Rename a node wherever it is used, and return its new address."""
        self._apply(f"Rename {node}", edits.rename_node(self._document, node, new_id))
        return join_address(split_address(node)[0], new_id)

    def remove_nodes(self, *nodes: str) -> None:
        """Remove nodes with their wires."""
        label = f"Delete {nodes[0]}" if len(nodes) == 1 else f"Delete {len(nodes)} nodes"
        self._apply(label, edits.remove_nodes(self._document, nodes))

    def rename_state(self, machine: str, state: str, new_name: str) -> None:
        """Rename a state of a state machine wherever it is used."""
        self._apply(f"Rename {state}", states.rename_state(self._document, machine, state, new_name))

    def remove_state(self, machine: str, state: str) -> None:
        """Remove a state with its transitions."""
        self._apply(f"Delete {state}", states.remove_state(self._document, machine, state))

    @property
    def _document(self) -> Document:
        return self._history.document

    def _compilation(self) -> Compilation:
        document = self._document
        if self._compiled is None or self._compiled[0] is not document or self._compiled[1] != self._name:
            earlier = self._compiled[2] if self._compiled else None
            self._compiled = document, self._name, recompile(document, self._name, earlier)
        return self._compiled[2]

    def _runnable(self) -> Compilation:
        compilation = self._compilation()
        if errors := [str(problem) for problem in compilation.problems if problem.severity == "error"]:
            hidden = len(errors) - _MOST_PROBLEMS_SHOWN
            raise KinetreeError("\n".join(errors[:_MOST_PROBLEMS_SHOWN] + [f"and {hidden} more"] * (hidden > 0)))
        return compilation

    def _apply(self, label: str, document: Document) -> None:
        with self.edit(label):
            self._history.document = document

    def _set(self, path: FieldPath, value: Any, label: str = "Edit") -> None:
        self._apply(label, self._document.setting(path, _as_json(value)))

    def _add_asset(self, name: str | None, otherwise: str, entry: dict[str, Any]) -> str:
        assets = self._document.section("assets")
        name = edits.free_name(otherwise.replace("/", "_"), assets) if name is None else name
        edits.check_name("asset", name, assets)
        with self.edit(f"Import {name}"):
            self._set(("assets", name), entry)
            if self._document.at(("character",)) is None:
                self.set_character(name)
        return name

    def _add(self, section: str, address: str, entry: dict[str, Any]) -> None:
        scope, name = split_address(address) if isinstance(address, str) else ("", address)
        entries = (*self._document.body_path(scope), section)
        edits.check_name(section[:-1], name, self._document.section(*entries))
        self._set((*entries, name), entry, f"Add {name}")

    def _update(self, section: str, name: str, fields: dict[str, Any]) -> None:
        path = self._document.entry_path(section, name)
        with self.edit(f"Change {name}"):
            for field, value in fields.items():
                self._set((*path, field), value)


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _file_name(file: object) -> str:
    name = os.fspath(file) if isinstance(file, os.PathLike) else file
    if not isinstance(name, str) or not name or "\0" in name:
        raise KinetreeError(f"expected the path of a file, not {file!r}")
    return name


def _field_path(field: FieldName) -> FieldPath:
    path = tuple(field) if isinstance(field, tuple | list) else (field,)
    if not path or not isinstance(path[0], str) or not all(isinstance(step, str | int) for step in path):
        raise KinetreeError(f'a field is a name or a path such as ("points", 1, "pose"), not {field!r}')
    return path


def _as_json(value: Any) -> Any:
    """A deep copy in JSON's own types, so that the caller's lists and arrays are not shared with the document."""

    def plain(other: object) -> Any:
        if isinstance(other, np.ndarray | np.generic):
            return other.tolist()
        raise TypeError(f"a graph can't hold a {type(other).__name__}")

    try:
        copied = json.loads(json.dumps(value, default=plain, allow_nan=False))
    except ValueError:
        raise KinetreeError("a graph can't hold NaN, infinity, or a list that holds itself") from None
    except (TypeError, RecursionError) as error:
        raise KinetreeError(str(error)) from None
    check_nesting(copied)
    return copied
