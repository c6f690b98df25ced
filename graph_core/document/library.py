"""The node types that there are: the built-in library, and users' own."""

import importlib
import importlib.util
import sys
import threading
import warnings
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from graph_core.document.entries import Node
from graph_core.errors import unknown

ENTRY_POINTS = "kinetree.nodes"

_MODULE = "_kinetree_nodes"
_FOLDER = Path(__file__).parents[2] / "nodes"

_types: dict[str, type[Node]] = {}
_failures: list[str] = []
_loading = threading.RLock()  # a plug-in comes back here, to register its nodes


def node_types() -> Mapping[str, type[Node]]:
    """Every type by its name in files, in palette order."""
    with _loading:
        if not _types:
            _types.update({node_type.type_name(): node_type for node_type in _built_in()})
            _load_plug_ins()
    return _types


def register(node_type: type[Node]) -> None:
    node_types()
    _types[node_type.type_name()] = node_type


def node_type_of(raw: object) -> type[Node] | None:
    """The type that a node's JSON names, if there is such a type."""
    name = raw.get("type") if isinstance(raw, dict) else None
    return node_types().get(name) if isinstance(name, str) else None


def unknown_type(name: object) -> str:
    is_own = "." in str(name)  # and so is no slip for a built-in one
    cause = unknown("node type", name, [each for each in node_types() if "." in each or not is_own])
    if not is_own or "did you mean" in cause:
        return cause
    return "; ".join([f'no node type "{str(name)[:200]}": the plug-in that gives it is not loaded', *_failures])


def _built_in() -> tuple[type[Node], ...]:
    # By path and under a private name, so that a user's own nodes.py can't hide the library.
    spec = importlib.util.spec_from_file_location(_MODULE, _FOLDER / "__init__.py")
    assert spec is not None and spec.loader is not None
    module = sys.modules[_MODULE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.LIBRARY


def _load_plug_ins() -> None:
    """Importing one registers its nodes. One that is broken mustn't stop the graphs that don't use it."""
    for entry in sorted(metadata.entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
        try:
            importlib.import_module(entry.module)
        except Exception as error:
            _failures.append(f'the plug-in "{entry.name}" failed to load: {type(error).__name__}: {error}')
            warnings.warn(_failures[-1], stacklevel=1)
