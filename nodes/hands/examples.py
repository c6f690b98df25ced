"""From clips of reaching to the tables that the example reach looks poses up in."""

from typing import NamedTuple

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.asset import Asset
from graph_core.motion.caching import kept_while_used
from graph_core.motion.clip import Clip
from graph_core.motion.retarget.fitting import fit_clip
from graph_core.motion.retarget.mirroring import mirror_clip
from graph_core.motion.retarget.rig import Rig, rig_of
from graph_core.motion.retarget.roles import ARM, SIDES, sided
from graph_core.motion.shelf import shelved
from graph_core.motion.skeleton import Transforms

PSEUDO_EXAMPLES = 500
MOST_EXAMPLES = 256
# An example's numbers: the hips' shift, how far the shoulder goes, the hand's bow off the straight line at three
# moments, and a rotation for each joint. The reaching arm's are its own; the others' are turns from the resting pose.
SHIFT, EFFORT, BOW, ROTATIONS = 0, 3, 4, 13
_MOMENTS = np.array([0, 0.25, 0.5, 0.75, 1])  # shares of the hand's way, so that every example's contact is at 1
_NEIGHBOURHOOD = 0.8  # of the pseudo-examples' spread
_AUTHORED, _RESTING = 60.0, 400.0  # how many pseudo-examples a real one counts for, and the resting pose
_LEAST_REACH = 0.15  # leg lengths


class Source(NamedTuple):
    clip: Clip
    asset: Asset
    side: str  # the hand that reaches in it
    time: float | None


class Joints(NamedTuple):
    """Those that examples move."""

    spine: list[int]  # from the hips to where the arms branch off
    neck: list[int]
    arms: list[list[int]]  # left and right: collarbone or -1, upper arm, forearm, hand

    @property
    def all(self) -> list[int]:
        return [*self.arms[0], *self.arms[1], *self.spine, *self.neck]


def joints_of(rig: Rig) -> Joints:
    roles, skeleton = rig.roles, rig.skeleton
    left, right = (skeleton.lineage(roles[f"{side}_upper_arm"]) for side in SIDES)
    spine = [roles["hips"], *(joint for joint in left if joint in right and joint > roles["hips"])]
    arms = [[roles.get(role, -1) for role in sided(side, ARM)] for side in SIDES]
    return Joints(spine, [roles[role] for role in ("neck", "head") if role in roles and roles[role] not in spine], arms)


@kept_while_used(recent=16)
@shelved
def bank_of(character: Asset, side: str, sources: tuple[Source, ...]) -> Floats:
    """One arm's examples in one posture, as these arrays in a row:

    (3, P) the pseudo-examples' wrists, from the resting shoulder; (P, 4, 3) from each to the point that names its
    blend, with the slopes of that; the number of examples E; (E, 3) their wrists; (E + 1, ...) the bases' factors.
    """
    rig = rig_of(character)
    clips = [_on_side(source, rig, side) for source in sources]
    reaches = [
        reach for clip, source in zip(clips, sources, strict=True) for reach in _cut(clip, rig, side, source.time)
    ]
    if len(reaches) > MOST_EXAMPLES:
        raise KinetreeError(f"its clips hold {len(reaches)} reaches, and a set of examples can have {MOST_EXAMPLES}")
    resting = Transforms(*(track[0] for track in clips[0].frames))
    still = posing.repeated(resting, len(_MOMENTS))
    poses = Transforms(*(np.stack(tracks) for tracks in zip(still, *reaches, strict=True)))
    examples = _described(rig, side, poses, resting)

    # A blend is named by a point in space: the examples are interpolated over where their hands are, by radial basis
    # functions. Its own hand ends up somewhere else, which is what the pseudo-examples record.
    centres = _wrists(rig, side, examples, resting)
    bases = np.vstack([_bases(centres, centres), np.append(np.ones(len(centres)), 0)])
    factors = np.linalg.lstsq(bases, np.vstack([examples, 0 * examples[0]]), rcond=1e-4)[0]
    names = _spread(centres)
    places = _wrists(rig, side, _bases(names, centres) @ factors, resting)
    weights = np.where(np.arange(PSEUDO_EXAMPLES) < len(centres), _AUTHORED, 1.0)
    weights[0] = _RESTING
    offsets = _trends(places, names - places, weights, _NEIGHBOURHOOD * np.linalg.norm(places.std(axis=0)) + 1e-6)
    return np.concatenate([places.T.ravel(), offsets.ravel(), [len(centres)], centres.ravel(), factors.ravel()])


