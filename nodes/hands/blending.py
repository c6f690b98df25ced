"""Looking a target up among the pseudo-examples."""

import math

from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, part

from .examples import PSEUDO_EXAMPLES, TERM
from .fingers import three

_NEAREST = 4
SEARCH_ROOM = 2 * (_NEAREST + 1)
_TERMS, _EXAMPLES = 3 * PSEUDO_EXAMPLES, (3 + 4 * TERM) * PSEUDO_EXAMPLES


@part
def add_blend(
    s: Call, bank: int, width: int, target: v.Vector, trust: float, share: float, out: int, room: int
) -> None:
    """Add a `share` of the pose that reaches nearest to `target` to `width` words of the work buffer at `out`.

    Each pseudo-example's weights are followed along their slopes toward the target, for up to `trust` metres, so
    that the body moves evenly rather than from one to the next in steps.
    """
    program, work, found = s.program, s.work, room + _NEAREST + 1
    for rank in range(_NEAREST + 1):
        work[room + rank], work[found + rank] = math.inf, 0.0
    for index in range(PSEUDO_EXAMPLES):
        gap = v.minus(target, _place(s, bank, index))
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
    for rank in range(_NEAREST):
        index = int(work[found + rank])
        gap, terms = v.minus(target, _place(s, bank, index)), bank + _TERMS + 4 * TERM * index
        gap = v.times(gap, trust / max(v.length(gap), trust))
        whole = 0.0
        for term in range(4):
            whole += _weight(s, terms + term * TERM, gap)
        for term in range(4):
            weight = share * work[room + rank] / total * _weight(s, terms + term * TERM, gap) / whole
            example = bank + _EXAMPLES + int(program[terms + term * TERM]) * width
            for word in range(width):
                work[out + word] += weight * program[example + word]


@part
def _place(s: Call, bank: int, index: int) -> v.Vector:
    at = bank + index
    return s.program[at], s.program[at + PSEUDO_EXAMPLES], s.program[at + 2 * PSEUDO_EXAMPLES]


@part
def _weight(s: Call, term: int, gap: v.Vector) -> float:
    return max(s.program[term + 1] + v.dot(three(s.program, term + 2), gap), 0.0)
