"""A whole take, measured once for all that is then asked of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graph_core.motion import cycles
from graph_core.motion.anatomy import Anatomy
from graph_core.motion.arrays import Flags, Floats
from graph_core.motion.bearing import Bearing, Ground, follow, on_ground
from graph_core.motion.clip import Clip, Moment
from graph_core.motion.contacts import find_contacts
from graph_core.motion.matching import mean_velocity
from graph_core.motion.preparation import prepare_clip
from graph_core.motion.prepared import Cut, PreparedClip
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.soles import stance_of

_PACE_WINDOW = 0.3  # seconds over which the hips' speed is taken


class Rates(NamedTuple):
    """Means, in the character's own moving frame."""

    forward: float  # m/s
    sideways: float  # m/s to the left
    turn: float  # degrees a second to the left

    @property
    def speed(self) -> float:
        return float(np.hypot(self.forward, self.sideways))


def rates_of(prepared: PreparedClip) -> Rates:
    sideways, forward, turn = mean_velocity(prepared)
    return Rates(forward, sideways, turn)


@dataclass(frozen=True)
class Stretch:
    """A part of a take, as a clip node would cut it. Times are seconds of the source clip."""

    start: float
    end: float
    loop: bool
    markers: tuple[Moment, ...]
    rates: Rates
    seam: float  # the root mean square gap between its first and last pose, in leg lengths, before it is closed
    height: float  # of the hips over the floor, in leg lengths
    pace: float  # of the hips at its faster end, in leg lengths a second

    @property
    def duration(self) -> float:
        return self.end - self.start


def landings_of(contacts: dict[str, Flags]) -> list[tuple[int, str]]:
    """The frames at which any foot comes down, in order, each with its marker's name."""
    return sorted(
        (int(frame) + 1, name.replace("_foot", "") + "_down")
        for name, down in contacts.items()
        for frame in np.flatnonzero(down[1:] & ~down[:-1])
    )


def cycle_landings(cycle: PreparedClip, rig: Rig) -> list[Moment]:
    """The start of each hind foot's longest stance, in seconds into a loop; none if a foot has none.

    A runner's foot is furthest ahead well before it lands and a walker's as it lands, so strikes would not do.
    """
    if cycle.footfalls:
        return list(cycle.footfalls)
    stance, landings = stance_of(rig), []
    contacts = find_contacts(cycle, rig.skeleton, stance)
    for sole in stance.soles[:2]:
        down = contacts[sole.name].down[:-1]
        if down.all() or not down.any():
            return []
        lifted = int(np.argmin(down))
        spans = np.flatnonzero(np.diff(np.roll(down, -lifted), prepend=False, append=False)).reshape(-1, 2)
        frame = (spans[np.argmax(np.diff(spans)), 0] + lifted) % len(down)
        landings.append(Moment(f"{sole.leg.side}_down", float(frame / len(down) * cycle.duration)))
    return sorted(landings, key=lambda moment: moment.time) if len({time for _, time in landings}) == 2 else []


class Take:
    """Arrays have a row for each of the clip's F frames."""

    def __init__(self, clip: Clip, anatomy: Anatomy, rig: Rig) -> None:
        self.clip, self.anatomy, self.rig = clip, anatomy, rig
        self.size, self.last = anatomy.leg_length, clip.frame_count - 1
        self.bearing: Bearing = follow(clip.skeleton, anatomy, clip.frames)
        self.played = prepare_clip(clip, Cut(0, clip.duration, loop=False), clip.skeleton)

    def frames_in(self, seconds: float) -> int:
        return max(round(seconds / self.clip.frame_time), 1)

    def _by_frame(self, values: np.ndarray) -> np.ndarray:
        """`values` of the played clip, which may be sampled more finely, at the clip's own frames."""
        return np.interp(np.linspace(0, 1, self.last + 1), np.linspace(0, 1, len(values)), values)

    @cached_property
    def heading(self) -> Floats:
        """Radians of the path, from 0."""
        return self._by_frame(self.played.path[:, 3])

    @cached_property
    def track(self) -> Ground:
        """Where the hips are over the ground, with the travel that a clip made on the spot is given."""
        x, _, z, heading = self.played.path.T
        hips = follow(self.clip.skeleton, self.anatomy, self.played.frames).hips
        return self._by_frame(z + 1j * x + on_ground(hips) * np.exp(1j * heading))

    @cached_property
    def pace(self) -> Floats:
        """The hips' speed, in leg lengths a second."""
        frames, reach = np.arange(self.last + 1), self.frames_in(_PACE_WINDOW / 2)
        before, after = np.maximum(frames - reach, 0), np.minimum(frames + reach, self.last)
        return np.abs(self.track[after] - self.track[before]) / ((after - before) * self.clip.frame_time * self.size)

    @cached_property
    def heights(self) -> Floats:
        """Of the hips over the floor, in leg lengths."""
        floor = np.percentile(self.bearing.feet[..., 1].min(axis=(1, 2)), 5)
        return (self.bearing.hips[:, 1] - floor) / self.size

    @cached_property
    def strikes(self) -> list[tuple[int, str]]:
        """The frames at which a hind foot is furthest ahead, in order, each with its marker's name."""
        leads = cycles.foot_leads(self.clip, self.anatomy, self.bearing).T
        return sorted(
            (frame, f"{leg.side}_down")
            for leg, lead in zip(self.anatomy.legs[:2], leads, strict=False)
            for frame in cycles.strike_frames(lead, self.anatomy)
        )

    @cached_property
    def down(self) -> dict[str, Flags]:
        """By each foot's name, whether it is on the ground."""
        return self.down_in(self.played)

    def down_in(self, whole: PreparedClip) -> dict[str, Flags]:
        found = find_contacts(whole, self.clip.skeleton, stance_of(self.rig, self.anatomy.legs))
        return {name: self._by_frame(contacts.down) > 0.5 for name, contacts in found.items()}

    @cached_property
    def landings(self) -> list[tuple[int, str]]:
        return landings_of(self.down)

    def seams(self, first: int, ends: np.ndarray) -> Floats:
        """How far the pose and its velocity at each of `ends` are from those at `first`."""
        states = cycles.pose_states(self.clip, self.anatomy, np.append(first, ends))
        return np.linalg.norm(states[1:] - states[0], axis=1)

    def stretch(self, first: int, last: int, markers: list[tuple[int, str]] | None = None) -> Stretch:
        """A loop if it is given `markers`, even none."""
        step = self.clip.frame_time
        cut = Cut(first * step, last * step, loop=markers is not None)
        return Stretch(
            cut.start,
            cut.end,
            cut.loop,
            tuple(Moment(name, frame * step) for frame, name in markers or ()),
            rates_of(prepare_clip(self.clip, cut, self.clip.skeleton)),
            float(self.seams(first, np.array([last]))[0]),
            float(self.heights[first : last + 1].mean()),
            float(self.pace[[first, last]].max()),
        )

    def proposed(self, proposal: cycles.Proposal) -> Stretch:
        first, last = (round(time / self.clip.frame_time) for time in (proposal.start, proposal.end))
        return self.stretch(first, last, [(round(at / self.clip.frame_time), name) for name, at in proposal.markers])
