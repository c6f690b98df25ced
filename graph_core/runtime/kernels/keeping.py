"""Keeping compiled kernels on disk. numba's own cache won't read from a folder that it can't write to."""

import enum
import functools
import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from numba.core import caching, compiler
from numba.core.dispatcher import Dispatcher

from graph_core.runtime.warming import kept_name


class KernelCache(caching.NullCache):
    """For one function. The folder's name answers for the sources, the versions and the processor."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function = function
        self._files = caching.IndexDataCacheFile(str(folder), kept_name(function), None)

    @functools.cached_property
    def _built_in(self) -> str:
        """numba builds globals into a kernel, and a few come from sources that the folder doesn't answer for."""
        return hashlib.sha256(repr(list(_ingredients(self._function, set()))).encode()).hexdigest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            kept = self._files.load((signature, self._built_in))
        except Exception:  # It can't be read, or is cut short, which unpickling may report in any way.
            with suppress(OSError):
                self._files.flush()
            return None
        return kept and compiler.CompileResult._rebuild(context, *kept)

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:
            with suppress(OSError):
                self._files.save((signature, self._built_in), result._reduce())


def _ingredients(value: Any, seen: set[CodeType]) -> Iterator[object]:
    """The constants and the code that `value` is or leads to, alike in every process."""
    if isinstance(value, int | float):
        yield value
    elif isinstance(value, tuple | enum.EnumType):
        for item in value:
            yield from _ingredients(item, seen)
    elif not isinstance(value, ModuleType):
        function = value.py_func if isinstance(value, Dispatcher) else value
        if isinstance(function, FunctionType) and (code := function.__code__) not in seen:
            seen.add(code)
            yield code.co_code
            named = [function.__globals__.get(name) for name in code.co_names]
            members = [vars(each).get(name) for each in named if isinstance(each, ModuleType) for name in code.co_names]
            yield from _ingredients((*code.co_consts, *named, *members), seen)
