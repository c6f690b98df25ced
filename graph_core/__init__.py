"""Kinetree's headless API. Only the names listed here are public."""

from graph_core.api.character import Character
from graph_core.api.clips import make_clip
from graph_core.api.crowd import Crowd
from graph_core.api.graph import Graph, load
from graph_core.api.poses import Pose
from graph_core.api.user_nodes import Joint, field, node, state
from graph_core.assets import read_asset
from graph_core.behaviour.actions.public import derive_script, plan_script
from graph_core.behaviour.actions.schema import action_type
from graph_core.behaviour.grasps import Grasp, register_grasps
from graph_core.errors import KinetreeError
from graph_core.motion.clip import Clip
from graph_core.motion.ground import HeightField
from graph_core.physics.engines import physics_engine
from graph_core.replay.recorder import Recorder
from graph_core.runtime.simulation import Event
from graph_core.world.loading import load_scene

__all__ = [
    "Character",
    "Clip",
    "Crowd",
    "Event",
    "Graph",
    "Grasp",
    "HeightField",
    "Joint",
    "KinetreeError",
    "Pose",
    "Recorder",
    "action_type",
    "derive_script",
    "field",
    "load",
    "load_scene",
    "make_clip",
    "node",
    "physics_engine",
    "plan_script",
    "read_asset",
    "register_grasps",
    "state",
]
