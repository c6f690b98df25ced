"""Angles that go round, as numbers or arrays."""

import math
from typing import Any


def wrapped(degrees: Any) -> Any:
    """The same direction, from -180 up to 180."""
    return (degrees + 180) % 360 - 180


def wrapped_radians(radians: Any) -> Any:
    return (radians + math.pi) % math.tau - math.pi
