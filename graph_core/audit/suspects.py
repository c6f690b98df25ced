"""What may be to blame for a bad moment, from what was playing then. Most come with a change that would mend it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graph_core.audit.axes import is_space
from graph_core.audit.sources import TICK, clip_ops, played, playing_ops
from graph_core.audit.variants import Changes, node_json
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.machines import MachineOp
from graph_core.compiler.ops import ClipOp, LayerOp, MixOp, Op, RetimeOp, Sync
from graph_core.compiler.stages import StageOp
from graph_core.document.document import value_at
from graph_core.document.problems import FieldPath
from graph_core.errors import listing
from graph_core.motion.matching import mean_velocity
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.retarget.words import other_side

_SUDDEN = 0.2  # of the weight, in one tick
_LONGER_FADES = (0.25, 0.5)  # seconds
_STEP = 0.1  # metres that an ankle swings in a gait


@dataclass(frozen=True)
class Suspect:
    cause: str  # a word for programs
    node: str
    field: FieldPath
    text: str
    changes: Changes | None = None  # that would clear it, if it is to blame
    trying: str = ""  # those changes in words
    evident: bool = False  # whether it stands as the likely cause even where the changes don't help
    clips: tuple[str, ...] = ()  # other trials in which these all play have the same fault
    rule: tuple[int, int] | None = None  # or those that take this transition: (machine, rule)


class Fade(NamedTuple):
    machine: int
    op: MachineOp
    rule: int
    source: int


class Scene:
    """One moment of a trial."""

    def __init__(
        self, compilation: Compilation, playing: Mapping[str, float], leap: float, fades: Sequence[Fade]
    ) -> None:
        """`playing` has each clip's weight about then, `leap` the most that one changed in a tick."""
        self._compilation, self._playing, self._leap, self._fades = compilation, playing, leap, fades
        self._clips = sorted((op for op in clip_ops(compilation) if op.node in playing), key=self._lightness)
        self._ops = [op for op in reversed(playing_ops(compilation)) if op.node and self._under(op)]

    def suspects(self, measure: str) -> Iterator[Suspect]:
        """The likeliest first. The last is always evident."""
        if measure == "pop":
            yield from self._seams()
            yield from self._short_fades()
        if measure == "skate":
            yield from self._velocities()
            yield from self._strained_seams()
        yield from self._syncs(evident=measure == "skate")
        yield from self._unsynced_fades()
        yield from self._rates()
        yield from self._modifiers()
        yield self._last_resort(measure)

    def _lightness(self, clip: ClipOp) -> float:
        return -self._playing[clip.node]

    def _under(self, op: Op) -> list[ClipOp]:
        below = set(op.below())
        return [clip for clip in self._clips if clip in below]

    def _raw(self, op: Op, *path: str | int) -> object:
        return value_at(node_json(self._compilation, op.node), path)

    def _blends(self) -> list[Op]:
        """Those that mix two or more of what is playing, innermost first."""
        blends = (op for op in self._ops if isinstance(op, MixOp) or is_space(self._compilation, op))
        return [op for op in blends if len({frozenset(self._under(e.feed.op)) for e in op.edges} - {frozenset()}) > 1]

    def _seams(self) -> Iterator[Suspect]:
        for clip in self._clips:
            if clip.loop and self._raw(clip, "close_seam") is False:
                text = "its loop doesn't end in the pose that it starts in, and close_seam is off"
                yield _one("open_seam", clip, ("close_seam",), text, True, "with close_seam on", clips=(clip.node,))

    def _strained_seams(self) -> Iterator[Suspect]:
        for clip in self._clips:
            if clip.loop and self._raw(clip, "close_seam") is not False and len(self._clips) == 1:
                text = "its cut is no whole cycle, so closing the seam drags the feet; choose another start and end"
                changes: Changes = {(clip.node, ("close_seam",)): False}
                yield Suspect("bad_cut", clip.node, ("end",), text, changes, "with the seam open", clips=(clip.node,))

    def _velocities(self) -> Iterator[Suspect]:
        for clip in self._clips:
            if (given := self._raw(clip, "velocity")) is not None:
                text = f"its velocity, {given}, is not the one that its feet walk at"
                yield _one("wrong_velocity", clip, ("velocity",), text, None, "measured instead", clips=(clip.node,))
            if self._raw(clip, "root_motion") is not None:
                text = "its root_motion leaves out travel or turning that its feet expect"
                yield _one("root_motion", clip, ("root_motion",), text, None, "with both", clips=(clip.node,))

    def _syncs(self, evident: bool) -> Iterator[Suspect]:
        for blend in self._blends():
            cycles = [clip for clip in self._under(blend) if clip.loop and clip.phase is None]
            strikes = {clip: found for clip in cycles if (found := self._strikes(clip))}
            if len(gaits := list(strikes)) < 2:
                continue
            names, node = tuple(clip.node for clip in gaits), blend.node
            marks: Changes = {(clip.node, ("markers",)): strikes[clip] for clip in gaits}
            by_markers: Changes = {(node, ("sync",)): "markers"}
            loose, bare = [c for c in gaits if not c.syncs], [c for c in gaits if not c.markers]
            if blend.sync is Sync.NONE and not set.intersection(*({group for group, _ in c.members} for c in gaits)):
                text = f"its children {listing(names)} are unsynced, so their steps drift apart and cancel"
                sync = "phase" if bare else "markers"
                yield _one("unsynced", blend, ("sync",), text, sync, f'with sync "{sync}"', evident, names)
                trying = 'with sync "markers" and a marker at each footfall'
                yield Suspect("unsynced", node, ("sync",), text, by_markers | marks, trying, clips=names)
            elif loose:
                text = f'it keeps its own clock, so its steps drift from the others\' in "{node}"'
                yield _one("unsynced", loose[0], ("sync",), text, None, "with its sync on", evident, names)
            elif bare:
                times = ", ".join(f"{each['name']} at {each['time']:g} s" for each in strikes[bare[0]])
                text = f'it has no markers, so "{node}" mixes {listing(names)} out of step; its feet land {times}'
                changes = by_markers | {key: marks[key] for key in marks if key[0] in {c.node for c in bare}}
                trying = 'with markers and sync "markers"'
                yield Suspect("missing_marker", bare[0].node, ("markers",), text, changes, trying, clips=names)
            else:
                if blend.sync is Sync.PHASE:
                    text = f"its children {listing(names)} don't land at the same phase"
                    yield _one("out_of_step", blend, ("sync",), text, "markers", 'with sync "markers"', clips=names)
                for clip in sorted(gaits, key=lambda clip: -self._marker_error(clip, strikes[clip])):
                    times = ", ".join(f"{each['name']} at {each['time']:g} s" for each in strikes[clip])
                    text = f'its markers are not on its footfalls, so "{node}" mixes it out of step; try {times}'
                    changes = {**by_markers, (clip.node, ("markers",)): strikes[clip]}
                    yield Suspect("wrong_marker", clip.node, ("markers",), text, changes, "with those", clips=names)

    def _strikes(self, clip: ClipOp) -> list[dict]:
        """Markers, as its node would have them, where each foot is furthest ahead. Empty if it doesn't step."""
        character = self._compilation.program.character
        own, (sideways, forward, _) = played(clip.clip, character.skeleton)[0], mean_velocity(clip.clip)
        ahead = np.array([sideways, 0, forward]) / size if (size := np.hypot(sideways, forward)) > 0.1 else np.eye(3)[2]
        markers: list[dict] = []
        for leg in rig_of(character).anatomy.legs[:2]:
            lead = own[:, leg.ankle] @ ahead
            if np.ptp(lead) < _STEP:
                return []
            name = other_side(f"{leg.side}_down") if self._raw(clip, "mirror") else f"{leg.side}_down"
            front = lead > lead.min() + 0.6 * np.ptp(lead)
            swings = np.cumsum(front & ~np.roll(front, 1))
            swings[swings == 0] = swings.max()
            for swing in np.unique(swings[front]):
                tick = int(np.argmax(np.where(front & (swings == swing), lead, -np.inf)))
                markers.append({"name": name, "time": round(self._start(clip) + tick * TICK, 3)})
        return sorted(markers, key=lambda marker: marker["time"])

    def _start(self, clip: ClipOp) -> float:
        return float(self._raw(clip, "start") or 0)  # type: ignore[arg-type]

    def _marker_error(self, clip: ClipOp, strikes: list[dict]) -> float:
        """In cycles, of the footfall that is furthest from a marker of its name."""
        sided = other_side if self._raw(clip, "mirror") else str
        gaps = [
            [
                abs(((marker.time + self._start(clip) - strike["time"]) / clip.duration + 0.5) % 1 - 0.5)
                for marker in clip.markers
                if sided(marker.name) == strike["name"]
            ]
            for strike in strikes
        ]
        return max(min(each, default=0.5) for each in gaps)

    def _fade_words(self, fade: Fade) -> tuple[str, FieldPath, FieldPath]:
        """What to call it, the path of its fields, and that of its length."""
        rule, states = fade.op.rules[fade.rule], fade.op.states
        target = f'"{states[rule.target].name}"' if rule.target >= 0 else "the next option"
        words = f'from "{states[fade.source].name}" to {target}'
        if self._raw(fade.op, "type") == "state_machine":
            return words, ("transitions", fade.rule), ("transitions", fade.rule, "duration")
        return words, (), ("fade",)

    def _short_fades(self) -> Iterator[Suspect]:
        for fade in self._fades:
            (words, _, path), now = self._fade_words(fade), fade.op.rules[fade.rule].duration
            for seconds in (seconds for seconds in _LONGER_FADES if seconds > 1.4 * now):
                text = f"the fade {words}, {now:g} s, is too short for how much the poses differ"
                trying, rule = f"with {seconds:g} s", (fade.machine, fade.rule)
                yield _one("short_fade", fade.op, path, text, seconds, trying, now <= 2 * TICK, rule=rule)

    def _unsynced_fades(self) -> Iterator[Suspect]:
        for fade in self._fades:
            rule, (words, path, _) = fade.op.rules[fade.rule], self._fade_words(fade)
            if rule.sync is Sync.NONE and not rule.bridge and self._raw(fade.op, "type") in ("state_machine", "select"):
                sync = "markers" if all(clip.markers for clip in self._under(fade.op)) else "phase"
                text, trying = f"the fade {words} mixes two cycles that are out of step", f'with sync "{sync}"'
                yield _one("unsynced", fade.op, (*path, "sync"), text, sync, trying, rule=(fade.machine, fade.rule))

    def _rates(self) -> Iterator[Suspect]:
        for op in self._ops:
            name = "speed" if isinstance(op, ClipOp) else "rate" if isinstance(op, RetimeOp) else ""
            if name and self._raw(op, name) not in (None, 1):
                text, names = "it is played well away from its recorded pace", self._names(op)[:1]
                yield _one("playback_rate", op, (name,), text, None, f"at {name} 1", clips=names)

    def _modifiers(self) -> Iterator[Suspect]:
        for op in self._ops:
            if isinstance(op, StageOp | LayerOp) and self._raw(op, "type") != "one_shot":
                over = self._names(op.edges[-1].feed.op)[:1]
                if over:
                    text = "its change to the pose brings this about"
                    if isinstance(op, LayerOp):
                        text = f'"{over[0]}" doesn\'t suit the pose that it is laid over'
                    yield _one("modifier", op, ("weight",), text, 0, "at weight 0", clips=over)

    def _names(self, op: Op) -> tuple[str, ...]:
        return tuple(clip.node for clip in self._under(op))

    def _last_resort(self, measure: str) -> Suspect:
        blends = self._blends()
        fades = [fade for fade in self._fades if len({self._names(e.feed.op) for e in fade.op.edges} - {()}) > 1]
        if fades:
            fade, advice = fades[-1], "give it a transition clip" if measure == "pop" else "add foot_ik above it"
            words, _, path = self._fade_words(fade)
            text = f"the change {words} mixes poses that don't match; {advice}"
            return Suspect("poor_match", fade.op.node, path, text, evident=True, rule=(fade.machine, fade.rule))
        if measure == "pop" and self._leap > _SUDDEN:
            op = next(iter(blends or [op for op in self._ops if isinstance(op, LayerOp)] or self._ops))
            text = "its weights jump within one tick; ease its input with a spring, or add inertialize above it"
            return Suspect("sudden_weight", op.node, (), text, evident=True, clips=self._names(op)[:2])
        if blends:
            op = min(blends, key=lambda op: sum(map(self._lightness, self._under(op)[1:2])))
            names = self._names(op)[:2]
            text = f"{listing(names)} are too unlike to mix cleanly; add an example between them, or foot_ik above"
            return Suspect("unlike_children", op.node, (), text, evident=True, clips=names)
        names = tuple(clip.node for clip in self._clips[:1])
        node = names[0] if names else str(self._compilation.document.at(("output", "node")))
        return Suspect("unknown", node, (), "this is what plays then, but no cause was found", {}, "", True, names)


def _one(
    cause: str,
    op: Op,
    path: FieldPath,
    text: str,
    value: object,
    trying: str,
    evident: bool = False,
    clips: tuple[str, ...] = (),
    rule: tuple[int, int] | None = None,
) -> Suspect:
    """A suspect that one field would clear."""
    return Suspect(cause, op.node, path, text, {(op.node, path): value}, trying, evident, clips, rule)
