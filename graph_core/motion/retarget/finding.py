"""Which joint plays which role: from names, and from the skeleton's shape where they say nothing."""

from itertools import combinations

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.anatomy import Anatomy, find_anatomy
from graph_core.motion.arrays import unit
from graph_core.motion.clip import Clip
from graph_core.motion.retarget.naming import past_the_palm, roles_by_name
from graph_core.motion.retarget.roles import ARM, FINGERS, LEG, ROLES, SIDES, SPINE, Roles, finger_roles, sided
from graph_core.motion.shape import Shape, mirrored_pairs

_STRAIGHT = np.radians(3)
_BENT = np.radians(10)
_LONGEST_LIMB = 12  # joints that are searched for an elbow
_NEAR_THE_LEGS = 0.6  # leg lengths; a joint further from the thighs is a root bone, not the hips


def find_roles(clip: Clip) -> Roles:
    """The clip shows which joints bend, and which way."""
    shape, anatomy = Shape(clip), find_anatomy(clip)
    roles = roles_by_name(shape)
    if not _has_both(roles, "upper_leg"):
        roles = _merged(roles, _legs(shape, anatomy))
    if not _has_both(roles, "upper_leg"):
        return {role: roles[role] for role in ROLES if role in roles}
    if not any(f"{side}_upper_arm" in roles for side in SIDES):
        roles = _merged(roles, _arms(shape, roles))
    if "head" not in roles:
        roles = _merged(roles, _head(shape, roles))
    roles["hips"] = _hips(shape, roles)
    roles = _merged(roles, _spine(shape, roles))
    return {role: roles[role] for role in ROLES if role in roles}


def _has_both(roles: Roles, part: str) -> bool:
    return all(f"{side}_{part}" in roles for side in SIDES)


def _merged(roles: Roles, more: Roles) -> Roles:
    return {role: joint for role, joint in more.items() if joint not in roles.values()} | roles


def _fork(shape: Shape, joints: list[int]) -> int | None:
    """The lowest joint that is at or above them all."""
    return max(set.intersection(*(set(shape.skeleton.lineage(joint)) for joint in joints)), default=None)


def _thighs(roles: Roles) -> list[int]:
    return [roles[f"{side}_upper_leg"] for side in SIDES]


def _legs(shape: Shape, anatomy: Anatomy) -> Roles:
    roles: Roles = {}
    for leg in anatomy.legs[:2]:
        joints = [leg.thigh, leg.ankle] if leg.knee is None else [leg.thigh, leg.knee, leg.ankle, leg.toe]
        roles |= {role: joint for role, joint in zip(sided(leg.side, LEG), joints, strict=False) if joint is not None}
    return roles


def _arms(shape: Shape, roles: Roles) -> Roles:
    thighs = _thighs(roles)
    hips = _fork(shape, thighs)
    pairs = [
        pair
        for pair in mirrored_pairs(shape)
        if pair.fork != hips and hips in shape.skeleton.lineage(pair.fork) and min(map(len, pair.limbs)) >= 2
    ]
    if not pairs:
        return {}
    limbs = max(pairs, key=lambda pair: pair.length).limbs
    leftward = shape.positions[:, thighs[0]] - shape.positions[:, thighs[1]]
    if np.sum(leftward * (shape.positions[:, limbs[0][1]] - shape.positions[:, limbs[1][1]])) < 0:
        limbs = limbs[::-1]
    found: Roles = {}
    for side, limb in zip(SIDES, limbs, strict=True):
        upper, *lower = _arm_bones(shape, limb)
        found |= zip(sided(side, ARM[1:]), [upper, *lower], strict=False)
        top = shape.skeleton.lineage(upper)[-2]
        if top != _fork(shape, [limbs[0][0], limbs[1][0]]):
            found[f"{side}_shoulder"] = top
        if len(lower) == 2:
            found |= _fingers(shape, side, lower[1])
    return found


def _arm_bones(shape: Shape, limb: list[int]) -> tuple[int, ...]:
    """The three joints with two long, like bones between them. Twist joints, which never bend, may lie on those."""
    limb = limb[:_LONGEST_LIMB]
    bones = unit(np.diff(shape.positions[:, limb], axis=1))
    bends = np.pad(np.arccos(np.clip(np.sum(bones[:, 1:] * bones[:, :-1], axis=-1), -1, 1)).max(axis=0), 1)

    def merit(places: tuple[int, int, int]) -> float:
        upper, elbow, hand = places
        passed = [place for place in range(upper + 1, hand) if place != elbow]
        if passed and (bends[elbow] < _BENT or bends[passed].max() > _STRAIGHT):
            return -np.inf
        lengths = shape.distance(limb[upper], limb[elbow]), shape.distance(limb[elbow], limb[hand])
        return min(lengths) - abs(lengths[0] - lengths[1]) / 4

    return tuple(limb[place] for place in max(combinations(range(len(limb)), 3), key=merit, default=(0, 1)))


