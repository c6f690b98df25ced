"""Checking what a program hands to a world."""

from typing import Any

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Floats
from graph_core.runtime.controls import numbers
from graph_core.world import vague
from graph_core.world.scene.conduct import missing
from graph_core.world.scene.entries import FARTHEST
from graph_core.world.stage import Stage


def position_of(what: str, value: Any, width: int = 3) -> Floats:
    position = numbers(what, value, 1, width)[0]
    if np.abs(position).max() > FARTHEST:
        raise KinetreeError(f"{what} must be within {FARTHEST:,.0f} m of the origin")
    return position


def rotation_of(value: Any) -> Floats:
    rotation = numbers("a rotation", value, 1, 4)[0]
    if not (length := np.linalg.norm(rotation)) > 1e-9:
        raise KinetreeError("a rotation is a quaternion, x, y, z and w, and can't be all zeros")
    return rotation / length


def joint_value(name: Any, value: Any, stage: Stage) -> float:
    """From a number or the name of a state."""
    if not isinstance(name, str) or name not in stage.setup.objects:
        raise KinetreeError(unknown("object", name, stage.setup.objects))
    if (joint := stage.joint(name)) is None:
        raise KinetreeError(f'"{name}" has no joint')
    if isinstance(value, str):
        if value not in joint.states:
            raise KinetreeError(f'"{name}": {unknown("state", value, joint.states)}')
        return joint.states[value]
    if not joint.min <= (number := numbers("a joint's value", value, 1).item()) <= joint.max:
        raise KinetreeError(f'"{name}": {number:g} is outside its limits, {joint.min:g} to {joint.max:g}{joint.unit}')
    return number


def ground_point(what: str, value: Any) -> tuple[float, float]:
    """From [x, y, z] or [x, z]."""
    is_pair = (isinstance(value, list | tuple) and len(value) == 2) or getattr(value, "shape", None) == (2,)
    position = position_of(what, value, 2 if is_pair else 3).tolist()
    return position[0], position[-1]


def place_of(text: Any, stage: Stage) -> vague.Phrase:
    """A place in the rule language. What it names must be in the scene, or have been."""
    if not isinstance(text, str):
        raise KinetreeError(f'a place is text such as "near table", not {text!r:.80}')
    phrase = vague.parse_place(text)
    if missing(phrase, stage.setup.words) and (absent := missing(phrase, stage.setup.words | stage.catalogue.words)):
        raise absent[0]
    return phrase
