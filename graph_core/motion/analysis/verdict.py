"""Whether a clip is an idle, a gait, a turn, a start or a stop, and the parts of it that a graph can use."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from graph_core.motion import cycles, footing
from graph_core.motion.analysis import stretches
from graph_core.motion.analysis.takes import Rates, Stretch, Take, landings_of, rates_of
from graph_core.motion.anatomy import find_anatomy
from graph_core.motion.asset import Asset
from graph_core.motion.clip import Clip, Moment
from graph_core.motion.preparation import prepare_clip
from graph_core.motion.prepared import Cut
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.skeleton import Transforms

_TURN = np.radians(30)  # over the whole take
CIRCLING = 12.0  # degrees a second, in a cycle
_CHANGE_OF_POSTURE = 0.25  # leg lengths by which the hips rise or sink, for longer than a stride's bob
# Seconds.
_SETTLED = 0.5
_MOMENT = 0.1
_LONGEST_BRIDGE = 4.0
# Leg lengths by which the ends of a start or a stop may differ; and how much more for each leg length a second.
_WILD, _WILDER = 0.25, 0.06
_MOSTLY = 0.6  # of a take
_SHORTEST_WAY = 0.15  # leg lengths that a start or a stop covers
# Leg lengths a second: the slowest gait, and a hand or foot that is too quick for an idle.
_LEAST_GAIT = 0.2
_BRISK = 2.0
_SINGLE_STEP = "one step from rest to rest"
_CHANGE_OF_PACE = 1.8
_FLATTEST_STEP = 0.6  # how far the foot that moves less goes in a gait's cycle, as a share of the other


class Kind(enum.StrEnum):
    IDLE = "idle"
    GAIT = "gait"
    TURN = "turn"
    START = "start"
    STOP = "stop"
    OTHER = "other"


@dataclass(frozen=True)
class Analysis:
    """Times are seconds of the clip, and speeds are those of its own skeleton."""

    kind: Kind
    remark: str = ""  # more of what it does, such as "it rises or sinks"
    rates: Rates = field(default=Rates(0.0, 0.0, 0.0))  # over the whole clip
    turned: float = 0.0  # degrees to the left, from start to end
    contacts: Mapping[str, tuple[tuple[float, float], ...]] = field(default_factory=dict)  # when each foot is down
    footfalls: tuple[Moment, ...] = ()  # left_down, right_down, and for four legs left_fore_down and right_fore_down
    cycle: Stretch | None = None  # its best straight stride, or its one step from rest to rest
    turn: Stretch | None = None  # a stride that turns
    still: Stretch | None = None
    start: Stretch | None = None
    stop: Stretch | None = None

    @property
    def best(self) -> Stretch | None:
        """The part that its kind is named for; failing that, any that loops."""
        own = {Kind.IDLE: self.still, Kind.TURN: self.turn, Kind.START: self.start, Kind.STOP: self.stop}
        return own.get(self.kind) or self.cycle or self.still


@lru_cache(maxsize=256)
def analyse(clip: Clip, owner: Asset | None = None) -> Analysis:
    """`owner` is the asset that the clip is from, whose model tells better where the soles are."""
    anatomy = find_anatomy(clip)
    if not anatomy.legs:
        rates = rates_of(prepare_clip(clip, Cut(0, clip.duration, loop=False), clip.skeleton))
        return Analysis(Kind.OTHER, "no legs were found", rates, rates.turn * clip.duration)
    if clip.frame_count < 3:
        return Analysis(Kind.OTHER, "it is a single pose")
    take, step = Take(clip, anatomy, rig_of(owner or clip)), clip.frame_time
    rates, found, down = rates_of(take.played), _judged(take), take.down
    if (loop := found.cycle or found.turn) and loop.duration > clip.duration - step / 2:
        # A loop's feet are best seen as it plays: across its seam, and with an animal's paws planted.
        down = take.down_in(prepare_clip(clip, Cut(0, clip.duration), clip.skeleton))
    return replace(
        found,
        rates=rates,
        turned=rates.turn * clip.duration,
        contacts={name: _spans(flags, step) for name, flags in down.items()},
        footfalls=tuple(Moment(name, frame * step) for frame, name in landings_of(down)),
    )


def _spans(down: np.ndarray, frame_time: float) -> tuple[tuple[float, float], ...]:
    edges = np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2) - [0, 1]
    return tuple((first, last) for first, last in (edges * frame_time).tolist())


def _judged(take: Take) -> Analysis:
    stride, (leaves, arrives) = _cycle(take), stretches.rests(take)
    circles = stride is not None and abs(stride.rates.turn) > CIRCLING
    found = Analysis(Kind.OTHER, cycle=None if circles else stride, still=stretches.find_still(take))
    is_loop = stride is not None and stride.duration > take.clip.duration - take.clip.frame_time / 2
    turns, settled = abs(take.heading[-1]) > _TURN, min(take.frames_in(_SETTLED), take.last)
    step = stretches.find_step(take) if (is_loop or not stride) and None not in (leaves, arrives) else None
    if step and (not stride or step.duration < _MOSTLY * stride.duration):
        if turns and abs(step.rates.turn) > CIRCLING:
            return replace(found, kind=Kind.TURN, remark=_SINGLE_STEP, turn=step, cycle=None)
        return replace(found, kind=Kind.GAIT, remark=_SINGLE_STEP, cycle=step)
    if is_loop:
        return Analysis(Kind.TURN, turn=stride) if circles else Analysis(Kind.GAIT, cycle=stride)
    postures = np.convolve(take.heights, np.full(settled, 1 / settled), "valid")
    if abs(postures[-1] - postures[0]) > _CHANGE_OF_POSTURE or (np.ptp(postures) > _CHANGE_OF_POSTURE and not turns):
        return replace(found, remark="it rises or sinks")
    first, last = cycles.longest_stand(take.bearing, take.anatomy)
    if found.still and not stride and last - first > _MOSTLY * take.last:
        acts = _briskest(take, slice(first, last + 1)) > _BRISK
        return replace(found, remark="it acts where it stands") if acts else replace(found, kind=Kind.IDLE)

    frame_time = take.clip.frame_time
    if leaves is not None and (leaves * frame_time <= stride.start if stride else _goes(take, take.last)):
        found = replace(found, start=_unless_wild(stretches.find_start(take, leaves)))
    if arrives and (arrives * frame_time >= stride.end if stride else _goes(take, 0)):
        found = replace(found, stop=_unless_wild(stretches.find_stop(take, arrives)))
    if turns and len(take.strikes) > 1:
        return replace(found, kind=Kind.TURN, turn=stretches.find_corner(take) or (stride if circles else None))
    if bool(found.start) != bool(found.stop):
        return replace(found, kind=Kind.START if found.start else Kind.STOP)
    if not found.cycle:
        return replace(found, remark="it holds no whole stride")
    ends = take.pace[:settled].mean(), take.pace[-settled:].mean()
    if not found.start and max(ends) > _CHANGE_OF_PACE * min(ends):
        return replace(found, remark="it changes pace")
    return replace(found, kind=Kind.GAIT)


def _unless_wild(bridge: Stretch) -> Stretch | None:
    """A dodge or getting up from a chair also goes from moving to standing."""
    timely = _SETTLED <= bridge.duration <= _LONGEST_BRIDGE
    return None if not timely or bridge.seam > _WILD + _WILDER * bridge.pace else bridge


def _briskest(take: Take, frames: slice) -> float:
    """The greatest speed of any joint, in leg lengths a second, over moments long enough to leave out jitter."""
    apart = take.frames_in(_MOMENT)
    places = take.clip.skeleton.positions(Transforms(*(track[frames][::apart] for track in take.clip.frames)))
    moves = np.linalg.norm(np.diff(places, axis=0), axis=-1)
    return float(moves.max(initial=0) / (apart * take.clip.frame_time * take.size))


def _goes(take: Take, end: int) -> bool:
    """Whether a take with no whole stride has gone somewhere, and is still under way at the frame `end`."""
    far = abs(take.track[-1] - take.track[0]) > _SHORTEST_WAY * take.size
    upright = abs(take.heights[-1] - take.heights[0]) < _CHANGE_OF_POSTURE / 2
    return bool(far and upright and take.landings and take.pace[end] > max(stretches.GOING, take.pace.max() / 2))


def _cycle(take: Take) -> Stretch | None:
    """The best stride, unless it only stamps or lunges, as a blow may."""
    proposal = cycles.gait_cycle(take.clip, take.anatomy, take.bearing)
    if proposal is None:
        return None
    cycle = take.proposed(proposal)
    goes = cycle.rates.speed > _LEAST_GAIT * take.size or abs(cycle.rates.turn) > CIRCLING
    frames = slice(*(round(time / take.clip.frame_time) for time in (cycle.start, cycle.end)))
    swings = footing.swinging(take.bearing.feet[frames] - take.bearing.hips[frames, None, None], 0 * take.track[frames])
    moved = swings[:, :2].sum(axis=0)
    return cycle if goes and moved.min() > _FLATTEST_STEP * moved.max() else None
