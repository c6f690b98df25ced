"""Cameras on a performer."""

import numpy as np

from app.editor.scene.staging import Staging
from graph_core.motion.arrays import Floats
from graph_core.world.agent import Agent
from viewport.scene import extent

_AROUND = 0.5  # metres beyond the nearest thing that can be handled
_OVER_THE_SHOULDER, _IN_FRONT = (248.0, 24.0), (-15.0, 8.0)  # degrees from its heading, and down
_CLOSEST = 0.4  # metres of the picture's radius
_MARGIN = 0.12  # metres


def frame_work(staging: Staging, agent: Agent) -> None:
    """What its hands could work on, and as much of it as is higher than that."""
    loose = {name: each for name, each in agent._world.objects.items() if each.kind != "fixed"}
    away = {name: float(np.linalg.norm((each.position - agent.position)[::2])) for name, each in loose.items()}
    if away:
        things = extent.corners(agent._world, [name for name in away if away[name] < min(away.values()) + _AROUND])
        points = np.vstack([things, agent.positions[agent.positions[:, 1] > things[:, 1].min()]])
        _frame(staging, agent, (points[:, None] + _MARGIN * np.vstack([np.eye(3), -np.eye(3)])), *_OVER_THE_SHOULDER)


def frame_figure(staging: Staging, agent: Agent) -> None:
    _frame(staging, agent, extent.corners(agent._world), *_IN_FRONT)


def _frame(staging: Staging, agent: Agent, points: Floats, yaw: float, pitch: float) -> None:
    viewport = staging.viewport
    if scene := viewport.view.scene:
        size = viewport.width(), viewport.height()
        staging.follow.setChecked(False)
        scene.aim(viewport.view.camera, agent.heading + yaw, pitch)
        extent.fit(viewport.view.camera, points.reshape(-1, 3), size, scene._taken(size), _CLOSEST)
        viewport.update()
