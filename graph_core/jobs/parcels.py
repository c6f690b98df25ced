"""A graph with all its files, as bytes that can go to a machine that has none of them."""

import hashlib
import tempfile
import threading
import weakref
from pathlib import Path
from typing import NamedTuple

from graph_core.api.graph import Graph, load
from graph_core.export.packing import pack

_GRAPH = "graph.json"
_KEPT = 2

_lock = threading.Lock()
_opened: dict[str, Graph] = {}


class Parcel(NamedTuple):
    name: str  # of the graph's file, for messages
    files: dict[str, bytes]
    digest: str  # SHA-256, the same wherever the files lie


def wrap(graph: Graph) -> Parcel:
    with tempfile.TemporaryDirectory(prefix="kinetree-") as scratch:
        folder = Path(scratch)
        # Where the nodes lie on the canvas changes no motion, so it is kept out of the digest.
        pack(graph._document.setting(("layout",), None), _GRAPH, folder)
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode(errors="backslashreplace") + hashlib.sha256(files[name]).digest())
    return Parcel(graph._name, files, digest.hexdigest())


def unwrap(parcel: Parcel) -> Graph:
    """The graph, which a process reads only once for all the tasks of a job."""
    with _lock:
        if parcel.digest not in _opened:
            scratch = tempfile.TemporaryDirectory(prefix="kinetree-")
            for name, content in parcel.files.items():
                path = Path(scratch.name, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            graph = load(Path(scratch.name, _GRAPH), strict=False)
            graph._name = parcel.name
            graph._runnable()
            # A worker's other threads may still be in a graph that is no longer kept here.
            weakref.finalize(graph, scratch.cleanup)
            _opened[parcel.digest] = graph
            for digest in list(_opened)[:-_KEPT]:
                del _opened[digest]
        return _opened[parcel.digest]
