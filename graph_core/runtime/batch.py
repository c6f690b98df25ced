"""What a stage that is plain Python is given: the rows that wait for it, as arrays."""

from functools import cached_property

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Flags, Floats, Indices
from graph_core.motion.ground import FURTHEST
from graph_core.motion.skeleton import Transforms
from graph_core.runtime import records
from graph_core.runtime.program import Program, column
from graph_core.runtime.records import BLOCK, COMPONENTS, LANES, ROTATION, SCALE
from graph_core.runtime.scratch import Scratch
from graph_core.runtime.surroundings import Surroundings

_MOTION = ("x", "y", "z", "turn")


class Batch:
    """Every array has a first axis of n, and is a copy. The hook changes `pose`, `curves`, `motion` and `state`."""

    def __init__(
        self, program: Program, rows: Floats, surroundings: Surroundings, scratch: Scratch, op: int, lanes: Indices
    ) -> None:
        self.program, self.surroundings, self.stage = program, surroundings, program.stages[op]
        self.rows: Indices = scratch.runs["row"][lanes]  # in the crowd
        self._all_rows, self._scratch, self._lanes = rows, scratch, lanes
        self._visits = column(scratch.works, program.plan.visits + op * records.Visit.words(), records.Visit)

    @property
    def dt(self) -> Floats:
        """Seconds since the last tick, on the stage's own clock. In a step of no time, changes of state are dropped."""
        return np.abs(self._visits["dt"][self._lanes])

    @property
    def tick_length(self) -> float:
        return float(self._scratch.runs["dt"][self._lanes[0]])

    @property
    def fresh(self) -> Flags:
        """Whether it didn't run on the last tick, or the character has been put somewhere else since."""
        return self._visits["fresh"][self._lanes] != 0

    @property
    def weight(self) -> Floats:
        return self._visits["amount"][self._lanes]

    @cached_property
    def bodies(self) -> np.ndarray:
        """`records.Body`. Its `time` is that of the tick's start."""
        return column(self._all_rows, 0, records.Body)[self.rows]

    def input(self, place: int) -> Floats:
        """(n, 3) for a vector, else (n, 1)."""
        works, lanes = self._scratch.works, self._lanes
        return np.column_stack(
            [self._all_rows[self.rows, at] if at >= 0 else works[lanes, -at] for at in self.stage.inputs[place]]
        )

    @cached_property
    def state(self) -> Floats:
        """(n, words)"""
        return self._all_rows[self.rows, self.stage.state]

    @cached_property
    def motion(self) -> Floats:
        """(n, 4) this tick's root motion in the character's frame: x, y and z in metres, and a turn in radians."""
        return np.column_stack([self._visits[part][self._lanes] for part in _MOTION])

    @cached_property
    def pose(self) -> Transforms:
        """(n, J, ...) local. Only for the POSE hook, as is `curves`."""
        joints = self._joints[:, : self.program.plan.joints]
        return Transforms(joints[..., :ROTATION], joints[..., ROTATION:SCALE], joints[..., SCALE:])

    @cached_property
    def curves(self) -> Floats:
        """(n, C), as `Program.curves` names them."""
        return self._packed[:, self.program.plan.blocks * BLOCK :][:, : len(self.program.curves)]

    def commit(self) -> None:
        """Hand back what the hook has touched, unless any of it is unusable."""
        touched = {name: vars(self)[name] for name in ("_joints", "curves", "motion", "state") if name in vars(self)}
        for name, values in touched.items():
            if not (np.abs(values) <= (np.inf if name == "state" else FURTHEST)).all():
                raise KinetreeError(f"it left NaN or a huge number in its {name.replace('_joints', 'pose')}")
        if "_joints" in touched:
            sizes = np.sqrt(np.einsum("...i,...i", self.pose.rotations, self.pose.rotations))[..., None]
            if sizes.min() < 1e-6:
                raise KinetreeError("it left a rotation of all zeros in its pose")
            np.divide(self.pose.rotations, sizes, out=self.pose.rotations, where=np.abs(sizes - 1) > 1e-6)
            self._blocks[:] = self._joints.reshape(self._blocks.shape)
        if "_packed" in vars(self):
            self._windows[self._lanes, self._visits["pose"][self._lanes]] = self._packed
        if "motion" in touched:
            for part, values in zip(_MOTION, self.motion.T, strict=True):
                self._visits[part][self._lanes] = values
        if "state" in touched and self.tick_length > 0:
            self._all_rows[self.rows, self.stage.state] = self.state

    @cached_property
    def _windows(self) -> Floats:
        """Each lane's scratch poses, by the offset at which a pose starts."""
        poses, size = self._scratch.poses, self.program.plan.pose_size
        return np.ndarray((len(poses), poses.shape[1] - size + 1, size), poses.dtype, poses, 0, (*poses.strides, 4))

    @cached_property
    def _packed(self) -> Floats:
        return self._windows[self._lanes, self._visits["pose"][self._lanes]]

    @cached_property
    def _blocks(self) -> Floats:
        blocks = self.program.plan.blocks
        return self._packed[:, : blocks * BLOCK].reshape(-1, blocks, COMPONENTS, LANES).swapaxes(2, 3)

    @cached_property
    def _joints(self) -> Floats:
        return self._blocks.astype(float, order="C").reshape(len(self.rows), -1, COMPONENTS)
