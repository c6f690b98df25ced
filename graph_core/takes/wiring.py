"""The chosen examples as a graph's JSON."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from graph_core.document.document import BUILTIN, Document
from graph_core.document.edits import free_name
from graph_core.takes.choosing import Choice
from graph_core.takes.examples import TIME_DIGITS, Example, Player
from graph_core.takes.filling import HURRIED, TURN, Space
from graph_core.takes.gathering import Source
from graph_core.takes.layout import lay_out

Json = dict[str, Any]

_HALF_LIFE = 0.12  # seconds, in which the blend takes up half of a variable's jump
_CHANGE_OF_GAIT = 0.2  # likewise, where that jump is an animal's from one gait to the next
_FADE, _SLOW_FADE = 0.25, 0.5  # seconds
_WALKING = 2.0  # leg lengths a second, at most
_CROSSING = 0.5  # seconds that a glide takes, at the least, from one gait's speed to the next
_TURN_RATE = 240  # degrees a second, each second
# Leg lengths: the least speed that is a move, and how much speed changes in a second.
_CREEP = 0.02
_ACCELERATION = 2.0
_GENTLE_TURN = 20  # degrees a second, up to which a straight start is played
_BRIDGED = 0.75  # of a start's or a stop's pace: the least speed for which it is played


def wire(choice: Choice, filled: Space, player: Player, folder: Path) -> tuple[Document, list[Example]]:
    """Also gives every example that it plays, under its node's id."""
    wiring = _Wiring(player, folder)
    space = [wiring.add_clip(each) for each in sorted(filled.examples, key=_in_order)]
    idle = wiring.add_clip(choice.idle).name if choice.idle else wiring.add_stand(choice.forward[0])
    starts, stops = ([wiring.add_clip(each) for each in kind] for kind in (choice.starts, choice.stops))
    nodes = wiring.nodes
    tempo = _tempo(filled.bands) if filled.bands else ""
    eased = partial(_eased, _CHANGE_OF_GAIT if tempo else _HALF_LIFE)
    for variable in ("speed", "turn", "strafe"):
        nodes[f"eased_{variable}"] = eased({"expr": f"{variable} / ({tempo})"} if tempo else {"var": variable})
    nodes["gait"] = {
        "type": "blend_3d",
        **{axis: _node(f"eased_{name}") for axis, name in zip("xyz", ("speed", "turn", "strafe"), strict=True)},
        "points": [{"at": _place(each), "pose": _node(each.name)} for each in space],
        "sync": "markers",
        "x_measure": "forward",
        "y_measure": "turn",
        "z_measure": "sideways",
    }
    if tempo:
        nodes["eased_tempo"] = eased({"expr": tempo})
        nodes["tempo"] = {"type": "time_scale", "pose": _node("gait"), "scale": _node("eased_tempo")}
    transitions = list(wiring.transitions(starts, stops))
    states = [{"name": "move", "pose": _node("tempo" if tempo else "gait")}, {"name": "stand", "pose": _node(idle)}]
    nodes["body"] = {"type": "state_machine", "states": states, "transitions": transitions}
    if player.has_knees:
        nodes["feet"] = {"type": "foot_ik", "pose": _node("body")}
    output = list(nodes)[-1]
    usual = next((each for each in choice.forward if each.name == "walk"), choice.forward[0])
    data = wiring.document.data | {
        "assets": wiring.assets,
        "character": wiring.character,
        "variables": _variables(space, usual, player.size),
        "nodes": nodes,
        "output": _node(output),
        "layout": lay_out(nodes, output),
    }
    return Document(data, folder), wiring.played


def _node(name: str) -> Json:
    return {"node": name}


def _eased(half_life: float, value: Json) -> Json:
    return {"type": "spring", "value": value, "half_life": half_life}


def _tempo(bands: Sequence[tuple[Example, Example]]) -> str:
    """An expression for how fast the gait for `speed` must play to go at it."""
    (walk, _), *_ = spans = [(_place(slow)[0], _place(fast)[0]) for slow, fast in bands]
    nearest = [f"clamp(speed, {low}, {high})" if low < high else f"{low}" for low, high in spans]
    slower = "".join(
        f"{at} if speed < {HURRIED * high:.3g} else " for at, (_, high) in zip(nearest[:-1], spans, strict=False)
    )
    return f"max(speed, {walk}) / ({slower}{nearest[-1]})"


def _place(example: Example) -> list[float]:
    """Speed is rounded toward 0. A ring that was a hair faster than its gait would hide that gait inside the hull."""
    forward, sideways, turn = example.rates
    return [math.trunc(round(1000 * forward, 6)) / 1000 + 0.0, round(turn, 1) + 0.0, round(sideways, 3) + 0.0]


def _in_order(example: Example) -> tuple[int, float, float]:
    """Straight gaits, turns, then side steps; each from backward to fast, and left before right."""
    family = 1 if abs(example.rates.turn) > 1 else 2 if abs(example.rates.sideways) > 0.01 else 0
    side = example.rates.turn if family == 1 else example.rates.sideways
    return family, -math.copysign(1, side) if family else 0, example.rates.forward


