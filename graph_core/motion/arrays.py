"""Array types, and the guard on arrays that are shared."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=np.ndarray)


def frozen(array: _Array) -> _Array:
    """Make `array` read-only, since caches and callers will hold it together."""
    array.setflags(False)  # type: ignore[call-arg]  # by keyword it takes three times as long
    return array


def unit(vectors: Floats) -> Floats:
    """`vectors` at length 1 along the last axis; a zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
