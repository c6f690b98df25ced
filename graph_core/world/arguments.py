"""Checking what a program hands to a world."""

from typing import Any

import numpy as np

from graph_core.errors import KinetreeError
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
