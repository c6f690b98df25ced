"""Controls for a graph that has none, from the names and types of its variables and its states."""

from collections import Counter
from typing import Any

from graph_core.api.graph import Graph
from graph_core.document.controls import MOVES
from graph_core.document.document import Json, value_at

_PRESSES = (
    ["mouse_left", "j", "pad_x"],
    ["e", "pad_y"],
    ["space", "pad_a"],
    ["q", "pad_b"],
    ["r", "pad_right_bumper"],
    ["f", "pad_left_bumper"],
    *([key] for key in "tgyhu"),
)
_SWITCHES = (["c", "pad_dpad_down"], ["v", "pad_dpad_up"], ["x", "pad_dpad_left"], ["z", "pad_dpad_right"], ["b"])
_STATE_KEYS = "1234567890"


def state_names(graph: Graph) -> list[str]:
    """As `play` takes them. Where it can be, a name is bare, so that it outlasts changes to its machine's address."""
    machines = [machine for machine in graph._compilation().program.machines.values() if machine.public]
    counts = Counter(state for machine in machines for state in machine.states)
    return [state if counts[state] == 1 else f"{each.node}/{state}" for each in machines for state in each.states]


def proposed_controls(graph: Graph) -> list[Json]:
    variables = graph._document.section("variables")

    def named(kind: str) -> list[Any]:
        return [
            name
            for name, raw in variables.items()
            if value_at(raw, ("type",)) == kind and not value_at(raw, ("constant",))
        ]

    controls: list[Json] = [
        {"inputs": [move], "var": name} for name in named("float") if (move := f"move_{name.lower()}") in MOVES
    ]
    controls += [{"inputs": keys, "var": name} for keys, name in zip(_PRESSES, named("trigger"), strict=False)]
    controls += [
        {"inputs": keys, "var": name, "mode": "toggle"} for keys, name in zip(_SWITCHES, named("bool"), strict=False)
    ]
    controls += [{"inputs": [key], "state": name} for key, name in zip(_STATE_KEYS, state_names(graph), strict=False)]
    return controls
