"""The gaze node's inputs, limits and records.

Its table holds the joint that the neck stands on, then the joints that turn, up to the head, and then the eyes.
"""

import math

from graph_core.runtime.kit.call import inline, view
from graph_core.runtime.records import InProgram, InRow, InWork

from .arms import Arm
from .easing import Turn
from .eyes import Angles

TARGET, HEAD_TARGET, WEIGHT, HEAD_WEIGHT, INFLUENCE, OFFSET, OFFSET_DIRECTION, SPEED = range(8)
BACK, CHEST, HEAD, EYES = range(4)

# By group.
YAWS = tuple(map(math.radians, (30, 15, 90)))
PITCHES = tuple(map(math.radians, (15, 6, 45)))
SPEEDS = tuple(map(math.radians, (60, 60, 180, 500)))
LAGS = 0.07, 0.06, 0.045  # seconds


Turns = tuple[Angles, Angles, Angles]  # by group


class Settings(InProgram):
    links: int  # that turn
    in_world: int
    reads_holds: int
    eyes_x: float  # from the head, to its left and up
    eyes_y: float
    left_upper_arm: int
    left_lower_arm: int
    left_hand: int
    right_upper_arm: int
    right_lower_arm: int
    right_hand: int


class Attention(InRow):
    busy: float = 0  # whether it has yet to come back to rest
    orders: float = 0  # a digest of the inputs
    unchanged: int = 0  # ticks for which they have been
    side: float = 0  # the yaw of the target
    head_side: float = 0


class Bone(InWork):
    """From a joint to the next, or from the head to the line of sight, in the frame."""

    x: float
    y: float
    z: float


settings_at, attention_at, turn_at, bone_at = view(Settings), view(Attention), view(Turn), view(Bone)


@inline
def arms_of(settings: Settings) -> tuple[Arm, Arm]:
    return (
        (settings.left_upper_arm, settings.left_lower_arm, settings.left_hand),
        (settings.right_upper_arm, settings.right_lower_arm, settings.right_hand),
    )
