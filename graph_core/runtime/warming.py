"""Compiling the kernels once, and knowing whether that has been done."""

import functools
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from graph_core.caches import cache
from graph_core.errors import KinetreeError

MESSAGE = "Kinetree is compiling its kernels. This takes about half a minute, and only the first time."

_HERE = Path(__file__).parent


@functools.cache
def cache_folder(outside: Path | None = None) -> Path:
    """Where the core's kernels are kept, or those of a folder `outside` it.

    A kernel changes with any function that it calls, so the folder is named after all their sources.
    """
    if outside is None:
        return cache(f"kernels-{_digest(_setting(), _HERE / 'records', _HERE / 'kernels')}")
    return cache(f"{cache_folder().name}/{outside.name}-{_digest('', _HERE / 'kit', outside)}")


def kept_name(function: Callable[..., Any]) -> str:
    """What the files of its compiled forms are called."""
    return f"{Path(function.__code__.co_filename).stem}.{function.__name__}-{function.__code__.co_firstlineno}"


def is_warm() -> bool:
    return any(cache_folder().glob("step.step-*.nbc"))


@functools.cache
def warm() -> ModuleType:
    """Load the kernels, compiling them if need be, and return the module that has those that Python calls."""
    if not is_warm():
        print(MESSAGE, file=sys.stderr)
    from graph_core.runtime.kernels import entry

    entry.compile_all()
    return entry


def _setting() -> str:
    """All but the sources that machine code depends on."""
    from llvmlite import binding
    from numba import __version__, config
    from numba.core.codegen import get_host_cpu_features

    if config.DISABLE_JIT:
        raise KinetreeError("NUMBA_DISABLE_JIT is set, and Kinetree's kernels can't run as plain Python; unset it")
    name = binding.get_host_cpu_name() if config.CPU_NAME is None else config.CPU_NAME
    features = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return f"{sys.version} {__version__} {config.BOUNDSCHECK} {binding.get_process_triple()} {name} {features}"


def _digest(setting: str, *folders: Path) -> str:
    digest = hashlib.sha256(setting.encode())
    for folder in folders:
        for source in sorted(folder.glob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
