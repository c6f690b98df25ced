"""Turning what the player holds into a character's variables and states. It knows nothing of Qt."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from graph_core.api.character import Character
from graph_core.document.controls import MOVES, POINTER
from graph_core.document.document import Document, value_at
from graph_core.document.entries import Control, ControlMode
from graph_core.motion.arrays import Floats
from graph_core.runtime.program import VariableInfo
from graph_core.runtime.records import VariableKind

Held = Mapping[str, float]  # by input: 1 for a key that is down, 0 to 1 for a trigger, -1 to 1 for a stick

_WALK, _RUN = 1.3, 5.0  # m/s, where neither the control nor the variable says
_QUICKEST_TURN = 180.0  # degrees a second, for a variable with no bounds
_TURN_GAIN = 4.0  # degrees a second, for each degree that is left to turn
_AIMED = 0.5  # degrees
_NEARLY_AIMED = 10.0
_STANDING = 0.05  # m/s
_PRESSED = 0.5


def push_of(held: Held) -> tuple[float, float]:
    """How hard the player pushes, 0 to 1, and which way: in degrees to the left of the camera's forward."""

    def down(*names: str) -> float:
        return max(held.get(name, 0.0) for name in names)

    left = down("a", "left") - down("d", "right") - down("pad_left_x")
    ahead = down("w", "up") - down("s", "down") + down("pad_left_y")
    return min(math.hypot(left, ahead), 1.0), math.degrees(math.atan2(left, ahead))