def _fingers(shape: Shape, side: str, hand: int) -> Roles:
    """The thumb's second joint is the furthest from the others', and the rest follow in order of distance from it."""
    chains = [chain for child in shape.children[hand] if len(chain := shape.limb(child)) >= 2]
    if not 2 <= len(chains) <= len(FINGERS):
        return {}
    knuckles = [past_the_palm(shape, hand, chain, "index")[0] for chain in chains]
    thumb = min(range(len(chains)), key=lambda index: shape.distance(hand, knuckles[index]))
    places = shape.at_rest[knuckles]
    places[thumb] = shape.at_rest[chains[thumb][1]]
    order = np.argsort(np.linalg.norm(places - places[thumb], axis=1))
    roles: Roles = {}
    for finger, index in zip(FINGERS, order, strict=False):
        roles |= zip(finger_roles(side, finger), past_the_palm(shape, hand, chains[index], finger), strict=False)
    return roles


def _head(shape: Shape, roles: Roles) -> Roles:
    if not _has_both(roles, "upper_arm"):
        return {}
    arms = [roles[f"{side}_upper_arm"] for side in SIDES]
    chest = _fork(shape, arms)
    if chest is None:
        return {}
    taken = {link for joint in (*arms, *_thighs(roles)) for link in shape.skeleton.lineage(joint)}
    upward = unit(shape.positions[:, arms].mean(axis=1) - shape.positions[:, _thighs(roles)].mean(axis=1))

    def height(joint: int) -> float:
        return float(np.mean(np.sum((shape.positions[:, joint] - shape.positions[:, chest]) * upward, axis=-1)))

    chains = [shape.limb(child) for child in shape.children[chest] if child not in taken]
    chain = max(filter(None, chains), key=lambda chain: height(chain[-1]), default=[])
    if not chain:
        return {}
    # What hangs from the head is its top, its eyes or a hat: a fork, or a last joint that is far off and never turns.
    forks = [place for place, joint in enumerate(chain) if sum(shape.reach[shape.children[joint]] > 1e-3) > 1]
    turns = quaternions.angle(shape.rotations[:, chain[-1]], shape.skeleton.rest.rotations[chain[-1]]).max() > 1e-3
    if forks:
        chain = chain[: forks[-1] + 1]
    elif len(chain) > 2 and not turns and shape.bones[chain[-1]] > shape.bones[chain[-2]]:
        chain = chain[:-1]
    return {"head": chain[-1]} | ({"neck": chain[0]} if len(chain) > 1 else {})


def _hips(shape: Shape, roles: Roles) -> int:
    """Where the legs and the spine meet, or a joint above that is named so."""
    thighs = _thighs(roles)
    top = [roles[role] for role in ("head", "left_upper_arm") if role in roles][:1]
    fork, named = _fork(shape, thighs + top), roles.get("hips")
    size = 2 * shape.distance(thighs[0], roles.get("left_lower_leg", thighs[1]))

    def near(joint: int) -> bool:
        return min(shape.distance(joint, thigh) for thigh in thighs) < _NEAR_THE_LEGS * size

    if fork is not None and named is not None and named in shape.skeleton.lineage(fork) and near(named):
        return named
    # Where the limbs hang from a root bone, the hips are where the spine starts.
    lineage = shape.skeleton.lineage(top[0] if top else thighs[0])
    below = lineage[0 if fork is None else lineage.index(fork) :]
    return next((joint for joint in below if near(joint) and joint not in thighs), below[0])


def _spine(shape: Shape, roles: Roles) -> Roles:
    """The joints from the hips to where the arms or the neck start, spread over three roles."""
    ends = [roles[role] for role in ("neck", "head", "left_shoulder", "left_upper_arm") if role in roles]
    lineage = shape.skeleton.lineage(ends[0])[:-1] if ends else []
    if roles["hips"] not in lineage:
        return {}
    chain = lineage[lineage.index(roles["hips"]) + 1 :]
    arms = _fork(shape, [roles[f"{side}_upper_arm"] for side in SIDES]) if _has_both(roles, "upper_arm") else None
    if arms in chain:
        chain = chain[: chain.index(arms) + 1]
    return dict(zip(SPINE, chain if len(chain) <= 3 else [chain[0], chain[len(chain) // 2], chain[-1]], strict=False))
