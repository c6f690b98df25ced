"""The job that every engine is given, and Kinetree's ways of doing it."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import graph_core as kt
from graph_core.motion import quaternions

TICK = 1 / 60
CLIPS = ("first", "second", "third", "over")
_TAKE = "bvh/dialects/freebvh.bvh"
_CUTS = ((0, 30), (10, 44), (24, 62), (40, 68))  # frames of the take


@dataclass(frozen=True)
class Cast:
    """What sets N characters apart."""

    head_starts: np.ndarray  # (N,) seconds into every clip
    shares: np.ndarray  # (N, 3) of the blended clips; each row sums to 1
    layer_weights: np.ndarray  # (N,)

    @classmethod
    def of(cls, count):
        draws = np.random.default_rng(0).random((count, 5))
        shares = 0.2 + draws[:, 1:4]
        return cls(2 * draws[:, 0], shares / shares.sum(axis=1, keepdims=True), 0.2 + 0.6 * draws[:, 4])


class Workload:
    """The graph, and its four clips as frames for other engines to play."""

    def __init__(self, folder):
        self._folder = folder
        take = Path(os.environ.get("KINETREE_TEST_DATA", "")).resolve() / _TAKE
        self.source = str(take) if take.is_file() else "builtin:mannequin"
        asset = kt.read_asset(self.source)
        clips = list(asset.clips.values())
        # The stretches start and end on frames, so that no engine has to resample them.
        stretches = (
            [(clips[0], *cut) for cut in _CUTS]
            if take.is_file()
            else [(clip, 0, clip.frame_count - 1) for clip in clips[:4]]
        )
        nodes = {
            name: {
                "type": "clip",
                "asset": "source",
                "clip": clip.name,
                "start": first * clip.frame_time,
                "end": last * clip.frame_time,
                "speed": {"var": "pace"},
            }
            for name, (clip, first, last) in zip(CLIPS, stretches, strict=True)
        }
        self.joints, self.parents = asset.joints, asset.skeleton.parents
        spine = next(joint for joint, name in enumerate(self.joints) if "spine" in name.lower())
        self.masked = [spine]
        for joint, parent in enumerate(self.parents):
            if parent in self.masked:
                self.masked.append(joint)

        self.frame_times = [clip.frame_time for clip, _, _ in stretches]
        # For each clip, (F, J, 3) translations and (F, J, 4) rotations. The last frame is the first again.
        self.frames = [
            _record(self._load({name: nodes[name]}, name), clip.frame_time, last - first)
            for name, (clip, first, last) in zip(CLIPS, stretches, strict=True)
        ]
        nodes["pair"] = _blend("first", "second", "second_weight")
        nodes["base"] = _blend("pair", "third", "third_weight")
        nodes["layer"] = {
            "type": "layer",
            "base": {"node": "base"},
            "over": {"node": "over"},
            "weight": {"var": "layer_weight"},
            "mask": {self.joints[spine]: 1},
        }
        self.graph = self._load(nodes, "layer")

    def _load(self, nodes, output):
        variables = ("pace", "second_weight", "third_weight", "layer_weight")
        document = {
            "format": "kinetree.graph",
            "version": 1,
            "assets": {"source": {"file": self.source}},
            "character": "source",
            "variables": {name: {"type": "float", "default": 1} for name in variables},
            "nodes": nodes,
            "output": {"node": output},
        }
        path = self._folder / f"{output}.json"
        path.write_text(json.dumps(document), encoding="utf-8")
        return kt.load(path)


class Kinetree:
    """A Crowd, or with `threads=None` one Character."""

    def __init__(self, workload, cast, threads=1):
        count = len(cast.shares)
        self._played = kt.Crowd(workload.graph, count, threads=threads) if threads else kt.Character(workload.graph)
        first, second, third = cast.shares.T
        settings = {
            "second_weight": second / (first + second),
            "third_weight": third,
            "layer_weight": cast.layer_weights,
            "pace": cast.head_starts / TICK,
        }
        for name, values in settings.items():
            self._played.set(name, values if threads else values.item())
        # One tick at its own pace gives each character its head start.
        self._played.step(TICK)
        self._played.set("pace", 1)

    def advance(self, ticks):
        played = self._played
        for _ in range(ticks):
            played.step(TICK)
            self._positions = played.positions

    def poses(self):
        """(N, J, 3) in each character's own frame, as the other engines have them: they have no root motion."""
        turn = quaternions.about_y(-np.radians(np.reshape(self._played.heading, (-1, 1))))
        return quaternions.rotate(turn, self._positions - np.reshape(self._played.position, (-1, 1, 3)))


def _blend(a, b, weight):
    return {"type": "blend", "a": {"node": a}, "b": {"node": b}, "weight": {"var": weight}, "sync": "none"}


def _record(graph, frame_time, intervals):
    character = kt.Character(graph)
    translations, rotations = [], []
    for _ in range(intervals):
        translations.append(character.local_translations)
        rotations.append(character.local_rotations)
        character.step(frame_time)
    return np.array([*translations, translations[0]], dtype=float), np.array([*rotations, rotations[0]], dtype=float)
