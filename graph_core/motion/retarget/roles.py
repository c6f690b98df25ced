"""The parts of a humanoid, and a designer's corrections to which joint plays which."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from graph_core.errors import unknown
from graph_core.motion.shape import Side
from graph_core.motion.skeleton import Skeleton

Roles = dict[str, int]  # role -> joint

SIDES: tuple[Side, Side] = ("left", "right")
FINGERS = ("thumb", "index", "middle", "ring", "little")
SPINE = ("spine", "chest", "upper_chest")
ARM = ("shoulder", "upper_arm", "lower_arm", "hand")
LEG = ("upper_leg", "lower_leg", "foot", "toes")


def sided(side: str, parts: tuple[str, ...]) -> list[str]:
    return [f"{side}_{part}" for part in parts]


def finger_roles(side: str, finger: str) -> list[str]:
    return [f"{side}_{finger}_{bone}" for bone in (1, 2, 3)]


def _parents() -> dict[str, str | None]:
    chains = [["hips", *SPINE, "neck", "head", "jaw"]]
    for side in SIDES:
        chains += [["head", f"{side}_eye"], ["upper_chest", *sided(side, ARM)], ["hips", *sided(side, LEG)]]
    chains += [[f"{side}_hand", *finger_roles(side, finger)] for side in SIDES for finger in FINGERS]
    return {"hips": None} | {role: above for chain in chains for above, role in pairwise(chain)}


ROLE_PARENTS = _parents()
ROLES = tuple(ROLE_PARENTS)  # parents first
NEEDED = ("hips", *(role for side in SIDES for role in sided(side, LEG[:2])))


def role_above(role: str, roles: Mapping[str, object]) -> str | None:
    """The nearest role that `role` hangs from, of those that are played."""
    above = ROLE_PARENTS[role]
    return above if above is None or above in roles else role_above(above, roles)


def players_of(role: str, roles: Roles) -> list[int]:
    """Its joint; or, as in a body with no collarbones, those of the nearest roles below it."""
    if role in roles:
        return [roles[role]]
    return [joint for below, above in ROLE_PARENTS.items() if above == role for joint in players_of(below, roles)]


def correct(skeleton: Skeleton, found: Roles, corrections: Mapping[str, str]) -> Roles:
    """A joint that is given a role loses the one it was found to have, and "" leaves a role unplayed."""
    given = {role: skeleton.joints.index(joint) for role, joint in corrections.items() if joint}
    kept = {role: joint for role, joint in found.items() if role not in corrections and joint not in given.values()}
    return {role: (kept | given)[role] for role in ROLES if role in kept or role in given}


def faults(skeleton: Skeleton, found: Roles, corrections: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each correction that can't stand, as its role and the cause."""
    sound: dict[str, str] = {}
    for role, joint in corrections.items():
        rival = next((other for other in sound if joint and sound[other] == joint), None)
        if role not in ROLE_PARENTS:
            yield role, unknown("role", role, ROLES)
        elif joint and joint not in skeleton.joints:
            yield role, unknown("joint", joint, skeleton.joints)
        elif rival:
            yield role, f'"{joint}" is given the role "{rival}" as well, and a joint can have only one'
        else:
            sound[role] = joint
    roles = correct(skeleton, found, sound)
    for role, lower in roles.items():
        above = role_above(role, roles)
        if above and lower in skeleton.lineage(roles[above]) and (role in sound or above in sound):
            names = skeleton.joints[lower], skeleton.joints[roles[above]]
            cause = f'"{role}" should be below "{above}", but "{names[0]}" is above "{names[1]}" in the skeleton'
            yield role if role in sound else above, cause
