"""How long files take to open. Run it with `make benchmark`.

A BVH file of 10,000 frames is read by Kinetree and by bvhio, in turns. It is bvh/accad/walk.bvh under
KINETREE_TEST_DATA, or else the mannequin's walk, with its frames repeated. bvhio runs `readAsBvh`, the lighter of its
two readers; both end with a translation and a quaternion for each joint and frame, which are compared first.

Then gltf/Knight.glb is opened, if it is there. Times are CPU time, the best of several rounds.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import bvhio
import numpy as np

import graph_core as kt

FRAMES = 10_000
TARGET_RATIO = 5
ROUNDS = 3


def timed(job):
    start = time.process_time()
    result = job()
    return time.process_time() - start, result


def long_take(data, folder):
    source = data / "bvh/accad/walk.bvh"
    if not source.exists():
        from app.cli.bake import bake

        source = folder / "walk.bvh"
        bake("builtin:humanoid", source, seconds=2, fps=30, settings=["speed=1.4"])
    skeleton, motion = source.read_text().split("MOTION")
    _, frame_time, *frames = motion.strip().splitlines()
    repeated = (frames[frame % len(frames)] for frame in range(FRAMES))
    (folder / "long.bvh").write_text("\n".join([f"{skeleton}MOTION", f"Frames: {FRAMES}", frame_time, *repeated, ""]))
    return folder / "long.bvh"


def check_agreement(asset, theirs):
    frames = asset.clips["long"].frames
    for joint, _, _ in theirs.Root.layout():
        turns = np.array([[key.Rotation.x, key.Rotation.y, key.Rotation.z, key.Rotation.w] for key in joint.Keyframes])
        if np.abs(np.sum(turns * frames.rotations[:, asset.joints.index(joint.Name)], axis=1)).min() < 1 - 1e-5:
            sys.exit(f"The two readers disagree about {joint.Name}.")


def compare_bvh(file):
    ours, theirs = [], []
    for turn in range(ROUNDS):
        seconds, asset = timed(lambda: kt.read_asset(file))
        ours.append(seconds)
        seconds, container = timed(lambda: bvhio.readAsBvh(str(file)))
        theirs.append(seconds)
        if turn == 0:
            check_agreement(asset, container)
        # Its many objects would slow the garbage collector in the next round.
        del container
    ratio = min(theirs) / min(ours)
    print(f"BVH, {FRAMES:,} frames of {len(asset.joints)} joints")
    print(f"  Kinetree {min(ours):.3f} s, bvhio {min(theirs):.3f} s")
    print(
        f"  {ratio:.1f} times as fast; the target of {TARGET_RATIO} is {'met' if ratio >= TARGET_RATIO else 'MISSED'}"
    )
    return ratio >= TARGET_RATIO


def open_knight(file):
    def one_round():
        opening, asset = timed(lambda: kt.read_asset(file))
        return opening, timed(lambda: asset.clips["Walking_A"])[0], timed(lambda: list(asset.clips.values()))[0]

    opening, one, rest = np.min([one_round() for _ in range(ROUNDS)], axis=0)
    print(f"{file.name}\n  opening {opening:.3f} s, its walk {one:.3f} s, all its other clips {rest:.3f} s")


def main():
    data = Path(os.environ.get("KINETREE_TEST_DATA", ""))
    with tempfile.TemporaryDirectory() as folder:
        met = compare_bvh(long_take(data, Path(folder)))
    if (knight := data / "gltf/Knight.glb").exists():
        open_knight(knight)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
