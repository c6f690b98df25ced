"""The node types that there are."""

import functools
import importlib.util
import sys
from collections.abc import Mapping
from pathlib import Path

from graph_core.document.entries import Node

_MODULE = "_kinetree_nodes"
_FOLDER = Path(__file__).parents[2] / "nodes"


@functools.cache
def node_types() -> Mapping[str, type[Node]]:
    """Every type by its name in files, in palette order."""
    # By path and under a private name, so that a user's own nodes.py can't hide the library.
    spec = importlib.util.spec_from_file_location(_MODULE, _FOLDER / "__init__.py")
    assert spec is not None and spec.loader is not None
    module = sys.modules[_MODULE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return {node_type.type_name(): node_type for node_type in module.LIBRARY}


def node_type_of(raw: object) -> type[Node] | None:
    """The type that a node's JSON names, if there is such a type."""
    name = raw.get("type") if isinstance(raw, dict) else None
    return node_types().get(name) if isinstance(name, str) else None
