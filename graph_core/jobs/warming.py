"""Filling the cache ahead of time with all that a first run would compile or bake."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from graph_core import caches
from graph_core.api.graph import load
from graph_core.document.files import builtin_graphs
from graph_core.document.library import node_types
from graph_core.errors import KinetreeError
from graph_core.runtime.deferring import hooks
from graph_core.runtime.warming import warm
from graph_core.world.warming import warm_hands, warm_world


def choose_home() -> Path:
    """The most widely shared home that can be written. This process then uses no other, so call it first."""
    for home in caches.homes():
        with suppress(OSError):
            home.mkdir(parents=True, exist_ok=True)
        if home.is_dir() and os.access(home, os.W_OK):
            os.environ[caches.VARIABLE] = str(home)
            return home
    raise KinetreeError(f"{home}: can't write here; set {caches.VARIABLE} to a folder for the cache")


def tasks() -> Iterator[tuple[str, Callable[[], object]]]:
    """Each with a title."""
    yield "the core", lambda: (warm(), hooks.load_stand_in())
    for hook in stage_kernels():
        source = Path(hook.__code__.co_filename)
        yield f"{source.parent.name}/{source.stem}: {hook.__name__.strip('_')}", partial(hooks.load, hook)
    yield "the mannequin's clips", lambda: [load(name) for name in builtin_graphs()]
    yield "sight, rules and planning", warm_world
    yield "handling objects", warm_hands


def stage_kernels() -> list[hooks.Kernel]:
    """The plain functions of a `Call` in the packages that the types of node come from."""
    from graph_core.runtime.kernels.stages import Call

    packages = {node_type.__module__.partition(".")[0] for node_type in node_types().values()} - {"graph_core"}
    modules = [module for name, module in sorted(sys.modules.items()) if name.partition(".")[0] in packages]
    functions = [function for module in modules for _, function in inspect.getmembers(module, inspect.isfunction)]
    return [hook for hook in dict.fromkeys(functions) if list(hook.__annotations__.values()) == [Call, None]]
