"""The hooks of a physics node: waking an engine, fading its result in and out, and moving the character after it."""

from typing import Any, NamedTuple

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.easing import smoothstep
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.physics.clearing import clearances, raised
from graph_core.physics.frames import Frames
from graph_core.physics.moments import SHORTEST_TICK, Moment
from graph_core.physics.ragdoll import Rigged
from graph_core.runtime.batch import Batch

ACTIVE, HIT, IMPULSE, STRENGTH, ALLOWED = range(5)  # the stage's inputs
_BLOW = 0.08  # seconds that an impulse is spread over
_TURNING, _FASTEST_TURN = 8.0, 4.0  # a second; rad/s


class Settings(NamedTuple):
    mask: Floats  # (J,)
    hit_part: int
    hit_time: float
    fade: float
    impulse_in_world: bool


class Driver:
    """All that changes is in the row, so snapshots cover the engine too."""

    def __init__(self, skeleton: Skeleton, rigged: Rigged, settings: Settings) -> None:
        self._rigged, self._settings, ragdoll, parts = rigged, settings, rigged.ragdoll, rigged.parts
        self._simulated = np.array([not part.pinned for part in parts])
        self._frames = Frames(skeleton, ragdoll, self._simulated)
        self._masses = np.array([part.mass for part in parts])
        self._moved = np.append(self._simulated, False)[ragdoll.owners]  # (J,)
        self._between = self._moved & ~np.isin(np.arange(len(self._moved)), ragdoll.joints)
        self._hips, joints, count = ragdoll.joints[0], len(skeleton.joints), len(parts)
        self.falls = bool(self._simulated[0])
        self._layout = np.dtype(
            [
                ("level", float),  # how far it has faded in
                ("starting", float),  # ticks until the engine starts; it takes two to tell the pose's speed
                ("hurt", float),  # seconds for which a hit keeps it awake
                ("blow", float),  # seconds of the impulse still to come
                ("force", float, (3,)),
                ("lead", float, (3,)),  # of the ragdoll's hips over the pose's, in model space
                ("speed", float, (3,)),  # likewise
                ("swerve", float),  # rad/s that would bring the pose into line with the ragdoll
                ("roll", float, (4,)),  # from the pose's hips to the ragdoll's, with the sign that a fade began with
                ("hips", float, (3,)),  # in the world
                ("posed", float, (count, 7)),  # the parts on the last tick, as the engine was given them
                ("shown", float, (count, 7)),  # and as they were shown
                ("local", float, (joints, 7)),  # the ragdoll's pose
                ("engine", float, (int(rigged.engine.state_size),)),
            ]
        )
        self.words = self._layout.itemsize // 8

    def move(self, batch: Batch) -> None:
        """The character goes where its pose lies over the ragdoll, so that nothing slides as one fades to the other."""
        state, dt = batch.state.view(self._layout)[:, 0], batch.dt
        share = batch.weight * self._settings.mask[self._hips] * smoothstep(state["level"]) * ~batch.fresh
        x, _, z = (state["lead"] + state["speed"] * dt[:, None]).T
        wanted = np.column_stack([x, 0 * x, z, state["swerve"] * np.minimum(dt, 1 / _TURNING)])
        batch.motion[:] += (wanted - batch.motion) * (share * (dt >= SHORTEST_TICK))[:, None]

    def pose(self, batch: Batch) -> None:
        batch.state[batch.fresh] = 0
        states = batch.state.view(self._layout)[:, 0]
        self._time(batch, states)
        rows = np.flatnonzero((states["level"] > 0) | (states["starting"] > 0))
        if not len(rows):
            return
        state, animated = states[rows], Transforms(*(track[rows] for track in batch.pose))
        moment = Moment(batch, rows, batch.input(STRENGTH)[:, 0])
        if moment.stepping.any():
            self._simulate(state, animated, moment)
        amounts = (batch.weight[rows] * smoothstep(state["level"]))[:, None] * self._settings.mask
        batch.pose.translations[rows], batch.pose.rotations[rows], _ = self._mixed(state, animated, amounts, moment)
        states[rows] = state

    def _time(self, batch: Batch, state: np.ndarray) -> None:
        """Take orders, and fade."""
        if batch.tick_length == 0:
            return
        settings, dt, hit = self._settings, batch.dt, batch.input(HIT)[:, 0] != 0
        state["hurt"] = np.where(hit, settings.hit_time + _BLOW, np.maximum(state["hurt"] - dt, 0))
        if hit.any():
            force = batch.input(IMPULSE).clip(-1e6, 1e6) / _BLOW
            if not settings.impulse_in_world:
                force = quaternions.rotate(quaternions.about_y(batch.bodies["heading"]), force)
            state["force"][hit] = (force + state["force"] * state["blow"][:, None] / _BLOW)[hit]
            state["blow"][hit] = _BLOW
        # In very slow motion, the time for which the core will call the stage runs out first.
        allowed = batch.input(ALLOWED)[:, 0]
        wanted = ((batch.input(ACTIVE)[:, 0] != 0) | (state["hurt"] > 0)) & (allowed == 1)
        state["starting"] = np.where(
            wanted & (state["level"] < 1), np.where(state["starting"], state["starting"], 2), 0
        )
        faded = np.minimum(state["level"] - dt / max(settings.fade, 1e-12), allowed)
        state["level"] = np.where(wanted, state["level"], np.maximum(faded, 0))

    def _simulate(self, state: np.ndarray, animated: Transforms, moment: Moment) -> None:
        # A limp body's fingers and collar bones don't go on with the clip.
        heed = np.where(state["level"] > 0, 1 - (1 - moment.strength) ** (60 * moment.dt), 1)
        shares = np.where(self._between, heed[:, None], 1.0)[..., None]
        held = np.where((state["level"] > 0)[:, None, None], state["local"], _packed(animated))
        rotations = quaternions.slerp(held[..., 3:], animated.rotations, shares)
        pose = Transforms(held[..., :3] + (animated.translations - held[..., :3]) * shares, rotations, animated.scales)
        placed = self._frames.place(pose)
        posed = moment.to_world(placed)

        result = posed.copy()
        for row in np.flatnonzero(moment.stepping & (state["level"] > 0)).tolist():
            blow, forces = min(state["blow"][row], moment.dt[row]), np.zeros((len(self._masses), 3))
            forces[self._settings.hit_part] = state["force"][row] * blow / moment.dt[row]
            state["blow"][row] -= blow
            tick = moment.tick(row, posed[row], state["posed"][row], forces)
            result[row] = self._checked(self._rigged.engine.step(state["engine"][row], tick))
        positions, rotations = moment.to_model(result)
        self._frames.put(pose, placed, positions, rotations)
        stepping = moment.stepping
        state["local"][stepping], state["posed"][stepping] = _packed(pose)[stepping], posed[stepping]
        if state["starting"].any():
            self._start(state, animated, moment, positions)
        if self.falls:
            self._steer(state, moment, placed.positions, positions)

    def _start(self, state: np.ndarray, animated: Transforms, moment: Moment, positions: Floats) -> None:
        """From the pose as it is shown, which is partly the ragdoll's own if that was fading out."""
        pose = self._mixed(state, animated, smoothstep(state["level"])[:, None] * self._moved, moment)
        placed = self._frames.place(pose)
        shown, starting = moment.to_world(placed), moment.stepping & (state["starting"] > 0)
        for row in np.flatnonzero(starting & (state["starting"] == 1)).tolist():
            state["engine"][row] = 0
            tick = moment.tick(row, shown[row], state["shown"][row], np.zeros((len(self._masses), 3)))
            self._rigged.engine.start(state["engine"][row], tick)
            state["level"][row], state["local"][row], positions[row] = 1, _packed(pose)[row], placed.positions[row]
            state["hips"][row] = state["shown"][row, 0, :3]
        state["shown"][starting] = shown[starting]
        state["starting"][starting] -= 1

    def _steer(self, state: np.ndarray, moment: Moment, posed: Floats, fallen: Floats) -> None:
        """Note the move and the turn that would best lay the pose over the ragdoll, as seen from above."""
        stepping, hips = moment.stepping, moment.origin + quaternions.rotate(moment.heading, fallen[:, 0])
        speed = (hips - state["hips"]) / np.maximum(moment.dt, SHORTEST_TICK)[:, None]
        ours, theirs = posed - posed[:, :1], fallen - fallen[:, :1]
        match = ((theirs[..., 2] + 1j * theirs[..., 0]) * (ours[..., 2] - 1j * ours[..., 0])) @ self._masses
        # An upright pose says little of which way a lying body points.
        sure = np.abs(match) / ((theirs**2).sum(axis=-1) @ self._masses + 1e-12)
        swerve = np.clip(_TURNING * np.minimum(sure, 1) * np.angle(match), -_FASTEST_TURN, _FASTEST_TURN)
        speed = quaternions.rotate(quaternions.inverse(moment.heading), speed)
        for name, value in (("hips", hips), ("speed", speed), ("lead", fallen[:, 0] - posed[:, 0]), ("swerve", swerve)):
            state[name][stepping] = value[stepping]

    def _mixed(self, state: np.ndarray, animated: Transforms, amounts: Floats, moment: Moment) -> Transforms:
        """`amounts` (n, J) of the way to the ragdoll's pose."""
        local = np.where(((state["level"] > 0)[:, None] & self._moved)[..., None], state["local"], _packed(animated))
        turns = quaternions.multiply(quaternions.inverse(animated.rotations), local[..., 3:])
        turns *= np.where(turns[..., 3:] < 0, -1, 1)
        # A body on its back is half a turn from one on its front, and mustn't change its mind about which way to roll.
        hips, fading = turns[:, self._hips], (amounts[:, self._hips] > 0) & (amounts[:, self._hips] < 1)
        hips[fading & ((hips * state["roll"]).sum(axis=1) < 0) & (hips[:, 3] < 0.9)] *= -1
        state["roll"] = hips
        angles = 2 * np.arctan2(np.linalg.norm(turns[..., :3], axis=-1), turns[..., 3]) * amounts
        turns = quaternions.from_vectors(unit(turns[..., :3]) * angles[..., None])
        translations = animated.translations + (local[..., :3] - animated.translations) * amounts[..., None]
        pose = Transforms(translations, quaternions.multiply(animated.rotations, turns), animated.scales)
        if self.falls and fading.any():
            ragdoll, fallen = self._rigged.ragdoll, Transforms(local[..., :3], local[..., 3:], animated.scales)
            placed = [self._frames.place(each) for each in (pose, animated, fallen)]
            now, first, last = clearances(ragdoll, placed, moment)
            # Either end may be a little in the ground, and must be reached without a jump.
            sunk = np.minimum(first + (last - first) * amounts[:, [self._hips]], 0) - now
            clear = Transforms(*(track.copy() for track in pose))
            self._frames.put(clear, placed[0], *raised(ragdoll, placed[0], sunk))
            pose.translations[fading], pose.rotations[fading] = clear.translations[fading], clear.rotations[fading]
        return pose

    def _checked(self, answer: Any) -> Floats:
        count = len(self._masses)
        shapes = [np.shape(each) for each in answer] if isinstance(answer, tuple | list) else None
        if shapes != [(count, 3), (count, 4)]:
            raise KinetreeError(f"its engine's step should return ({count}, 3) positions and ({count}, 4) rotations")
        sizes = np.linalg.norm(answer[1], axis=1, keepdims=True)
        if not (np.isfinite(answer[0]).all() and np.isfinite(sizes).all() and sizes.min() > 1e-6):
            raise KinetreeError("its engine returned NaN, or a rotation of all zeros")
        return np.column_stack([answer[0], answer[1] / sizes])


def _packed(pose: Transforms) -> Floats:
    return np.concatenate([pose.translations, pose.rotations], axis=-1)
