"""A graph's `controls`: which keys, buttons and sticks drive it in the editor's play mode."""

import string
from collections.abc import Callable, Iterator

from graph_core.document.conversion import convert
from graph_core.document.document import CONTROLS, Document, value_at
from graph_core.document.entries import Control, VariableType
from graph_core.document.problems import FieldError
from graph_core.errors import unknown

MOST_CONTROLS = 500

# What the player's wish to go somewhere asks of the character, and in which unit.
MOVES = {"move_speed": "m/s", "move_turn": "°/s", "move_strafe": "m/s", "move_direction": "°"}
POINTER = "pointer"
AXES = ("pad_left_x", "pad_left_y", "pad_right_x", "pad_right_y")
TRIGGERS = ("pad_left_trigger", "pad_right_trigger")
PAD_BUTTONS = tuple(
    f"pad_{name}"
    for name in (
        *("a", "b", "x", "y", "left_bumper", "right_bumper", "back", "start"),
        *("left_thumb", "right_thumb", "dpad_up", "dpad_right", "dpad_down", "dpad_left"),
    )
)
MOUSE_BUTTONS = ("mouse_left", "mouse_middle", "mouse_right")
KEYS = (*string.ascii_lowercase, *string.digits, "space", "tab", "enter", "shift", "up", "down", "left", "right")
INPUTS = (*MOVES, POINTER, *MOUSE_BUTTONS, *PAD_BUTTONS, *TRIGGERS, *AXES, *KEYS)


def read_controls(document: Document) -> tuple[dict[int, Control], list[FieldError]]:
    """The sound ones, by their place in the list, and what is wrong with the rest."""
    listed = document.at((CONTROLS,))
    if listed is None:
        return {}, []
    if not isinstance(listed, list):
        return {}, [FieldError(CONTROLS, "expected a list, in square brackets")]
    if len(listed) > MOST_CONTROLS:
        return {}, [FieldError(CONTROLS, f"there are {len(listed)}, over the limit of {MOST_CONTROLS}")]
    sound, faults = {}, []
    for index, raw in enumerate(listed):
        control, found = convert(Control, raw)
        found += _faults(document, control) if control else []
        faults += [FieldError((CONTROLS, index, *fault.field), fault.cause) for fault in found]
        if control and not found:
            sound[index] = control
    return sound, faults


def rewrite_targets(document: Document, key: str, rewrite: Callable[[str], str | None]) -> Document:
    """Follow a change to what controls name under "var" or "state". One whose target is gone goes too."""
    listed = document.at((CONTROLS,))
    if not isinstance(listed, list):
        return document
    kept = []
    for raw in listed:
        if not isinstance(name := value_at(raw, (key,)), str):
            kept.append(raw)
        elif (new_name := rewrite(name)) is not None:
            kept.append(raw | {key: new_name})
    return document if kept == listed else document.setting((CONTROLS,), kept)


def _faults(document: Document, control: Control) -> Iterator[FieldError]:
    inputs, variables = control.input_names, document.section("variables")
    yield from (FieldError("inputs", unknown("input", name, INPUTS)) for name in inputs if name not in INPUTS)
    if not inputs:
        yield FieldError("inputs", 'it needs at least one, such as "space" or "pad_a"')
    if (control.var is None) == (control.state is None):
        yield FieldError((), 'it needs exactly one of "var" and "state"')
        return
    if control.var is not None and control.var not in variables:
        yield FieldError("var", unknown("variable", control.var, variables))
        return
    declared = variables[control.var] if control.var is not None else None
    kind = value_at(declared, ("type",))
    if value_at(declared, ("constant",)):
        yield FieldError("var", f'"{control.var}" is a constant')
    for name in inputs:
        if (name in MOVES or name == POINTER) and len(inputs) > 1:
            yield FieldError("inputs", f'"{name}" must be the only input of its control')
        elif name in MOVES and kind != VariableType.FLOAT:
            yield FieldError("inputs", f'"{name}" can only drive a float variable')
        elif name == POINTER and kind != VariableType.VECTOR:
            yield FieldError("inputs", f'"{name}" can only drive a vector variable')
    if inputs != (POINTER,) and kind == VariableType.VECTOR and not isinstance(control.value, tuple):
        yield FieldError("value", f'"{control.var}" is a vector, so it needs a value such as [0, 1, 0]')
    elif isinstance(control.value, tuple) and (kind != VariableType.VECTOR or inputs == (POINTER,)):
        yield FieldError("value", "expected a number, true or false")
