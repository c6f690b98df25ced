"""Limbs, head and fingers from the names of joints.

A name says only which limb a joint is part of, and whether it ends that limb. The hierarchy says which bone it is,
since "Shoulder", "Hip" and "Leg" each mean one bone in some rigs and the next in others.
"""

from functools import lru_cache
from typing import NamedTuple

from graph_core.motion.retarget.roles import ARM, FINGERS, LEG, SIDES, Roles, finger_roles, sided
from graph_core.motion.retarget.words import split
from graph_core.motion.shape import Shape, Side

_SPELLINGS = {
    "hips": "hips pelvis",
    "neck": "neck lowerneck upperneck",
    "head": "head",
    "jaw": "jaw jawroot",
    "eye": "eye faceeye eyeball",
    "clavicle": "clavicle collar collarbone scapula",
    "shoulder": "shoulder shldr",
    "upper_arm": "upperarm uparm armupper humerus bicep",
    "arm": "arm",
    "lower_arm": "lowerarm lowarm armlower forearm elbow radius",
    "wrist": "wrist",
    "hand": "hand",
    "palm": "palm",
    "hip": "hip buttock",
    "upper_leg": "upperleg upleg legupper thigh femur",
    "leg": "leg",
    "lower_leg": "lowerleg lowleg leglower knee shin calf tibia",
    "foot": "foot ankle",
    "toes": "toe toes toebase ball",
    "thumb": "thumb",
    "index": "index",
    "middle": "middle mid",
    "ring": "ring",
    "little": "little pinky pinkie",
}
_PARTS = {spelling: part for part, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_FILLERS = {"joint", "jnt", "bone", "bind", "def", "bend", "finger", "metacarpal", "proximal", "intermediate", "distal"}
_CONTROLS = {"ik", "fk", "mch", "vis", "ctrl", "ctl", "control", "pole", "target", "twist", "roll", "tweak", "end"}
_ARM_PARTS = ("clavicle", "shoulder", "upper_arm", "arm", "lower_arm")
_LEG_PARTS = ("hip", "upper_leg", "leg", "lower_leg")
_AMBIGUOUS = ("shoulder", "arm", "hip", "leg")
_METACARPAL = 0.5  # of the way from the wrist to the next joint; a finger that starts nearer starts in the palm


class _Label(NamedTuple):
    side: Side | None
    part: str
    deforms: bool  # Rigify has several copies of each bone, and skins those marked DEF


@lru_cache(maxsize=4096)  # every clip of a rig asks about the same names
def _label(name: str) -> _Label:
    side, words = split(name)
    kept = [word for word in words if not word.isdigit() and word not in _FILLERS]
    endings = ("".join(kept[start:]) for start in range(max(len(kept) - 3, 0), len(kept)))
    part = next((_PARTS[ending] for ending in endings if ending in _PARTS), "")
    return _Label(side, part if _CONTROLS.isdisjoint(words) else "", "def" in words)


class _Names:
    def __init__(self, shape: Shape) -> None:
        self.shape, self.skeleton = shape, shape.skeleton
        self.labels = [_label(name) for name in self.skeleton.joints]

    def called(self, side: Side | None, *parts: str, under: int | None = None) -> list[int]:
        """Parents first. Where some are marked as deforming, only those."""
        joints = [joint for joint, label in enumerate(self.labels) if label.side == side and label.part in parts]
        joints = [joint for joint in joints if under is None or under in self.skeleton.lineage(joint)[:-1]]
        return [joint for joint in joints if self.labels[joint].deforms] or joints

    def bones(self, side: Side, parts: tuple[str, ...], last: int) -> list[int]:
        """The joints of a limb down to `last`, less the later pieces of a bone that is cut in several."""
        named = set(self.called(side, *parts))
        chain: list[int] = []
        for joint in self.skeleton.lineage(last):
            part = self.labels[joint].part
            if joint in named and (not chain or part in _AMBIGUOUS or part != self.labels[chain[-1]].part):
                chain.append(joint)
        return chain

    def limb(self, side: Side, parts: tuple[str, ...], ends: tuple[str, ...]) -> tuple[list[int], int | None]:
        """The bones of a limb, and the hand or foot that hangs from them."""
        for end in self.called(side, *ends):
            if len(chain := self.bones(side, parts, end)) >= 2:
                return chain, end
        chain = max((self.bones(side, parts, last) for last in self.called(side, *parts)), key=len, default=[])
        # Bones that are only numbered, as in "leg_1", "leg_2" and "leg_3", may include the foot. Their shape will tell.
        numbered = len(chain) > 2 and self.labels[chain[-1]].part == self.labels[chain[-2]].part
        return (chain if len(chain) >= 2 and not numbered else []), None


def roles_by_name(shape: Shape) -> Roles:
    """All but the spine. The hips are only a name here, and may prove to be above no leg."""
    names = _Names(shape)
    roles: Roles = {}
    for side in SIDES:
        roles |= _leg(names, side) | _arm(names, side)
    singles = {"hips": names.called(None, "hips", "hip"), "head": names.called(None, "head")}
    if singles["head"]:
        head = singles["head"][0]
        singles["neck"] = [joint for joint in names.called(None, "neck") if joint in names.skeleton.lineage(head)]
        singles["neck"].sort(key=lambda joint: split(names.skeleton.joints[joint])[1][-1].startswith("lower"))
        singles["jaw"] = names.called(None, "jaw", under=head)
        singles |= {f"{side}_eye": names.called(side, "eye", under=head) for side in SIDES}
    return roles | {role: joints[0] for role, joints in singles.items() if joints}


def _leg(names: _Names, side: Side) -> Roles:
    chain, foot = names.limb(side, _LEG_PARTS, ("foot",))
    if not chain:
        return {}
    joints = chain[-2:]
    if foot is None:
        # A foot that drives its leg by IK hangs from the root.
        foot = next(iter(names.called(side, "foot")), None)
    if foot is not None:
        joints += [foot, *(names.called(side, "toes", under=foot) or names.called(side, "foot", under=foot))[:1]]
    return dict(zip(sided(side, LEG), joints, strict=False))


def _arm(names: _Names, side: Side) -> Roles:
    chain, hand = names.limb(side, _ARM_PARTS, ("wrist", "hand"))
    if not chain:
        return {}
    roles = dict(zip(sided(side, ARM[2::-1]), chain[::-1], strict=False))
    holder = chain[-1] if hand is None else hand
    if hand is None:
        # With no wrist, the bones of the palm start there, and the middle one serves.
        if not (palms := names.called(side, "palm", under=holder)):
            return roles
        hand = next((palm for palm in palms if names.called(side, "middle", under=palm)), palms[0])
    children = names.shape.children[hand]
    if names.labels[hand].part == "wrist" and len(children) == 1 and names.labels[children[0]].part == "hand":
        hand = children[0]
    roles[f"{side}_hand"] = hand
    for finger in FINGERS:
        joints = names.called(side, finger, under=holder)
        joints = [joint for joint in joints if joint in names.skeleton.lineage(joints[-1])]
        roles |= zip(finger_roles(side, finger), past_the_palm(names.shape, hand, joints, finger), strict=False)
    return roles


def past_the_palm(shape: Shape, hand: int, joints: list[int], finger: str) -> list[int]:
    """A finger's joints less its metacarpal, which only the thumb counts as its own."""
    if finger == "thumb" or len(joints) < 4:
        return joints
    return joints[1:] if shape.distance(hand, joints[0]) < _METACARPAL * shape.distance(hand, joints[1]) else joints
