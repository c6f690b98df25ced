"""The types of grasp: Schlesinger's six, a press, and users' own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from graph_core.behaviour.grasps.solids import SPHERE, Solid
from graph_core.errors import KinetreeError, unknown
from graph_core.motion.retarget.roles import FINGERS

Hold = Literal["palm", "pinch", "side", "hook", "fingertip"]
Angles = Mapping[str, Sequence[float]]

PRESS = "kinetree:press"
_NAME = re.compile(r"[^\s:]+")
_WIDEST = 135.0  # degrees
_TINY, _PLATE, _THIN = 0.02, 0.005, 0.03  # metres, for the automatic choice


@dataclass(frozen=True, eq=False)
class Grasp:
    """A type of grasp: how the hand opens for an object, and how it would close on nothing.

    `open` and `closed` give four angles in degrees for each of thumb, index, middle, ring and little. A finger's are
    its spread toward the thumb, and the curl of each joint from the knuckle out. The thumb's are how far it is
    brought round under the palm, how far it stands out from the fingers, and the curl of its last two joints.
    `hold` says where the object lies, and `digits` which are meant to touch it.
    """

    hold: Hold
    open: Angles
    closed: Angles
    digits: Sequence[str] = FINGERS

    def __post_init__(self) -> None:
        if self.hold not in get_args(Hold):
            raise KinetreeError(f"a grasp has {unknown('hold', self.hold, get_args(Hold))}")
        if isinstance(self.digits, str) or not isinstance(self.digits, Sequence) or not self.digits:
            raise KinetreeError(f"a grasp's digits are a list of names, not {self.digits!r:.80}")
        for name in ("open", "closed"):
            object.__setattr__(self, name, _checked(name, getattr(self, name)))
        object.__setattr__(self, "digits", tuple(self.digits))
        for digit in (*self.digits, *self.open, *self.closed):
            if digit not in FINGERS:
                raise KinetreeError(f"a grasp has {unknown('digit', digit, FINGERS)}")


def _checked(name: str, angles: Angles) -> Angles:
    if not isinstance(angles, Mapping):
        raise KinetreeError(f'a grasp\'s "{name}" is {{digit: four angles}}, not {angles!r:.80}')
    for digit in FINGERS:
        try:
            sound = np.shape(angles[digit]) == (4,) and np.abs(angles[digit]).max() <= _WIDEST
        except (KeyError, TypeError, ValueError):
            sound = False
        if not sound:
            raise KinetreeError(f'a grasp\'s "{name}" needs four angles within ±{_WIDEST:g}° for "{digit}"')
    return {digit: tuple(angles[digit]) if digit in FINGERS else () for digit in angles}


def _shape(thumb: Sequence[float], *curls: Sequence[float], spread: float = 0.0) -> Angles:
    """The last of `curls` serves for the fingers that are left."""
    fanned = zip(FINGERS[1:], (1, 0, -0.8, -1.8), [*curls, *[curls[-1]] * 3], strict=False)
    return {"thumb": thumb} | {finger: (share * spread, *curl) for finger, share, curl in fanned}


_FIST = 80, 100, 55
_POINTING = _shape((62, 42, 28, 38), (10, 0, 0), (70, 98, 50), _FIST)

_grasps: dict[str, Grasp] = {
    "schlesinger:cylindrical": Grasp(
        "palm", _shape((94, 82, 4, 4), (2, 12, 8), spread=3), _shape((70, 48, 34, 48), (78, 100, 62))
    ),
    "schlesinger:spherical": Grasp(
        "palm",
        _shape((68, 76, 4, 4), (4, 10, 8), (0, 10, 8), (6, 10, 8), (14, 10, 8), spread=19),
        _shape((96, 34, 30, 44), (78, 92, 60), spread=10),
    ),
    "schlesinger:palmar": Grasp(
        "pinch",
        _shape((80, 64, 4, 2), (30, 14, 6), (28, 14, 6), (24, 16, 8), (16, 18, 10), spread=2),
        _shape((85, 45, 8, 6), (62, 28, 10), (66, 32, 10), (56, 32, 12), (42, 32, 14), spread=-3),
        FINGERS[:3],
    ),
    "schlesinger:tip": Grasp(
        "pinch",
        _shape((74, 66, 16, 22), (30, 40, 24), (62, 92, 50), _FIST),
        _shape((80, 55, 22, 36), (50, 56, 34), (70, 98, 50), _FIST),
        FINGERS[:2],
    ),
    "schlesinger:lateral": Grasp(
        "side",
        _shape((36, 58, 6, 2), (52, 72, 38), (60, 82, 44), (66, 88, 48), (72, 92, 50)),
        _shape((55, 36, 12, 16), (52, 72, 38), (60, 82, 44), (66, 88, 48), (72, 92, 50)),
        FINGERS[:2],
    ),
    "schlesinger:hook": Grasp(
        "hook", _shape((-4, 32, 8, 8), (0, 14, 10)), _shape((-4, 32, 8, 8), (22, 104, 78)), FINGERS[1:]
    ),
    PRESS: Grasp("fingertip", _POINTING, _POINTING, ("index",)),
}
_BUILT_IN = {name.partition(":")[0] for name in _grasps}


@dataclass(frozen=True)
class KnownGrasps:
    """The types that there were when a grasp node was compiled."""

    names: tuple[str, ...]


def register_grasps(taxonomy: str, types: Mapping[str, Grasp]) -> None:
    """Add types of grasp, which scripts and scenes then name as "taxonomy:type". Call it before loading them."""
    if not isinstance(types, Mapping) or not all(isinstance(grasp, Grasp) for grasp in types.values()):
        raise KinetreeError(f"a taxonomy is {{name: Grasp}}, not {types!r:.80}")
    for name in (taxonomy, *types):
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise KinetreeError(f"the name of a taxonomy or of a grasp is a word with no colon, not {name!r:.80}")
    if taxonomy in _BUILT_IN:
        raise KinetreeError(f'the taxonomy "{taxonomy}" is built in; give yours another name')
    _grasps.update({f"{taxonomy}:{name}": grasp for name, grasp in types.items()})


def grasp_names() -> list[str]:
    """Each as "taxonomy:type", in the order in which the grasp node numbers them."""
    return list(_grasps)


def grasp_named(name: str) -> Grasp:
    if name not in _grasps:
        raise KinetreeError(unknown("grasp type", name, _grasps))
    return _grasps[name]


def choose_grasp(solid: Solid, handle: bool = False) -> str:
    """The type for something that names none. `handle` says that it is a carrying handle."""
    thinnest, middling, longest = np.sort(solid.size)
    rows = {
        "hook": handle,
        "tip": longest < _TINY,
        "lateral": thinnest < _PLATE <= middling,
        "palmar": thinnest < _THIN,
        "spherical": solid.kind == SPHERE,
        "cylindrical": True,
    }
    return "schlesinger:" + next(name for name, matches in rows.items() if matches)
