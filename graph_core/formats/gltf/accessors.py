"""A document's binary data as arrays, each checked against what the file really holds."""

from pathlib import Path

import numpy as np

from graph_core.formats.gltf.container import MAX_BYTES, resolve
from graph_core.formats.gltf.schema import Accessor, Document, pick
from graph_core.formats.model.contents import FaultError, is_tame
from graph_core.motion.arrays import Floats, Indices

_COMPONENTS: dict[int, np.dtype] = {
    5120: np.dtype("i1"),
    5121: np.dtype("u1"),
    5122: np.dtype("<i2"),
    5123: np.dtype("<u2"),
    5125: np.dtype("<u4"),
    5126: np.dtype("<f4"),
}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
# Sparse accessors and reuse let a file unfold to more numbers than it has bytes, but only so many more.
_FREE_NUMBERS = 16_000_000
_NUMBERS_PER_BYTE = 32
_MOST_NUMBERS = 400_000_000


class Accessors:
    def __init__(self, document: Document, binary: memoryview | None, path: Path, size: int) -> None:
        self.files: list[Path] = []
        self._document, self._binary, self._folder = document, binary, path.parent
        self._buffers: dict[int, memoryview] = {}
        self._sources: dict[str, bytes] = {}
        self._arrays: dict[int, np.ndarray] = {}
        self._size, self._spent = size, 0

    def floats(self, index: int, place: str, *kinds: str) -> Floats:
        """(count, width) float32, all finite."""
        values = self.unchecked_floats(index, place, *kinds)
        if not is_tame(values):
            raise FaultError(f"{place}: accessor {index} holds a number that is not finite, or is absurdly large")
        return values

    def unchecked_floats(self, index: int, place: str, *kinds: str) -> Floats:
        values = self._read(index, place, kinds)
        if values.dtype.kind == "f":
            return values
        if self._document.accessors[index].normalized:
            return np.maximum(values / np.iinfo(values.dtype).max, -1).astype(np.float32)
        return values.astype(np.float32)

    def integers(self, index: int, place: str, kind: str) -> Indices:
        """(count, width) int64, none negative."""
        values = self._read(index, place, (kind,))
        if values.dtype.kind != "u":
            raise FaultError(f"{place}: accessor {index} must hold unsigned integers")
        return values.astype(np.int64)

    def spend(self, numbers: int, place: str) -> None:
        """Count numbers that are about to be made."""
        self._spent += numbers
        if self._spent > (limit := min(_FREE_NUMBERS + _NUMBERS_PER_BYTE * self._size, _MOST_NUMBERS)):
            raise FaultError(f"{place}: the file unfolds to over {limit:,} numbers, the limit for one of its size")

    def view(self, index: int, place: str) -> memoryview:
        view = pick(self._document.buffer_views, index, "buffer view", place)
        buffer, end = self._buffer(view.buffer, f"buffer view {index}"), view.byte_offset + view.byte_length
        if end > len(buffer):
            raise FaultError(
                f"buffer view {index} ends at byte {end:,}, past the {len(buffer):,} bytes of buffer {view.buffer}"
            )
        return buffer[view.byte_offset : end]

    def _buffer(self, index: int, place: str) -> memoryview:
        if index not in self._buffers:
            buffer = pick(self._document.buffers, index, "buffer", place)
            if buffer.uri is not None:
                data = memoryview(self._source(buffer.uri, index))
            elif index == 0 and self._binary is not None:
                data = self._binary
            else:
                raise FaultError(f"buffer {index} has no URI, and the file has no binary chunk for it")
            if len(data) < buffer.byte_length:
                name = f' ("{buffer.uri}")' if buffer.uri and not buffer.uri.startswith("data:") else ""
                raise FaultError(
                    f"buffer {index}{name} is cut off: it has {len(data):,} of its {buffer.byte_length:,} bytes"
                )
            self._buffers[index] = data[: buffer.byte_length]
        return self._buffers[index]

    def _source(self, uri: str, index: int) -> bytes:
        if uri not in self._sources:
            try:
                self._sources[uri] = resolve(uri, self._folder, self.files, MAX_BYTES)
            except FaultError as fault:
                raise FaultError(f"buffer {index}: {fault}") from None
            self._size += len(self._sources[uri])
            if self._size > 2 * MAX_BYTES:
                raise FaultError(f"buffer {index}: the file and its buffers are over the limit of 2 GB")
        return self._sources[uri]

    def _read(self, index: int, place: str, kinds: tuple[str, ...]) -> np.ndarray:
        accessor = pick(self._document.accessors, index, "accessor", place)
        if accessor.type not in kinds:
            raise FaultError(f"{place}: accessor {index} is {accessor.type}, and must be {' or '.join(kinds)}")
        if index in self._arrays:
            self.spend(self._arrays[index].size, place)
        else:
            self._arrays[index] = self._unfold(accessor, f"accessor {index}")
        return self._arrays[index]

    def _unfold(self, accessor: Accessor, place: str) -> np.ndarray:
        shape, dtype = (accessor.count, _WIDTHS[accessor.type]), _COMPONENTS[accessor.component_type]
        values = None
        if accessor.buffer_view is not None:
            values = self._stored(accessor.buffer_view, accessor.byte_offset, shape, dtype, place)
        if sparse := accessor.sparse:
            at, what = sparse.indices, sparse.values
            rows = self._stored(
                at.buffer_view, at.byte_offset, (sparse.count, 1), _COMPONENTS[at.component_type], place
            )
            changes = self._stored(what.buffer_view, what.byte_offset, (sparse.count, shape[1]), dtype, place)
            if sparse.count and rows.max() >= accessor.count:
                raise FaultError(f"{place}: sparse index {rows.max()} is past its {accessor.count} elements")
        self.spend(shape[0] * shape[1], place)
        values = np.zeros(shape, dtype) if values is None else values.copy()
        if sparse:
            values[rows[:, 0]] = changes
        return values

    def _stored(self, index: int, offset: int, shape: tuple[int, int], dtype: np.dtype, place: str) -> np.ndarray:
        data, size = self.view(index, place), shape[1] * dtype.itemsize
        stride = self._document.buffer_views[index].byte_stride or size
        if stride < size:
            raise FaultError(f"{place}: its elements take {size} bytes, more than buffer view {index}'s stride")
        if not shape[0]:
            return np.zeros(shape, dtype)
        if (end := offset + stride * (shape[0] - 1) + size) > len(data):
            raise FaultError(
                f"{place}: its {shape[0]:,} elements end at byte {end:,}, "
                f"past the end of buffer view {index} ({len(data):,} bytes)"
            )
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))