def _variables(space: list[Example], walk: Example, size: float) -> Json:
    speeds, turns, strafes = zip(*map(_place, space), strict=True)
    # A turning take drifts a little, but strafing is what the straight ones can do.
    strafes = tuple(strafe for strafe, turn in zip(strafes, turns, strict=True) if not turn) or strafes

    def variable(values: tuple[float, ...], default: float, rate: float) -> Json:
        low, high = min(*values, 0), max(*values, 0)
        return {"type": "float", "default": default, "min": low, "max": high, "rate": rate}

    gaits = sorted(speed for speed, turn, strafe in map(_place, space) if speed >= 0 and not turn and not strafe)
    crossings = [(fast - slow) / _CROSSING for slow, fast in pairwise(gaits) if fast > slow]
    rate = float(f"{min([_ACCELERATION * size, *crossings]):.1g}")
    return {
        "speed": variable(speeds, _place(walk)[0], rate),
        "turn": variable(tuple(min(max(turn, -TURN), TURN) for turn in turns), 0, _TURN_RATE),
        "strafe": variable(strafes, 0, rate / 2),
    }


class _Wiring:
    def __init__(self, player: Player, folder: Path) -> None:
        self.document, self._size = Document.empty(folder), player.size
        self.assets: Json = {}
        self.nodes: Json = {}
        self.played: list[Example] = []
        self._names: dict[object, str] = {}
        self.character = self._asset(player.source)

    def _asset(self, source: Source) -> str:
        key = self.document.relative(source.file), source.scale, source.up
        if key not in self._names:
            self._names[key] = free_name(Path(source.file.removeprefix(BUILTIN)).stem.strip() or "take", self.assets)
            entry = dict(zip(("file", "scale", "up"), key, strict=True))
            self.assets[self._names[key]] = {field: value for field, value in entry.items() if value is not None}
        return self._names[key]

    def _cut(self, example: Example, start: float, end: float) -> Json:
        take = example.take
        node: Json = {"type": "clip", "asset": self._asset(take.source)}
        if len(take.source.asset.clips) > 1:
            node["clip"] = take.clip.name
        return node | {"start": round(start, TIME_DIGITS), "end": round(end, TIME_DIGITS)}

    def add_clip(self, example: Example) -> Example:
        example = example.named(free_name(example.name, self.nodes))
        stretch = example.stretch
        node = self._cut(example, stretch.start, stretch.end)
        if not stretch.loop:
            node["loop"] = False
        elif not stretch.markers:
            node["sync"] = False
        else:
            node["markers"] = [{"name": name, "time": round(time, TIME_DIGITS)} for name, time in example.markers]
        if example.warped:
            # A clip node's mirror comes after its warp.
            forward, turn, sideways = _place(example.mirrored() if example.mirror else example)
            node |= {"warp_velocity": [sideways, 0, forward], "warp_turn": turn}
        if example.lift:
            node["warp_lift"] = example.lift
        if example.mirror:
            node["mirror"] = True
        self.nodes[example.name] = node
        self.played.append(example)
        return example

    def add_stand(self, walk: Example) -> str:
        """With no idle, the mean of the walk's two steps stands with its feet together."""
        for marker in walk.stretch.markers[:2]:
            self.nodes[f"at_{marker.name}"] = self._cut(walk, marker.time, marker.time)
        a, b = (_node(f"at_{marker.name}") for marker in walk.stretch.markers[:2])
        self.nodes["idle"] = {"type": "blend", "a": a, "b": b}
        return "idle"

    def transitions(self, starts: list[Example], stops: list[Example]) -> Iterator[Json]:
        """A start or a stop is for a variable that jumps. One that glides is followed by the gait itself."""
        creep = f"{_CREEP * self._size:.1g}"
        moves = f"abs(speed) + abs(strafe) > {creep} or abs(turn) > 1"
        for start in reversed(starts):
            when = f"speed > {self._least(start)} and abs(strafe) < speed / 4 and abs(turn) < {_GENTLE_TURN}"
            yield {"from": "stand", "to": "move", "when": {"expr": when}, "duration": _FADE, "clip": _node(start.name)}
        yield {"from": "stand", "to": "move", "when": {"expr": moves}, "duration": _FADE}
        for stop in reversed(stops):
            self.nodes[name := f"needs_{stop.name}"] = {
                "type": "expression",
                "expr": f"was > {self._least(stop)} and not ({moves})",
                "inputs": [{"name": "was", "value": _node("eased_speed")}],
            }
            # It may come on the other foot, and a walk's legs take longer than a run's to change places.
            fade = _FADE if stop.stretch.pace > _WALKING else _SLOW_FADE
            yield {"from": "move", "to": "stand", "when": _node(name), "duration": fade, "clip": _node(stop.name)}
        yield {"from": "move", "to": "stand", "when": {"expr": f"not ({moves})"}, "duration": 2 * _FADE}

    def _least(self, bridge: Example) -> str:
        return f"{_BRIDGED * bridge.stretch.pace * self._size:.2g}"
