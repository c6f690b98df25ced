import enum
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.conversion import LARGEST_NUMBER
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Pose, Record, Value, Weight
from graph_core.document.problems import FieldError
from graph_core.runtime.kit.call import Call, clamp, curve, number, set_curve, view
from graph_core.runtime.records import InProgram


class Mode(enum.StrEnum):
    OVERRIDE = "override"
    ADDITIVE = "additive"


class Curve(Record, frozen=True, kw_only=True):
    name: Annotated[str, Help("A morph target's, such as the mannequin's blush or tears, or any other")]
    value: Value = 0.0


class Curves(StageNode, tag="curves", frozen=True, kw_only=True):
    """Write named curves into the pose: the weights of morph targets, or values for a program's own shaders."""

    family: ClassVar[str] = "Face"

    pose: Pose
    curves: Annotated[tuple[Curve, ...], Help("Each is reported in the character's curves")] = ()
    mode: Annotated[Mode, Help("Replace what the pose has, or add to it")] = Mode.OVERRIDE
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        names: dict[str, None] = {}
        for index, each in enumerate(self.curves):
            if each.name in names or not each.name:
                cause = f'"{each.name}" is written twice' if each.name else "a curve needs a name"
                raise FieldError(("curves", index, "name"), cause)
            names[each.name] = None
        return program.stage(
            self.pose,
            self.weight,
            pose=_write,
            blended=False,
            inputs=[program.values(each.value) for each in self.curves],
            settings=_Settings(len(names), self.mode is Mode.OVERRIDE),
            curves=list(names),
        )


class _Settings(InProgram):
    count: int
    replaces: int


_settings_at = view(_Settings)


def _write(s: Call) -> None:
    settings, weight = _settings_at(s, s.stage.settings), s.visit.amount
    for place in range(settings.count):
        value = clamp(number(s, place), -LARGEST_NUMBER, LARGEST_NUMBER)
        set_curve(s, place, curve(s, place) * (1 - weight * settings.replaces) + value * weight)
