"""Running a character's rules and triggers on what it remembers."""

from functools import partial

import numpy as np

from graph_core.motion.arrays import Flags, Floats, Indices
from graph_core.world import vague
from graph_core.world.navigation import footprints as f
from graph_core.world.scene.conduct import Cue
from graph_core.world.scene.entries import Arrival, Repairs, Trigger
from graph_core.world.sight import things as t
from graph_core.world.sight.things import Catalogue, Role
from graph_core.world.vague import things as known

FACE_HEIGHT = 0.93  # the share of a character's height at which its face is
_SHARED = {t.X: known.X, t.Z: known.Z, t.HEADING: known.HEADING, t.SIZE_X: known.WIDTH, t.SIZE_Z: known.DEPTH}
_SHARED |= {t.NEAR: known.NEAR_AT, t.FAR: known.FAR_AT, t.ID: known.ID}
_COLUMNS = np.array([{to: of for of, to in _SHARED.items()}.get(column, 0) for column in range(known.COLUMNS)])


class Knowledge(vague.Things):
    """Rows of the world or of a memory, as the rule language takes them."""

    def __init__(self, rows: Floats, catalogue: Catalogue, head_height: float = np.inf) -> None:
        rows = t.upright(rows)
        self.rows, self._catalogue = rows, catalogue
        self.table, self.known = np.asarray(rows.take(_COLUMNS, axis=1), float), np.ones(len(rows), bool)
        is_person, base = rows[:, t.ROLE] == Role.CHARACTER, rows[:, t.Y] - rows[:, t.GROUND]
        in_the_way = (
            (base + rows[:, t.SIZE_Y] > f.STEP_HEIGHT) & (base < head_height) & (rows[:, t.ROLE] == Role.OBJECT)
        ) & (rows[:, t.CARRIER] == 0)
        self.table[:, known.KIND] = is_person * int(vague.Kind.CHARACTER) + in_the_way * int(vague.Kind.OBSTACLE)
        self.table[:, known.HEIGHT] = rows[:, t.Y] + rows[:, t.SIZE_Y] * np.where(is_person, FACE_HEIGHT, 0.5)

    def matching(self, name: str) -> Indices:  # type: ignore[override]
        return self._catalogue.matching(name, self.rows)


def rule_settings(repairs: Repairs, footprints: Floats, rows: Floats, bounds: Floats | None) -> vague.Settings:
    """A place to move to is judged by the planner's own map, so that it can be reached."""
    free = partial(_free, footprints, rows, bounds)
    return vague.Settings(repairs.bounded_output, repairs.usable_target, repairs.dead_ahead, free=free)


def _free(footprints: Floats, rows: Floats, bounds: Floats | None, points: Floats) -> Flags:
    xs, zs = points.T
    people = rows[rows[:, t.ROLE] == Role.CHARACTER]
    obstacles = np.concatenate([footprints, f.discs(people[:, t.GROUND_POINT], f.CLEARANCE)])
    if len(points) > 1:
        obstacles = f.within(obstacles, np.array([xs.min(), zs.min()]), np.array([xs.max(), zs.max()]))
    free = f.room_around(obstacles, points, enough=f.CLEARANCE) >= f.CLEARANCE
    if bounds is not None:
        free &= (xs >= bounds[0, 0]) & (xs <= bounds[1, 0]) & (zs >= bounds[0, 1]) & (zs <= bounds[1, 1])
    return free


class Cooldowns:
    """When each trigger last fired. A shallow copy is a snapshot."""

    def __init__(self) -> None:
        self._fired: dict[Trigger, float] = {}

    def on_truth(self, cues: tuple[Cue, ...], truths: list[float], now: float) -> list[Cue]:
        """Those that fire, given the truth of each one's condition."""
        held = [cue for cue, truth in zip(cues, truths, strict=True) if truth >= cue.trigger.threshold]
        return self._ready(held, now)

    def on_arrival(self, cues: tuple[Cue, ...], kind: Arrival, now: float) -> list[Cue]:
        return self._ready([cue for cue in cues if cue.trigger.arrived is kind], now)

    def _ready(self, cues: list[Cue], now: float) -> list[Cue]:
        ready = [cue for cue in cues if now - self._fired.get(cue.trigger, -np.inf) >= cue.trigger.cooldown - 1e-6]
        # Of scripts, one starts at a time; the others wait their turn.
        ready = [cue for cue in ready if not cue.cued] + [cue for cue in ready if cue.cued][:1]
        if ready:
            self._fired = self._fired | {cue.trigger: now for cue in ready}
        return ready
