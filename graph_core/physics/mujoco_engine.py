"""The adapter for MuJoCo. This module alone imports it, and is itself imported only by a graph that asks for it."""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion import quaternions
from graph_core.motion.angles import wrapped_radians
from graph_core.motion.arrays import Floats, unit
from graph_core.physics.engines import Part, Tick
from graph_core.physics.mujoco_model import FROM_MUJOCO, TO_MUJOCO, balls_of, carried_inertias, model_xml

_LONGEST_STEP, _MOST_STEPS = 1 / 240, 16
_MUSCLE, _MUSCLE_DAMPING = 20.0, 0.65  # rad/s at full strength, and a share of critical damping
_POISED = 0.2  # the strength from which it keeps up with its pose
_ROLLING = 2.0  # how fast a body whose hips are down loses its spin, a second; flesh doesn't roll as capsules do
_TISSUE = 2.5  # how fast a limp joint loses its speed, a second
_FASTEST, _HARDEST = 30.0, 1000.0  # m/s and rad/s; m/s² that a force may give its part
# A body may start outside its limits, or in the ground. It is eased out at these rad/s and m/s, not thrown out.
_TIGHTENING, _RISING = 1.0, 0.4
_DENT = 0.15  # of its radius; a ball that is found deeper than this, as past a stair's edge, is eased out too
_STILL, _STILL_FOR = 0.12, 0.4  # m/s and rad/s; seconds
_AROUND = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])