class Driver:
    """A variable is written only when the player asks for something new, so states and sliders can set it too."""

    def __init__(self, character: Character, document: Document, controls: Sequence[Control]) -> None:
        self.character, self._document = character, document
        self._variables = character._simulation.program.variables
        running = [each for each in controls if each.var is None or each.var in self._variables]
        self._moves = {each.input_names[0]: each for each in running if each.input_names[0] in MOVES}
        self._pointed = [each for each in running if each.input_names == (POINTER,)]
        self._buttons = [each for each in running if each.input_names[0] not in (*MOVES, POINTER)]
        self._amounts = [0.0] * len(self._buttons)
        self._toggled: dict[str, int] = {}  # by variable, the control that is on
        self._asked: dict[str, float] = {}
        self._gliding: set[str] = set()

    def fits(self, character: Character) -> bool:
        """False for another character, and once an edit has reached this one."""
        return character is self.character and character._simulation.program.variables is self._variables

    def uses(self, name: str) -> bool:
        return any(name in control.input_names for control in self._buttons)

    def press(self, held: Held) -> None:
        """Call this at every change of `held`, so that a tap between two frames counts."""
        for index, control in enumerate(self._buttons):
            amount = max((held.get(name, 0.0) for name in control.input_names), key=abs)
            before, self._amounts[index] = self._amounts[index], amount
            if amount != before:
                self._obey(index, control, abs(before) < _PRESSED <= abs(amount))

    def point(self, ground_point: Floats) -> None:
        """(3,) world space, metres."""
        for control in self._pointed:
            self.character.set(control.var or "", ground_point + np.array([0, control.value or 0, 0]))

    def steer(self, held: Held, forward: float, dt: float) -> None:
        """`forward` is the heading, in degrees, along which the camera looks."""
        moves, (push, way) = self._moves, push_of(held)
        facing_ahead = max(held.get("mouse_right", 0.0), held.get("pad_left_trigger", 0.0)) >= _PRESSED
        heading = self.character.heading
        bearing = _wrapped(forward + way - heading)
        pace = push * self._pace(max(held.get("shift", 0.0), held.get("pad_right_trigger", 0.0)))
        turns = "move_turn" in moves
        ahead, aside = pace * math.cos(math.radians(bearing)), pace * math.sin(math.radians(bearing))
        if "move_direction" in moves:
            if push:
                self._ask("move_direction", bearing)
            self._ask("move_speed", pace)
        elif "move_strafe" in moves and (facing_ahead or not turns):
            self._ask("move_speed", ahead)
            # It turns first and then sidesteps, as few trees have clips that do both.
            self._ask("move_strafe", aside * (not turns or abs(_wrapped(forward - heading)) < _NEARLY_AIMED))
        else:
            # It slows for a sharp turn, or it would run a wide arc the wrong way.
            self._ask("move_speed", (pace + ahead) / 2 if turns else pace)
            self._ask("move_strafe", 0.0)
        if turns:
            self._ask("move_turn", self._turn(_wrapped(forward - heading) if facing_ahead else bearing * bool(push)))
        for move in list(self._gliding):
            self._glide(move, dt)

    def let_go(self) -> None:
        self.press({})
        for move, control in self._moves.items():
            if move != "move_direction":
                self.character.go_to(control.var or "", 0.0)

    def _variable(self, move: str) -> VariableInfo:
        return self._variables[self._moves[move].var or ""]

    def _bound(self, name: str, otherwise: float) -> float:
        declared = self._document.at(("variables", name, "max"))
        return otherwise if declared is None else self._variables[name].high[0]

    def _pace(self, hurry: float) -> float:
        control = self._moves.get("move_speed")
        if control is None:
            return _WALK
        top = self._bound(control.var or "", _RUN)
        usual = min(_WALK, top) if control.value is None else float(np.asarray(control.value))
        return usual + hurry * ((max(top, usual) if control.fast is None else control.fast) - usual)

    def _turn(self, error: float) -> float:
        control = self._moves["move_turn"]
        most = self._bound(control.var or "", _QUICKEST_TURN) if control.value is None else float(np.abs(control.value))
        # No faster than it can stop from at the variable's rate, with half of that to spare.
        stoppable = math.sqrt(abs(self._variable("move_turn").rate * error))
        return math.copysign(min(most, stoppable, _TURN_GAIN * abs(error)), error) if abs(error) > _AIMED else 0.0

    def _ask(self, move: str, value: float) -> None:
        if move in self._moves:
            variable = self._variable(move)
            value = min(max(round(value, 2), variable.low[0]), variable.high[0])
            if value != self._asked.get(move):
                self._asked[move] = value
                self._gliding.add(move)

    def _glide(self, move: str, dt: float) -> None:
        """Not by `go_to`, which would send `arrived` on every frame, and take a direction the long way round."""
        variable, goal = self._variable(move), self._asked[move]
        now, reach = self.character.get(variable.name), abs(variable.rate) * dt
        is_circle = move == "move_direction" and variable.low[0] <= -180 and variable.high[0] >= 180
        left = _wrapped(goal - now) if is_circle else goal - now
        sets_off = move == "move_direction" and float(np.hypot(*self.character.velocity[::2])) < _STANDING
        if abs(left) <= reach or sets_off or not variable.rate:
            self._gliding.discard(move)
        else:
            goal = now + math.copysign(reach, left)
        self.character.set(variable.name, float(_wrapped(goal) if is_circle else goal))

    def _obey(self, index: int, control: Control, pressed: bool) -> None:
        if control.var is None:
            if pressed:
                self.character.play(control.state or "")
            return
        name, kind = control.var, self._variables[control.var].kind
        if kind is VariableKind.TRIGGER or control.mode is ControlMode.SET:
            if pressed:
                self.character.set(name, True if kind is VariableKind.TRIGGER else self._full(control))
            return
        if control.mode is ControlMode.TOGGLE:
            if not pressed:
                return
            if self._toggled.pop(name, None) != index:
                self._toggled[name] = index
        self._settle(name)

    def _settle(self, name: str) -> None:
        """Take a variable to its default, or to the value of its toggle, and from there as far as its holds push."""
        rest = self._full(self._buttons[self._toggled[name]]) if name in self._toggled else self._rest(name)
        holds = [
            (amount, self._full(control))
            for control, amount in zip(self._buttons, self._amounts, strict=True)
            if control.var == name and control.mode is ControlMode.HOLD
        ]
        if self._variables[name].kind is VariableKind.BOOL:
            self.character.set(name, bool(next((full for amount, full in holds if abs(amount) >= _PRESSED), rest)))
            return
        start = np.asarray(rest, float)
        goal = start + sum(amount * (np.asarray(full, float) - start) for amount, full in holds)
        give = self.character.set if self._variables[name].kind is VariableKind.PHASE else self.character.go_to
        give(name, goal.tolist())

    def _rest(self, name: str) -> Any:
        return value_at(self._document.section("variables", name), ("default",)) or 0.0

    def _full(self, control: Control) -> Any:
        name = control.var or ""
        if control.value is not None:
            return control.value
        return not self._rest(name) if self._variables[name].kind is VariableKind.BOOL else self._bound(name, 1.0)


def _wrapped(degrees: float) -> float:
    return 180 - (180 - degrees) % 360
