"""How a character's memory shows in the scene."""

from typing import NamedTuple

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.world.agent import Agent
from graph_core.world.sight import things as t
from graph_core.world.sight.memory import MOVED_DEGREES, MOVED_METRES, STATIC

_HALF_LIFE = 15.0  # seconds
_FAINTEST = 0.3
_STRAYED = 0.35  # metres from where it was last seen, past which a character leaves a ghost


class Recall(NamedTuple):
    ghosts: Floats  # rows of the records that are wrong
    ages: Floats  # (ghosts,) seconds
    clarity: Floats  # for each row of the stage: 0 if it isn't remembered as it is, and 1 if it was seen just now


def vividness(ages: Floats) -> Floats:
    """From 1 for what was just seen, toward a floor that keeps the oldest ghost visible."""
    return _FAINTEST + (1 - _FAINTEST) * 0.5 ** (ages / _HALF_LIFE)


def recall(agent: Agent) -> Recall:
    world, records = agent._world, agent._mind.senses.memory.rows
    stage, index = world._stage, records[:, t.ID].astype(int) - 1
    truth = np.vstack([stage.rows, np.zeros(t.COLUMNS)])[np.minimum(index, len(stage.rows))]
    turned = np.degrees(quaternions.angle(t.rotations(truth), t.rotations(records))) > MOVED_DEGREES
    right = (np.abs(truth - records)[:, np.r_[t.POSITION, t.SIZE, t.FORM, t.ROLE]] <= MOVED_METRES).all(
        axis=1
    ) & ~turned
    for at in np.flatnonzero(records[:, t.ROLE] == t.Role.CHARACTER).tolist():
        other = world._agents.get(stage.catalogue.names[index[at] + 1])
        right[at] = other is not None and np.linalg.norm(other.position - records[at, t.POSITION]) < _STRAYED
    ages = np.maximum(world.time - records[:, t.TIME], 0)
    lasting = np.array([STATIC in kind.tags for kind in stage.catalogue.kinds], bool)[records[:, t.KIND].astype(int)]
    clarity = np.zeros(len(stage.rows))
    clarity[index[right]] = np.where(lasting, 1, vividness(ages))[right]
    return Recall(records[~right], ages[~right], clarity)
