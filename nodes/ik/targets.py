"""The points that IK nodes aim at."""

import enum
from typing import Annotated

from graph_core.document.fields import Handle, Help, OptionalVectorValue, Unit, VectorValue
from graph_core.runtime.kit.call import Call, inline, to_model, vector
from graph_core.runtime.kit.vectors import Vector


class Space(enum.StrEnum):
    WORLD = "world"
    CHARACTER = "character"


Target = Annotated[VectorValue, Unit("m"), Handle()]
OptionalTarget = Annotated[OptionalVectorValue, Unit("m"), Handle()]
TargetSpace = Annotated[Space, Help("Whether its points stay put in the world, or go along with the character")]


@inline
def point(s: Call, place: int, in_world: int) -> Vector:
    """An input, in model space."""
    return to_model(s, vector(s, place)) if in_world else vector(s, place)
