"""Hands the workload to three.js, in a Node process that times itself."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.workload import TICK


class Three:
    def __init__(self, node):
        self._node = node

    def advance(self, ticks):
        """The seconds that it took."""
        return self._ask(ticks)

    def poses(self):
        return np.array(self._ask("poses"))

    def _ask(self, request):
        print(request, file=self._node.stdin, flush=True)
        answer = self._node.stdout.readline()
        if not answer:
            raise SystemExit('three.js gave no answer; "make benchmark" installs it')
        return json.loads(answer)


@contextmanager
def three(workload, cast, folder):
    path = folder / "three.json"
    path.write_text(json.dumps(_job(workload, cast)), encoding="utf-8")
    command = ["node", Path(__file__).with_suffix(".js"), path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:
        yield Three(node)


def _job(workload, cast):
    properties = ("position", "quaternion")
    # A track is left out where no clip moves it.
    moving = [np.ptp(np.concatenate(part), axis=0).max(axis=-1) > 1e-6 for part in zip(*workload.frames, strict=True)]
    everything = range(len(workload.joints))
    clips = [
        {
            "times": (np.arange(len(frames[0])) * frame_time).tolist(),
            "tracks": [
                {"joint": joint, "property": name, "values": values[:, joint].ravel().tolist()}
                for name, values, moves in zip(properties, frames, moving, strict=True)
                for joint in joints
                if moves[joint]
            ],
        }
        for frames, frame_time, joints in zip(
            workload.frames, workload.frame_times, [everything] * 3 + [workload.masked], strict=True
        )
    ]
    return {
        "tick": TICK,
        "parents": workload.parents.tolist(),
        "still": {name: values[0].tolist() for name, values in zip(properties, workload.frames[0], strict=True)},
        "clips": clips,
        # The mixer scales a track's weights to sum to 1, so this last one leaves the layer its weight.
        "cast": [
            {"headStart": head_start, "weights": [*shares, layer / (1 - layer)]}
            for head_start, shares, layer in zip(cast.head_starts, cast.shares, cast.layer_weights, strict=True)
        ],
    }
