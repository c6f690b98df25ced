"""Keeping on disk what is made from the built-in character alone, so that a later start need not make it again.

A thing's *pedigree* says how it was made. Nothing from a user's file has one, and so nothing of theirs is kept. The
shelf lies beside the compiled kernels, and like them is unpickled; it can be deleted at any time.
"""

import dataclasses
import functools
import hashlib
import io
import os
import pickle
import secrets
import shutil
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from graph_core.caches import cache

_Function = TypeVar("_Function", bound=Callable[..., Any])

MOST_FILES = 300  # dragging the end of a cut would otherwise fill the disk

_CORE = Path(__file__).parents[1]
_pedigrees: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()
_founders: dict[str, object] = {}


def found(thing: object, name: str) -> None:
    """Give a pedigree to what every process makes for itself, alike."""
    _pedigrees[thing], _founders[name] = name, thing


def shelved(function: _Function) -> _Function:
    """Keep a result if each argument is a plain value or has a pedigree, and one has.

    `function` may depend on its own folder, and on `motion` and `mannequin`.
    """

    @functools.wraps(function)
    def fetch(*arguments: Any) -> Any:
        words = [_describe(each) for each in arguments]
        if None in words or not any(map(_pedigree, arguments)):
            return function(*arguments)
        source = Path(function.__code__.co_filename)
        pedigree = _digest(f"{_version(source.parent)} {source.name} {function.__qualname__} {words}".encode())
        path = folder() / pedigree
        try:
            result = _Unpickler(io.BytesIO(path.read_bytes())).load()
        except Exception:  # It isn't there, or is cut short, which unpickling may report in any way.
            _Pickler(content := io.BytesIO(), protocol=5).dump(function(*arguments))
            _put(path, content.getvalue())
            # Its arrays are then laid out as in later runs, so that sums over them round alike.
            result = _Unpickler(io.BytesIO(content.getvalue())).load()
        with suppress(TypeError):
            _pedigrees[result] = pedigree
        return result

    return fetch  # type: ignore[return-value]


@functools.cache
def folder() -> Path:
    """That of this version of this installation. Those of its other versions are cleared away."""
    versions = [sys.version, np.__version__, *(_version(_CORE / name) for name in ("motion", "mannequin"))]
    mine = cache(f"clips-{_digest(os.fsencode(_CORE))}/{_digest(str(versions).encode())}")
    with suppress(OSError):
        for other in set(mine.parent.iterdir()) - {mine}:
            shutil.rmtree(other, ignore_errors=True)
    return mine


def _put(path: Path, content: bytes) -> None:
    with suppress(OSError):
        scratch = path.with_suffix(f".{secrets.token_hex(6)}")
        scratch.write_bytes(content)
        scratch.replace(path)
        if len(files := list(path.parent.iterdir())) > MOST_FILES:
            min(files, key=os.path.getmtime).unlink()


@functools.cache
def _version(sources: Path) -> str:
    return _digest(b"".join(source.read_bytes() for source in sorted(sources.rglob("*.py"))))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def _pedigree(thing: object) -> str | None:
    try:
        return _pedigrees.get(thing)
    except TypeError:
        return None


def _describe(thing: Any) -> str | None:
    if thing is None or isinstance(thing, str | int | float):
        return repr(thing)
    if pedigree := _pedigree(thing):
        return pedigree
    if isinstance(thing, frozenset):
        thing = tuple(sorted(thing))
    elif dataclasses.is_dataclass(thing) and thing.__dataclass_params__.eq:  # type: ignore[union-attr]
        thing = tuple(getattr(thing, field.name) for field in dataclasses.fields(thing))
    if not isinstance(thing, tuple) or None in (words := [_describe(each) for each in thing]):
        return None
    return str(words)


class _Pickler(pickle.Pickler):
    def persistent_id(self, thing: object) -> str | None:
        return next((name for name, founder in _founders.items() if founder is thing), None)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> object:
        return _founders[name]
