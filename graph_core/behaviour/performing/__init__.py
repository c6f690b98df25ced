"""Carrying out plans and orders on the humanoid's reach, grab, gaze and locomotion."""

from graph_core.behaviour.performing.hands import Hands, Progress, perform

__all__ = ["Hands", "Progress", "perform"]
