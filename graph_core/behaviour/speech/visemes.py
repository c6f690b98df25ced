"""The weights of the visemes over time. Each shape runs into its neighbours, but the lips always finish closing."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from graph_core.behaviour.speech.phonemes import Span, shapes_of, spread

VISEMES = tuple(f"viseme_{shape}" for shape in ("PBM", "FV", "ShCh", "W", "wide", "open", "tTeeth"))

_SMOOTHING = 0.18  # seconds
_CLOSURE_SMOOTHING = 0.1
_HELD = 0.044  # seconds that a closure stays complete, so that a frame falls on it even at 24 a second
_EDGE = 0.04  # seconds in which the mouth leaves its rest, and comes back to it
_CLOSURES = ("viseme_PBM", "viseme_FV")
_PARTED = ("viseme_ShCh", "viseme_wide", "viseme_open", "viseme_tTeeth")  # rounding alone goes on through a closure


class Lips:
    def __init__(self, phonemes: Iterable[Span], duration: float) -> None:
        self._duration = duration
        # A viseme's spans are in order, so those that bear on a moment are found by bisection.
        self._spans: dict[str, list[Span]] = {name: [] for name in VISEMES}
        for phoneme in phonemes:
            for shape in spread(shapes_of(phoneme.text), phoneme.start, phoneme.end):
                name = f"viseme_{shape.text}"
                self._spans[name].append(self._long_enough(shape) if name in _CLOSURES else shape)

    def at(self, time: float) -> dict[str, float]:
        if not 0 < time < self._duration:
            return dict.fromkeys(VISEMES, 0.0)
        weights = {name: self._weight(name, time) for name in VISEMES}
        apart = 1 - max(weights[name] for name in _CLOSURES)
        edge = _risen(min(time, self._duration - time) - _EDGE / 2, _EDGE)
        return {name: edge * weight * (apart if name in _PARTED else 1) for name, weight in weights.items()}

    def _weight(self, name: str, time: float) -> float:
        spans = self._spans[name]
        first = bisect_left(spans, time - _SMOOTHING, key=lambda span: span.end)
        near = spans[first : bisect_right(spans, time + _SMOOTHING, key=lambda span: span.start)]
        if name not in _CLOSURES:
            return min(sum(_smoothed(span, time, _SMOOTHING) for span in near), 1.0)
        return min(max((_closed(span, time) for span in near), default=0.0), 1.0)

    def _long_enough(self, closure: Span) -> Span:
        """Moved clear of the two ends, too, where everything fades."""
        half, margin = max(closure.end - closure.start, _HELD) / 2, _EDGE + _HELD / 2
        middle = min(max((closure.start + closure.end) / 2, margin), self._duration - margin)
        return Span(closure.text, middle - half, middle + half)


def _closed(span: Span, time: float) -> float:
    """Smoothed, and then raised until it is 1 for as long as a closure is held."""
    shoulder = (span.start + span.end + _HELD) / 2
    return _smoothed(span, time, _CLOSURE_SMOOTHING) / _smoothed(span, shoulder, _CLOSURE_SMOOTHING)


def _smoothed(span: Span, time: float, width: float) -> float:
    """The share of a raised-cosine window about `time` that the span covers."""
    return max(_risen(time - span.start, width) - _risen(time - span.end, width), 0.0)


def _risen(since: float, width: float) -> float:
    """A step at 0, smoothed by that window."""
    share = since / width + 0.5
    return 0.0 if share <= 0 else 1.0 if share >= 1 else max(share - math.sin(math.tau * share) / math.tau, 0.0)
