"""The weights of the visemes over time. Each shape runs into its neighbours, but the lips always finish closing."""

import math
from collections.abc import Iterable

from graph_core.behaviour.speech.phonemes import Span, shapes_of, spread

VISEMES = tuple(f"viseme_{shape}" for shape in ("PBM", "FV", "ShCh", "W", "wide", "open", "tTeeth"))

_SMOOTHING = 0.18  # seconds
_CLOSURE_SMOOTHING = 0.1
_HELD = 0.044  # seconds that a closure stays complete, so that a frame falls on it even at 24 a second
_EDGE = 0.04  # seconds in which the mouth leaves its rest, and comes back to it
_BEAT = 0.05  # seconds
_NEARLY = 1e-6  # of a window; nearer its edge than this, rounding could give less than 0
_CLOSURES = ("viseme_PBM", "viseme_FV")
_PARTED = ("viseme_ShCh", "viseme_wide", "viseme_open", "viseme_tTeeth")  # rounding alone goes on through a closure


class Lips:
    def __init__(self, phonemes: Iterable[Span], duration: float) -> None:
        self._duration = duration
        self._near: dict[int, list[tuple[str, Span]]] = {}  # the spans that bear on each beat
        for phoneme in phonemes:
            for shape in spread(shapes_of(phoneme.text), phoneme.start, phoneme.end):
                name = f"viseme_{shape.text}"
                span = self._long_enough(shape) if name in _CLOSURES else shape
                reach = (_CLOSURE_SMOOTHING if name in _CLOSURES else _SMOOTHING) / 2
                first, last = max(span.start - reach, 0), min(span.end + reach, duration)
                for beat in range(int(first / _BEAT), int(last / _BEAT) + 1):
                    self._near.setdefault(beat, []).append((name, span))

    def at(self, time: float) -> dict[str, float]:
        weights, found = dict.fromkeys(VISEMES, 0.0), dict[str, float]()
        if not 0 < time < self._duration:
            return weights
        closed = 0.0
        for name, span in self._near.get(int(time / _BEAT), ()):
            if name in _CLOSURES:
                found[name] = max(found.get(name, 0.0), _closed(span, time))
                closed = max(closed, found[name])
            else:
                found[name] = found.get(name, 0.0) + _smoothed(span, time, _SMOOTHING)
        apart, edge = 1 - min(closed, 1.0), _risen(min(time, self._duration - time) - _EDGE / 2, _EDGE)
        for name, weight in found.items():
            weights[name] = edge * min(weight, 1.0) * (apart if name in _PARTED else 1)
        return weights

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
    covered = _risen(time - span.start, width) - _risen(time - span.end, width)
    return covered if covered > 0 else 0.0


def _risen(since: float, width: float) -> float:
    """A step at 0, smoothed by that window."""
    share = since / width + 0.5
    return 0.0 if share <= _NEARLY else 1.0 if share >= 1 else share - math.sin(math.tau * share) / math.tau
