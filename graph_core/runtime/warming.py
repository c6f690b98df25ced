"""Compiling the kernels once, and knowing whether that has been done."""

import functools
import hashlib
import os
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from types import ModuleType

import platformdirs

MESSAGE = "Kinetree is compiling its kernels. This takes up to a minute, and only the first time."


@functools.cache
def cache_folder(outside: Path | None = None) -> Path:
    """Where the core's kernels are kept, or those of a folder `outside` it.

    numba misses a change to a function that a kernel calls, so the folder is named after all their sources.
    """
    here = Path(__file__).parent
    setting = f"{here} {sys.version} {metadata.version('numba')} {os.environ.get('NUMBA_BOUNDSCHECK')}"
    digest = hashlib.sha256(setting.encode(errors="backslashreplace"))
    for sources in (here / "kit", outside) if outside else (here / "records", here / "kernels"):
        for source in sorted(sources.glob("*.py")):
            digest.update(source.read_bytes())
    parent = cache_folder() if outside else platformdirs.user_cache_path("kinetree")
    folder = parent / f"kernels-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def is_warm() -> bool:
    return any(cache_folder().glob("*/step.*.nbi"))


@functools.cache
def warm() -> ModuleType:
    """Load the kernels, compiling them if need be, and return the module that has those that Python calls."""
    if not is_warm():
        print(MESSAGE, file=sys.stderr)
    from graph_core.runtime.kernels import entry

    entry.compile_all()
    return entry
