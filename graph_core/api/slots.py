"""Handing a clip to a slot, which recompiles the graph with that clip as one more of the slot's states."""

import uuid
from typing import Any

import numpy as np

from graph_core.compiler.compilation import Compilation, compile_document
from graph_core.compiler.handed import Handed
from graph_core.errors import KinetreeError, listing, unknown
from graph_core.motion.clip import Clip
from graph_core.motion.prepared import Cut
from graph_core.runtime import routes
from graph_core.runtime.controls import numbers
from graph_core.runtime.program import column
from graph_core.runtime.records import MachineState
from graph_core.runtime.simulation import Simulation

_SPARE_CLIPS = 16  # that a slot keeps after they have played, since handing one over again then costs nothing


def request(clip: Any, start: Any, end: Any, loop: Any, speed: Any, fade: Any) -> Handed:
    """The arguments of `play_clip`, checked."""
    if not isinstance(clip, Clip):
        raise KinetreeError(f"a slot plays a clip from read_asset or make_clip, not {clip!r:.80}")
    cut = Cut(_number("start", start), clip.duration if end is None else _number("end", end), bool(loop))
    seconds = None if fade is None else _number("fade", fade)
    if seconds is not None and seconds < 0:
        raise KinetreeError(f"a fade can't last {seconds:g} seconds")
    return Handed(clip, cut, _number("speed", speed), seconds)


def find_slot(compilation: Compilation, slot: str | None) -> str:
    """With no name, a graph's own slot is meant rather than those in its sub-graphs."""
    slots = compilation.slots if slot is not None else routes.shallowest(compilation.slots)
    if slot is None and len(slots) != 1:
        raise KinetreeError(f"name one of the slots {listing(slots)}" if slots else "the graph has no slot node")
    if slot is not None and slot not in slots:
        raise KinetreeError(unknown("slot", slot, slots))
    return slot or slots[0]


def hand_over(old: Compilation, simulation: Simulation, slot: str, wanted: Handed) -> tuple[Compilation, str]:
    """A compilation in which the slot has the clip, and the state that plays it."""
    handed = old.handed.get(slot, ())
    for each in handed:
        if each._replace(state="") == wanted:
            return old, each.state
    old.sources.prepare(wanted.clip, wanted.cut, old.program.character)  # raises for one that doesn't fit
    machine = old.program.machines[slot]
    state = column(simulation.rows, machine.state, MachineState)
    live = {machine.slots[n] for field in ("state", "fading", "goal") for n in np.unique(state[field]) if n >= 0}
    kept = [each for each in handed if each.state in live or each in handed[-_SPARE_CLIPS:]]
    new = wanted._replace(state=uuid.uuid4().hex)
    clips = {**old.handed, slot: [*kept, new]}
    return compile_document(old.document, old.name, old.sources, clips, old, bool(old.in_scene)), new.state


def _number(what: str, value: Any) -> float:
    return float(numbers(what, value, 1)[0, 0])
