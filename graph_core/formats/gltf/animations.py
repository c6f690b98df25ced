"""A document's animations as takes. Their keys are checked now, and sampled only when a clip is asked for."""

from collections.abc import Mapping, Sequence

import numpy as np

from graph_core.formats.gltf import schema
from graph_core.formats.gltf.accessors import Accessors
from graph_core.formats.gltf.schema import pick
from graph_core.formats.model.contents import (
    MORPH,
    ROTATION,
    SCALE,
    TRANSLATION,
    FaultError,
    Interpolation,
    Take,
    Target,
    Track,
    is_tame,
)
from graph_core.motion.arrays import Floats

_PATHS = {
    "translation": (TRANSLATION, "VEC3"),
    "rotation": (ROTATION, "VEC4"),
    "scale": (SCALE, "VEC3"),
    "weights": (MORPH, "SCALAR"),
}
_INTERPOLATIONS: dict[str, Interpolation] = {"STEP": "step", "LINEAR": "linear", "CUBICSPLINE": "cubic"}
_MORPH_TRACK_COST = 50


class Animations:
    def __init__(self, document: schema.Document, data: Accessors, targets: Mapping[int, Sequence[Target]]) -> None:
        self._document, self._data, self._targets = document, data, targets
        self._times: dict[int, Floats] = {}

    def take(self, index: int) -> Take:
        animation = self._document.animations[index]
        name = animation.name or f"animation_{index}"
        place = f'animation "{name[:200]}"'
        tracks: dict[tuple[int, int], Track] = {}
        outputs: dict[tuple[int, str], Floats] = {}
        for channel in animation.channels:
            node, path = channel.target.node, channel.target.path
            # A channel with no node, or with another path, belongs to an extension.
            if node is None or path not in _PATHS:
                continue
            pick(self._document.nodes, node, "node", place)
            keys, (slot, kind) = pick(animation.samplers, channel.sampler, "sampler", place), _PATHS[path]
            count = len(self._targets.get(node, ())) if slot == MORPH else 1
            if not count:
                continue
            times, interpolation = self._key_times(keys.input, place), _INTERPOLATIONS[keys.interpolation]
            values = outputs[keys.output, kind] = self._data.unchecked_floats(keys.output, place, kind)
            if len(values) != (needed := len(times) * count * (3 if interpolation == "cubic" else 1)):
                raise FaultError(
                    f"{place}: sampler {channel.sampler} has {len(values):,} values, "
                    f"and its {len(times):,} key times need {needed:,}"
                )
            self._data.spend(_MORPH_TRACK_COST * (count - 1), place)
            for target in range(count):
                tracks[node, slot + target] = Track(node, slot + target, times, values[target::count], interpolation)
        # One look at all the values takes a fraction of the time of one look at each.
        if outputs and not is_tame(np.concatenate(list(outputs.values()), axis=None)):
            for output, kind in outputs:
                self._data.floats(output, place, kind)
        return Take(name, list(tracks.values()))

    def _key_times(self, index: int, place: str) -> Floats:
        if index not in self._times:
            times = self._data.floats(index, place, "SCALAR")[:, 0]
            if not len(times):
                raise FaultError(f"{place}: accessor {index} holds no key times")
            if (times[1:] < times[:-1]).any():
                raise FaultError(f"{place}: the key times in accessor {index} go backwards")
            self._times[index] = times
        return self._times[index]
