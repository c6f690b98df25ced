"""Hearing the verbs that one row of a character or a crowd is given, as inputs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from graph_core.api.cast import Cast
from graph_core.motion.arrays import Floats, Indices
from graph_core.replay import inputs
from graph_core.replay.inputs import Input, Value, question_name
from graph_core.runtime.controls import LARGEST
from graph_core.runtime.simulation import Event


class Ear:
    """Passes each input to `hear`, after it has taken effect, with the events that came of it."""

    def __init__(self, cast: Cast, row: int, hear: Callable[[Input, Sequence[Event]], None]) -> None:
        self.cast, self.row, self._hear = cast, row, hear
        self._answers: dict[str, list[float]] = {}
        cast._listeners += (self,)

    def close(self) -> None:
        self.cast._listeners = tuple(each for each in self.cast._listeners if each is not self)

    def __call__(self, verb: str, chosen: Indices, arguments: tuple[Any, ...]) -> None:
        place = self.row
        if chosen is not self.cast._simulation.everyone:
            if not len(found := np.flatnonzero(chosen == self.row)):
                return
            place = int(found[0])
        if verb == "step":
            self._sense()
            self._hear(inputs.Step(arguments[0]), arguments[1])
        elif verb == "bound":
            for name, values in arguments[0].items():
                self._hear(inputs.Bound(name, _plain(values[place])), ())
        elif verb not in ("mind", "perform"):  # what an agent decides reaches its graph by the other verbs
            self._hear(self._input(verb, place, *arguments), ())

    def _input(self, verb: str, place: int, *given: Any) -> Input:
        """`place` is the row's among those that the verb was for."""
        simulation = self.cast._simulation
        match verb:
            case "set":
                return inputs.Set(given[0], self._value(given[0], given[1], place))
            case "go_to":
                rate = None if given[2] is None else _own(given[2], place, 1)
                return inputs.GoTo(given[0], self._value(given[0], given[1], place), rate)
            case "bind":  # all that it does to the row is to end a glide
                variable = simulation.program.variables[given[0]]
                return inputs.Set(given[0], _plain(simulation.rows[self.row, variable.state :][: len(variable.low)]))
            case "place":
                position, heading = (
                    None if value is None else _own(value, place, width)
                    for value, width in zip(given, (3, 1), strict=True)
                )
                return inputs.Place(position, heading)
            case "override":
                tables: list[Any] = [{name: _plain(each[place]) for name, each in table.items()} for table in given[0]]
                return inputs.Override(*tables)
            case "anchor":
                return inputs.ApplyRootMotion(not simulation.bodies["anchored"][self.row])
            case "use":
                self._answers = {}
                return inputs.Use(inputs.Recipe.of(given[0]))
            case "restore":
                self._answers = {}
                return inputs.Restore.of(self.cast, self.row)
            case "reset":
                self._answers = {}
                return inputs.Reset()
        return _AS_GIVEN[verb](*given)

    def _value(self, name: str, value: Any, place: int) -> Value:
        return _own(value, place, len(self.cast._simulation.program.variables[name].low))

    def _sense(self) -> None:
        """A world writes its answers straight into the row."""
        if questions := getattr(self.cast, "_questions", None):
            row = self.cast._simulation.rows[self.row]
            answers = {question_name(question): row[part].tolist() for question, part in questions}
            if new := {name: answer for name, answer in answers.items() if answer != self._answers.get(name)}:
                self._hear(inputs.Sense(new), ())
            self._answers = answers


_AS_GIVEN: dict[str, Callable[..., Input]] = {
    "play": inputs.Play,
    "play_clip": inputs.PlayClip,
    "stop_clip": inputs.StopClip,
    "ground": inputs.SetGround,
}


def _own(value: Any, place: int, width: int) -> Any:
    """One row's part of a value that is one for all or one each. JSON has no infinity, and a bound clips either."""
    if type(value) is float and abs(value) <= LARGEST:
        return value
    array = np.asarray(value, float)
    return _plain(np.clip(array[place] if array.ndim > (width > 1) else array, -LARGEST, LARGEST))


def _plain(values: Floats) -> Any:
    return values.item() if values.size == 1 else tuple(values.tolist())
