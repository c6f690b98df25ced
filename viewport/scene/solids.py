"""Draws rows of things, with one call for each form and level of detail."""

import numpy as np
from OpenGL import GL

from graph_core.motion.arrays import Floats
from graph_core.world.sight import things as t
from graph_core.world.sight.forms import Form, FormBank
from viewport.gpu import Program
from viewport.scene.facets import faceted
from viewport.scene.gpu import Instances
from viewport.scene.shot import Shot


class Solids:
    def __init__(self) -> None:
        self._shapes: dict[tuple[Form, int], Instances] = {}

    def draw(self, rows: Floats, tints: Floats, bank: FormBank, shot: Shot, lighting: Program | None = None) -> None:
        """`tints` are (n, 4). The program must be current; one that is `lighting` is told which forms are open."""
        centres = rows[:, t.POSITION] + rows[:, t.SIZE] * [0, 0.5, 0]
        order = np.flatnonzero(shot.shows(centres, rows[:, t.RADIUS]))
        # The nearest first, so that what they hide is never shaded.
        order = order[np.argsort(shot.depths(centres[order]), kind="stable")]
        rows, centres = rows[order], centres[order]
        bases, heights = rows[:, t.POSITION] - shot.origin, rows[:, t.Y] - rows[:, t.GROUND]
        table = np.column_stack([bases, 0 * heights, rows[:, t.SIZE], heights, tints[order], t.rotations(rows)])
        for number in np.unique(rows[:, t.FORM]):
            form, alike = bank.forms[int(number)], np.flatnonzero(rows[:, t.FORM] == number)
            levels = shot.levels(form, centres[alike], rows[alike, t.SIZE].max(axis=1))
            if lighting:
                lighting.use(two_sided=float(not form.closed))
                # Only a model's finest level has its colours and its sharp edges.
                levels *= form.closed
            (GL.glEnable if form.closed else GL.glDisable)(GL.GL_CULL_FACE)
            for level in np.unique(levels).tolist():
                self._shape(form, level).draw_each(table[alike[levels == level]])
        GL.glDisable(GL.GL_CULL_FACE)

    def keep_only(self, bank: FormBank) -> None:
        for key in [key for key in self._shapes if key[0] not in bank.forms]:
            self._shapes.pop(key).release()

    def release(self) -> None:
        self.keep_only(FormBank())

    def _shape(self, form: Form, number: int) -> Instances:
        if (form, number) not in self._shapes:
            level = form.levels[number]
            chosen, normals, triangles = faceted(form, level)
            own = np.ones_like(normals) if form.colors is None or number else form.colors[chosen]
            shape = self._shapes[form, number] = Instances()
            shape.fill(np.hstack([level.vertices[chosen], normals, own]), triangles)
        return self._shapes[form, number]
