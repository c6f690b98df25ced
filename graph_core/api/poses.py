"""The poses that a user's own node is given."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graph_core.errors import KinetreeError, unknown
from graph_core.motion import quaternions
from graph_core.motion.arrays import Flags, Floats, Indices, unit
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.skeleton import Transforms
from graph_core.runtime import readings
from graph_core.runtime.batch import Batch


class Pose:
    """The poses of n characters, which a node changes in place. A joint is its index, its name or its role."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._skeleton = batch, batch.program.character.skeleton

    def __len__(self) -> int:
        return len(self._batch.rows)

    def __setattr__(self, name: str, value: Any) -> None:
        """So that a misspelt name is an error, and not a change that silently does nothing."""
        if name.startswith("_"):
            super().__setattr__(name, value)
        elif name in _TRACKS:
            getattr(self, name)[:] = value
        else:
            raise AttributeError(f"a pose's \"{name}\" can't be set; {', '.join(_TRACKS)} can")

    @property
    def local_translations(self) -> Floats:
        """(n, J, 3) metres, from each joint's parent."""
        return self._batch.pose.translations

    @property
    def local_rotations(self) -> Floats:
        """(n, J, 4). They are normalised afterwards."""
        return self._batch.pose.rotations

    @property
    def local_scales(self) -> Floats:
        return self._batch.pose.scales

    @cached_property
    def curves(self) -> "_Curves":
        """{name: (n,)} of the graph's clips, and those that its nodes declare."""
        return _Curves(zip(self._batch.program.curves, self._batch.curves.T, strict=True))

    @property
    def joints(self) -> list[str]:
        return list(self._skeleton.joints)

    @property
    def parents(self) -> Indices:
        return self._skeleton.parents

    @property
    def rows(self) -> Indices:
        """(n,) where in their crowd these characters are."""
        return self._batch.rows.copy()

    @property
    def seeds(self) -> Indices:
        """(n,) each character's own."""
        return self._batch.bodies["seed"]

    @property
    def time(self) -> Floats:
        """(n,) seconds since each was made."""
        return self._batch.bodies["time"] + self._batch.tick_length

    @property
    def fresh(self) -> Flags:
        """(n,) whether the node didn't run on the last tick, or the character has been put somewhere else since."""
        return self._batch.fresh

    @property
    def position(self) -> Floats:
        """(n, 3) of each character, in the world."""
        return np.column_stack([self._batch.bodies[axis] for axis in "xyz"])

    @property
    def heading(self) -> Floats:
        """(n,) degrees."""
        return readings.half_turn(np.degrees(self._batch.bodies["heading"]))

    @property
    def velocity(self) -> Floats:
        """(n, 3) m/s, in the world."""
        return self._to_world(np.column_stack([self._batch.bodies[f"velocity_{axis}"] for axis in "xyz"]))

    def position_of(self, joint: int | str) -> Floats:
        """(n, 3) in the world, as the pose now is."""
        branch, kept = self._skeleton.branches_to([self._index(joint)])
        places = branch.positions(Transforms(*(track[:, kept] for track in self._batch.pose)))
        return self.position + self._to_world(places[:, -1])

    def rotation_of(self, joint: int | str) -> Floats:
        """(n, 4) in the world, as the pose now is."""
        heading = quaternions.about_y(self._batch.bodies["heading"])
        return quaternions.multiply(heading, self._model_rotation(self._index(joint)))

    def turn(self, joint: int | str, axis: ArrayLike, degrees: ArrayLike) -> None:
        """Turn a joint about an `axis` of the character's own, such as (0, 1, 0) for up, whatever the rig's axes.

        `axis` is (3,) or (n, 3), and `degrees` is a number or (n,).
        """
        index = self._index(joint)
        above = self._model_rotation(int(self._skeleton.parents[index]))
        axes = quaternions.rotate(quaternions.inverse(above), unit(np.asarray(axis, float)))
        turn = quaternions.from_vectors(axes * np.radians(degrees)[..., None])
        self.local_rotations[:, index] = quaternions.multiply(turn, self.local_rotations[:, index])

    def _model_rotation(self, joint: int) -> Floats:
        turned = quaternions.IDENTITY
        for link in self._skeleton.lineage(joint) if joint >= 0 else ():
            turned = quaternions.multiply(turned, self.local_rotations[:, link])
        return turned

    def _to_world(self, vectors: Floats) -> Floats:
        return quaternions.rotate(quaternions.about_y(self._batch.bodies["heading"]), vectors)

    def _index(self, joint: int | str) -> int:
        joints = self._skeleton.joints
        if not isinstance(joint, str):
            return range(len(joints))[joint]
        index = joints.index(joint) if joint in joints else rig_of(self._batch.program.character).roles.get(joint)
        if index is None:
            raise KinetreeError(unknown("joint", joint, joints))
        return index


_TRACKS = ("local_translations", "local_rotations", "local_scales")


class _Curves(dict[str, Floats]):
    def __setitem__(self, name: str, values: Any) -> None:
        self[name][:] = values

    def __missing__(self, name: str) -> Floats:
        raise KinetreeError(f"{unknown('curve', name, self)}; a node lists its own in `curves`")
