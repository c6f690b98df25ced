"""The built-in nodes, in folders as the palette groups them."""

from . import face, gaze, hands
from .blends.blend import Blend
from .blends.blend_1d import Blend1D
from .blends.blend_2d import Blend2D
from .blends.blend_3d import Blend3D
from .blends.layer import Layer
from .ik.ccd_ik import CCDIK
from .ik.constraint import Constraint
from .ik.look_at import LookAt
from .ik.reach import Reach
from .ik.two_bone_ik import TwoBoneIK
from .locomotion.feasible_rates import FeasibleRates
from .locomotion.foot_ik import FootIK
from .locomotion.gait_warp import GaitWarp
from .locomotion.lean import Lean
from .locomotion.place_steps import PlaceSteps
from .locomotion.slide import Slide
from .matching.motion_matching import MotionMatching
from .perception.in_scene import InScene
from .perception.membership import Membership
from .perception.remembered import Remembered
from .perception.rules import Rules
from .perception.visible import Visible
from .physics.physics import Physics
from .physics.socket import Socket
from .physics.spring_chain import SpringChain
from .procedural.breathing import Breathing
from .procedural.joint_override import JointOverride
from .procedural.override import Override
from .procedural.world_offset import WorldOffset
from .sources.clip import Clip
from .states.one_shot import OneShot
from .states.random import Random
from .states.select import Select
from .states.slot import Slot
from .states.state_machine import StateMachine
from .states.transition import Transition
from .structure.input import Input
from .structure.subgraph import Subgraph
from .time.inertialize import Inertialize
from .time.seek import Seek
from .time.time_scale import TimeScale
from .values.expression import Expression
from .values.noise import Noise
from .values.physique import Physique
from .values.remap import Remap
from .values.spring import Spring

LIBRARY = (
    *(Clip, MotionMatching),
    *(Blend, Blend1D, Blend2D, Blend3D, Layer),
    *(Transition, OneShot, Slot, Select, Random, StateMachine),
    *(TimeScale, Seek, Inertialize),
    *(TwoBoneIK, CCDIK, LookAt, Reach, Constraint, FootIK),
    *(PlaceSteps, Slide, FeasibleRates),
    *(GaitWarp, Lean),
    *hands.NODES,
    *gaze.NODES,
    *face.NODES,
    *(JointOverride, Breathing, WorldOffset, Override),
    Socket,
    *(SpringChain, Physics),
    *(Visible, Remembered, Membership, Rules, InScene),
    *(Expression, Remap, Spring, Noise, Physique),
    *(Subgraph, Input),
)
