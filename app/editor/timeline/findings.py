"""What the analysis of a clip node comes to, as changes to the graph. Nothing here touches a widget."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from app.editor.clips import TIME_DIGITS
from app.editor.timeline.reading import Reading
from graph_core.compiler.sources import Sources
from graph_core.document.conversion import is_number
from graph_core.document.document import Document, join_address, split_address, value_at
from graph_core.document.problems import FieldPath
from graph_core.errors import KinetreeError, counted, listing
from graph_core.motion.analysis.takes import Rates, cycle_landings, landings_of, rates_of
from graph_core.motion.analysis.verdict import Kind, analyse
from graph_core.motion.arrays import Flags
from graph_core.motion.clip import Moment
from graph_core.motion.contacts import find_contacts
from graph_core.motion.prepared import Cut, PreparedClip
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.soles import stance_of

# The field of each axis of a blend space, and that of its measure.
_AXES = {
    "blend_1d": [("value", "measure")],
    "blend_2d": [(axis, f"{axis}_measure") for axis in "xy"],
    "blend_3d": [(axis, f"{axis}_measure") for axis in "xyz"],
}
_ASKS_FOR = {"speed": "forward", "strafe": "sideways", "turn": "turn"}
_LONGEST_CYCLE = 2.0  # strides; a loop of more has a marker at every landing


class Subject(NamedTuple):
    document: Document
    address: str
    reading: Reading

    @property
    def raw(self) -> dict[str, Any]:
        return self.document.section(*self.document.entry_path("nodes", self.address))

    def cut(self) -> PreparedClip:
        """On the character, before any mirror or warp."""
        (clip, owner, character, _), (_, start, end) = self.reading.source, self.reading.excerpt
        return Sources().prepare(clip, Cut(start, end, self.reading.loops), character, owner)

    def feet(self) -> dict[str, Flags]:
        """By each foot's name, whether it is down in each frame of the cut."""
        rig = rig_of(self.reading.source.character)
        if not (found := find_contacts(self.cut(), rig.skeleton, stance_of(rig))):
            raise KinetreeError("no legs were found in the character's skeleton")
        return {foot: contacts.down for foot, contacts in found.items()}

    def time(self, frame: int, frames: int) -> float:
        _, start, end = self.reading.excerpt
        return round(start + (end - start) * int(frame) / (frames - 1), TIME_DIGITS)

    def changed(self, told: str, **fields: Any) -> "Finding":
        return Finding(told, {(self.address, (field,)): value for field, value in fields.items()})


class Finding(NamedTuple):
    told: str
    changes: dict[tuple[str, FieldPath], Any]  # by node and field; None leaves a field out


Finder = Callable[[Subject], Finding]


def kind(subject: Subject) -> Finding:
    """Only an idle and what repeats a stride loop, and an idle keeps its own clock."""
    found = analyse(*subject.reading.source[:2])
    if found.kind is Kind.OTHER:
        return subject.changed(f"It is no idle, gait, turn, start or stop: {found.remark}.")
    loops = bool(found.best and found.best.loop) and (found.kind is not Kind.TURN or found.turn is not None)
    told = f"It is {'an' if found.kind is Kind.IDLE else 'a'} {found.kind}" + f" ({found.remark})" * bool(found.remark)
    if found.kind is Kind.IDLE:
        return subject.changed(f"{told}, so it loops on a clock of its own.", loop=None, sync=False)
    return subject.changed(f"{told}, so it {'loops' if loops else 'plays once'}.", loop=None if loops else False)


def best_cycle(subject: Subject) -> Finding:
    found = analyse(*subject.reading.source[:2])
    if (best := found.best) is None:
        cause = f" ({found.remark})" * bool(found.remark)
        raise KinetreeError(f'"{subject.address}" has no cycle, stand, start or stop{cause}; trim it by hand')
    what = "cycle" if best.markers else "still stretch" if best.loop else found.kind
    return subject.changed(
        f"Cut its {what}, from {best.start:.2f} to {best.end:.2f} s.",
        start=round(best.start, TIME_DIGITS),
        end=round(best.end, TIME_DIGITS),
        loop=None if best.loop else False,
        markers=_markers(best.markers) or None,
    )


