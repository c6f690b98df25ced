"""The same inputs, through another graph."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace

import msgspec

from graph_core.compiler.compilation import Compilation
from graph_core.replay.inputs import Bound, Check, GoTo, Input, Recipe, Restore, Set, Use
from graph_core.replay.timeline import Timeline

# Gives what takes the place of a recorded input.
Revision = Callable[[Input], Iterable[Input]]


def revised(timeline: Timeline, time: float, revise: Revision) -> Timeline:
    """A copy in which every input from the last keyframe before `time` is revised, as is that keyframe's state."""
    keyframe = timeline.keyframe_before(timeline.count_at(time))
    copy = timeline.until(keyframe.count)
    copy.extend(new for given in (keyframe.state, *timeline.inputs[keyframe.count :]) for new in revise(given))
    return copy


def through_graph(compilation: Compilation, renamed: Mapping[str, str] | None = None) -> Revision:
    """A character plays `compilation`, whatever it played before. `renamed` has the new names of variables."""
    recipe, names, known = Recipe.of(compilation), renamed or {}, compilation.program.variables

    def revise(given: Input) -> Iterable[Input]:
        if isinstance(given, Restore):
            handed, variables = given.compilation.handed, given.compilation.program.variables
            use = Use(replace(recipe, handed=handed, _made=None) if handed else recipe)
            kept = [(new, variables[old]) for old, new in names.items() if old in variables and old not in known]
            values = [(new, given.row[variable.state :][: len(variable.low)].squeeze()) for new, variable in kept]
            return given, use, *(Set(name, value.tolist()) for name, value in values)
        return () if isinstance(given, Use | Check) else (renaming(given, names, known),)

    return revise


def renaming(given: Input, renamed: Mapping[str, str], known: Container[str]) -> Input:
    """A variable that is `known` by its old name keeps it, as after an undo."""
    if isinstance(given, Set | GoTo | Bound) and given.name in renamed and given.name not in known:
        return msgspec.structs.replace(given, name=renamed[given.name])
    return given
