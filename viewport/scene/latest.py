"""A cache of one result."""

from collections.abc import Callable
from typing import Generic, TypeVar

_Result = TypeVar("_Result")


class Latest(Generic[_Result]):
    def __init__(self) -> None:
        self._kept: tuple[object, _Result] | None = None

    def of(self, state: object, make: Callable[[], _Result]) -> _Result:
        """What `make` returned last time, if `state` is equal to what it was then."""
        if self._kept is None or self._kept[0] != state:
            self._kept = state, make()
        return self._kept[1]
