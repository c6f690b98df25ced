"""From a clip as its file has it to one that a character can play."""

from dataclasses import replace

import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion import paws, root_motion, seams, warping
from graph_core.motion.anatomy import Anatomy, find_anatomy
from graph_core.motion.arrays import frozen
from graph_core.motion.asset import Asset
from graph_core.motion.bearing import Ground, follow, in_space
from graph_core.motion.caching import kept_while_used
from graph_core.motion.clip import Clip, Moment
from graph_core.motion.prepared import Cut, PreparedClip
from graph_core.motion.resampling import resample
from graph_core.motion.retarget.fitting import fit_clip
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.root_motion import Path
from graph_core.motion.skeleton import Skeleton, Transforms
from graph_core.motion.staging import Staging, find_staging

# Seconds. A cut shorter than this is a single pose.
_SHORTEST = 1e-6


@kept_while_used(recent=32)
def prepare_clip(
    clip: Clip, cut: Cut, skeleton: Skeleton, anatomy: Anatomy | None = None, staging: Staging | None = None
) -> PreparedClip:
    """Cut `clip`, put it on `skeleton`, take out its root motion and close its seam. Errors give only the cause.

    A caller that has retargeted the clip itself gives the `staging` of the original.
    """
    cut = _within(clip, cut)
    staging = staging or find_staging(clip, find_anatomy(clip))
    clip = fit_clip(clip, rig_of(clip), rig_of(skeleton))
    anatomy = anatomy or find_anatomy(clip)
    duration = cut.end - cut.start
    closes = cut.loop and cut.close_seam and duration > 0
    frames, curves = resample(clip, cut.start, cut.end, seams.FEWEST_INTERVALS if closes else 1)

    bearing = follow(skeleton, anatomy, frames)
    body, supplied = root_motion.find_path(
        bearing, anatomy, cut, seams.gaps(frames), root_motion.net_speed(clip, anatomy), staging
    )
    if clip.stepped is not None and clip.stepped[skeleton.lineage(anatomy.hips), :2].any():
        # A path is always played smoothly, so a body that moves in steps keeps them in its pose.
        body = body.held()
    if not anatomy.legs and np.count_nonzero(skeleton.parents < 0) > 1:
        # Of several things that move apart, none carries the others.
        body = Path(0 * body.ground, 0 * body.height, 0 * body.heading)
    taken = _taken(body, cut.root_motion)
    carriers = root_motion.find_carriers(skeleton, anatomy, frames)

    landings: tuple[Moment, ...] = ()
    if closes:
        # The seam is closed relative to the whole path, so that travel left in the pose is not mistaken for a gap.
        own = body.from_start()
        own = own._replace(ground=own.ground + root_motion.integrate(supplied, own.heading, duration))
        frames = root_motion.moved(skeleton, frames, carriers, body.inverse())
        frames = seams.close_pose(skeleton, anatomy, frames, clip.stepped, own, duration)
        if np.any(supplied) and len(anatomy.legs) > 2 and "travel" in cut.root_motion and cut.velocity is None:
            frames, landings = paws.plant_paws(skeleton, anatomy, frames, own)
        frames = root_motion.moved(skeleton, frames, carriers, body.seen_from(taken))
        curves = seams.close_curves(curves, clip.stepped_curves, duration)
    else:
        frames = root_motion.moved(skeleton, frames, carriers, taken.inverse())

    path = _played(taken.from_start(), cut, supplied)
    prepared = PreparedClip(
        duration,
        Transforms(*(frozen(track) for track in frames)),
        frozen(np.column_stack([in_space(path.ground, path.height), path.heading])),
        {name: frozen(values) for name, values in curves.items()},
        clip.stepped,
        clip.stepped_curves,
        tuple(Moment(name, float(share * duration)) for name, share in landings),
    )
    return prepared if cut.warp is None else warping.warp_cycle(prepared, skeleton, anatomy, cut.warp)


def standing_pose(asset: Asset) -> Transforms:
    """A pose for when nothing plays. A bare skeleton's rest pose is often no stance, so a frame serves."""
    skeleton = asset.skeleton
    if asset.meshes or not asset.clips:
        clip = Clip("rest", skeleton, 1.0, Transforms(*(track[None] for track in skeleton.rest)))
    else:
        clip = next(iter(asset.clips.values()))
    return Transforms(*(track[0] for track in prepare_clip(clip, Cut(0, 0), skeleton).frames))


def _within(clip: Clip, cut: Cut) -> Cut:
    # Half a frame over allows for a duration that was rounded, or a frame time that was.
    if not 0 <= cut.start <= cut.end <= clip.duration + clip.frame_time / 2:
        raise KinetreeError(
            f'the cut from {cut.start:g} to {cut.end:g} s is not within clip "{clip.name}", '
            f"which runs from 0 to {clip.duration:g} s"
        )
    start, end = min(cut.start, clip.duration), min(cut.end, clip.duration)
    return replace(cut, start=start, end=end if end - start >= _SHORTEST else start)


def _taken(body: Path, parts: frozenset[str]) -> Path:
    """The character's own frame in the file's space. It starts under the body unless all ground motion is left in."""
    zero = np.zeros_like(body.height)
    start = body.held() if parts & {"travel", "turn"} else Path(zero + 0j, zero, zero)
    return Path(
        body.ground if "travel" in parts else start.ground,
        body.height,
        body.heading if "turn" in parts else start.heading,
    )


def _played(path: Path, cut: Cut, supplied: Ground | complex) -> Path:
    """`path` with the velocity that the cut gives, or that a clip made on the spot lacks."""
    duration = cut.end - cut.start
    if cut.velocity is not None:
        x, y, z = cut.velocity
        ground = root_motion.integrate(complex(z, x), path.heading, duration)
        return Path(ground, np.linspace(0, y * duration, len(ground)), path.heading)
    if "travel" in cut.root_motion:
        return path._replace(ground=path.ground + root_motion.integrate(supplied, path.heading, duration))
    return path
