"""A humanoid's hand, measured in the hand frame: from the wrist, +Z along the fingers and +Y out of the back."""

from dataclasses import dataclass

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Asset
from graph_core.motion.bones import bone_ends
from graph_core.motion.caching import kept_while_used
from graph_core.motion.retarget.rig import Rig, rig_of
from graph_core.motion.retarget.roles import ARM, FINGERS, SIDES, finger_roles, sided

THUMB, INDEX = range(2)

# A right hand in forearm lengths, which stands in for whatever digits a rig lacks.
_USUAL_BASES = np.array([[8, -3, 9], [12, 0, 37], [4, 0, 38], [-4, 0, 37], [-12, 0, 34]]) / 100
_USUAL_BONES = np.outer([0.43, 0.36, 0.39, 0.36, 0.3], [0.45, 0.3, 0.25])
_USUAL_RADIUS = 0.09  # of a digit's length
_FEWEST_VERTICES = 6
_SKIN = 85  # the percentile of its vertices' distances that is a bone's radius
_THICKEST = 1.5  # times the tip's radius; beyond that, it is the palm's flesh


@dataclass(frozen=True, eq=False)
class Hand:
    """Arrays go by digit, thumb first, and then by bone. Each bone lies along +Z of a frame of its own."""

    wrist: int
    thumbward: float  # the sign of x on the thumb's side
    axes: Floats  # (4,) the wrist joint's rotation, times this, is the hand frame's
    joints: Indices  # (5, 3), -1 where there is none
    bases: Floats  # (5, 3) metres
    lengths: Floats  # (5, 3), 0 beyond the last bone of a digit that has fewer
    girths: Floats  # (5, 3) the radius of each
    # (5, 3, 4) each. A joint's local rotation is `before`, times its bone's turn from the last, times `after`.
    before: Floats
    after: Floats

    @property
    def radii(self) -> Floats:
        """(5,) of the digits' tips."""
        return self.girths[:, -1]

    @property
    def size(self) -> float:
        """From the wrist to the tip of the index finger."""
        return float(self.bases[INDEX, 2] + self.lengths[INDEX].sum())


def has_arms(rig: Rig) -> bool:
    if rig.lack or not all(role in rig.roles for side in SIDES for role in sided(side, ARM[1:])):
        return False
    return all(is_chain(rig, sided(side, ARM[1:])) for side in SIDES)


def is_chain(rig: Rig, roles: list[str]) -> bool:
    """Whether each of `roles` is played, and the last one's joint hangs from the others'."""
    joints = [rig.roles.get(role, -1) for role in roles]
    return min(joints) >= 0 and set(joints) <= set(rig.skeleton.lineage(joints[-1]))


@kept_while_used(recent=16)
def hand_of(asset: Asset, side: str) -> Hand:
    rig = rig_of(asset)
    if side not in SIDES:
        raise KinetreeError(unknown("hand", side, SIDES))
    if not has_arms(rig):
        raise KinetreeError(f"the character {rig.lack or 'has no arms with hands'}, so it can't reach or grasp")
    body, skeleton, wrist = rig.body, rig.skeleton, rig.roles[f"{side}_hand"]
    thumbward = 1.0 if side == "right" else -1.0
    quarter = quaternions.about_y(-thumbward * np.pi / 2)
    frames, matrices = quaternions.multiply(body.bearings, quarter), skeleton.matrices(body.stance)
    turns = posing.model_rotations(skeleton, body.stance)
    axes = quaternions.multiply(body.axes, quarter)
    tips = body.places + np.einsum("jab,jb->ja", matrices[:, :3, :3], bone_ends(skeleton))
    forearm = np.linalg.norm(body.places[wrist] - body.place(f"{side}_lower_arm"))

    joints = np.full((5, 3), -1)
    bases, lengths = _USUAL_BASES * forearm * [thumbward, 1, 1], _USUAL_BONES * forearm
    girths = _USUAL_RADIUS * lengths.sum(axis=1, keepdims=True).repeat(3, axis=1)
    before, after = np.tile(quaternions.IDENTITY, (2, 5, 3, 1))
    for digit, name in enumerate(FINGERS):
        chain = [rig.roles[role] for role in finger_roles(side, name) if is_chain(rig, [f"{side}_lower_arm", role])]
        if not chain:
            continue
        count, points = len(chain), np.vstack([body.places[chain], tips[chain[-1]]])
        joints[digit, :count], lengths[digit] = chain, 0
        lengths[digit, :count] = np.linalg.norm(np.diff(points, axis=0), axis=1)
        bases[digit] = quaternions.rotate(quaternions.inverse(frames[wrist]), points[0] - body.places[wrist])
        above = quaternions.inverse(turns[skeleton.parents[chain]])
        before[digit, :count] = quaternions.multiply(above, frames[[wrist, *chain[:-1]]])
        after[digit, :count] = quaternions.inverse(quaternions.multiply(posing.flips(skeleton)[chain], axes[chain]))
        girths[digit] = _USUAL_RADIUS * lengths[digit].sum()
        for bone, joint in reversed(list(enumerate(chain))):
            flesh = quaternions.rotate(
                quaternions.inverse(frames[joint]), _flesh(asset, matrices, joint) - points[bone]
            )
            if len(flesh) < _FEWEST_VERTICES:
                continue
            girth = np.percentile(np.hypot(flesh[:, 0], flesh[:, 1]), _SKIN)
            if bone == count - 1:
                girths[digit], lengths[digit, bone] = girth, max(flesh[:, 2].max(), 1.01 * girth)
            else:
                girths[digit, bone] = np.clip(girth, girths[digit, -1], _THICKEST * girths[digit, -1])
    return Hand(wrist, thumbward, axes[wrist], joints, bases, lengths, girths, before, after)


def _flesh(asset: Asset, matrices: Floats, joint: int) -> Floats:
    """(V, 3) the vertices that go mostly with a joint, in the pose that has those `matrices`."""
    skeleton, found = asset.skeleton, [np.zeros((0, 3))]
    if asset.skin is None:
        binds = {joint: np.linalg.pinv(posing.matrix_of(skeleton, skeleton.rest, joint))}
    else:
        binds = {int(row): asset.skin.inverse_binds[row] for row in np.flatnonzero(asset.skin.joints == joint)}
    for row, bind in binds.items():
        matrix = matrices[joint] @ bind
        for mesh in asset.meshes:
            vertices, slots = np.nonzero(mesh.joints == row)
            found.append(
                mesh.vertices[vertices[mesh.weights[vertices, slots] > 0.5]] @ matrix[:3, :3].T + matrix[:3, 3]
            )
    return np.vstack(found)
