"""Something to say, with its times worked out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graph_core.behaviour.activity import Shared
from graph_core.behaviour.speech.phonemes import Span
from graph_core.behaviour.speech.visemes import Lips

LONGEST = 1200.0  # seconds
RATE = 48_000  # samples a second, of all sound

Samples = NDArray[np.int16]


@dataclass(frozen=True, eq=False)
class Sound(Shared):
    samples: Samples = field(repr=False)  # one channel

    @property
    def duration(self) -> float:
        return len(self.samples) / RATE


@dataclass(frozen=True, eq=False)
class Utterance(Shared):
    """Times are in seconds from its start."""

    text: str
    duration: float
    markers: Mapping[str, float]
    words: tuple[Span, ...] = field(repr=False)
    phonemes: tuple[Span, ...] = field(repr=False)
    sound: Sound | None = None
    warning: str | None = None  # why there is no sound

    def visemes(self, time: float) -> dict[str, float]:
        """The weight of each, by the name of its variable."""
        return self._lips.at(time)

    @cached_property
    def _lips(self) -> Lips:
        return Lips(self.phonemes, self.duration)


class Speaking(NamedTuple):
    utterance: Utterance
    start: float  # in the world's time
