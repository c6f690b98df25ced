"""Easing the end of a loop onto its start."""

from collections.abc import Mapping

import numpy as np

from graph_core.motion import footing, planting, posing, quaternions
from graph_core.motion.anatomy import Anatomy
from graph_core.motion.arrays import Flags, Floats, unit
from graph_core.motion.bearing import follow, on_ground
from graph_core.motion.easing import smoothstep
from graph_core.motion.root_motion import Path
from graph_core.motion.skeleton import Skeleton, Transforms

FEWEST_INTERVALS = 16

# The share of the loop, at its end, over which a gap is closed.
_EASED = 0.4
# Velocities are matched over this many seconds, or over the eased part if that is shorter.
_VELOCITY_WINDOW = 0.15
# A track that ends this close to its start was made to loop. Any corner that it has there is meant.
_CLOSED = 1e-6
_STRAYED = 1e-4  # leg lengths; a foot that is moved less than this is left alone
# Two frames before the seam, the seam, and two after it.
_AROUND_SEAM = [-3, -2, 0, 1, 2]


def gaps(frames: Transforms) -> Floats:
    """(J,) radians between each joint's first and last rotation."""
    return quaternions.angle(frames.rotations[0], frames.rotations[-1])


def close_pose(
    skeleton: Skeleton, anatomy: Anatomy, frames: Transforms, stepped: Flags | None, path: Path, duration: float
) -> Transforms:
    """`frames`, which are relative to the character, with the last equal to the first and no corner between them.

    `path` is the character's. A leg closes its gap while it swings, so as not to skate.
    """
    count = len(frames.rotations)
    ease, bump = _ease(count), _bump(count, duration)
    eases = np.tile(ease[:, None], len(skeleton.joints))
    held = np.zeros((len(skeleton.joints), 3), dtype=bool) if stepped is None else stepped

    def kept(track: int, closed: Floats) -> Floats:
        return np.where(held[:, track, None], frames[track], closed)

    feet = follow(skeleton, anatomy, frames).feet
    walks = bool(anatomy.legs) and not footing.stands(feet, anatomy.leg_length)
    if walks:
        taper = np.sqrt(np.sin(np.linspace(0, np.pi, count + 1)[1:-1]))
        for leg, moves in zip(anatomy.legs, footing.swinging(feet, path.ground).T, strict=True):
            effort = np.concatenate([[0], np.cumsum((np.minimum(moves, 3 * moves.mean()) + 1e-9) * taper)])
            lineage = skeleton.lineage(leg.ankle if leg.toe is None else leg.toe)
            joints = [leg.thigh, leg.ankle, *(joint for joint in lineage if joint > leg.thigh)]
            eases[:, joints] = effort[:, None] / effort[-1]

    rotations = kept(1, _close_rotations(frames.rotations, eases, bump))
    if walks:
        thighs = [leg.thigh for leg in anatomy.legs if not held[leg.thigh, 1]]
        rotations[:, thighs] = _close_in_model_space(skeleton, frames, rotations, thighs, eases, bump)
    closed = Transforms(
        kept(0, _close(frames.translations, eases, bump)), rotations, kept(2, _close(frames.scales, eases, bump))
    )
    if not anatomy.legs or held[[leg.thigh for leg in anatomy.legs], 1].any():
        return closed
    closed = _reattached(skeleton, anatomy, frames, closed, eases, bump) if walks else closed
    return _replanted(skeleton, anatomy, closed, feet, path.heading, duration / (count - 1))


def _reattached(
    skeleton: Skeleton, anatomy: Anatomy, frames: Transforms, closed: Transforms, eases: Floats, bump: Floats
) -> Transforms:
    """`closed` with each foot that hangs from the root at the end of its shin, as it is in `frames`."""
    for leg in anatomy.legs:
        if leg.knee is not None and leg.knee not in skeleton.lineage(leg.ankle):
            shin, foot = (posing.matrix_of(skeleton, frames, joint) for joint in (leg.knee, leg.ankle))
            offsets = _close((np.linalg.pinv(shin) @ foot)[:, None, :, 3], eases[:, [leg.knee]], bump)[:, 0]
            places = np.einsum("fij,fj->fi", posing.matrix_of(skeleton, closed, leg.knee)[:, :3], offsets)
            closed = posing.placed(skeleton, closed, leg.ankle, places)
    return closed


