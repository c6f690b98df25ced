"""Which takes become clips, what they and their curves are called, and which is the default."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from graph_core.formats.model.contents import LONGEST_TAKE, MORPH, FaultError, Take, Target
from graph_core.formats.model.sampling import Sampler, moves
from graph_core.formats.names import distinct
from graph_core.motion.asset import LazyClips

# What programs call a take that nobody named. Blender puts an object's name before it, and a layer's after.
_GENERIC = re.compile(r"(.*\|)?(mixamo\.com|take ?\d+|unreal take|default take)(\.\d+)?(\|(base ?)?layer ?\d*)?", re.I)


def name_curves(targets: Mapping[int, Sequence[Target]], takes: Sequence[Take]) -> dict[tuple[int, int], str]:
    """A curve for each node and morph channel. Targets of one name share it, unless the file moves them apart."""
    histories: dict[tuple[int, int], list[object]] = {}
    for number, take in enumerate(takes):
        for node, channel, times, values, interpolation in take.tracks:
            if channel >= MORPH:
                keys = hash((times.tobytes(), values.tobytes(), interpolation))
                histories.setdefault((node, channel), []).append((number, keys))
    groups: dict[tuple[Target, tuple[object, ...]], list[tuple[int, int]]] = {}
    for node, own in sorted(targets.items()):
        for channel, target in enumerate(own, start=MORPH):
            groups.setdefault((target, tuple(histories.get((node, channel), ()))), []).append((node, channel))
    # A target that moves has the first claim to its name.
    ranked = sorted(groups.items(), key=lambda group: not group[0][1])
    names = distinct([target.name for (target, _), _ in ranked], [members[0][0] for _, members in ranked])
    return {member: name for name, (_, members) in zip(names, ranked, strict=True) for member in members}


def lazy_clips(takes: Sequence[Take], stem: str, sampler: Sampler, warnings: list[str]) -> LazyClips:
    numbered = []
    for number, take in enumerate(takes):
        if not take.tracks:
            if not _GENERIC.fullmatch(take.name):
                warnings.append(f'clip "{take.name}" moves no node and no morph target, and is left out')
            continue
        if max(track.times[-1] for track in take.tracks) > LONGEST_TAKE:
            raise FaultError(f'clip "{take.name}" is longer than the limit of {LONGEST_TAKE // 3600} hours')
        if any(track.times[0] < -1e-4 for track in take.tracks):
            warnings.append(f'clip "{take.name}" has keys before time 0; it is played from 0')
        numbered.append((number, take))
    if default := next((entry for entry in numbered if not _is_empty(entry[1])), None):
        numbered.sort(key=lambda entry: entry is not default)

    shown = [stem if _GENERIC.fullmatch(take.name) else take.name for _, take in numbered]
    named = list(zip(distinct(shown, [n for n, _ in numbered]), (take for _, take in numbered), strict=True))
    return LazyClips(
        {name: partial(sampler.clip, name, take.tracks) for name, take in named},
        aliases={take.name: name for name, take in reversed(named)},
    )


def _is_empty(take: Take) -> bool:
    """Whether it has no length, or has neither a name nor any movement."""
    if _GENERIC.fullmatch(take.name) and not any(map(moves, take.tracks)):
        return True
    return all(track.times[-1] <= 0 for track in take.tracks)
