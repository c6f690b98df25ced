"""Evenly sampled motion of one skeleton."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from graph_core.errors import KinetreeError
from graph_core.motion import quaternions
from graph_core.motion.arrays import Flags, Floats, frozen
from graph_core.motion.skeleton import Skeleton, Transforms

# A time this close under a frame, in frames, counts as that frame, so that rounding can't delay a step.
# It allows for key times that a file holds as float32.
ON_FRAME = 1e-4


class Moment(NamedTuple):
    name: str
    time: float  # seconds of the clip


@dataclass(frozen=True, eq=False)
class Clip:
    """Motion as its file has it: metres, Y up, no root motion removed."""

    name: str
    skeleton: Skeleton
    frame_time: float  # seconds
    frames: Transforms  # (F, J, ...), F >= 1
    curves: Mapping[str, Floats] = field(default_factory=dict)  # (F,) each
    markers: tuple[Moment, ...] = ()  # used by a clip node that lists none of its own
    # Tracks that hold each frame until the next: (J, 3) for translation, rotation and scale.
    stepped: Flags | None = None
    stepped_curves: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        for array in (*self.frames, *self.curves.values()):
            frozen(array)

    def __deepcopy__(self, memo: object) -> "Clip":
        """It never changes, and caches know it by its identity."""
        return self

    def __repr__(self) -> str:
        return f"<Clip {self.name!r}, {self.duration:.3f} s>"

    @property
    def frame_count(self) -> int:
        return len(self.frames.rotations)

    @property
    def duration(self) -> float:
        return (self.frame_count - 1) * self.frame_time

    def positions(self, time: float) -> Floats:
        """(J, 3) joint positions in metres at `time` seconds, which is held within the clip."""
        if not isinstance(time, Real) or math.isnan(time):
            raise KinetreeError(f'clip "{self.name}": the time must be a number of seconds, not {time!r}')
        return self.skeleton.positions(self.sample(time))

    def sample(self, times: ArrayLike) -> Transforms:
        """The local pose at each of `times`."""
        before, after, fraction = self._between(times)
        share = np.broadcast_to(fraction[..., None, None], (*fraction.shape, len(self.skeleton.joints), 3))
        if self.stepped is not None:
            share = share * ~self.stepped
        translations, rotations, scales = self.frames
        return Transforms(
            translations[before] + share[..., 0:1] * (translations[after] - translations[before]),
            quaternions.slerp(rotations[before], rotations[after], share[..., 1:2]),
            scales[before] + share[..., 2:3] * (scales[after] - scales[before]),
        )

    def sample_curves(self, times: ArrayLike) -> dict[str, Floats]:
        before, after, fraction = self._between(times)
        return {
            name: values[before] + (name not in self.stepped_curves) * fraction * (values[after] - values[before])
            for name, values in self.curves.items()
        }

    def _between(self, times: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        last = self.frame_count - 1
        place = np.clip(np.asarray(times, dtype=float) / self.frame_time, 0, last)
        before = (place + ON_FRAME).astype(int)
        return before, np.minimum(before + 1, last), np.asarray(np.maximum(place - before, 0))
