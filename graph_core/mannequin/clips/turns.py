"""Turning to the left, on the spot and in each gait.

Each keeps the timing of its straight gait, so that a blend of the two turns at a rate in proportion to its weight.
"""

import cmath
import math
from collections.abc import Mapping
from dataclasses import replace

from graph_core.mannequin.clips.gaits import JOG, RUN, WALK
from graph_core.mannequin.clips.steps import STROLL
from graph_core.mannequin.curves import Curve, alternating, each_step
from graph_core.mannequin.script import Plant, Script
from graph_core.mannequin.skeleton import PLACES, SIDES

RATE = 90.0  # degrees a second
_GRAVITY = 9.81
# The share of the balancing lean that is shown. With more, a blend with the straight gait sinks its feet in the ground.
_BANK = 0.4
_WIDER = 0.015  # metres further out that each foot lands, to leave room for the other's heel
_WIDER_SWING = 2.5  # degrees, likewise for a leg in the air
_PELVIS_BANK = 0.75  # of the legs' lean; the back adds the rest

STEP_IN_PLACE = replace(
    STROLL,
    step_height=0.04,
    curves={
        **STROLL.curves,
        "travel.ahead": 0,
        "pelvis.up": each_step({0.05: -0.014, 0.3: -0.008}),
        "pelvis.left": alternating({0.25: 0.036}),
        "pelvis.turn": 0,
        "back.turn": 0,
        "arm.flex": {0.3: 1, 0.8: -3},
        "arm.abduct": 12,
        "elbow.flex": {0.35: 19, 0.85: 15},
    },
    plants=(Plant("foot", 0, 0.62, 0.11, -0.018, 10, roll={0: -7, 0.2: 0, 0.75: 0, 1: -14}),),
)


def _circling(gait: Script, splay: float, drop: float, glance: float) -> Script:
    """`gait` on a circle: banked into it, with the eyes, the head and the chest leading.

    The toes turn out by `splay` more degrees, or the outer foot would land across the inner. The hips `drop`, in
    metres, or the outer knee would lock as it reaches. The head looks `glance` degrees round the turn.
    """
    (step,) = gait.plants
    speed, spin = gait.curves["travel.ahead"], math.radians(RATE)
    assert not isinstance(speed, Mapping)
    bank = _BANK * math.atan(speed * spin / _GRAVITY)
    lean, height = math.degrees(bank), float(PLACES["hips"][1])
    # A foot points as the path does in the middle of its stance, so it lands this far turned, and leaves as far behind.
    stance = step.up * gait.seconds
    turned = RATE * stance / 2
    added: dict[str, Curve] = {
        "travel.turn": RATE,
        "pelvis.up": -drop - height * (1 - math.cos(bank)),
        "pelvis.lean": _PELVIS_BANK * lean,
        "chest.lean": (1 - _PELVIS_BANK) * lean + 1,
        "chest.turn": 0.35 * glance,
        "head.turn": glance,
        "head.lean": 0.3 * lean,
        "eyes.turn": 0.35 * glance,
        "right_arm.abduct": 2 + 0.3 * lean,
    }
    plants = []
    for side, outward, down in zip(SIDES, (1, -1), (0, gait.lag), strict=True):
        # Ground points are ahead + i left. The foot keeps its place beside the path's point at mid-stance.
        beside = complex(step.ahead - speed * stance / 2, outward * (step.out + _WIDER) - height * math.sin(bank))
        facing = cmath.exp(1j * math.radians(turned))
        spot = speed * (facing - 1) / (1j * spin) + facing * beside
        turn_out = step.turn_out + splay + outward * turned
        plants.append(Plant(f"{side}_foot", down, down + step.up, outward * spot.imag, spot.real, turn_out, step.roll))
        # The knee follows the toes most of the way.
        landing, leaving = -0.75 * (splay + outward * turned), -0.75 * (splay - outward * turned)
        added[f"{side}_thigh.twist"] = {down: landing, down + step.up: leaving}
        added[f"{side}_thigh.abduct"] = _WIDER_SWING - outward * (1 - _PELVIS_BANK) * lean
    curves = {channel: _sum(gait.curves.get(channel, 0), curve) for channel, curve in added.items()}
    return replace(gait, curves={**gait.curves, **curves}, plants=tuple(plants))


def _sum(first: Curve, second: Curve) -> Curve:
    """At most one of them may have keys."""
    if isinstance(first, Mapping):
        return {at: value + second for at, value in first.items()}  # type: ignore[operator]
    return _sum(second, first) if isinstance(second, Mapping) else first + second


TURN_LEFT = _circling(STEP_IN_PLACE, splay=8, drop=0.004, glance=32)
STROLL_CIRCLE_LEFT = _circling(STROLL, splay=8, drop=0.006, glance=30)
WALK_CIRCLE_LEFT = _circling(WALK, splay=5, drop=0.008, glance=28)
JOG_CIRCLE_LEFT = _circling(JOG, splay=0, drop=0.02, glance=24)
RUN_CIRCLE_LEFT = _circling(RUN, splay=0, drop=0.015, glance=22)
