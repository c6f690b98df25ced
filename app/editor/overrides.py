"""Lets an exception leave a Python override of a Qt method without taking the process down.

Before Python 3.12, an exception that C code raises (by `[][0]`, `1 / 0` or `next`) is no object until something catches
it. Where Qt calls an override from beneath other Python code, as `super().event(...)` calls a mouse handler, PySide
6.12 reads that object's arguments regardless, and segfaults. Catching it and raising it again makes it whole.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

from PySide6 import QtCore, QtWidgets


def guard_overrides() -> None:
    """Of every class that has been defined so far. Call it before making their instances, which cache overrides."""
    if sys.version_info >= (3, 12):
        return
    classes: list[type] = [QtCore.QObject, QtWidgets.QGraphicsItem]
    for each in classes:
        classes += each.__subclasses__()
        bases = [base for base in each.__mro__ if base.__module__.startswith("PySide6.")]
        for name, method in list(vars(each).items()):
            is_bare = isinstance(method, FunctionType) and not hasattr(method, "is_guarded")
            if is_bare and each not in bases and name[0] != "_" and any(hasattr(base, name) for base in bases):
                setattr(each, name, _guarded(method))


def _guarded(method: FunctionType) -> Callable[..., Any]:
    # A signal gives a slot only as many arguments as it takes, but can't see that through the wrapper.
    most = None if method.__code__.co_flags & inspect.CO_VARARGS else method.__code__.co_argcount

    @functools.wraps(method)
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments[:most], **options)
        except BaseException:
            raise

    vars(guarded)["is_guarded"] = True
    return guarded
