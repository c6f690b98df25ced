"""A cache for large results, which follows what is in use rather than a fixed size."""

import functools
import weakref
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

_Thing = TypeVar("_Thing")
_Function = TypeVar("_Function", bound=Callable[..., Any])


class Same(Generic[_Thing]):
    """An array or a piece of JSON as a key, by identity."""

    __slots__ = ("thing",)

    def __init__(self, thing: _Thing) -> None:
        self.thing = thing

    def __hash__(self) -> int:
        return id(self.thing)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.thing is self.thing


def kept_while_used(recent: int) -> Callable[[_Function], _Function]:
    """Remember a result while anything holds it, and the `recent` newest anyway.

    A graph of any size then recompiles from the cache, and dragging a cut's end doesn't pile up memory.
    """

    def decorate(function: _Function) -> _Function:
        results: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
        newest: deque[Any] = deque(maxlen=recent)

        @functools.wraps(function)
        def cached(*arguments: Hashable) -> Any:
            result = results.get(arguments)
            if result is None:
                result = results[arguments] = function(*arguments)
                newest.append(result)
            return result

        return cached  # type: ignore[return-value]

    return decorate