def _trends(places: Floats, values: Floats, weights: Floats, width: float) -> Floats:
    """(P, 4, 3) a straight fit to the (P, 3) `values` about each place: its value there, and its slope on each axis."""
    terms = np.dstack([np.ones((len(places),) * 2), (places - places[:, None]) / width])
    weighted = (terms * weights[:, None] * np.exp(-np.sum(terms[..., 1:] ** 2, axis=-1, keepdims=True) / 2)).swapaxes(
        1, 2
    )
    fits: Floats = np.linalg.solve(weighted @ terms + np.diag([0, 1, 1, 1]), weighted @ values).astype(float)
    fits[:, 1:] /= width
    return fits


def _bases(points: Floats, centres: Floats) -> Floats:
    return np.column_stack([np.linalg.norm(points[:, None] - centres, axis=-1), np.ones(len(points))])


def _on_side(source: Source, rig: Rig, side: str) -> Clip:
    clip = fit_clip(source.clip, rig_of(source.asset), rig)
    return clip if side == source.side else mirror_clip(clip, rig)


def _cut(clip: Clip, rig: Rig, side: str, time: float | None) -> list[Transforms]:
    """Each reach in a clip, at `_MOMENTS`. A pose that is only held has them all alike."""
    wrist = posing.matrix_of(rig.skeleton, clip.frames, rig.roles[f"{side}_hand"])[:, :3, 3]
    away, least = np.linalg.norm(wrist - wrist[0], axis=1), _LEAST_REACH * rig.body.leg_length
    spans, start, peak = [], 0, 0
    for frame, distance in enumerate(away):
        if peak > start and distance < away[peak] - least:
            spans.append((start, peak))
            start = peak = frame
        elif peak == start and distance <= away[start]:
            start = peak = frame
        elif distance > max(away[peak], away[start] + least):
            peak = frame
    spans += [(start, peak)] if peak > start else [] if spans else [(0, len(away) - 1)]
    if time is not None:
        contact = min(round(time / clip.frame_time), len(away) - 1)
        spans = [(max((start for start, _ in spans if start < contact), default=0), contact)]
    reaches = []
    for start, end in spans:
        way = np.cumsum([0, *np.linalg.norm(np.diff(wrist[start : end + 1], axis=0), axis=1) + 1e-9])
        reaches.append(clip.sample(np.interp(_MOMENTS * way[-1], way, np.arange(start, end + 1)) * clip.frame_time))
    return reaches


def _described(rig: Rig, side: str, poses: Transforms, resting: Transforms) -> Floats:
    """(E, ...) numbers for (E, moments, J, ...) poses."""
    skeleton, joints = rig.skeleton, joints_of(rig)
    hips, own = joints.spine[0], SIDES.index(side)
    _, shoulder, _, wrist = joints.arms[own]
    part, kept = skeleton.branches_to([joint for joint in joints.all if joint >= 0])
    is_held = np.abs(poses.rotations[:, 0] - poses.rotations[:, -1]).max(axis=(1, 2)) < 0.05
    for track, rest in zip(poses, resting, strict=True):
        track[is_held, 0] = rest
    trimmed = Transforms(*(track[..., kept, :] for track in poses))
    places, pelvis = part.positions(trimmed), part.rotations(trimmed)[..., kept.index(hips), :]
    # Whichever way it faced in its clip, each starts facing +Z.
    ahead = quaternions.rotate(quaternions.multiply(pelvis[:, 0], rig.body.axes[hips]), np.array([0.0, 0.0, 1.0]))
    facing = quaternions.about_y(-np.arctan2(ahead[:, 0], ahead[:, 2]))[:, None, None]
    moves = quaternions.rotate(facing, places - places[:, :1])[
        :, :, [kept.index(each) for each in (hips, shoulder, wrist)]
    ]
    chord = moves[:, -1:, 2]
    bows = (moves[:, 1:-1, 2] - _MOMENTS[1:-1, None] * chord) * ~is_held[:, None, None]
    bows /= np.maximum(np.linalg.norm(chord, axis=-1, keepdims=True), _LEAST_REACH * rig.body.leg_length)

    local = poses.rotations[:, :, joints.all]
    local[:, :, joints.all.index(hips)] = pelvis
    turns = quaternions.multiply(quaternions.inverse(local[:, 0]), local[:, -1])
    turns *= np.copysign(1, turns[..., 3:])
    # The arm's rotations are summed, so all must be on one side: that of the arm held out ahead.
    arm, middle = local[:, -1, 4 * own : 4 * own + 4], _held_out(rig, side).rotations[joints.arms[own]]
    turns[:, 4 * own : 4 * own + 4] = arm * np.copysign(1, np.sum(arm * middle, axis=-1, keepdims=True))
    efforts = np.linalg.norm(moves[:, -1, 1], axis=-1) / rig.body.leg_length
    return np.column_stack([moves[:, -1, 0], efforts, bows.reshape(len(bows), -1), turns.reshape(len(turns), -1)])


