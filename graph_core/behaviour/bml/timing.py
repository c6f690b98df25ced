"""What a block says about time, and how each behaviour's phases give way when it is stretched or squeezed."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

LONGEST = 86_400.0  # seconds, of any time or offset
SHORTEST = 0.05  # seconds, of anything that moves


class Ref(NamedTuple):
    """`block:behaviour:sync + offset`. With no sync it is a time from the start of the block."""

    block: str | None
    behaviour: str | None
    sync: str | None
    offset: float
    text: str  # as written


class Tie(NamedTuple):
    """`second` is at, or else no sooner than, `first`."""

    first: Ref
    second: Ref
    relation: Literal["at", "after"]


class Shape(NamedTuple):
    """A behaviour's own timing."""

    syncs: tuple[str, ...]
    natural: tuple[float, ...]  # each one's seconds from the start, when nothing is tied
    holds: tuple[float, ...] = ()  # for each phase between two syncs, its share of spare time; 0 where it moves
    slowest: float = 1.0  # how many times longer its moves may take before it holds
    shortest: float = SHORTEST
    rigid: bool = False
    yields: bool = False  # where one of two has to be stretched, this one is

    def phases(self, first: int, last: int, seconds: float) -> list[float]:
        """The lengths of the phases between two syncs that are `seconds` apart."""
        moves, rests, shares = self._parts(first, last)
        moving, resting, spare = sum(moves), sum(rests), seconds - sum(moves) - sum(rests)
        if seconds <= moving or not any(shares):
            return [seconds * (move / moving if moving else 1 / len(moves)) for move in moves]
        if spare <= 0:
            return [move + rest * (seconds - moving) / resting for move, rest in zip(moves, rests, strict=True)]
        slowing = min(spare, moving * (self.slowest - 1))
        return [
            move * (1 + slowing / (moving or 1)) + rest + (spare - slowing) * share / sum(shares)
            for move, rest, share in zip(moves, rests, shares, strict=True)
        ]

    def hurried(self, first: int, last: int) -> float:
        """The least time between two syncs that still looks like a person."""
        return sum(self._parts(first, last)[0]) / 2

    def _parts(self, first: int, last: int) -> tuple[list[float], list[float], Sequence[float]]:
        lengths = [later - earlier for earlier, later in pairwise(self.natural[first : last + 1])]
        shares = self.holds[first:last] or [0.0] * len(lengths)
        moves = [0.0 if share else length for length, share in zip(lengths, shares, strict=True)]
        return moves, [length - move for length, move in zip(lengths, moves, strict=True)], shares


def held(syncs: tuple[str, ...], onset: float, offset: float, seconds: float = 2.0) -> Shape:
    """For what comes on, stays, and goes."""
    seconds = max(seconds, onset + offset)
    return Shape(syncs, (0.0, onset, seconds - offset, seconds), (0.0, 1.0, 0.0), yields=True)


def shift(seconds: float) -> Shape:
    return Shape(("start", "end"), (0.0, max(seconds, SHORTEST)), yields=True)


# What is left of a behaviour that is not played, so that those tied to it keep their order.
ABSENT = Shape(("start", "end"), (0.0, 0.0), (1.0,), shortest=0.0, yields=True)
