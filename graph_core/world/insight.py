"""What is going on inside a world, for overlays, logs and the graph. Asking changes nothing that it will do."""

import numpy as np

from graph_core.compiler.percepts import GAZE, AboutRules
from graph_core.motion.arrays import Floats, Indices
from graph_core.world import vague
from graph_core.world.agent import Agent
from graph_core.world.arguments import place_of
from graph_core.world.navigation import planner
from graph_core.world.sight.camera import Camera
from graph_core.world.vague.sampling import CELL, Window
from graph_core.world.world import World


def camera(agent: Agent) -> Camera:
    """The one that took `agent.vision.image`."""
    return agent._mind.senses.camera or agent._camera()


def expected_image(agent: Agent) -> Indices:
    """(height, width) ids: the last look, drawn from memory."""
    return agent.vision._senses.expected


def path(agent: Agent) -> Floats:
    """(n, 2) ground points from where it is to where it is going; none while it has no way to follow."""
    return agent._mind.navigator.ahead(agent._pose()[:2])


def occupancy(agent: Agent, reach: float = 30.0) -> planner.Occupancy:
    """The cells that its memory blocks: within the bounds, or around all that it knows, and within `reach`."""
    footprints, bounds = agent._mind.copy().footprints(agent._stage, agent._world._time), agent._stage.bounds
    here = np.array([agent._pose()[:2]])
    whole = planner.extent(footprints, np.vstack([here, path(agent)]), 1.0) if bounds is None else bounds
    return planner.occupancy(footprints, *np.clip(whole, here - reach, here + reach))


def evaluation(agent: Agent) -> vague.Evaluation | None:
    """Its rules at the last decision: their truths, orders and heatmaps. None if it has none."""
    return agent._mind.evaluation


def aim(agent: Agent, effector: str) -> Floats | None:
    """(3,) world space: where its rules last said to look, point, face or move; None if they were silent."""
    order = agent._mind.evaluation.orders.get(effector) if agent._mind.evaluation else None
    return None if order is None else np.array([order.target[0], order.height, order.target[1]])


def gaze(agent: Agent) -> Floats | None:
    """(3,) where it would like to look: at its rules' target, or else down the way that it walks."""
    found = agent._moment().find(AboutRules("", GAZE))
    return np.array(found.point[:3]) if found and found.point else None


def heatmap(owner: World | Agent, place: str, window: Window | None = None, cell: float = CELL) -> vague.Grid:
    """A place's membership over (least x, least z, greatest x, greatest z), in truth or in a character's memory."""
    phrase = place_of(place, owner._stage)
    if isinstance(owner, World):
        return vague.place_grid(phrase, owner._knowledge(), None, window, cell)
    return vague.place_grid(phrase, owner._mind.knowledge(owner._stage), owner._me(), window, cell)
