"""The room that a figure's props take up."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Mesh
from graph_core.runtime.props import Prop
from viewport.body import Bounds


def with_props(body: Bounds, props: Sequence[Prop]) -> tuple[Bounds, dict[int, Bounds]]:
    """The bounds of a body with the props that are near it, and by its number those of each that has been left behind.

    One shadow map over them all would blur as the figure walked away.
    """
    near, apart = [body.points], {}
    for number, prop in enumerate(props):
        matrix = prop.matrix
        own = Bounds(prop_box(prop.meshes) @ matrix[:3, :3].T + matrix[:3, 3], body.room)
        if np.linalg.norm(own.centre - body.centre) < 1.5 * body.radius + own.radius:
            near.append(own.points)
        else:
            apart[number] = own
    return Bounds(np.concatenate(near), body.room) if len(near) > 1 else body, apart


@functools.lru_cache(maxsize=64)
def prop_box(meshes: tuple[Mesh, ...]) -> Floats:
    """(8, 3) corners, in the prop's own frame."""
    vertices = np.concatenate([mesh.vertices for mesh in meshes])
    return np.array(list(itertools.product(*zip(vertices.min(axis=0), vertices.max(axis=0), strict=True))), float)
