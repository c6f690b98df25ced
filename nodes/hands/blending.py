"""Looking a target up among the pseudo-examples."""

import math

from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, part

from .examples import PSEUDO_EXAMPLES
from .fingers import three

_NEAREST = 4
SEARCH_ROOM = 2 * (_NEAREST + 1)
_OFFSETS, _COUNT = 3 * PSEUDO_EXAMPLES, 15 * PSEUDO_EXAMPLES


@part
def add_blend(
    s: Call, bank: int, width: int, target: v.Vector, trust: float, share: float, out: int, room: int
) -> None:
    """Add a `share` of the blend that reaches nearest to `target` to `width` words of the work buffer at `out`.

    The nearest pseudo-examples say which blend that is. Each follows its trend toward the target for up to `trust`
    metres, so that neighbours agree, and the body doesn't move from one to the next in steps.
    """
    program, work, found = s.program, s.work, room + _NEAREST + 1
    for rank in range(_NEAREST + 1):
        work[room + rank], work[found + rank] = math.inf, 0.0
    for index in range(PSEUDO_EXAMPLES):
        at = bank + index
        gap = v.minus(target, (program[at], program[at + PSEUDO_EXAMPLES], program[at + 2 * PSEUDO_EXAMPLES]))
        square, rank = v.dot(gap, gap), _NEAREST
        if square < work[room + rank]:
            while rank > 0 and square < work[room + rank - 1]:
                work[room + rank], work[found + rank] = work[room + rank - 1], work[found + rank - 1]
                rank -= 1
            work[room + rank], work[found + rank] = square, index
    # Inverse distances, less the fifth nearest's: a neighbour's weight is then 0 at the moment that it is replaced.
    total, fifth = 0.0, 1 / math.sqrt(work[room + _NEAREST] + v.TINY)
    for rank in range(_NEAREST):
        work[room + rank] = 1 / math.sqrt(work[room + rank] + v.TINY) - fifth + v.TINY
        total += work[room + rank]
    name = target
    for rank in range(_NEAREST):
        at = bank + int(work[found + rank])
        trend = bank + _OFFSETS + 12 * (at - bank)
        offset = three(program, trend)
        for axis in range(3):
            along = clamp(target[axis] - program[at + axis * PSEUDO_EXAMPLES], -trust, trust)
            offset = v.plus(offset, v.times(three(program, trend + 3 + 3 * axis), along))
        name = v.plus(name, v.times(offset, work[room + rank] / total))
    count = int(program[bank + _COUNT])
    for example in range(count + 1):
        basis = v.length(v.minus(name, three(program, bank + _COUNT + 1 + 3 * example))) if example < count else 1.0
        factors = bank + _COUNT + 1 + 3 * count + example * width
        for word in range(width):
            work[out + word] += share * basis * program[factors + word]
