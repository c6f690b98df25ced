"""A clip with left and right exchanged."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats, Indices, unit
from graph_core.motion.bearing import on_ground
from graph_core.motion.caching import kept_while_used
from graph_core.motion.clip import Clip, Moment
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.retarget.stance import LEFT
from graph_core.motion.retarget.words import other_side, split
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.motion.staging import Staging

# How far a joint may be from its twin's mirror image, as a share of the way to the other side or of its own bone.
_LOPSIDED = 0.35
_ON_THE_PLANE = 0.01  # of the skeleton's size
_SQUARE = np.cos(np.radians(5))
_MOST_SIBLINGS = 256


@dataclass(frozen=True, eq=False)
class _Symmetry:
    twins: Indices  # (J,) a central joint is its own twin, and one with none on the other side has -1
    # (J + 1, 4). A reflection is minus a rotation: these take a joint's frame to its twin's. The last is the world's.
    turns: Floats


@kept_while_used(recent=32)
def mirror_clip(clip: Clip, rig: Rig) -> Clip:
    """Reflected in the plane between the rig's sides. A lopsided body keeps the lengths of its own bones."""
    skeleton, twins, turns = rig.skeleton, _symmetry(rig).twins, _symmetry(rig).turns
    ours = np.flatnonzero(twins >= 0)
    theirs, parents = twins[ours], skeleton.parents
    into_parent, hidden = quaternions.inverse(turns[parents[ours]]), posing.flips(skeleton)
    sizes = posing.sizes(skeleton)
    units = (sizes[parents[theirs]] / sizes[parents[ours]])[:, None]
    translations, rotations, scales = (np.array(track, dtype=float) for track in clip.frames)

    played = quaternions.multiply(quaternions.multiply(rotations[:, theirs], hidden[theirs]), turns[ours])
    rotations[:, ours] = quaternions.multiply(
        quaternions.multiply(into_parent, played), quaternions.inverse(hidden[ours])
    )
    hips = rig.anatomy.hips if rig.lack else rig.roles["hips"]
    rest = skeleton.rest.translations * _is_below(skeleton, hips)[:, None]
    translations[:, ours] = rest[ours] - units * quaternions.rotate(into_parent, translations[:, theirs] - rest[theirs])
    axes = np.abs(quaternions.matrices(turns[ours])).argmax(axis=1)
    stretches = (scales / posing.divisor(skeleton.rest.scales))[:, theirs[:, None], axes]
    scales[:, ours] = stretches * posing.divisor(skeleton.rest.scales[ours])

    return replace(
        clip,
        frames=Transforms(translations, rotations, scales),
        curves={other_side(name): values for name, values in clip.curves.items()},
        markers=tuple(Moment(other_side(name), time) for name, time in clip.markers),
        stepped=None if clip.stepped is None else clip.stepped[np.where(twins < 0, np.arange(len(twins)), twins)],
        stepped_curves=frozenset(map(other_side, clip.stepped_curves)),
    )


def mirror_staging(staging: Staging, rig: Rig) -> Staging:
    if staging.facing is None:
        return staging
    across = float(np.angle(on_ground(_symmetry(rig).turns[-1, :3])))
    return staging._replace(facing=2 * across - np.pi - staging.facing)


def _is_below(skeleton: Skeleton, top: int) -> np.ndarray:
    below = np.zeros(len(skeleton.joints) + 1, dtype=bool)
    for joint, parent in enumerate(skeleton.parents):
        below[joint] = parent == top or below[parent]
    return below[:-1]


@lru_cache(maxsize=16)
def _symmetry(rig: Rig) -> _Symmetry:
    skeleton = rig.skeleton
    stance = skeleton.rest if rig.lack else rig.body.t_pose()
    places, rotations = skeleton.positions(stance), posing.model_rotations(skeleton, stance)
    known = _known_twins(rig)
    across = _across(rig, places, known)
    twins = _twins(skeleton, places, across, known)

    reflection = np.append(across, 0)
    turns = quaternions.multiply(quaternions.inverse(rotations[twins]), quaternions.multiply(reflection, rotations))
    for joint in np.flatnonzero(twins > np.arange(len(twins))):
        twin, children = twins[joint], np.flatnonzero((skeleton.parents == joint) & (twins >= 0))
        if len(children) == 1 and rig.lack:
            # A rest pose may be lopsided. Each bone is to point exactly as its twin's image does.
            ends = places[[children[0], twins[children[0]]]] - places[[joint, twin]]
            ours, theirs = quaternions.rotate(quaternions.inverse(rotations[[joint, twin]]), ends)
            aim = quaternions.between(-quaternions.rotate(turns[joint], ours), theirs)
            turns[joint] = quaternions.multiply(aim, turns[joint])
        turns[twin] = quaternions.inverse(turns[joint])
    return _Symmetry(twins, np.vstack([turns, reflection]))


