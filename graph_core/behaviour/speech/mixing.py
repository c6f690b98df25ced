"""What everyone is saying, as one stream of samples on the world's clock."""

from collections.abc import Iterable

import numpy as np

from graph_core.behaviour.speech.utterance import RATE, Samples, Speaking

_FADE = RATE // 200  # samples in which a voice that is cut off dies away, rather than click
_FULL = np.iinfo(np.int16).max


def sample_at(time: float) -> int:
    return round(time * RATE)


def audible(voices: Iterable[Speaking | None]) -> list[Speaking]:
    return [voice for voice in voices if voice and voice.utterance.sound]


def mix(voices: Iterable[Speaking], first: int, count: int, ended: Iterable[Speaking] = ()) -> Samples:
    """`count` samples from the world's `first`. Those that have `ended` since then fade away with the last of them."""
    total = np.zeros(count, np.float32)
    for voice in ended:
        _add(total, voice, first)
    total *= np.minimum(np.arange(count)[::-1] / _FADE, 1)
    for voice in voices:
        _add(total, voice, first)
    return np.clip(total, -_FULL, _FULL).astype(np.int16)


def _add(total: np.ndarray, voice: Speaking, first: int) -> None:
    assert voice.utterance.sound
    into = first - sample_at(voice.start)
    part = voice.utterance.sound.samples[max(into, 0) : max(into + len(total), 0)]
    total[max(-into, 0) :][: len(part)] += part


class Soundtrack:
    """A film's sound, a frame at a time."""

    def __init__(self, start: float, fps: int) -> None:
        self._first, self._fps, self._frames = sample_at(start), fps, 0

    def frame(self, before: list[Speaking], after: list[Speaking]) -> Samples | None:
        """For the next frame, from the voices as it comes and as it goes. None where there are none."""
        start, end = (frames * RATE // self._fps for frames in (self._frames, self._frames + 1))
        self._frames += 1
        ended = [voice for voice in before if voice not in after]
        return mix(after, self._first + start, end - start, ended) if before or after else None
