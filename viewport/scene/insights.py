"""The switches of a scene's overlays."""

import enum


class Insight(enum.StrEnum):
    """All but the last two are of the chosen character."""

    VISION = "vision"  # its view in false colours, with a legend
    EXPECTED = "expected"  # the same view, drawn from its memory
    FRUSTUM = "frustum"
    GHOSTS = "ghosts"
    MAP = "map"
    PATH = "path"
    GOALS = "goals"  # everyone's goals and waypoints
    NAMES = "names"
