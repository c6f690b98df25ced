from typing import Annotated, ClassVar

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Joints, Pose, Range, Unit, Value, Weight
from graph_core.document.problems import FieldError
from graph_core.motion.bones import bone_ends
from graph_core.runtime.records import NONE

from . import swinging

_SHORTEST = 1e-6  # metres
_TAPER = 0.75  # a bone's frequency goes as this power of its nearness to the root, which bends a chain as a rod bends


class SpringChain(StageNode, tag="spring_chain", frozen=True, kw_only=True):
    """Let a tail, hair or ears lag, swing and settle. Bones keep their lengths and stay out of the ground."""

    family: ClassVar[str] = "Physics"

    pose: Pose
    roots: Annotated[Joints, Help("The first joint of each chain. It swings, with every joint below it")]
    stiffness: Annotated[
        Value, Unit("Hz"), Range(0, 30), Help("How fast its tip springs back to the pose; at 0 it is a rope")
    ] = 2.0
    damping: Annotated[Value, Range(0, 2), Help("At 0 it swings on and on, and from 1 it doesn't overshoot")] = 0.4
    gravity: Annotated[Value, Unit("m/s²"), Range(-100, 100), Help("Downward; the Earth's is 9.81")] = 0.0
    limit: Annotated[Value, Unit("°"), Range(0, 180), Help("How far each joint can bend from the pose")] = 60.0
    radius: Annotated[float, Unit("m"), Range(0, 1000), Help("How far its bones keep above the ground")] = 0.0
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        if not self.roots:
            raise FieldError("roots", "it needs the first joint of a chain", unfinished=True)
        skeleton = program.character.skeleton
        roots = {program.joint(("roots", index), name) for index, name in enumerate(self.roots)}
        ends, frames = bone_ends(skeleton), skeleton.matrices(skeleton.rest)
        lengths = np.linalg.norm(np.einsum("jik,jk->ji", frames[:, :3, :3], ends), axis=1)

        # A joint with no bone only carries those below it, which then hang from the link above.
        link_of: dict[int, int] = {}
        joints: list[int] = []
        above: list[int] = []
        for joint, parent in enumerate(skeleton.parents.tolist()):
            if joint in roots or parent in link_of:
                link_of[joint] = link_of.get(parent, NONE)
                if lengths[joint] > _SHORTEST:
                    joints.append(joint)
                    above.append(link_of[joint])
                    link_of[joint] = len(joints) - 1
        if not joints:
            raise FieldError("roots", "no bone there has any length")
        along = lengths[joints]
        for link, upper in enumerate(above):
            along[link] += 0 if upper == NONE else along[upper]
        whole, forks = along.copy(), np.bincount(np.array(above) + 1, minlength=len(joints) + 1)
        for link, upper in reversed(list(enumerate(above))):
            if upper != NONE:
                whole[upper] = max(whole[upper], whole[link])

        return program.stage(
            self.pose,
            self.weight,
            pose=swinging.swing,
            ask=swinging.ask,
            probes=len(joints),
            inputs=[
                (program.clamp(value, low, high),)
                for value, low, high in (
                    (self.stiffness, 0, 30),
                    (self.damping, 0, 2),
                    (self.gravity, -100, 100),
                    (self.limit, 0, 180),
                )
            ],
            settings=swinging.Settings(self.radius),
            table=[
                swinging.Link(joint, upper, x, y, z, (span / reach) ** _TAPER, span, 1 / forks[upper + 1])
                for joint, upper, (x, y, z), reach, span in zip(joints, above, ends[joints], along, whole, strict=True)
            ],
            state=swinging.Status(),
            states=[swinging.Bob() for _ in joints],
            key=tuple(joints),
        )
