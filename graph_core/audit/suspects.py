"""What may be to blame for a bad moment, from what was playing then. Most come with a change that would mend it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graph_core.audit.axes import is_space, variables_in
from graph_core.audit.footfalls import footfalls, marker_error
from graph_core.audit.sources import TICK, clip_ops, playing_ops
from graph_core.audit.variants import Changes, node_json
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.machines import MachineOp
from graph_core.compiler.ops import ClipOp, InertiaOp, LayerOp, MixOp, Op, Sync
from graph_core.compiler.stages import StageOp
from graph_core.document.document import value_at
from graph_core.document.problems import FieldPath
from graph_core.errors import listing

_SUDDEN = 0.2  # of the weight, in one tick
_LONGER_FADES = (0.25, 0.5)  # seconds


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
        self,
        compilation: Compilation,
        playing: Mapping[str, float],
        leap: float,
        jerked: Sequence[str],
        fades: Sequence[Fade],
    ) -> None:
        """`playing` has each clip's weight about then, and `leap` the most that one changed in a tick.

        `jerked` are the variables that start or stop moving just then.
        """
        self._jerked = jerked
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

    def _is_blend(self, op: Op) -> bool:
        return isinstance(op, MixOp) or is_space(self._compilation, op)

    def _blends(self) -> list[Op]:
        """Those that mix two or more of what is playing, innermost first."""
        blends = filter(self._is_blend, self._ops)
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
            strikes = {clip: found for clip in cycles if (found := footfalls(self._compilation, clip))}
            if len(gaits := list(strikes)) < 2:
                continue
            names, node = tuple(clip.node for clip in gaits), blend.node
            marks: Changes = {(clip.node, ("markers",)): strikes[clip] for clip in gaits}
            by_markers: Changes = {(node, ("sync",)): "markers"}
            changes: Changes
            loose, bare = [c for c in gaits if not c.syncs], [c for c in gaits if not c.markers]
            apart = not set.intersection(*({group for group, _ in clip.members} for clip in gaits))
            # An unsynced blend further down cuts its clips off from this one's, even while only one of them plays.
            breaks = [
                op
                for op in blend.below()
                if self._is_blend(op) and op.sync is Sync.NONE and set(gaits) & set(op.clips())
            ]
            if apart and breaks:
                culprit, sync = breaks[0], "phase" if bare else "markers"
                text = f"it leaves {listing(names)} unsynced, so their steps drift apart and cancel"
                yield _one("unsynced", culprit, ("sync",), text, sync, f'with sync "{sync}"', evident, names)
                changes = {**by_markers, **marks, (culprit.node, ("sync",)): "markers"}
                trying = 'with sync "markers" and a marker at each footfall'
                yield Suspect("unsynced", culprit.node, ("sync",), text, changes, trying, clips=names)
            elif apart and not loose:
                text = f"its sync doesn't reach {listing(names)} through the states between; give them one sync_group"
                changes = {(name, ("sync_group",)): "gaits" for name in names}
                yield Suspect("unsynced", node, ("sync",), text, changes, "with that", evident, names)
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
                for clip in sorted(gaits, key=lambda clip: -marker_error(self._compilation, clip, strikes[clip])):
                    times = ", ".join(f"{each['name']} at {each['time']:g} s" for each in strikes[clip])
                    text = f'its markers are not on its footfalls, so "{node}" mixes it out of step; try {times}'
                    changes = {**by_markers, (clip.node, ("markers",)): strikes[clip]}
                    yield Suspect("wrong_marker", clip.node, ("markers",), text, changes, "with those", clips=names)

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
            name = {"clip": "speed", "time_scale": "scale"}.get(str(self._raw(op, "type")))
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
        for op in blends if measure == "pop" else ():
            if jerked := sorted(variables_in(op.operands()).intersection(self._jerked)):
                text = f"a glide of {listing(jerked)} starts or stops at full rate; add a spring, or lower the rate"
                return Suspect("abrupt_glide", op.node, (), text, evident=True, clips=self._names(op)[:2])
        if blends:
            op = min(blends, key=lambda op: sum(map(self._lightness, self._under(op)[1:2])))
            names = self._names(op)[:2]
            text = f"{listing(names)} are too unlike to mix cleanly; add an example between them"
            text += ", or foot_ik above" * (measure != "pop")
            return Suspect("unlike_children", op.node, (), text, evident=True, clips=names)
        names = tuple(clip.node for clip in self._clips[:1])
        for op in self._ops:
            if isinstance(op, InertiaOp) or self._raw(op, "takes"):
                text = "it smooths over a jump between poses that differ too much"
                return Suspect("poor_match", op.node, (), text, evident=True, clips=names)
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
