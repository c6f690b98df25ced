"""What one character remembers: copies of the world's rows, as they were when it last saw them."""

from typing import NamedTuple

import numpy as np

from graph_core.motion.angles import wrapped
from graph_core.motion.arrays import Flags, Floats, Indices
from graph_core.world.scene.entries import Forgetting
from graph_core.world.scene.fittings import STATIC
from graph_core.world.sight import things as t
from graph_core.world.sight.forms import cylinder
from graph_core.world.sight.things import Catalogue, Role

FEWEST_PIXELS = 4  # a sliver at the edge of something flickers, and proves nothing
MOVED_METRES, MOVED_DEGREES = 0.02, 2.0
_INSTANT = 1e-9

Change = tuple[int, str]  # an id, and the kind of event


class Recollection(NamedTuple):
    """A memory's whole state. Its rows are never changed in place."""

    rows: Floats  # by id
    looked: float = -np.inf  # the time of the last look
    gains: int = 0  # counts the objects that were added or moved
    losses: int = 0  # counts those that were moved or dropped, after which a way may have opened


EMPTY = Recollection(np.zeros((0, t.COLUMNS)))


def remember(memory: Recollection, seen: Floats, now: float, catalogue: Catalogue) -> tuple[Recollection, list[Change]]:
    """Insert or overwrite `seen`, a copy of some of the world's rows, in order of id."""
    if not len(seen):
        return memory, []
    rows = memory.rows
    at = np.searchsorted(rows[:, t.ID], seen[:, t.ID])
    old = rows[np.minimum(at, len(rows) - 1)] if len(rows) else np.zeros_like(seen)
    known = old[:, t.ID] == seen[:, t.ID]
    altered = np.flatnonzero(old[:, t.STAMP] != seen[:, t.STAMP])
    seen[:, t.TIME], seen[:, t.TOLD], seen[:, t.TOLD_TILT] = now, old[:, t.TOLD], old[:, t.TOLD_TILT]
    changes, gains, losses = [], memory.gains, memory.losses
    ghost = catalogue.bank.number_of(cylinder())
    for index in altered.tolist():
        row = seen[index]
        new, was = row.tolist(), old[index].tolist()
        if new[t.ROLE] == Role.CHARACTER:
            # A pose isn't remembered. Its stand-in is slimmer than a body, so as not to show where the body is hidden.
            row[t.FORM], row[t.SKIN] = ghost, -1
        elif not (new[t.CARRIER] and was[t.CARRIER]):
            gains, losses = gains + 1, losses + bool(known[index])
        if known[index] and was[t.TIME] >= memory.looked and now > was[t.TIME]:
            row[t.VELOCITY] = [(new[axis] - was[axis]) / (now - was[t.TIME]) for axis in (t.X, t.Y, t.Z)]
        if not known[index] or _has_moved(new, was):
            changes.append((int(new[t.ID]), "moved" if known[index] else "added"))
            row[t.TOLD], row[t.TOLD_TILT] = new[t.POSE], new[t.TILT]
    if known.all():
        rows = rows.copy()
        rows[at] = seen
    else:
        rows = np.concatenate([rows, seen[~known]])
        rows[at[known]] = seen[known]
        rows = rows[np.argsort(rows[:, t.ID], kind="stable")]
    return Recollection(rows, memory.looked, gains, losses), changes


def _has_moved(new: list[float], was: list[float]) -> bool:
    pose, told = new[t.POSE], was[t.TOLD]
    squared = (pose[0] - told[0]) ** 2 + (pose[1] - told[1]) ** 2 + (pose[2] - told[2]) ** 2
    if squared > MOVED_METRES**2:
        return True
    if new[t.TILT] == was[t.TOLD_TILT]:
        return abs(wrapped(pose[3] - told[3])) > MOVED_DEGREES
    alike = t.frame_at(*pose, *new[t.TILT])[:3, :3] * t.frame_at(*told, *was[t.TOLD_TILT])[:3, :3]
    return bool((alike.sum() - 1) / 2 < np.cos(np.radians(MOVED_DEGREES)))


def without(memory: Recollection, gone: Flags, why: str) -> tuple[Recollection, list[Change]]:
    if not gone.any():
        return memory, []
    lost = int((memory.rows[gone, t.ROLE] == Role.OBJECT).sum())
    changes = [(int(number), why) for number in memory.rows[gone, t.ID]]
    return memory._replace(rows=memory.rows[~gone], losses=memory.losses + lost), changes


class Forgetfulness:
    """A character's forgetting policies."""

    def __init__(self, settings: Forgetting) -> None:
        self.settings = settings
        self.forgets = settings.timeout is not None or bool(settings.timeouts) or settings.capacity is not None
        self._lifetimes: Floats = np.zeros(0)  # by kind; NaN for what is never dropped

    def forgotten(self, rows: Floats, pixels: Indices, now: float, catalogue: Catalogue) -> Flags:
        """Which of `rows` to drop. `pixels` is by id."""
        if len(self._lifetimes) != len(catalogue.kinds):
            added = [self._lifetime(kind) for kind in catalogue.kinds[len(self._lifetimes) :]]
            self._lifetimes = np.concatenate([self._lifetimes, added])
        lifetimes = self._lifetimes[rows[:, t.KIND].astype(int)]
        droppable = (pixels[rows[:, t.ID].astype(int)] == 0) & ~np.isnan(lifetimes)
        gone = droppable & (now - rows[:, t.TIME] > lifetimes + _INSTANT)
        if self.settings.capacity is not None and (excess := len(rows) - gone.sum() - int(self.settings.capacity)) > 0:
            left = np.flatnonzero(droppable & ~gone)
            gone[left[np.argsort(rows[left, t.TIME], kind="stable")[:excess]]] = True
        return gone

    def predicted(self, rows: Floats, now: float) -> Floats:
        """`rows` where the planner takes them to be; the same array if that is where they were seen."""
        if not self.settings.predict or not rows[:, t.VELOCITY].any():
            return rows
        moved = rows.copy()
        moved[:, t.POSITION] += rows[:, t.VELOCITY] * np.minimum(now - rows[:, t.TIME, None], self.settings.predict)
        return moved

    def _lifetime(self, kind: t.Kind) -> float:
        timeouts = self.settings.timeouts or {}
        if STATIC in kind.tags:
            return np.nan
        if kind.name in timeouts:
            return timeouts[kind.name]
        general = np.inf if self.settings.timeout is None else self.settings.timeout
        return max((timeouts[tag] for tag in kind.tags if tag in timeouts), default=general)
