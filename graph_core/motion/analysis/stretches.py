"""The parts of a take that aren't a straight cycle: a corner, a single step, a start and a stop."""

import numpy as np

from graph_core.motion import cycles
from graph_core.motion.analysis.takes import Stretch, Take

# Leg lengths a second: hips that are at rest, and the least pace that counts as going.
_AT_REST = 0.12
GOING = 0.35
_SETTING_OFF = 0.2  # of the take's best pace
# Seconds.
_SHORTEST_REST = 0.15
_END_SEARCH = 0.07
_OVERLAP = 0.2  # kept beyond a start's last step and a stop's, for the fade
_LONGEST_START = 1.5
_CLOSING = 0.5
_SINGLE_STEP = (0.5, 2.5)
_UNDER_WAY = 0.7  # of the take's best pace
_LAST_STEPS = 0.6  # a stop is cut from the last strike at this share of that pace
# A stride through a corner: how fast it turns, in radians a second, and its worst seam, in leg lengths.
_CORNER = np.radians([20, 140])
_WORST_SEAM = 0.16
_EVEN_STEPS = (0.3, 0.7)  # of a stride, at which the other foot lands
_SHORTEST_STEP = 0.25  # leg lengths


def rests(take: Take) -> tuple[int | None, int | None]:
    """The frame until which the take stands at its start, and that from which it stands at its end; None if not."""
    moving = np.flatnonzero(take.pace > GOING)
    if not len(moving):
        return take.last, 0
    resting = take.pace < _AT_REST
    # An animator's start is off at its first frame, and a stop ends as it arrives.
    resting[[0, -1]] |= take.pace[[0, -1]] < _SETTING_OFF * take.pace.max()
    still = np.flatnonzero(resting)
    before, after = still[still < moving[0]], still[still > moving[-1]]
    return int(before[-1]) if len(before) else None, int(after[0]) if len(after) else None


def find_still(take: Take) -> Stretch | None:
    """The best loop within its longest stand."""
    first, last = cycles.longest_stand(take.bearing, take.anatomy)
    if last - first < min(take.frames_in(1.0), take.last):
        return None
    return take.proposed(cycles.best_still(take.clip, take.anatomy, first, last))


def find_corner(take: Take) -> Stretch | None:
    """The stride, from either foot, that holds most of a turn and still closes well enough to loop."""
    way, reach = np.sign(take.heading[-1]), take.frames_in(_END_SEARCH)
    strikes, best = take.strikes, None
    for (first, foot), (between, other), (strike, again) in zip(strikes, strikes[1:], strikes[2:], strict=False):
        if foot != again or foot == other or not is_even(first, between, strike):
            continue
        ends = np.arange(max(strike - reach, between + 1), min(strike + reach, take.last) + 1)
        seams = take.seams(first, ends)
        last, seam = int(ends[np.argmin(seams)]), seams.min()
        turned = way * (take.bearing.heading[last] - take.bearing.heading[first])
        rate = turned / ((last - first) * take.clip.frame_time)
        score = turned * (1.5 - seam / _WORST_SEAM)
        if seam < _WORST_SEAM and _CORNER[0] < rate < _CORNER[1] and (best is None or score > best[0]):
            best = score, first, last, [(first, foot), (between, other)]
    return None if best is None else take.stretch(*best[1:])


def is_even(first: float, between: float, last: float) -> bool:
    """Whether a stride's two steps take about as long as each other."""
    return last > first and _EVEN_STEPS[0] <= (between - first) / (last - first) <= _EVEN_STEPS[1]


def find_step(take: Take) -> Stretch | None:
    """One step of each foot from rest to rest, sideways or round on the spot, which repeats as a cycle."""
    landings = take.landings
    if len(take.down) != 2 or not (down := np.array(list(take.down.values()))).any(axis=0).all():
        return None
    lifted = np.flatnonzero(~down.all(axis=0))
    if len(landings) != 2 or landings[0][1] == landings[1][1] or not down[:, [0, -1]].all():
        return None
    # The weight shifts before the first foot lifts, and the cycle gets a moment on both feet.
    margin = take.frames_in(_SHORTEST_REST)
    first, last = max(int(lifted[0]) - margin, 0), min(landings[1][0] + margin, take.last)
    if not _SINGLE_STEP[0] <= (last - first) * take.clip.frame_time <= _SINGLE_STEP[1]:
        return None
    step = take.stretch(first, last, landings)
    goes = step.rates.speed * step.duration > _SHORTEST_STEP * take.size
    turns = abs(np.radians(step.rates.turn)) > _CORNER[0]
    return step if (goes or turns) and step.seam < _WORST_SEAM else None


def find_start(take: Take, rest: int) -> Stretch:
    """From the stand that ends at frame `rest` to a strike by which it is under way, or as near as is brisk."""
    quick = _UNDER_WAY * np.percentile(take.pace[rest:], 90)
    strikes = [frame for frame, _ in take.strikes if frame > rest and take.pace[frame] > GOING] or [take.last]
    # An actor may shift about for a second before the first step, and a player won't wait for that.
    first = max(rest, strikes[0] - take.frames_in(_LONGEST_START / 2))
    early = [frame for frame in strikes if frame - first <= take.frames_in(_LONGEST_START)]
    last = next((frame for frame in early[1:] if take.pace[frame] >= quick), None)
    if last is None:
        last = take.last if take.last - first <= take.frames_in(_LONGEST_START) else early[-1]
    return take.stretch(first, min(last + take.frames_in(_OVERLAP), take.last))


def find_stop(take: Take, rest: int) -> Stretch:
    """From the last strike at a fair pace to the stand that begins at frame `rest`."""
    quick = _LAST_STEPS * np.percentile(take.pace[:rest], 90)
    strikes = [frame for frame, _ in take.strikes if frame < rest and take.pace[frame] >= quick]
    first = strikes[-1] if strikes else 0
    # The trailing foot may close after the hips have come to rest.
    closed = max([rest, *(frame for frame, _ in take.landings if frame < rest + take.frames_in(_CLOSING))])
    return take.stretch(first, min(closed + take.frames_in(_OVERLAP), take.last))
