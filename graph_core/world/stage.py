"""The true state of what doesn't move by itself: objects, regions and the ground."""

import copy
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from graph_core.document.problems import FieldPath
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.ground import HeightField
from graph_core.runtime.readings import half_turn
from graph_core.world.navigation.footprints import footprints_of
from graph_core.world.scene.entries import Shape, Terrain
from graph_core.world.scene.fittings import PLAIN, Articulation, first_value, fittings_of
from graph_core.world.scene.setup import Prop, Setup
from graph_core.world.sight import things as t
from graph_core.world.sight.camera import Camera, Picture
from graph_core.world.sight.forms import Form, FormBank, Level, grid_triangles
from graph_core.world.sight.things import Catalogue, Kind, Role

_TILE = 16  # cells along a side of a piece of terrain, which is culled as one
_TRINKET, _KNEE = 0.2, 0.5  # metres: the longest side of one, and the height from which it is brushed past
_SHAPES = list(Shape)
_ANGLES = np.array([t.HEADING, t.PITCH, t.ROLL])
_POSE = np.r_[t.POSITION, _ANGLES]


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
    Rows are in world space. An object with a parent or a joint also has a mount: its frame with the joint at 0, in its
    parent's frame.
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
        self.news: tuple[str, ...] = earlier.news if earlier else ()  # "object:state", for changes not yet told
        self._mounts: dict[str, Floats] = {}
        self._footprints: dict[float, Floats] = {}
        for name, now in (*setup.objects.items(), *setup.regions.items()):
            was = before.get(index := catalogue.ids[name] - 1)
            if isinstance(now, Prop) and (now.entry.parent or now.entry.joint):
                self._mounts[name] = self._first_mount(now, was, index, earlier)
            if was == now:
                kept.append(index)
                continue
            fresh.append(index)
            self._fill(name, now, self.rows[index])
            if (
                earlier
                and was
                and _pose_of(was) == _pose_of(now)
                and earlier.catalogue.names[index + 1] not in earlier._mounts
            ):
                self.rows[index, _POSE] = earlier.rows[index, _POSE]
            if earlier and isinstance(was, Prop) and isinstance(now, Prop):
                self.rows[index, t.CARRIER] = earlier.rows[index, t.CARRIER]
                if was.entry.joint == now.entry.joint:
                    self.rows[index, t.VALUE] = earlier.rows[index, t.VALUE]
        if earlier:
            self.rows[kept] = earlier.rows[kept]
        on_the_spot = [name for name in self._mounts if not setup.objects[name].entry.parent]
        fresh += self._hang([*on_the_spot, *setup.hanging.order])
        self._settle(fresh if same_land else fresh + kept)

    def row(self, name: str) -> Floats:
        return self.rows[self.catalogue.ids[name] - 1]

    def joint(self, name: str) -> Articulation | None:
        return self.catalogue.kinds[int(self.row(name)[t.KIND])].fittings.joint

    def moved(
        self, name: str, position: Floats | None, heading: float | None = None, rotation: Floats | None = None
    ) -> "Stage":
        """In world space, with all that hangs on it. A `heading` keeps its tilt; a `rotation` is a unit quaternion."""
        stage = self._copy()
        row = stage.row(name)
        if position is not None:
            row[t.POSITION] = position
        if heading is not None:
            row[t.HEADING] = heading
        if rotation is not None:
            row[_ANGLES] = t.angles_of(quaternions.matrices(rotation))
        if name in self._mounts:
            stage._mounts = self._mounts | {name: self.mount_for(name, t.frame(row))}
        stage._settle([self.catalogue.ids[name] - 1, *stage._hang(self.setup.hanging.below(name))])
        return stage

    def articulated(self, name: str, value: float) -> "Stage":
        """With an object's joint at that value, or at the nearest limit."""
        stage, joint = self._copy(), self.joint(name)
        assert joint
        value = stage.row(name)[t.VALUE] = min(max(value, joint.min), joint.max)
        if (state := joint.state_at(value)) != joint.state_at(self.row(name)[t.VALUE]):
            stage.news = (*self.news, f"{name}:{state}")
        stage._settle(sorted({self.catalogue.ids[name] - 1, *stage._hang([name, *self.setup.hanging.below(name)])}))
        return stage

    def carried(self, name: str, carrier: int) -> "Stage":
        """With an object, and all that hangs on it, in the hands of the character with that id; 0 sets it down."""
        stage = self._copy()
        indices = [self.catalogue.ids[each] - 1 for each in (name, *self.setup.hanging.below(name))]
        stage.rows[indices, t.CARRIER], stage._footprints = carrier, {}
        stage._settle(indices)
        return stage

    def told(self) -> "Stage":
        stage = copy.copy(self)
        stage.news = ()
        return stage

    def mount_for(self, name: str, frame: Floats) -> Floats:
        """(4, 4) what an entry would have to say of an object for it to be at `frame` in the world."""
        if parent := self.setup.objects[name].entry.parent:
            frame = np.linalg.solve(t.frame(self.row(parent)), frame)
        return frame @ joint.motion(-self.row(name)[t.VALUE]) if (joint := self.joint(name)) else frame

    def changes(self) -> Iterator[tuple[str, FieldPath, Any]]:
        """Each name, field and value in which it differs from its scene's file."""
        for name, thing in (*self.setup.objects.items(), *self.setup.regions.items()):
            row, written = self.row(name), _pose_of(thing)
            if name not in self._mounts:
                now = row[_POSE].tolist()
            elif np.array_equal(mount := self._mounts[name], t.frame_at(*written)):
                now = written
            else:
                now = [round(each, 12) + 0.0 for each in (*mount[:3, 3].tolist(), *t.angles_of(mount))]
            if tuple(now[:3]) != written[:3]:
                yield name, ("position",), list(now[:3])
            for field, angle, first in zip(("heading", "pitch", "roll"), now[3:], written[3:], strict=True):
                if abs(math.remainder(angle - first, 360)) > 1e-9:
                    yield name, (field,), angle
            if isinstance(thing, Prop) and row[t.VALUE] != first_value(thing.entry):
                yield name, ("joint", "value"), float(row[t.VALUE])

    def heights(self, points: Floats) -> Floats:
        """(n,) the ground's, at (n, 2) points."""
        return self.ground(points) if self.ground else np.zeros(len(points))

    def footprints(self, head_height: float) -> Floats:
        """What a body bumps into. A cup at the edge of a counter doesn't push away whoever put it there."""
        if head_height not in self._footprints:
            rows = self.rows
            is_trinket = (rows[:, t.SIZE].max(axis=1) < _TRINKET) & (rows[:, t.Y] - rows[:, t.GROUND] > _KNEE)
            self._footprints[head_height] = footprints_of(rows[~is_trinket], head_height, self.catalogue.bank)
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
            fittings, row[t.VALUE] = fittings_of(entry, size), first_value(entry)
        else:
            entry, size, shape = thing, (thing.size[0], 0.0, thing.size[1]), "region"
            fittings, row[t.ROLE] = PLAIN, Role.REGION
        *row[t.POSE], row[t.PITCH], row[t.ROLL] = _pose_of(thing)
        row[t.ID], row[t.SIZE], row[t.SKIN] = self.catalogue.ids[name], size, -1
        row[t.NEAR], row[t.FAR] = entry.near, entry.far
        row[t.KIND] = self.catalogue.number_of(Kind(name, entry.tags, shape, entry.color, fittings))

    def _copy(self) -> "Stage":
        stage = copy.copy(self)
        stage.rows = self.rows.copy()
        return stage

    @staticmethod
    def _first_mount(now: Prop, was: Any, index: int, earlier: "Stage | None") -> Floats:
        if earlier and isinstance(was, Prop) and (_pose_of(was), was.entry.parent) == (_pose_of(now), now.entry.parent):
            mount = earlier._mounts.get(earlier.catalogue.names[index + 1])
            return t.frame(earlier.rows[index]) if mount is None else mount
        return t.frame_at(*_pose_of(now))

    def _hang(self, names: Sequence[str]) -> list[int]:
        """Put these where their mounts have them, in order, and return the rows that this changed."""
        changed = []
        for name in names:
            row, frame = self.row(name), self._mounts[name]
            if parent := self.setup.objects[name].entry.parent:
                frame = t.frame(self.row(parent)) @ frame
            if joint := self.joint(name):
                frame = frame @ joint.motion(row[t.VALUE])
            if (pose := [*frame[:3, 3].tolist(), *t.angles_of(frame)]) != row[_POSE].tolist():
                row[_POSE] = pose
                changed.append(self.catalogue.ids[name] - 1)
        return changed

    def _settle(self, changed: Sequence[int]) -> None:
        rows = self.rows[changed]
        if len(rows):
            rows[:, t.HEADING] = half_turn(rows[:, t.HEADING])
            rows[:, t.GROUND] = self.heights(rows[:, t.GROUND_POINT])
            rows[:, t.STAMP] = [self.catalogue.stamp() for _ in changed]
            # Tipping swings its middle away from the point over its base.
            upness = np.cos(np.radians(rows[:, t.TILT])).prod(axis=1)
            swing = rows[:, t.SIZE_Y] * np.sqrt((1 - upness) / 2)
            rows[:, t.RADIUS] = np.sqrt(np.square(rows[:, t.SIZE]).sum(axis=1)) / 2 + swing
            self.rows[changed] = rows
            if rows[:, t.CARRIER].all() and self._footprints:
                return
        self.regions = self.rows[self.rows[:, t.ROLE] == Role.REGION]
        self._footprints = {}


def _pose_of(thing: Any) -> tuple[float, ...]:
    """As its entry has it: x, y, z, heading, pitch and roll."""
    if isinstance(thing, Prop):
        return (*thing.entry.position, thing.entry.heading, thing.entry.pitch, thing.entry.roll)
    return (*thing.position, thing.heading, 0.0, 0.0)
