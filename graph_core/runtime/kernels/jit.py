"""How kernels are compiled and cached."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba

from graph_core.runtime.warming import cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Kernels allocate nothing, so numba's reference counting is turned off: it would cost more than their own work.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}
_FUSED = {"contract", "arcp", "nsz"}


def part(function: _Function) -> _Function:
    """A function that only kernels call."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def inline(function: _Function) -> _Function:
    """A part that is hot enough to be copied into its callers."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


def spliced(function: _Function) -> _Function:
    """A part with one caller and many callees. numba would otherwise optimise all those callees once more for it."""
    return numba.njit(no_cpython_wrapper=True, inline="always", **_OPTIONS)(function)


def kernel(function: _Function) -> _Function:
    """A function of the core that Python calls. It releases the GIL, and is kept on disk where that can be written."""
    return _cached(numba.njit(nogil=True, **_OPTIONS)(function), cache_folder())


def standalone(function: _Function, fused: bool = False) -> _Function:
    """A kernel outside the core, compiled on first use. It may call the core, the stage kit and its own folder.

    If `fused`, it and its parts may round a product and a sum once, which shortens a long chain of them by a quarter.
    """
    folder = cache_folder(Path(function.__code__.co_filename).parent)
    return _cached(numba.njit(nogil=True, fastmath=_FUSED if fused else False, **_OPTIONS)(function), folder)


def _cached(compiled: Any, folder: Path) -> Any:
    if os.access(folder, os.W_OK):
        # numba reads this setting here and never again, so the user's own kernels keep theirs.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = theirs
    return compiled