def contacts(subject: Subject) -> Finding:
    """As event windows, which take the place of any of the same names."""
    feet = subject.feet()
    windows: list[dict[str, Any]] = [
        {"name": foot, "time": subject.time(first, len(down)), "end": subject.time(after - 1, len(down))}
        for foot, down in feet.items()
        for first, after in np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2)
    ]
    if not windows:
        raise KinetreeError(f'no foot of "{subject.address}" is ever low and still within the cut')
    others = [each for each in subject.reading.lists["events"] if value_at(each, ("name",)) not in list(feet)]
    told = f"The events {listing(feet)} now last while those feet are down."
    return subject.changed(told, events=[*others, *sorted(windows, key=lambda each: each["time"])])


def footfalls(subject: Subject) -> Finding:
    """They take the place of any markers of the same names."""
    feet, start = dict(list(subject.feet().items())[:2]), subject.reading.excerpt.start
    frames = len(next(iter(feet.values())))
    found = [Moment(name, subject.time(frame, frames)) for frame, name in landings_of(feet)]
    if subject.reading.loops and len(found) < 2 * _LONGEST_CYCLE:
        landings = cycle_landings(subject.cut(), rig_of(subject.reading.source.character))
        found = [Moment(name, start + time) for name, time in landings] or found
    if not found:
        raise KinetreeError(f'no foot of "{subject.address}" lands within the cut')
    names = [name for name, _ in found]
    others = [each for each in subject.reading.lists["markers"] if value_at(each, ("name",)) not in names]
    return subject.changed(f"Marked {counted(len(found), 'footfall')}.", markers=others + _markers(found))


def seam(subject: Subject) -> Finding:
    if subject.reading.loops and subject.raw.get("close_seam") is not False:
        return subject.changed("The seam is open: it jumps back as captured.", close_seam=False)
    return subject.changed("It loops, and its end is eased onto its start.", loop=None, close_seam=None)


def speeds(subject: Subject) -> Finding:
    """Its points in blend spaces go to those speeds, along each axis that is a speed."""
    rates = _as_played(subject)
    forward, sideways, turn = (round(rate, digits) + 0.0 for rate, digits in zip(rates, (2, 2, 1), strict=True))
    changes = dict(_placed(subject, Rates(forward, sideways, turn)))
    told = f"Forward {forward:.2f} m/s, sideways {sideways:.2f} m/s, turning {turn:.0f}°/s."
    blends = listing(dict.fromkeys(node for node, _ in changes))
    return Finding(told + f" It stands there in {blends}." * bool(changes), changes)


def _markers(moments: Iterable[Moment]) -> list[dict[str, Any]]:
    return [{"name": name, "time": round(time, TIME_DIGITS)} for name, time in moments]


def _as_played(subject: Subject) -> Rates:
    """With the node's own warp, velocity, mirror and speed."""
    raw, (forward, sideways, turn) = subject.raw, rates_of(subject.cut())
    if subject.reading.source.mirror:
        sideways, turn = -sideways, -turn
    for field in ("velocity", "warp_velocity"):
        if is_number(x := value_at(raw, (field, 0))) and is_number(z := value_at(raw, (field, 2))):
            sideways, forward = x, z
    turn = raw["warp_turn"] if is_number(raw.get("warp_turn")) else turn
    pace = raw["speed"] if is_number(raw.get("speed")) else 1
    return Rates(pace * forward, pace * sideways, pace * turn)


def _placed(subject: Subject, rates: Rates) -> Iterator[tuple[tuple[str, FieldPath], Any]]:
    document, (scope, clip) = subject.document, split_address(subject.address)
    for node, raw in document.section(*document.body_path(scope), "nodes").items():
        axes, points = _AXES.get(str(value_at(raw, ("type",))), []), value_at(raw, ("points",))
        for number, point in enumerate(points if axes and isinstance(points, list) else []):
            if value_at(point, ("pose", "node")) != clip:
                continue
            for index, (axis, measure) in enumerate(axes):
                named = _ASKS_FOR.get(str(value_at(raw, (axis, "var"))))
                if rate := raw[measure] if raw.get(measure) in Rates._fields else named:
                    path = ("points", number, "at", index)[: 3 if len(axes) == 1 else 4]
                    yield (join_address(scope, node), path), getattr(rates, rate)
