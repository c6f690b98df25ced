"""A clip that a program has handed to a slot."""

from typing import NamedTuple

from graph_core.motion.clip import Clip
from graph_core.motion.prepared import Cut


class Handed(NamedTuple):
    clip: Clip
    cut: Cut
    speed: float
    fade: float | None  # None for the slot's own
    state: str = ""  # its state in the slot's machine, which no other clip ever has