def _replanted(
    skeleton: Skeleton, anatomy: Anatomy, closed: Transforms, feet: Floats, heading: Floats, frame_time: float
) -> Transforms:
    """`closed` with its legs bent so that planted feet move as the take's own `feet` do, not with the hips."""
    facing = np.exp(1j * heading)[:, None]
    strays = on_ground(follow(skeleton, anatomy, closed).feet - feet) * facing[..., None]
    if np.abs(strays).max() < _STRAYED * anatomy.leg_length:
        return closed
    contact = planting.contacts(feet[..., 1] - np.percentile(feet[..., 1], 10, axis=0), anatomy.leg_length)
    offsets = planting.anchor(strays, contact, frame_time, float(heading[-1])) / facing
    return planting.move_feet(skeleton, anatomy, closed, offsets)


def close_curves(curves: Mapping[str, Floats], stepped: frozenset[str], duration: float) -> dict[str, Floats]:
    """Each stays within its own range, since a weight under 0 or over 1 may mean nothing."""
    closed = dict(curves)
    for name, values in curves.items():
        if name not in stepped:
            eased = _close(values[:, None, None], _ease(len(values))[:, None], _bump(len(values), duration))
            closed[name] = np.clip(eased[:, 0, 0], values.min(), values.max())
    return closed


def _ease(count: int) -> Floats:
    return smoothstep((np.linspace(0, 1, count) - 1) / _EASED + 1)


def _bump(count: int, duration: float) -> Floats:
    """(F,) zero but for a hump just before the end, with a corner of 1 at the seam."""
    window = np.clip(_VELOCITY_WINDOW / duration, 4 / (count - 1), _EASED)
    share = np.clip((np.linspace(0, 1, count) - 1) / window + 1, 0, 1)
    bump = share * share * (1 - share)
    return bump / _corner(bump[_AROUND_SEAM])


def _corner(around: Floats) -> Floats:
    """How much more the velocity changes at the seam than at the frames on either side of it."""
    changes = np.diff(around, n=2, axis=0)
    return changes[1] - (changes[0] + changes[2]) / 2


def _close(tracks: Floats, eases: Floats, bump: Floats) -> Floats:
    """(F, J, N) values, each joint by its own column of `eases` (F, J): a foot under the root keeps up with its leg."""
    gap = tracks[0] - tracks[-1]
    closed = tracks + eases[..., None] * gap
    is_open = np.abs(gap).max(axis=-1, keepdims=True) > _CLOSED
    return closed - bump[:, None, None] * (_corner(closed[_AROUND_SEAM]) * is_open)


def _close_rotations(tracks: Floats, eases: Floats, bump: Floats) -> Floats:
    """(F, J, 4) rotations, each joint by its own column of `eases` (F, J)."""
    gap = quaternions.to_vectors(quaternions.multiply(tracks[0], quaternions.inverse(tracks[-1])))
    closed = quaternions.multiply(quaternions.from_vectors(eases[..., None] * gap), tracks)
    around = quaternions.to_vectors(quaternions.multiply(closed[_AROUND_SEAM], quaternions.inverse(closed[0])))
    is_open = np.abs(gap).max(axis=-1, keepdims=True) > _CLOSED
    return unit(
        quaternions.multiply(quaternions.from_vectors(-bump[:, None, None] * _corner(around) * is_open), closed)
    )


def _close_in_model_space(
    skeleton: Skeleton, frames: Transforms, closed: Floats, joints: list[int], eases: Floats, bump: Floats
) -> Floats:
    """Local rotations for `joints` that keep the correction of their ancestors, in `closed`, from swinging them."""
    part, kept = skeleton.branches_to(joints)
    places = np.searchsorted(kept, joints)
    before = part.rotations(frames._replace(rotations=frames.rotations[:, kept]))[:, places]
    parents = part.rotations(frames._replace(rotations=closed[:, kept]))[:, part.parents[places]]
    return quaternions.multiply(quaternions.inverse(parents), _close_rotations(before, eases[:, joints], bump))
