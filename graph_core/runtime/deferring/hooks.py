"""The addresses of stages' hooks in a work buffer."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.runtime.program import InPython, Program
from graph_core.runtime.records import IN_PYTHON, NO_HOOK
from graph_core.runtime.warming import cache_folder, kept_name, warm

Kernel = Callable[..., None]

_FETCH = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
_loaded: dict[Kernel, int] = {}


def is_cached(hook: Kernel) -> bool:
    return any(cache_folder(Path(hook.__code__.co_filename).parent).glob(f"{kept_name(hook)}.*.nbc"))


def load(hook: Kernel) -> int:
    if hook not in _loaded:
        _loaded[hook] = warm().address_of(hook)
    return _loaded[hook]


class Hooks:
    """Writes them into `works`, and mends each stand-in's as it is called. It must live as long as they do."""

    def __init__(self, program: Program, works: Floats, loads: bool = True) -> None:
        self.failures: list[BaseException] = []  # such as Ctrl+C during a compile, which can't pass through a kernel
        self.skipped: set[Kernel] = set()  # those that were called for, and not loaded
        failures, skipped, addresses = self.failures, self.skipped, works.view(np.int64)
        waiting: dict[int, tuple[str, Kernel]] = {}

        def fetch(place: int) -> int:
            node, hook = waiting[place]
            try:
                if loads and not failures:
                    if hook not in _loaded and not is_cached(hook):
                        print(f'Kinetree is compiling the kernel of "{node}", only this once.', file=sys.stderr)
                    addresses[:, place] = address = load(hook)
                    return address
            except BaseException as error:
                failures.append(error)
            skipped.add(hook)
            return NO_HOOK

        self._fetch = _FETCH(fetch)
        for stage in program.stages.values():
            addresses[:, stage.record.hooks - 1] = ctypes.cast(self._fetch, ctypes.c_void_p).value or 0
            for place, hook in enumerate(stage.hooks, stage.record.hooks):
                if isinstance(hook, InPython):
                    addresses[:, place] = IN_PYTHON
                elif hook is not None:
                    waiting[place] = stage.node, hook
                    addresses[:, place] = _loaded.get(hook) or load_stand_in()


def load_stand_in() -> int:
    from graph_core.runtime.deferring.stand_in import stand_in  # a graph with no stages need not load it

    return load(stand_in)
