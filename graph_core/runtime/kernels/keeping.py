"""Keeping compiled kernels on disk. numba's own cache won't read from a folder that it can't write to."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core import caching, compiler

from graph_core.runtime.warming import kept_name


class KernelCache(caching.NullCache):
    """For one function. The folder's name answers for the sources, the versions and the processor."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._files = caching.IndexDataCacheFile(str(folder), kept_name(function), None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            kept = self._files.load(signature)
        except Exception:  # It can't be read, or is cut short, which unpickling may report in any way.
            with suppress(OSError):
                self._files.flush()
            return None
        return kept and compiler.CompileResult._rebuild(context, *kept)

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:
            with suppress(OSError):
                self._files.save(signature, result._reduce())