class MuJoCo:
    """Each joint is three hinges with springs for muscles. A pinned part is moved by hand, and so jolts nothing."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._balls, inertias = balls_of(parts), carried_inertias(parts)
        self._model = model = mujoco.MjModel.from_xml_string(model_xml(parts, self._balls, inertias))
        self._data = mujoco.MjData(model)
        self._free = not parts[0].pinned
        self._bodies = np.array([model.body(f"part{number}").id for number in range(len(parts))])
        self._pinned = np.flatnonzero([part.pinned for part in parts])
        self._jointed = np.flatnonzero([not part.pinned and part.parent >= 0 for part in parts])
        jointed = [parts[number] for number in self._jointed.tolist()]
        self._above = np.array([part.parent for part in jointed], int)
        self._hinges = np.array([model.joint(f"hinge{n}_{turn}").id for n in self._jointed for turn in range(3)], int)
        self._angles_at, self._speeds_at = model.jnt_qposadr[self._hinges], model.jnt_dofadr[self._hinges]
        self._planes = np.array([model.geom(f"plane{number}").id for number in range(len(self._balls.parts))])
        self._spheres = np.array([model.geom(f"ball{number}").id for number in range(len(self._balls.parts))])
        self._axes = np.reshape([part.axes for part in jointed], (-1, 3, 3))
        self._uncentre = quaternions.matrices(np.reshape([part.centre for part in jointed], (-1, 4))).swapaxes(1, 2)
        self._limits = np.radians([part.limits for part in jointed]).reshape(-1, 2)
        self._inertias, self._masses = inertias[self._jointed].repeat(3), np.array([part.mass for part in parts])
        self._rolling = _ROLLING * inertias[0]
        hinges, balls = len(self._hinges), len(self._planes)
        sizes = {"qpos": model.nq, "qvel": model.nv, "posed_speeds": hinges, "slack": (hinges, 2)}
        sizes |= {"sunk": balls, "heights": balls, "still": 1}
        self._layout = np.dtype([(name, float, np.atleast_1d(size).tolist()) for name, size in sizes.items()])
        self.state_size = self._layout.itemsize // 8

    def start(self, state: Floats, tick: Tick) -> None:
        body = state.view(self._layout)[0]
        angles, speeds = self._read(tick)
        body["qpos"][self._angles_at], body["qvel"][self._speeds_at] = angles, speeds
        if self._free:
            spin = quaternions.multiply(quaternions.inverse(tick.last_rotations[0]), tick.rotations[0])
            body["qpos"][:7] = *tick.positions[0], *tick.rotations[0, TO_MUJOCO]
            body["qvel"][:6] = np.append(tick.positions[0] - tick.last_positions[0], quaternions.to_vectors(spin))
            body["qvel"][:6] /= tick.dt
        body["slack"], body["posed_speeds"] = self._beyond(angles), speeds
        self._load(body, tick)
        centres = self._data.geom_xpos[self._spheres]
        body["sunk"] = np.maximum(self._ground(tick, centres)[2], 0)

    def step(self, state: Floats, tick: Tick) -> tuple[Floats, Floats]:
        body, model, data = state.view(self._layout)[0], self._model, self._data
        angles, speeds = self._read(tick)
        self._load(body, tick)
        centres = data.geom_xpos[self._spheres]
        heights, normals, depths = self._ground(tick, centres)
        idle = self._free and tick.strength == 0 and not tick.forces.any()
        if not idle or np.abs(heights - body["heights"]).max() > 0.005:
            body["still"] = 0
        if body["still"][0] < _STILL_FOR:
            deep = np.maximum(depths - _DENT * self._balls.radii, 0)
            body["heights"], body["sunk"] = heights, np.maximum(body["sunk"] - _RISING * tick.dt, deep)
            model.geom_pos[self._planes] = np.column_stack([centres[:, 0], heights - body["sunk"], centres[:, 2]])
            x, y, z = normals.T
            model.geom_quat[self._planes] = unit(np.column_stack([1 + z, -y, x, 0 * z]))  # from +Z to the normal
            if self._free:
                model.dof_damping[3:6] = self._rolling * (depths[self._balls.parts == 0] > -self._balls.radii[0]).any()
            # The pose that its muscles hold is always allowed.
            poise = min(tick.strength / _POISED, 1)
            body["slack"] = np.maximum(body["slack"] - _TIGHTENING * tick.dt, self._beyond(angles) * poise)
            model.jnt_range[self._hinges] = self._limits + body["slack"] * [-1, 1]
            # On pinned legs it bears its own weight and keeps up with its pose, so that only a push shows.
            borne = 0.0 if self._free else poise
            data.qvel[self._speeds_at] += borne * (speeds - body["posed_speeds"])
            self._advance(tick, angles, speeds, borne)
            body["posed_speeds"] = speeds
            body["qpos"], body["qvel"] = data.qpos, data.qvel
            body["still"] = (body["still"] + tick.dt) * (np.abs(data.qvel).max() < _STILL)
        return data.xpos[self._bodies], data.xquat[self._bodies][:, FROM_MUJOCO]

    def _advance(self, tick: Tick, angles: Floats, speeds: Floats, borne: float) -> None:
        model, data, strength = self._model, self._data, tick.strength
        steps = min(max(math.ceil(tick.dt / _LONGEST_STEP - 1e-6), 1), _MOST_STEPS)
        model.opt.timestep = step = min(tick.dt / steps, _LONGEST_STEP)
        quickness = _MUSCLE * strength**0.75
        drag = 2 * _MUSCLE_DAMPING * quickness
        model.jnt_stiffness[self._hinges] = self._inertias * quickness**2
        model.dof_damping[self._speeds_at] = self._inertias * (drag + _TISSUE)
        drive = self._inertias * (drag + _TISSUE * borne) * speeds
        excess = np.linalg.norm(tick.forces, axis=1) / (_HARDEST * self._masses)
        data.xfrc_applied[self._bodies, :3] = tick.forces / np.maximum(excess, 1)[:, None]
        for left in range(steps, 0, -1):
            model.qpos_spring[self._angles_at] = angles - speeds * (left * step)
            mujoco.mj_step1(model, data)
            data.qfrc_applied[self._speeds_at] = drive + borne * data.qfrc_bias[self._speeds_at]
            mujoco.mj_step2(model, data)
            np.clip(data.qvel, -_FASTEST, _FASTEST, out=data.qvel)
        if data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number or data.time < (steps - 0.5) * step:
            raise KinetreeError("MuJoCo lost track of the ragdoll")
        mujoco.mj_kinematics(model, data)

    def _load(self, body: np.void, tick: Tick) -> None:
        """Nothing is left from the last character, so a step depends on `body` and `tick` alone."""
        model, data = self._model, self._data
        # Joints between two parts, such as collar bones, move the one on the other.
        reach = tick.positions[self._jointed] - tick.positions[self._above]
        back = quaternions.matrices(tick.rotations[self._above])
        model.body_pos[self._bodies[self._jointed]] = np.einsum("pi,pij->pj", reach, back)
        mujoco.mj_resetData(model, data)
        data.qpos, data.qvel = body["qpos"], np.clip(body["qvel"], -_FASTEST, _FASTEST)
        handles = model.body_mocapid[self._bodies[self._pinned]]
        data.mocap_pos[handles] = tick.positions[self._pinned]
        data.mocap_quat[handles] = tick.rotations[self._pinned][:, TO_MUJOCO]
        mujoco.mj_kinematics(model, data)

    def _read(self, tick: Tick) -> tuple[Floats, Floats]:
        """The pose as each hinge's angle and speed."""
        frames = quaternions.matrices(np.stack([tick.last_rotations, tick.rotations]))
        local = self._uncentre @ frames[:, self._above].swapaxes(-1, -2) @ frames[:, self._jointed]
        turn = self._axes @ local @ self._axes.swapaxes(1, 2)
        bend, twist = np.arctan2(-turn[..., 1, 2], turn[..., 2, 2]), np.arctan2(-turn[..., 0, 1], turn[..., 0, 0])
        last, now = np.stack([bend, np.arcsin(turn[..., 0, 2].clip(-1, 1)), twist], axis=-1).reshape(2, -1)
        return now, np.clip(wrapped_radians(now - last) / tick.dt, -_FASTEST, _FASTEST)

    def _beyond(self, angles: Floats) -> Floats:
        """(hinges, 2) how far under and over its limits each is."""
        return np.maximum((angles[:, None] - self._limits) * [-1, 1], 0)

    def _ground(self, tick: Tick, centres: Floats) -> tuple[Floats, Floats, Floats]:
        """The ground's height and normal under each ball, over its width so as to round edges, and how deep it is."""
        radii = self._balls.radii
        points = centres[:, None, ::2] + radii[:, None, None] * _AROUND
        heights = tick.ground(points.reshape(-1, 2)).reshape(len(radii), -1)
        normals = np.column_stack([heights[:, 2] - heights[:, 1], 2 * radii, heights[:, 4] - heights[:, 3]])
        heights, normals = heights.mean(axis=1), unit(normals)
        return heights, normals, heights + radii / normals[:, 1] - centres[:, 1]
