"""The sine and cosine of a heading. A tick needs several, and the C library's take three times as long."""

import math

from graph_core.runtime.kernels.jit import inline

_LARGEST = 1e5  # radians; past it, taking off quarter turns would lose digits
_QUARTER = math.floor(math.pi / 2 * 2**32) / 2**32  # short enough for its multiples to be exact
_QUARTER_REST = math.cos(_QUARTER)
# Taylor's series in the square of the angle, after their first terms. They are exact to rounding within 45 degrees.
_S = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(1, 9))
_C = tuple((-1) ** n / math.factorial(2 * n) for n in range(1, 9))


@inline
def sine_and_cosine(angle: float) -> tuple[float, float]:
    if not abs(angle) < _LARGEST:
        return math.sin(angle), math.cos(angle)
    quarters = math.floor(angle * (2 / math.pi) + 0.5)
    x = angle - quarters * _QUARTER - quarters * _QUARTER_REST
    square = x * x
    sine, cosine = x + x * square * _series(_S, square), 1 + square * _series(_C, square)
    if quarters & 1:
        sine, cosine = cosine, -sine
    return (-sine, -cosine) if quarters & 2 else (sine, cosine)


@inline
def _series(k: tuple[float, ...], x: float) -> float:
    """In pairs, so that the products need not wait for one another."""
    x2 = x * x
    return k[0] + k[1] * x + (k[2] + k[3] * x) * x2 + (k[4] + k[5] * x + (k[6] + k[7] * x) * x2) * (x2 * x2)
