"""How kernels are compiled and cached."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba

from graph_core.runtime.kernels.building import CoreCompiler, PartCompiler, StandaloneCompiler
from graph_core.runtime.kernels.keeping import KernelCache
from graph_core.runtime.warming import cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Kernels allocate nothing, so numba's reference counting is turned off: it would cost more than their own work.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}
_PART = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": PartCompiler}
_FUSED = {"contract", "arcp", "nsz"}


def part(function: _Function) -> _Function:
    """A function that only kernels call."""
    return numba.njit(**_PART)(function)


def inline(function: _Function) -> _Function:
    """A part that is hot enough to be copied into its callers."""
    return numba.njit(forceinline=True, **_PART)(function)


def spliced(function: _Function) -> _Function:
    """A part with one caller and many callees. numba would otherwise link all those callees once more for it."""
    return numba.njit(inline="always", **_PART)(function)


def kernel(function: _Function) -> _Function:
    """A function of the core that Python calls. It releases the GIL, and is kept on disk where that can be written."""
    return _cached(numba.njit(nogil=True, pipeline_class=CoreCompiler, **_OPTIONS)(function), cache_folder())


def standalone(function: _Function, fused: bool = False) -> _Function:
    """A kernel outside the core, compiled on first use. It may call the core, the stage kit and its own folder.

    If `fused`, it and its parts may round a product and a sum once, which shortens a long chain of them by a quarter.
    """
    folder = cache_folder(Path(function.__code__.co_filename).parent)
    fastmath = _FUSED if fused else False
    return _cached(
        numba.njit(nogil=True, fastmath=fastmath, pipeline_class=StandaloneCompiler, **_OPTIONS)(function), folder
    )


def _cached(compiled: Any, folder: Path) -> Any:
    compiled._cache = KernelCache(compiled.py_func, folder)
    return compiled
