"""What a node lowers itself with."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from graph_core.compiler.arithmetic import lower_expression
from graph_core.compiler.handed import Handed
from graph_core.compiler.including import include
from graph_core.compiler.machines import Action, salt_of
from graph_core.compiler.ops import ZERO, Edge, Feed, LayerOp, MixOp, Op, Sync
from graph_core.compiler.scalars import Computed, Constant, Operand, Scalar, Values, scalar
from graph_core.compiler.stages import StageOp
from graph_core.compiler.variables import Binding
from graph_core.document.document import Json
from graph_core.document.fields import Ref
from graph_core.document.problems import FieldError, FieldPath
from graph_core.errors import KinetreeError, unknown
from graph_core.motion.asset import Asset
from graph_core.motion.clip import Clip
from graph_core.motion.face.rig import FaceRig, corrected_rig
from graph_core.motion.prepared import Cut, PreparedClip
from graph_core.motion.retarget.rig import Rig, rig_of
from graph_core.motion.retarget.roles import ROLES, players_of
from graph_core.runtime.records import Code, OpKind, VariableKind

if TYPE_CHECKING:
    from graph_core.compiler.scope import Scope


class ProgramBuilder:
    """One node's view of the compilation. Its inputs have been resolved and checked before `lower` is called."""

    def __init__(self, scope: "Scope", node_id: str, address: str, inputs: Mapping[int, Binding | Feed]) -> None:
        self.node = address
        self._scope, self._id, self._inputs = scope, node_id, inputs
        self._memories = 0

    def warn(self, field: FieldPath, cause: str) -> None:
        self._scope.report("node", self._id, field, cause, "warning")

    def report(self, fault: FieldError) -> None:
        """List an error that the rest of the node can play in spite of. Raising one silences the node."""
        self._scope.report("node", self._id, fault.field, fault.cause)

    def pose(self, wire: Ref | None) -> Feed:
        feed = self._inputs.get(id(wire))
        return feed if isinstance(feed, Feed) else Feed(Op(node=""))

    def values(self, value: Any) -> Values:
        """One number or three. A number that the node has worked out passes as it is."""
        if isinstance(value, Scalar):
            return (value,)
        binding = self._inputs.get(id(value))
        return binding.values if isinstance(binding, Binding) else (Constant(float(value)),)

    def number(self, value: Any) -> Scalar:
        """An input that is left out is 0."""
        return ZERO if value is None else self.values(value)[0]

    def clamp(self, value: Any, low: float, high: float) -> Scalar:
        number = self.number(value)
        return Constant(min(max(number.value, low), high)) if isinstance(number, Constant) else number.clamp(low, high)

    def pulse(self, value: Any) -> Scalar:
        """True for one tick: each time a trigger is set, or anything else turns true."""
        if value is None or self._kind(value) is VariableKind.TRIGGER:
            return self.number(value)
        truth = self.number(value).truth()
        return self.remember(Code.CHANGED, truth, 0) * truth

    def phase_step(self, value: Any) -> Scalar | None:
        """How far an input moved on this tick, if it is a phase variable."""
        binding = self._inputs.get(id(value))
        is_phase = isinstance(binding, Binding) and self._kind(value) is VariableKind.PHASE
        return binding.variable.stored("step") if is_phase else None  # type: ignore[union-attr]

    def remember(self, code: Code, *operands: Operand) -> Scalar:
        """An instruction that keeps state."""
        self._memories += 1
        key: Hashable = "memory", self.node, code, self._memories
        return Computed(code, tuple(map(scalar, operands)), key, salt=salt_of(self.node) + self._memories)

    def expression(self, field: str, text: str, inputs: Mapping[str, Values]) -> Values:
        """`inputs` hide variables of the same name."""
        try:
            return lower_expression(text, _WithInputs(self._scope, inputs))
        except KinetreeError as error:
            raise FieldError(field, str(error)) from None

    def action(self, field: FieldPath, name: str, value: Any, glides: bool, rate: float | None) -> Action:
        try:
            variable = self._scope.binding(name).variable
        except KinetreeError as error:
            raise FieldError((*field, "var"), str(error)) from None
        if variable is None:
            raise FieldError((*field, "var"), f'"{name}" can\'t be given orders: it is fed by a wire, or has a problem')
        values, kind = self.values(value), variable.kind.name.lower()
        if len(values) != len(variable.default):
            raise FieldError(field, f'"{name}" is a {kind}, and this value is not')
        if glides and variable.kind not in (VariableKind.FLOAT, VariableKind.VECTOR):
            raise FieldError(field, f'"{name}" is a {kind}, which can be set but can\'t glide')
        if variable.kind in (VariableKind.BOOL, VariableKind.TRIGGER):
            values = (values[0].truth(),)
        return Action(variable, values, (rate or variable.rate) if glides else 0.0)

    def asset(self, field: str, name: str) -> Asset | None:
        """None where the asset has a problem of its own."""
        try:
            return self._scope.assets.find(name)
        except KinetreeError as error:
            raise FieldError(field, str(error)) from None

    def source_clip(self, asset_name: str, name: str | None) -> Clip | None:
        """None where the asset has a problem of its own."""
        asset = self.asset("asset", asset_name)
        if asset is None:
            self.warn(("asset",), f'"{asset_name}" could not be read, so this is silent')
            return None
        name = next(iter(asset.clips), "") if name is None else name
        if name not in asset.clips:
            raise FieldError("clip", f'"{asset_name}" has {unknown("clip", name, asset.clips)}')
        return asset.clips[name]

    def prepare(self, clip: Clip, cut: Cut, asset_name: str | None = None, mirror: bool = False) -> PreparedClip:
        unit = self._scope.unit
        try:
            owner = None if asset_name is None else self._scope.assets.find(asset_name)
            prepared = unit.sources.prepare(clip, cut, unit.character, owner, mirror)
        except KinetreeError as error:
            raise FieldError((), str(error)) from None
        unit.count_frames(prepared)
        return prepared

    def unlooped(self, clip: Clip, cut: Cut, asset_name: str, mirror: bool) -> Callable[[], PreparedClip]:
        """Gives a clip that has been prepared with its seam left open, should the linker need that."""
        sources, character = self._scope.unit.sources, self._scope.unit.character
        owner = self._scope.assets.find(asset_name)
        return lambda: sources.prepare(clip, replace(cut, loop=False), character, owner, mirror)

    def handed(self) -> Sequence[Handed]:
        """Make this node a slot, and return the clips that programs have given it."""
        self._scope.unit.slots.append(self.node)
        return self._scope.unit.handed.get(self.node, ())

    def in_scene(self) -> bool:
        """A graph that asks this is compiled a second time for a scene."""
        self._scope.unit.forks = True
        return self._scope.unit.in_scene

    def include(self, source: str | Json, inputs: Mapping[str, Any]) -> Op:
        given = {name: self._inputs.get(id(value)) or Binding(self.values(value)) for name, value in inputs.items()}
        # An input with a problem of its own is as if it weren't given.
        given = {name: each for name, each in given.items() if isinstance(each, Feed) or each.values}
        return include(self._scope, self._id, source, given).op

    def mix(self, parts: Sequence[tuple[Ref | None, Scalar]], sync: Sync) -> Op:
        """Weights should sum to 1. If all inputs but one are unwired or broken, that one plays alone."""
        edges = [Edge(self.pose(wire), sync is not Sync.NONE, weight) for wire, weight in parts]
        edges = [edge for edge in edges if edge.feed.op.kind is not OpKind.NOTHING]
        if len(edges) == 1:
            edges[0].weight = Constant(1.0)
        return MixOp(node=self.node, edges=edges, sync=sync) if edges else Op(node=self.node)

    def layer(
        self,
        base: Feed,
        top: Feed,
        weight: Scalar,
        mask: Mapping[str, float] | None,
        additive: bool = False,
        model_space: bool = False,
        reference: Feed | None = None,
    ) -> Op:
        mask = self._mask(mask, [base, top])
        edges = [Edge(base, synced=True), Edge(top)]
        if reference and reference.op.kind is not OpKind.NOTHING:
            edges.append(Edge(reference))
        return LayerOp(
            node=self.node,
            edges=edges,
            weight=ZERO if top.op.kind is OpKind.NOTHING else weight,
            mask=mask,
            hips=self.rig.anatomy.hips if mask else 0,
            additive=additive,
            model_space=model_space,
        )

    @property
    def character(self) -> Asset:
        return self._scope.unit.character

    @property
    def rig(self) -> Rig:
        return rig_of(self.character)

    @property
    def face(self) -> FaceRig:
        return corrected_rig(self.character, self._scope.unit.face)

    def joint(self, field: FieldPath | str, name: str) -> int:
        """The joint of that name, or else the one that plays that role."""
        joints = self.character.skeleton.joints
        if name in joints:
            return joints.index(name)
        if name in ROLES and name in self.rig.roles:
            return self.rig.roles[name]
        cause = unknown("joint", name, joints)
        raise FieldError(field, f'no joint plays the role "{name}" on this character' if name in ROLES else cause)

    def stage(self, wire: Ref | None, weight: Any, mask: Mapping[str, float] | None = None, **parts: Any) -> Op:
        """`parts` are the fields of a `StageOp`. With no `wire`, it starts from the character's standing pose."""
        feed = self.pose(wire)
        mask = self._mask(mask, [feed])
        hips = self.rig.anatomy.hips if mask else 0
        edges = [Edge(feed, synced=True)]
        return StageOp(node=self.node, edges=edges, weight=self.clamp(weight, 0, 1), mask=mask, hips=hips, **parts)

    def _mask(self, mask: Mapping[str, float] | None, feeds: Sequence[Feed]) -> Mapping[str, float] | None:
        """With each role replaced by the joint that plays it."""
        joints = self.character.skeleton.joints
        if not mask or not (strays := mask.keys() - joints):
            return mask
        curves = {name for feed in feeds for op in feed.op.clips() for name in op.clip.curves}
        roles = [role for role in ROLES if role in strays - curves] if not self.rig.lack else []
        for name in sorted(strays - curves - set(roles)):
            self.report(FieldError(("mask", name), unknown("joint", name, [*joints, *curves])))
        played = {joints[joint]: mask[role] for role in roles for joint in players_of(role, self.rig.roles)}
        return played | {name: weight for name, weight in mask.items() if name not in roles}

    def _kind(self, value: Any) -> VariableKind | None:
        binding = self._inputs.get(id(value))
        return binding.variable.kind if isinstance(binding, Binding) and binding.variable else None


class _WithInputs:
    def __init__(self, scope: "Scope", inputs: Mapping[str, Values]) -> None:
        self._scope, self._inputs = scope, inputs

    def values(self, name: str) -> Values:
        return self._inputs[name] if name in self._inputs else self._scope.values(name)

    def machine(self, name: str) -> tuple[str, Sequence[str]]:
        return self._scope.machine(name)
