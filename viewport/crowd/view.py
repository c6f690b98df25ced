"""What is shown of a crowd, and in how much detail. No OpenGL is needed for it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graph_core.api.crowd import Crowd
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Mesh
from graph_core.motion.ground import Ground, HeightField
from graph_core.world.sight.forms import Form, body_form, rigid_form
from viewport.camera import Camera
from viewport.scene.shot import Shot

_PITCH = 24.0  # degrees
_FILL = 0.5  # a field that is seen at a slant takes up this much of the height that a ball of its width would
_AROUND = 1.15  # room for other poses
_DYES = np.array(
    [
        [0.62, 0.10, 0.08],
        [0.80, 0.42, 0.08],
        [0.16, 0.42, 0.18],
        [0.08, 0.38, 0.52],
        [0.26, 0.18, 0.58],
        [0.7, 0.7, 0.68],
    ]
)


class Troop(NamedTuple):
    """n copies of the same meshes: the bodies, or one socket's props."""

    meshes: tuple[Mesh, ...]
    form: Form  # their coarser levels
    matrices: Floats  # (n, K, 4, 4) from the bind pose to the world
    centres: Floats  # (n, 3) of balls that hold them
    radii: Floats  # (n,) metres
    floors: Floats  # (n,) the heights that their shadows fall on
    dyes: Floats | None = None  # (n, 3) linear RGB

    def by_level(self, shot: Shot, reach: float = 1.0) -> Iterator[tuple[int, Indices]]:
        """Each level that is needed, with those who need it. Any that is `reach` radii out of the shot is left out."""
        seen = np.flatnonzero(shot.shows(self.centres, reach * self.radii))
        levels = shot.levels(
            self.form, self.centres[seen], np.full(len(seen), 2 * np.median(self.radii) / _AROUND + 1e-9)
        )
        for level in np.unique(levels).tolist():
            yield level, seen[levels == level]


class CrowdView:
    def __init__(self, crowd: Crowd) -> None:
        self.crowd = crowd
        self.dyed = not any(mesh.texture for mesh in crowd.meshes)  # whether they differ in colour
        self._dyes = _DYES[np.random.default_rng(0).integers(len(_DYES), size=len(crowd))]
        self.coarsest = 0.45  # pixels by which a level of detail may move an outline

    @property
    def ground(self) -> Ground | None:
        """None if it is level at 0, which is drawn without end."""
        ground = self.crowd.ground
        return None if isinstance(ground, HeightField) and not ground.heights.any() else ground

    def aim(self, camera: Camera) -> None:
        """From high enough that the rows don't hide each other."""
        camera.pitch = _PITCH

    def frame(self, camera: Camera) -> None:
        centres, radii = self._balls(self.crowd.skinning_matrices)
        low, high = centres.min(axis=0), centres.max(axis=0)
        camera.floor = float(self.crowd.position[:, 1].mean())
        camera.look_at((low + high) / 2, _FILL * float((high - low).max()) / 2 + float(radii.max()))

    def troops(self) -> list[Troop]:
        crowd, matrices = self.crowd, self.crowd.skinning_matrices
        centres, radii = self._balls(matrices)
        dyes = self._dyes if self.dyed else None
        form = body_form(crowd._simulation.program.character)
        troops = [Troop(crowd.meshes, form, matrices, centres, radii, self._floors(centres), dyes)]
        for prop in crowd.props.values():
            if prop.meshes:
                form, places = rigid_form(prop.meshes), prop.position
                reach = np.full(len(crowd), np.linalg.norm(form.levels[0].vertices, axis=1).max())
                troops.append(Troop(prop.meshes, form, prop.matrix[:, None], places, reach, self._floors(places)))
        return troops

    def _balls(self, matrices: Floats) -> tuple[Floats, Floats]:
        """Their skins are taken to reach as far past their joints as the first one's does."""
        joints = np.ascontiguousarray(self.crowd.positions.swapaxes(0, 1))
        low, high = joints.min(axis=0), joints.max(axis=0)
        centres, radii = (low + high) / 2, np.linalg.norm(high - low, axis=1) / 2
        reach = np.linalg.norm(_skinned(self.crowd, matrices[0]) - centres[0], axis=1).max()
        return centres, _AROUND * (radii + max(reach - radii[0], 0))

    def _floors(self, places: Floats) -> Floats:
        return self.crowd._simulation.surroundings.heights(np.array(places[:, ::2]))


def body_size(crowd: Crowd) -> float:
    """Metres along the longest side of the first one, as it stands."""
    return float(np.ptp(_skinned(crowd, crowd.skinning_matrices[0]), axis=0).max())


def _skinned(crowd: Crowd, matrices: Floats) -> Floats:
    """(V, 3) the coarsest level's vertices in the world, each moved by its heaviest joint alone."""
    level = body_form(crowd._simulation.program.character).levels[-1]
    assert level.joints is not None
    moves = matrices[level.joints[:, 0], :3]
    return np.einsum("vij,vj->vi", moves[..., :3], level.vertices) + moves[..., 3]