def _known_twins(rig: Rig) -> dict[int, int]:
    """By name, and by role, for all the joints that lead to one."""
    skeleton = rig.skeleton
    numbers = {name: joint for joint, name in enumerate(skeleton.joints)}
    pairs = ((joint, numbers.get(other_side(name), joint)) for name, joint in numbers.items())
    known = {joint: twin for joint, twin in pairs if twin != joint}
    for role, joint in rig.roles.items():
        if other_side(role) == role:
            known |= {link: link for link in skeleton.lineage(joint)}
        elif other_side(role) in rig.roles:
            lineages = zip(skeleton.lineage(joint), skeleton.lineage(rig.roles[other_side(role)]), strict=False)
            known = dict(lineages) | known
    return {joint: twin for joint, twin in known.items() if known.get(twin) == joint}


def _across(rig: Rig, places: Floats, known: dict[int, int]) -> Floats:
    """(3,) the normal of the upright plane between the sides."""
    if not rig.lack:
        across = quaternions.rotate(rig.body.facing, LEFT)
    elif rig.anatomy.legs:
        across = places[rig.anatomy.legs[0].thigh] - places[rig.anatomy.legs[1].thigh]
    else:
        lefts = [joint for joint in known if split(rig.skeleton.joints[joint])[0] == "left"]
        across = np.sum(places[lefts] - places[[known[joint] for joint in lefts]], axis=0)
    across = unit(across * [1, 0, 1])
    if not across.any():
        return LEFT
    return across.round() if np.abs(across).max() > _SQUARE else across


def _twins(skeleton: Skeleton, places: Floats, across: Floats, known: dict[int, int]) -> Indices:
    """Twins have twins for parents. Those that aren't known are paired with whichever is nearest their image."""
    offsets = places - np.vstack([places, np.zeros(3)])[skeleton.parents]
    # Sibling chains may start at one point, so each is compared by where it leads too.
    spreads, counts = offsets.copy(), np.ones(len(places))
    children: dict[int, list[int]] = {}
    for joint, parent in reversed(list(enumerate(skeleton.parents.tolist()))):
        children.setdefault(parent, []).insert(0, joint)
        if parent >= 0:
            spreads[parent] += spreads[joint] + counts[joint] * offsets[parent]
            counts[parent] += counts[joint]
    spreads /= counts[:, None]
    images = spreads - 2 * np.outer(spreads @ across, across)
    slack = _ON_THE_PLANE * np.ptp(places, axis=0).max()

    twins = np.full(len(places), -1)
    waiting = [(-1, -1)]
    while waiting:
        parent, other = waiting.pop()
        ours, theirs = children.get(parent, []), children.get(other, [])
        free = [[joint for joint in each if joint not in known][:_MOST_SIBLINGS] for each in (ours, theirs)]
        matches = [
            (-1.0, joint, known[joint]) for joint in ours if joint in known and skeleton.parents[known[joint]] == other
        ]
        for joint in free[0]:
            misses = np.linalg.norm(images[free[1]] - spreads[joint], axis=1)
            allowed = _LOPSIDED * np.linalg.norm(spreads[joint]) + slack
            matches += [(miss, joint, twin) for miss, twin in zip(misses, free[1], strict=True) if miss <= allowed]
        # What hangs off a central joint with no twin, as a sheath or a plait may, is mirrored about its own place.
        matches += [(np.inf, joint, joint) for joint in ours if parent == other]
        for _, joint, twin in sorted(matches):
            if twins[joint] < 0 and twins[twin] < 0:
                twins[joint], twins[twin] = twin, joint
                waiting.append((joint, twin))
    return twins
