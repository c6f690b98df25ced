"""Filling the kernels' cache in a process. A thread would hold Python's lock, and every click would wait for it."""

import subprocess
import sys

from graph_core.runtime.deferring.hooks import Kernel, is_cached
from graph_core.runtime.deferring.rehearsal import needed_at_once
from graph_core.runtime.program import InPython, Program
from graph_core.runtime.warming import MESSAGE, is_warm
from graph_core.world.scene.setup import Setup
from graph_core.world.warming import world_is_warm

_SCRIPT = """
import pkgutil, sys
from graph_core.document.library import node_types
from graph_core.runtime.deferring.hooks import load, load_stand_in
load_stand_in()
node_types()  # which loads the modules that the hooks are in
for name in sys.argv[1:]:
    load(pkgutil.resolve_name(name))
"""
_WORLD_SCRIPT = "from graph_core.world.warming import warm_world; warm_world()"


class Compiler:
    def __init__(self) -> None:
        self.message = ""  # what is being waited for; empty if nothing is
        self._process: subprocess.Popen[bytes] | None = None
        self._unawaited: list[subprocess.Popen[bytes]] = []
        self._seen: set[Kernel] = set()  # each gets one try, as the cache may be impossible to write
        self._world_tried = False
        if not is_warm():
            self._start(MESSAGE, [])

    def prepare(self, program: Program, wholly: bool = False) -> None:
        """Start on those of its stages that have never run on this machine.

        Unless `wholly`, those that are at rest for now are not waited for.
        """
        hooks = {
            hook: stage.node
            for stage in program.stages.values()
            for hook in stage.hooks
            if not (hook is None or isinstance(hook, InPython) or hook in self._seen)
        }
        self._seen.update(hooks)
        cold = [hook for hook in hooks if not is_cached(hook)]
        if cold and not wholly and not program.calls_python:
            needed = needed_at_once(program)
            if later := [hook for hook in cold if hook not in needed]:
                self._unawaited.append(_compile(later))
            cold = [hook for hook in cold if hook in needed]
        if cold:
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
                self.prepare(compilation.program, wholly=True)  # its rules may call on any stage at any moment

    def has_just_finished(self) -> bool:
        self._unawaited = [process for process in self._unawaited if process.poll() is None]
        finished = self._process is not None and self._process.poll() is not None
        if finished:
            self._process, self.message = None, ""
        return finished

    def stop(self) -> None:
        for process in filter(None, [self._process, *self._unawaited]):
            process.terminate()
            process.wait()
        self._process, self._unawaited, self.message = None, [], ""

    def _start(self, message: str, hooks: list[Kernel]) -> None:
        self._process, self.message = _compile(hooks), message


def _compile(hooks: list[Kernel]) -> "subprocess.Popen[bytes]":
    names = [f"{hook.__module__}:{hook.__qualname__}" for hook in hooks]
    return subprocess.Popen([sys.executable, "-P", "-c", _SCRIPT, *names])
