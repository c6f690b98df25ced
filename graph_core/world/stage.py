"""The true state of what doesn't move by itself: objects, regions and the ground."""

import copy
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.motion.ground import HeightField
from graph_core.runtime.readings import half_turn
from graph_core.world.navigation.footprints import footprints_of
from graph_core.world.scene.entries import Shape, Terrain
from graph_core.world.scene.setup import Prop, Setup
from graph_core.world.sight import things as t
from graph_core.world.sight.camera import Camera, Picture
from graph_core.world.sight.forms import Form, FormBank, Level, grid_triangles
from graph_core.world.sight.things import Catalogue, Kind, Role

_TILE = 16  # cells along a side of a piece of terrain, which is culled as one
_SHAPES = list(Shape)


class Land:
    """A terrain, with its triangles in tiles."""

    def __init__(self, terrain: Terrain) -> None:
        heights = np.array(terrain.heights, float)
        self.field = HeightField(heights, spacing=terrain.spacing, origin=terrain.origin)
        zs, xs = np.indices(heights.shape) * terrain.spacing
        self.vertices = np.stack([xs + terrain.origin[0], heights, zs + terrain.origin[1]], axis=-1)  # (z, x, 3)
        self.bank, tiles = FormBank(), []
        for z in range(0, heights.shape[0] - 1, _TILE):
            for x in range(0, heights.shape[1] - 1, _TILE):
                tiles.append(self._tile(self.vertices[z : z + _TILE + 1, x : x + _TILE + 1]))
        self.rows = np.array(tiles)

    def _tile(self, vertices: Floats) -> Floats:
        low, high = vertices.min(axis=(0, 1)), vertices.max(axis=(0, 1))
        middle, row = (low + high) / 2, np.zeros(t.COLUMNS)
        form = Form((Level((vertices - middle).reshape(-1, 3), grid_triangles(*vertices.shape[:2])),))
        row[t.ROLE], row[t.POSITION], row[t.SIZE], row[t.SKIN] = Role.OBJECT, middle, 1, -1
        row[t.RADIUS], row[t.FORM] = math.dist(low, high) / 2 + 1, self.bank.number_of(form)
        return row


class Stage:
    """A change gives a new stage, so that a snapshot is a reference.

    `rows` has a row for each id from 1. Those of the characters are written in place, just before they are looked at.
    """

    def __init__(self, setup: Setup, catalogue: Catalogue, earlier: "Stage | None" = None) -> None:
        """What has the same entry as on the `earlier` stage stays where it was there."""
        self.setup, self.catalogue = setup, catalogue
        self.bounds = None if setup.bounds is None else np.array([setup.bounds.min, setup.bounds.max], float)
        same_land = earlier is not None and earlier.setup.terrain == setup.terrain
        self.land: Land | None = None
        if setup.terrain:
            self.land = earlier.land if earlier and same_land else Land(setup.terrain)
        self.ground = self.land.field if self.land else None
        ids = [catalogue.id_of(name) for name in (*setup.objects, *setup.characters, *setup.regions)]
        self.rows = np.zeros((max(ids, default=0), t.COLUMNS))
        things: dict[str, Any] = {**earlier.setup.objects, **earlier.setup.regions} if earlier else {}
        before = {earlier.catalogue.ids[name] - 1: thing for name, thing in things.items()} if earlier else {}
        kept, fresh = [], []
        for name, now in (*setup.objects.items(), *setup.regions.items()):
            was = before.get(index := catalogue.ids[name] - 1)
            if was == now:
                kept.append(index)
                continue
            fresh.append(index)
            self._fill(name, now, self.rows[index])
            if earlier and was and _pose_of(was) == _pose_of(now):
                self.rows[index, t.POSE] = earlier.rows[index, t.POSE]
        if earlier:
            self.rows[kept] = earlier.rows[kept]
        self._settle(fresh if same_land else fresh + kept)

    def moved(self, name: str, position: Floats | None, heading: float | None) -> "Stage":
        stage, index = copy.copy(self), self.catalogue.ids[name] - 1
        stage.rows = self.rows.copy()
        if position is not None:
            stage.rows[index, t.POSITION] = position
        if heading is not None:
            stage.rows[index, t.HEADING] = heading
        stage._settle([index])
        return stage

    def heights(self, points: Floats) -> Floats:
        """(n,) the ground's, at (n, 2) points."""
        return self.ground(points) if self.ground else np.zeros(len(points))

    def footprints(self, head_height: float) -> Floats:
        if head_height not in self._footprints:
            self._footprints[head_height] = footprints_of(self.rows, head_height, self.catalogue.bank)
        return self._footprints[head_height]

    def backdrop(self, camera: Camera) -> Picture:
        """An image of the ground alone, which hides things but has no id."""
        picture = Picture.blank(camera, flat_ground=self.land is None)
        if self.land:
            picture.draw(self.land.rows, self.land.bank)
        return picture

    def _fill(self, name: str, thing: Any, row: Floats) -> None:
        if isinstance(thing, Prop):
            entry, size, shape = thing.entry, thing.entry.size or thing.form.size, thing.entry.shape.value
            row[t.ROLE], row[t.SHAPE] = Role.OBJECT, _SHAPES.index(entry.shape)
            row[t.FORM] = self.catalogue.bank.number_of(thing.form)
        else:
            entry, size, shape = thing, (thing.size[0], 0.0, thing.size[1]), "region"
            row[t.ROLE] = Role.REGION
        row[t.ID], row[t.POSE], row[t.SIZE], row[t.SKIN] = self.catalogue.ids[name], _pose_of(thing), size, -1
        row[t.RADIUS], row[t.NEAR], row[t.FAR] = math.hypot(*size) / 2, entry.near, entry.far
        row[t.KIND] = self.catalogue.number_of(Kind(name, entry.tags, shape, entry.color))

    def _settle(self, changed: Sequence[int]) -> None:
        if len(changed):
            self.rows[changed, t.HEADING] = half_turn(self.rows[changed, t.HEADING])
            self.rows[changed, t.GROUND] = self.heights(self.rows[changed, t.GROUND_POINT])
            self.rows[changed, t.STAMP] = [self.catalogue.stamp() for _ in changed]
        self.regions = self.rows[self.rows[:, t.ROLE] == Role.REGION]
        self._footprints: dict[float, Floats] = {}


def _pose_of(thing: Any) -> tuple[float, ...]:
    entry = thing.entry if isinstance(thing, Prop) else thing
    return (*entry.position, entry.heading)
