"""Types of grasp, and fitting them to hands and objects."""

from graph_core.behaviour.grasps.comfort import discomfort
from graph_core.behaviour.grasps.fitting import Candidates, Fit, candidate_grasps
from graph_core.behaviour.grasps.hand import hand_of
from graph_core.behaviour.grasps.solids import Solid
from graph_core.behaviour.grasps.taxonomies import PRESS, Grasp, KnownGrasps, choose_grasp, grasp_names, register_grasps
from graph_core.behaviour.grasps.wrists import hand_frame, shortfall, wrist_variables

__all__ = [
    "PRESS",
    "Candidates",
    "Fit",
    "Grasp",
    "KnownGrasps",
    "Solid",
    "candidate_grasps",
    "choose_grasp",
    "discomfort",
    "grasp_names",
    "hand_frame",
    "hand_of",
    "register_grasps",
    "shortfall",
    "wrist_variables",
]
