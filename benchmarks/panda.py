"""The workload in Panda3D's C++ animation classes, with no window, scene graph traversal or Actor around them."""

import numpy as np
from panda3d import core

from benchmarks.workload import TICK


class Panda:
    def __init__(self, workload, cast, euler=False):
        self._clock = core.ClockObject.get_global_clock()
        self._clock.set_mode(core.ClockObject.M_slave)
        self._ticks = 0
        clips = [
            _clip(workload, *frames, time) for frames, time in zip(workload.frames, workload.frame_times, strict=True)
        ]
        upper_body = core.PartSubset()
        upper_body.add_include_joint(core.GlobPattern(str(workload.masked[0])))
        subsets = [core.PartSubset()] * 3 + [upper_body]
        self._bundles, self._joints, self._owners = [], [], []
        for head_start, shares, layer in zip(cast.head_starts, cast.shares, cast.layer_weights, strict=True):
            character = core.Character("character")
            bundle = character.get_bundle(0)
            bundle.set_anim_blend_flag(True)
            bundle.set_frame_blend_flag(True)
            bundle.set_blend_type(bundle.BT_componentwise if euler else bundle.BT_componentwise_quat)
            top, joints = core.PartGroup(bundle, "<skeleton>"), []
            for joint, parent in enumerate(workload.parents):
                above = joints[parent] if parent >= 0 else top
                joints.append(core.CharacterJoint(character, bundle, above, str(joint), core.Mat4.ident_mat()))
            bundle.sort_descendants()
            self._clock.set_frame_time(-head_start)
            # A joint's effects are scaled to sum to 1, so this one leaves the layer its weight.
            for clip, subset, effect in zip(clips, subsets, [*shares, layer / (1 - layer)], strict=True):
                control = bundle.bind_anim(clip, 0, subset)
                control.loop(True)
                bundle.set_control_effect(control, effect)
                self._owners.append(control)
            self._owners.append(character)
            self._bundles.append(bundle)
            self._joints.append(joints)

    def advance(self, ticks):
        for _ in range(ticks):
            self._ticks += 1
            self._clock.set_frame_time(self._ticks * TICK)
            for bundle in self._bundles:
                bundle.update()

    def poses(self):
        return np.array([[_position(joint) for joint in joints] for joints in self._joints])


def _position(joint):
    matrix = core.Mat4()
    joint.get_net_transform(matrix)
    return tuple(matrix.get_row3(3))


def _angles(rotation, reference):
    """Heading, pitch and roll in degrees. Panda3D sums quaternions without matching their signs, so the heading is
    given a further whole turn where that puts its quaternion on the side of `reference`."""
    x, y, z, w = rotation
    heading, pitch, roll = angles = core.Quat(w, x, y, z).get_hpr()
    rebuilt = core.Quat()
    rebuilt.set_hpr(angles)
    opposed = np.dot(np.roll(tuple(rebuilt), -1), reference) < 0
    return heading + 360 * opposed, pitch, roll


def _clip(workload, translations, rotations, frame_time):
    # Panda3D goes from its last frame back to its first, so it must not have that frame twice.
    translations, rotations = translations[:-1], rotations[:-1]
    clip = core.AnimBundle("character", 1 / frame_time, len(rotations))
    top, channels = core.AnimGroup(clip, "<skeleton>"), []
    for joint, parent in enumerate(workload.parents):
        channel = core.AnimChannelMatrixXfmTable(channels[parent] if parent >= 0 else top, str(joint))
        angles = [_angles(rotation, workload.frames[0][1][0, joint]) for rotation in rotations[:, joint]]
        for letter, values in zip("xyzhpr", [*translations[:, joint].T, *np.transpose(angles)], strict=True):
            # One value stands for a whole still track, as in the files that its converters write.
            kept = values if np.ptp(values) > 1e-6 else values[:1]
            channel.set_table(letter, core.CPTA_float(core.PTA_float(kept.astype(np.float32))))
        channels.append(channel)
    clip.sort_descendants()
    return clip
