"""Keyframed curves. A curve is a constant, or {time: value} with times as fractions of the clip."""

from collections.abc import Mapping

import numpy as np

from graph_core.motion.arrays import Floats

Keys = Mapping[float, float]
Curve = float | Keys


def evaluate(curve: Curve, times: Floats, loop: bool) -> Floats:
    """A smooth path through the keys that never overshoots them, so a peak is where its key is.

    A loop's last key leads on to its first. Any other curve eases into its end keys and holds them.
    """
    if not isinstance(curve, Mapping):
        return np.full(times.shape, float(curve))
    if len(levels := set(curve.values())) == 1:
        return np.full(times.shape, float(*levels))
    knots, values = np.array(sorted({at % 1 if loop else at: value for at, value in curve.items()}.items())).T
    if loop:
        knots, values = np.concatenate([knots - 1, knots, knots + 1, knots + 2]), np.tile(values, 4)
        times = (times - knots[len(knots) // 4]) % 1 + knots[len(knots) // 4]
    else:
        knots, values = np.concatenate([knots[:1] - 1, knots, knots[-1:] + 1]), np.pad(values, 1, mode="edge")
        times = np.clip(times, knots[1], knots[-2])
    spans = np.diff(knots)
    slopes = np.diff(values) / spans
    before, after = slopes[:-1], slopes[1:]
    parabola = (before * spans[1:] + after * spans[:-1]) / (spans[:-1] + spans[1:])
    # A cubic stays between its keys while neither end is over three times as steep as its chord.
    steepest = 3 * np.minimum(np.abs(before), np.abs(after)) * (before * after > 0)
    tangents = np.pad(np.clip(parabola, -steepest, steepest), 1)
    k = np.searchsorted(knots, times, side="right") - 1
    u = (times - knots[k]) / spans[k]
    return settle(values[k], tangents[k] * spans[k], u) + settle(values[k + 1], -tangents[k + 1] * spans[k], 1 - u)


def settle(value: Floats, slope: Floats, progress: Floats) -> Floats:
    """The cubic that leaves `value` at `slope` and comes to rest on 0 as `progress` reaches 1."""
    return (1 - progress) ** 2 * (value * (1 + 2 * progress) + slope * progress)


def each_step(keys: Keys) -> Keys:
    """Repeat the first half of a cycle in the second, as the pelvis's rise and fall does."""
    return {**keys, **{at + 0.5: value for at, value in keys.items()}}


def alternating(keys: Keys) -> Keys:
    """Repeat the first half of a cycle the other way round, as a sway or a twist does."""
    return {**keys, **{at + 0.5: -value for at, value in keys.items()}}
