"""Filling the kernels' cache in a process. A thread would hold Python's lock, and every click would wait for it."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from graph_core.runtime.program import InPython, Program
from graph_core.runtime.warming import MESSAGE, cache_folder, is_warm
from graph_core.world.scene.setup import Setup
from graph_core.world.warming import world_is_warm

_Hook = Callable[..., None]

_SCRIPT = """
import pkgutil, sys
from graph_core.document.library import node_types
from graph_core.runtime.warming import warm
kernels = warm()
node_types()  # which loads the modules that the hooks are in
for name in sys.argv[1:]:
    kernels.address_of(pkgutil.resolve_name(name))
"""
_WORLD_SCRIPT = "from graph_core.world.warming import warm_world; warm_world()"


class Compiler:
    def __init__(self) -> None:
        self.message = ""  # what is being waited for; empty if nothing is
        self._process: subprocess.Popen[bytes] | None = None
        self._seen: set[_Hook] = set()  # each gets one try, as the cache may be impossible to write
        self._world_tried = False
        if not is_warm():
            self._start(MESSAGE, [])

    def prepare(self, program: Program) -> None:
        """Start on those of its stages that have never run on this machine."""
        hooks = {
            hook: stage.node
            for stage in program.stages.values()
            for hook in stage.hooks
            if not (hook is None or isinstance(hook, InPython) or hook in self._seen)
        }
        self._seen.update(hooks)
        if cold := [hook for hook in hooks if not _is_cached(hook)]:
            nodes = ", ".join(sorted({f'"{hooks[hook]}"' for hook in cold}))
            self._start(f"Compiling {nodes:.100}. A type of node takes some seconds, the first time only.", cold)

    def prepare_scene(self, setup: Setup) -> None:
        """The same for its characters' graphs, after the kernels by which they see, reason and walk."""
        if not self._world_tried:
            self._world_tried = True
            if not world_is_warm():
                self._process = subprocess.Popen([sys.executable, "-P", "-c", _WORLD_SCRIPT])
                self.message = "Compiling sight, rules and planning. This takes up to a minute, the first time only."
        for compilation in dict.fromkeys(part.compilation.for_scene for part in setup.characters.values()):
            if not self.message:
                self.prepare(compilation.program)

    def has_just_finished(self) -> bool:
        finished = self._process is not None and self._process.poll() is not None
        if finished:
            self._process, self.message = None, ""
        return finished

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()
        self._process, self.message = None, ""

    def _start(self, message: str, hooks: list[_Hook]) -> None:
        names = [f"{hook.__module__}:{hook.__qualname__}" for hook in hooks]
        self._process, self.message = subprocess.Popen([sys.executable, "-P", "-c", _SCRIPT, *names]), message


def _is_cached(hook: _Hook) -> bool:
    source = Path(hook.__code__.co_filename)
    return any(cache_folder(source.parent).glob(f"*/{source.stem}.{hook.__qualname__}-*.nbi"))
