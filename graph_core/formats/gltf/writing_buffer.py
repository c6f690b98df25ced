"""A glTF document under construction, with its one binary buffer."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from graph_core.errors import KinetreeError

VERTICES, INDICES = 34962, 34963  # what a buffer view is for
_COMPONENTS = {"<f4": 5126, "<u4": 5125, "<u2": 5123}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_LARGEST_FILE = 2**32 - 1

Json = dict[str, Any]


class Glb:
    def __init__(self) -> None:
        self.document: Json = {"asset": {"version": "2.0", "generator": "Kinetree"}}
        self._pieces: list[bytes] = []
        self._length = 0
        self._entries: dict[tuple[str, str], int] = {}
        self._views: dict[tuple[bytes, int | None], int] = {}

    def add(self, section: str, entry: Json) -> int:
        """Append `entry` and return its index. The format allows no empty list, so sections appear on first use."""
        self.document.setdefault(section, []).append(entry)
        return len(self.document[section]) - 1

    def share(self, section: str, entry: Json) -> int:
        """As `add`, but an equal entry is used again."""
        key = section, json.dumps(entry)
        if key not in self._entries:
            self._entries[key] = self.add(section, entry)
        return self._entries[key]

    def view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": self._length, "byteLength": len(data)}
        self._pieces += [data, bytes(-len(data) % 4)]
        self._length += len(data) + len(self._pieces[-1])
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def shared_view(self, data: bytes, target: int | None = None) -> int:
        if (data, target) not in self._views:
            self._views[data, target] = self.view(data, target)
        return self._views[data, target]

    def accessor(self, values: np.ndarray, dtype: str = "<f4", target: int | None = None, bounded: bool = False) -> int:
        """`values` is (count,) or (count, width). Positions and key times must be `bounded`."""
        rows = np.asarray(values, dtype).reshape(len(values), -1)
        # Vertex attributes that share a view must state a stride, so they get one each.
        view = (self.view if target else self.shared_view)(rows.tobytes(), target)
        return self.share("accessors", _described(rows, bounded) | {"bufferView": view})

    def offsets(self, values: np.ndarray) -> int:
        """(V, 3) of a morph target, which holds only the vertices that move if those are few."""
        rows = np.asarray(values, "<f4")
        moved = np.flatnonzero(rows.any(axis=1))
        if not 0 < len(moved) < len(rows) / 2:
            return self.accessor(rows, target=VERTICES, bounded=True)
        indices = {"bufferView": self.shared_view(moved.astype("<u4").tobytes()), "componentType": _COMPONENTS["<u4"]}
        sparse = {"count": len(moved), "indices": indices, "values": {"bufferView": self.view(rows[moved].tobytes())}}
        return self.add("accessors", _described(rows, bounded=True) | {"sparse": sparse})

    def write(self, path: Path) -> None:
        document = self.document | {"buffers": [{"byteLength": self._length}]}
        text = json.dumps(document, separators=(",", ":"), ensure_ascii=False).encode(errors="replace")
        text += b" " * (-len(text) % 4)
        length = 28 + len(text) + self._length
        if length > _LARGEST_FILE:
            raise KinetreeError("the GLB would be over the format's limit of 4 GB; export less")
        with path.open("wb") as file:
            file.write(struct.pack("<4sIII4s", b"glTF", 2, length, len(text), b"JSON") + text)
            file.write(struct.pack("<I4s", self._length, b"BIN\0"))
            file.writelines(self._pieces)


def _described(rows: np.ndarray, bounded: bool) -> Json:
    accessor = {"componentType": _COMPONENTS[rows.dtype.str], "count": len(rows), "type": _TYPES[rows.shape[1]]}
    return accessor | ({"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()} if bounded else {})
