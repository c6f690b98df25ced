"""A skeleton with all that retargeting needs to know of it. Each thing is worked out when it is first asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice

import numpy as np

from graph_core.errors import listing
from graph_core.motion import posing, quaternions
from graph_core.motion.anatomy import Anatomy, find_anatomy, with_roles
from graph_core.motion.asset import Asset
from graph_core.motion.caching import kept_while_used
from graph_core.motion.clip import Clip
from graph_core.motion.retarget import roles as humanoid
from graph_core.motion.retarget.body import Body
from graph_core.motion.retarget.finding import find_roles
from graph_core.motion.retarget.floor import flat_ankle_heights
from graph_core.motion.retarget.roles import NEEDED, SIDES, Roles
from graph_core.motion.retarget.stance import bound_stance, is_stance, stance_from_motion, with_flat_feet
from graph_core.motion.shape import Shape
from graph_core.motion.skeleton import Skeleton, Transforms

Corrections = tuple[tuple[str, str], ...]  # (role, joint), or (role, "") for none

_SAMPLED_FRAMES, _SAMPLED_CLIPS = 600, 4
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
    def _excerpt(self) -> Clip:
        """Few enough frames of the example to measure quickly."""
        clip, step = self._example, -(-self._example.frame_count // _SAMPLED_FRAMES)
        return Clip(
            clip.name, self.skeleton, clip.frame_time * step, Transforms(*(track[::step] for track in clip.frames))
        )

    def samples(self, joints: list[int]) -> Iterator[Transforms]:
        """Stacks of poses that show how some joints move: frames of its first few clips, then the rest pose."""
        for clip in islice(self._asset.clips.values(), _SAMPLED_CLIPS):
            step = -(-clip.frame_count // _SAMPLED_FRAMES)
            yield Transforms(*(track[::step, joints] for track in clip.frames))
        yield Transforms(*(track[None, joints] for track in self.skeleton.rest))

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
        skeleton, roles = self.skeleton, self.roles
        if self._modelled_stance is not None:
            return Body(skeleton, roles, self._modelled_stance)
        if is_stance(skeleton, roles, skeleton.rest):
            return Body(skeleton, roles, with_flat_feet(self._excerpt, roles, skeleton.rest))
        return Body(skeleton, roles, stance_from_motion(self._excerpt, roles))

    @property
    def is_captured(self) -> bool:
        """Whether only its motion tells where the floor is."""
        return self._modelled_stance is None

    @cached_property
    def ankle_height(self) -> float:
        """Metres over the ground when the foot is flat on it."""
        body = self.body
        instep = -min(body.feet[:, 1].mean(), 0)
        if self.is_captured:
            places = self.skeleton.positions(self._excerpt.frames)
            heights = flat_ankle_heights(self._excerpt, self.roles, places, body.leg_length)
            height = np.inf if heights is None else float(np.median(heights))
        else:
            knees = [self.roles[f"{side}_lower_leg"] for side in SIDES]
            height = float(np.mean(body.places[knees, 1] + quaternions.rotate(body.bearings[knees], body.shins)[:, 1]))
        return float(height if _is_sole(height - instep, body.leg_length) else instep + _USUAL_SOLE * body.leg_length)

    @cached_property
    def _modelled_stance(self) -> Transforms | None:
        """The pose that someone stood it on the ground in: its rest pose, or the one that its meshes are bound in."""
        skeleton, roles = self.skeleton, self.roles
        if is_stance(skeleton, roles, skeleton.rest):
            places = skeleton.positions(skeleton.rest)
            hips, lowest = places[roles["hips"]], places[list(roles.values()), 1].min()
            size = hips[1] - lowest
            if _is_sole(lowest, size) and (self._asset.meshes or np.hypot(hips[0], hips[2]) < _HIGHEST_SOLE * size):
                return skeleton.rest
        bound = bound_stance(self._asset, roles) if self._asset.meshes else None
        return bound if bound is not None and is_stance(skeleton, roles, bound) else None


def _is_sole(height: float, leg_length: float) -> bool:
    """Whether the lowest joint of a foot that is on the ground could be that high."""
    return -_USUAL_SOLE * leg_length < height < _HIGHEST_SOLE * leg_length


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
