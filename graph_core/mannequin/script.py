"""What an author writes to make a clip."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from graph_core.mannequin.curves import Curve


@dataclass(frozen=True)
class Plant:
    """A foot or hand that keeps its place on the ground for a while."""

    limb: str  # `left_foot`, `right_hand` and so on; `foot` or `hand` is both sides
    down: float = 0.0  # fractions of the clip; in a loop, `up` may be over 1
    up: float = 1.0
    # Where the ankle or wrist is when flat: metres from the character's path at `down`, outward and ahead.
    out: float = 0.1
    ahead: float = 0.0
    turn_out: float = 0.0  # degrees
    # Degrees, keyed from 0 at `down` to 1 at `up`: above 0 rocks back on the heel, below 0 rises onto the ball.
    roll: Curve = 0.0
    loose: bool = False  # only the ankle or wrist is held, and the rest lies as it is keyed


@dataclass(frozen=True)
class Script:
    seconds: float
    # By channel. One without a side, such as `knee.flex`, moves both sides, and adds to `left_knee.flex`.
    curves: Mapping[str, Curve] = field(default_factory=dict)
    plants: tuple[Plant, ...] = ()
    loop: bool = True
    lag: float = 0.0  # how far the right side follows the left where one entry serves both: 0.5 in a gait
    mirror: bool = False  # exchange left and right in the finished clip
    release: float = 0.15  # seconds over which a limb passes between its plant and its keys
    # Metres. Given, a limb steps from each plant to its next in an arc this high, and its keys only aim its knee.
    step_height: float | None = None
    frame_rate: float = 60.0
    markers: Mapping[str, float] = field(default_factory=dict)  # fractions of the clip; footfalls are added
