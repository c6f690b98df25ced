"""A skeleton with all that retargeting needs to know of it. Each thing is worked out when it is first asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from graph_core.errors import listing
from graph_core.motion import posing, quaternions
from graph_core.motion.anatomy import Anatomy, find_anatomy, with_roles
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset
from graph_core.motion.caching import kept_while_used
from graph_core.motion.clip import Clip
from graph_core.motion.retarget import roles as humanoid
from graph_core.motion.retarget.body import Body
from graph_core.motion.retarget.finding import find_roles
from graph_core.motion.retarget.roles import NEEDED, SIDES, Roles
from graph_core.motion.retarget.stance import is_stance, stance_from_motion, with_flat_feet
from graph_core.motion.shape import Shape
from graph_core.motion.skeleton import Skeleton, Transforms

Corrections = tuple[tuple[str, str], ...]  # (role, joint), or (role, "") for none

_SAMPLED_FRAMES = 200
# Leg lengths: how high over the ground the lowest joint of a flat foot may be, and how high it is in a person.
_HIGHEST_SOLE = 0.2
_USUAL_SOLE = 0.03


@dataclass(frozen=True, eq=False, repr=False)
class CorrectedAsset(Asset):
    """An asset as one graph sees it."""

    corrections: Corrections = ()


class Rig:
    def __init__(self, asset: Asset) -> None:
        self._asset, self.skeleton = asset, asset.skeleton
        self.corrections = dict(asset.corrections if isinstance(asset, CorrectedAsset) else ())

    @cached_property
    def _example(self) -> Clip:
        first = next(iter(self._asset.clips.values()), None)
        return first or Clip("rest", self.skeleton, 1.0, posing.repeated(self.skeleton.rest, 1))

    @cached_property
    def _frames(self) -> Transforms:
        step = -(-self._example.frame_count // _SAMPLED_FRAMES)
        return Transforms(*(track[::step] for track in self._example.frames))

    @cached_property
    def anatomy(self) -> Anatomy:
        found = find_anatomy(self._example)
        return with_roles(found, Shape(self._example), self.roles) if self.corrections else found

    @cached_property
    def found_roles(self) -> Roles:
        return find_roles(self._example)

    @cached_property
    def roles(self) -> Roles:
        return humanoid.correct(self.skeleton, self.found_roles, self.corrections)

    @cached_property
    def lack(self) -> str:
        """Why it is no humanoid; "" if it is one."""
        if missing := [role for role in NEEDED if role not in self.roles]:
            return f"has no joint for {listing(missing)}"
        if len(self.anatomy.legs) > 2 and not is_stance(self.skeleton, self.roles, self.skeleton.rest):
            return "stands on four legs"
        return "" if self.body.leg_length > 1e-6 else "has legs of no length"

    @cached_property
    def body(self) -> Body:
        """Only for a humanoid."""
        stance = self._given_stance
        if stance is None:
            return Body(self.skeleton, self.roles, stance_from_motion(self.skeleton, self.roles, self._frames))
        body = Body(self.skeleton, self.roles, stance)
        if self._is_modelled(body):
            return body
        return Body(self.skeleton, self.roles, with_flat_feet(self.skeleton, self.roles, stance, self._frames))

    @cached_property
    def ankle_heights(self) -> Floats:
        """(2,) metres over the ground when the feet are flat on it."""
        body = self.body
        ankles, soles = _ankles(body, body.bearings, body.places)[:, 1], np.minimum(body.feet[:, 1], 0)
        if self._given_stance is not None and self._is_modelled(body):
            if _is_grounded(body, (ankles + soles).min()):
                return ankles
            if self._asset.meshes:
                return ankles - min(mesh.vertices[:, 1].min(initial=ankles.min()) for mesh in self._asset.meshes)
        # A flat foot is as low as a foot gets in a body that stands, if that body stands on the ground at all.
        places = self.skeleton.positions(self._frames)
        bearings = quaternions.multiply(posing.model_rotations(self.skeleton, self._frames), body.axes)
        heights = _ankles(body, bearings, places)[..., 1]
        stands = places[:, self.roles["hips"], 1] - heights.min(axis=1) > 0.7 * body.leg_length
        lowest = np.percentile(heights[stands].min(axis=1) + soles.mean(), 10) if stands.any() else np.inf
        return (lowest if _is_grounded(body, lowest) else _USUAL_SOLE * body.leg_length) - soles

    @cached_property
    def _given_stance(self) -> Transforms | None:
        """The rest pose, or else the pose that the meshes are bound in."""
        poses = [self.skeleton.rest]
        if self._asset.skin is not None:
            bound = np.linalg.pinv(self._asset.skin.inverse_binds[: len(self.skeleton.joints), :3, :3])
            rotations = quaternions.nearest(bound * np.sign(np.linalg.det(bound))[:, None, None])
            poses.append(posing.turned(self.skeleton, self.skeleton.rest, dict(enumerate(rotations))))
        return next((pose for pose in poses if is_stance(self.skeleton, self.roles, pose)), None)

    def _is_modelled(self, body: Body) -> bool:
        """Whether someone stood it on the ground, rather than left its rest pose as a capture system made it."""
        lowest = (_ankles(body, body.bearings, body.places) + np.minimum(body.feet, 0))[:, 1].min()
        centred = np.hypot(*body.place("hips")[::2]) < 0.3 * body.leg_length
        return bool(self._asset.meshes) or bool(centred and _is_grounded(body, lowest))


def _is_grounded(body: Body, sole: float) -> bool:
    return -_USUAL_SOLE < sole / body.leg_length < _HIGHEST_SOLE


def _ankles(body: Body, bearings: Floats, places: Floats) -> Floats:
    """(..., 2, 3)"""
    knees = [body.roles[f"{side}_lower_leg"] for side in SIDES]
    return places[..., knees, :] + quaternions.rotate(bearings[..., knees, :], body.shins)


@kept_while_used(recent=64)
def rig_of(owner: Asset | Clip | Skeleton) -> Rig:
    if isinstance(owner, Clip):
        return Rig(Asset(owner.skeleton, {owner.name: owner}))
    return Rig(owner if isinstance(owner, Asset) else Asset(owner, {}))


@kept_while_used(recent=64)
def _corrected(asset: Asset, corrections: Corrections) -> Asset:
    return CorrectedAsset(**{each.name: getattr(asset, each.name) for each in fields(Asset)}, corrections=corrections)


def correct_roles(asset: Asset, corrections: Mapping[str, str] | None) -> tuple[Asset, dict[str, str]]:
    """`asset` with those of `corrections` that can stand, and {role: cause} for those that can't."""
    if not corrections:
        return asset, {}
    faults = dict(humanoid.faults(asset.skeleton, rig_of(asset).found_roles, corrections))
    return _corrected(asset, tuple(sorted(each for each in corrections.items() if each[0] not in faults))), faults


def joint_roles(asset: Asset, corrections: Mapping[str, str] | None = None) -> dict[str, str]:
    """{role: joint} as found, with any of `corrections` that can stand. A role that no joint plays is left out."""
    roles = rig_of(correct_roles(asset, corrections)[0]).roles
    return {role: asset.skeleton.joints[joint] for role, joint in roles.items()}
