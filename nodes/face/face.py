import enum
import math
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document.entries import StageNode
from graph_core.document.fields import Help, Kind, Pose, Range, Record, Value, Weight
from graph_core.document.problems import FieldError
from graph_core.errors import unknown
from graph_core.motion.face.channels import CHANNELS, EMOTIONS, UNITS, VISEMES, sides_of
from graph_core.motion.retarget.roles import SIDES
from graph_core.runtime.kit.call import Call, clamp, curve, number, view
from graph_core.runtime.records import InProgram

from ..gaze.eyes import EYE_PITCH, EYE_YAW, eye_curves
from .showing import Showing, add, begin, own_curve, own_table, show

ActionUnit = enum.StrEnum("ActionUnit", {name: name for name in UNITS})  # type: ignore[misc]
Shape = enum.StrEnum("Shape", {name: name.removeprefix("viseme_") for name in VISEMES})  # type: ignore[misc]
Amount = Annotated[Value, Range(0, 1)]

# Each unit that turns an eye, the one of its yaw and pitch that it shows, and the degrees at which it is 1.
_YAW, _PITCH = math.degrees(EYE_YAW), math.degrees(EYE_PITCH)
_TURNING = ("au61", 0, _YAW), ("au62", 0, -_YAW), ("au63", 1, _PITCH), ("au64", 1, -_PITCH)


class Unit(Record, frozen=True, kw_only=True):
    unit: Annotated[ActionUnit, Help("Its number in the Facial Action Coding System")]
    left: Annotated[Amount, Help("How strongly it acts on the character's left")] = 0.0
    right: Annotated[Amount, Help("And on its right")] = 0.0


class Emotion(Record, frozen=True, kw_only=True):
    name: Annotated[str, Help("Also that of the curve that reports it")]
    amount: Annotated[Amount, Help("How strongly it shows")] = 0.0
    units: Annotated[
        dict[str, float] | None,
        Kind.TABLE,
        Range(-1, 1),
        Help("What it is made of, such as au12 or au2_left; a basic emotion has its own if this is left out"),
    ] = None


class Viseme(Record, frozen=True, kw_only=True):
    viseme: Annotated[Shape, Help("A shape that the mouth takes in speech")]
    amount: Annotated[Amount, Help("How strongly it shows")] = 0.0


class Face(StageNode, tag="face", frozen=True, kw_only=True):
    """Move the face by action units, emotions and visemes. They add to what the pose has, up to 1."""

    family: ClassVar[str] = "Face"

    pose: Pose
    emotions: Annotated[tuple[Emotion, ...], Help("Named mixes of action units")] = tuple(
        Emotion(name=name) for name in EMOTIONS
    )
    units: Annotated[tuple[Unit, ...], Help("Single movements, each with a left and a right")] = ()
    visemes: Annotated[tuple[Viseme, ...], Help("PBM and FV hold back those that would part the lips")] = ()
    weight: Weight = 1.0

    def lower(self, program: ProgramBuilder) -> Op:
        feeds: list[tuple[Value, dict[str, float]]] = [
            *((each.amount, self._recipe(program, index)) for index, each in enumerate(self.emotions)),
            *((each.left, {f"{each.unit}_left": 1.0}) for each in self.units),
            *((each.right, {f"{each.unit}_right": 1.0}) for each in self.units),
            *((each.amount, {each.viseme.name: 1.0}) for each in self.visemes),
        ]
        angles = eye_curves(program)
        turning = {
            f"{unit}_{side}": (2 * eye + axis, 1 / fullest)
            for eye, side in enumerate(SIDES if angles else ())
            for unit, axis, fullest in _TURNING
        }
        showing = Showing(program, [*(channel for _, recipe in feeds for channel in recipe), *turning])
        looks = [_Term(angle, showing.places[channel], share) for channel, (angle, share) in turning.items()]
        terms = [
            _Term(place, showing.places[channel], share)
            for place, (_, recipe) in enumerate(feeds)
            for channel, share in recipe.items()
        ]
        return program.stage(
            self.pose,
            self.weight,
            pose=_express,
            inputs=[program.values(amount) for amount, _ in feeds],
            **showing.parts([_Size(len(feeds), len(terms), len(looks)), *terms, *looks], angles),
        )

    def _recipe(self, program: ProgramBuilder, index: int) -> dict[str, float]:
        """An emotion's own channel, and its units unless the character has a shape for the whole of it."""
        emotion, known, recipe = self.emotions[index], (*UNITS, *CHANNELS), dict[str, float]()
        if emotion.name in known or not emotion.name:
            raise FieldError(("emotions", index, "name"), "an emotion needs a name that no unit or viseme has")
        units = EMOTIONS.get(emotion.name, {}) if emotion.units is None else emotion.units
        for name, share in units.items():
            if name in known:
                recipe |= {channel: recipe.get(channel, 0) + share for channel in sides_of(name)}
            else:
                program.report(FieldError(("emotions", index, "units", name), unknown("unit", name, known)))
        if emotion.name in program.face:
            return {emotion.name: 1.0}
        if not units and emotion.units is None:
            cause = f"it shows nothing without units, as there is {unknown('basic emotion', emotion.name, EMOTIONS)}"
            program.warn(("emotions", index, "name"), cause)
        return {emotion.name: 1.0} | recipe


class _Size(InProgram):
    inputs: int
    terms: int
    looks: int  # more terms, whose inputs are the curves of eyes with no joints


class _Term(InProgram):
    input: int
    channel: int
    share: float


_size_at, _term_at, _SIZE_WORDS = view(_Size), view(_Term), _Size.words()


def _express(s: Call) -> None:
    size, most = _size_at(s, own_table(s)), 0.0
    for place in range(size.inputs):
        most = max(most, number(s, place))
    if most > 0 or size.looks:
        begin(s)
        for index in range(size.terms):
            term = _term_at(s, own_table(s) + _SIZE_WORDS, index)
            add(s, term.channel, term.share * clamp(number(s, term.input), 0.0, 1.0))
        for index in range(size.terms, size.terms + size.looks):
            # Only what an earlier face has not shown already.
            term = _term_at(s, own_table(s) + _SIZE_WORDS, index)
            add(s, term.channel, max(term.share * own_curve(s, term.input) - curve(s, term.channel), 0.0))
        show(s)