def _held_out(rig: Rig, side: str) -> Transforms:
    body, inward = rig.body, -1 if side == "left" else 1
    bearing = quaternions.multiply(
        quaternions.about_y(inward * np.pi / 2), quaternions.from_vectors(np.array([-np.pi / 2, 0, 0]))
    )
    joints = [rig.roles[role] for role in sided(side, ARM[1:])]
    bearing = quaternions.multiply(body.facing, bearing)
    turns = {joint: quaternions.multiply(bearing, quaternions.inverse(body.axes[joint])) for joint in joints}
    return posing.turned(rig.skeleton, body.stance, turns)


def _wrists(rig: Rig, side: str, blends: Floats, resting: Transforms) -> Floats:
    """(..., 3) where blends of examples put the wrist, from the resting shoulder, for a body that faces +Z."""
    skeleton, joints = rig.skeleton, joints_of(rig)
    hips, arm = joints.spine[0], joints.arms[SIDES.index(side)]
    turns = unit(blends[..., ROTATIONS:].reshape(*blends.shape[:-1], -1, 4))
    lineage, point = skeleton.lineage(arm[-1]), np.zeros(3)
    for joint in reversed(lineage[lineage.index(hips) + 1 :]):
        turn = resting.rotations[joint]
        if joint in joints.all:
            blend = turns[..., joints.all.index(joint), :]
            turn = blend if joint in arm else quaternions.multiply(turn, blend)
        point = resting.translations[joint] + quaternions.rotate(turn, point * resting.scales[joint])
    pelvis, shoulder = (posing.matrix_of(skeleton, resting, joint) for joint in (hips, arm[1]))
    point = quaternions.rotate(turns[..., joints.all.index(hips), :], point) @ pelvis[:3, :3].T
    bearing = quaternions.multiply(skeleton.rotations(resting)[hips], rig.body.axes[hips])
    x, _, z = quaternions.rotate(bearing, np.array([0.0, 0.0, 1.0]))
    return (
        quaternions.rotate(quaternions.about_y(-np.arctan2(x, z)), point + (pelvis - shoulder)[:3, 3]) + blends[..., :3]
    )


def _spread(centres: Floats) -> Floats:
    """(P, 3) the examples' own points, and others scattered evenly between them."""
    from scipy.spatial import Delaunay  # It is slow to load, and the mannequin's banks are kept on disk.

    random, count = np.random.default_rng(0), PSEUDO_EXAMPLES - len(centres)
    if len(centres) > 4:
        corners = centres[Delaunay(centres + random.normal(0, 1e-5, centres.shape), qhull_options="QJ").simplices]
    else:
        corners = centres[np.arange(4) % len(centres)][None]
    volumes = np.cumsum(np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])) + 1e-12)
    cells = corners[np.searchsorted(volumes, np.linspace(0, volumes[-1], count, endpoint=False))]
    return np.vstack([centres, np.einsum("pk,pkd->pd", random.dirichlet(np.ones(4), count), cells)])
