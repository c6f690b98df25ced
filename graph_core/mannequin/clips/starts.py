"""Setting off and stopping. Clips never sync unless they loop, so those that are blended keep the same times."""

from dataclasses import replace

import numpy as np

from graph_core.mannequin.clips.crouching import CROUCH, PROWL, SNEAK, STOOP
from graph_core.mannequin.clips.gaits import WALK
from graph_core.mannequin.clips.standing import IDLE
from graph_core.mannequin.clips.steps import STROLL
from graph_core.mannequin.curves import Curve, Keys, evaluate
from graph_core.mannequin.poses import channels_at, first_roll, pose_at
from graph_core.mannequin.script import Plant, Script

_SECONDS = 1.1
_TIMES = np.linspace(0, 1, 34)
_LANDING = 0.5  # of a start's first step


def _merged(still: Script, gait: Script, landing: float, share: Keys, accents: dict[str, Keys]) -> dict[str, Curve]:
    """`share` of a gait whose left foot lands at `landing`, the rest from `still`, and `accents` on top."""
    standing, moving = pose_at(still, 0), channels_at(gait, (_TIMES - landing) * _SECONDS / gait.seconds)
    weight = evaluate(share, _TIMES, False)
    curves: dict[str, Curve] = {}
    for channel in {**standing, **moving, **accents}:
        values = standing.get(channel, 0) * (1 - weight) + moving.get(channel, 0) * weight
        values += evaluate(accents.get(channel, 0), _TIMES, False)
        curves[channel] = dict(zip(_TIMES.tolist(), values.tolist(), strict=True))
    return curves


def _step(gait: Script, limb: str, down: float) -> Plant:
    (step,) = gait.plants
    return replace(step, limb=limb, down=down, up=down + step.up * gait.seconds / _SECONDS)


def _start(still: Script, gait: Script) -> Script:
    """The weight goes onto the right foot and the trunk tips forward, and then the left foot leads."""
    left, right = still.plants
    cycle = gait.seconds / _SECONDS
    lean: dict[str, Keys] = {
        "pelvis.left": {0: 0, 0.22: -0.03, 0.55: 0},
        "pelvis.bend": {0: 0, 0.4: 5, 0.95: 0},
        "back.bend": {0: 0, 0.45: 3, 1: 0},
        "pelvis.up": {0.2: 0, 0.45: -0.014, 0.7: -0.004, 0.92: -0.014},
    }
    return Script(
        seconds=_SECONDS,
        loop=False,
        step_height=0.045,
        curves=_merged(still, gait, _LANDING, {0: 0, 0.66: 1}, lean),
        plants=(
            replace(left, up=0.14, roll={0: first_roll(left), 1: -8}),
            replace(right, up=_LANDING + 0.09, roll={0.45: first_roll(right), 0.8: first_roll(right) - 10, 1: -42}),
            _step(gait, "left_foot", _LANDING),
            _step(gait, "right_foot", _LANDING + cycle / 2),
        ),
    )


def _stop(still: Script, gait: Script) -> Script:
    """From the left foot's landing. The right is drawn up beside it, and the trunk swings on a little and settles."""
    left, right = still.plants
    (step,) = gait.plants
    speed = pose_at(gait, 0)["travel.ahead"]
    # An eased stop covers half the ground that a steady pace would, and must end over the left foot's place.
    braking = 2 * (step.ahead - left.ahead) / speed / _SECONDS
    behind = _step(gait, "right_foot", -gait.seconds / _SECONDS / 2)
    settle: dict[str, Keys] = {
        "pelvis.left": {0: 0, 0.35: 0.02, 0.9: 0},
        "back.bend": {0: 0, 0.25: -1.5, 0.62: 3, 1: 0},
    }
    curves = _merged(still, gait, 0, {0: 1, 0.75: 0}, settle)
    return Script(
        seconds=_SECONDS,
        loop=False,
        step_height=0.04,
        curves={**curves, "travel.ahead": {0: speed, braking: 0}},
        plants=(
            replace(left, ahead=step.ahead, roll={0: first_roll(step), 0.14: first_roll(left)}),
            behind,
            replace(right, down=0.58, roll={0: first_roll(right) - 6, 0.4: first_roll(right)}),
        ),
    )


STAND_TO_WALK, STOOP_TO_PROWL, CROUCH_TO_SNEAK = _start(IDLE, WALK), _start(STOOP, PROWL), _start(CROUCH, SNEAK)
# A speed that glides to nothing has slowed the walk to a stroll by the time that it stops.
WALK_TO_STAND, PROWL_TO_STOOP, SNEAK_TO_CROUCH = _stop(IDLE, STROLL), _stop(STOOP, PROWL), _stop(CROUCH, SNEAK)
