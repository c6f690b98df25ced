"""Lowering the nodes of one graph, the top one or an instance of a sub-graph, and listing their problems."""

from collections.abc import Mapping, Sequence
from typing import Any

from graph_core.compiler.arithmetic import lower_expression
from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.muting import without_inputs
from graph_core.compiler.ops import Feed, Op
from graph_core.compiler.parsing import Parsed, parse_node, sources_first
from graph_core.compiler.scalars import Constant, Values, VariableSpec
from graph_core.compiler.sources import Assets
from graph_core.compiler.unit import Output, Ports, Unit
from graph_core.compiler.variables import Binding, declare_variables
from graph_core.document.addresses import gives_pose, is_pose_wire, node_in
from graph_core.document.bypass import is_muted
from graph_core.document.conversion import convert, faults_in
from graph_core.document.document import Json, join_address, node_values, value_at, with_value
from graph_core.document.entries import Comment, StageNode
from graph_core.document.fields import Field, Kind, Ref, Signal
from graph_core.document.library import node_type_of
from graph_core.document.problems import FieldError, FieldPath, Problem, Severity, Subject, field_label
from graph_core.document.wiring import references
from graph_core.errors import KinetreeError, chain, unknown

_MOST_SUGGESTIONS = 100  # each searches every name, so past this many problems they would take quadratic time
_OUTPUT = Field("output", Kind.POSE, True, None, signal=Signal.POSE)


class Scope:
    def __init__(
        self,
        unit: Unit,
        address: str,
        body: Json,
        assets: Assets,
        files: tuple[str, ...],
        outer: "Scope | None" = None,
        given: Mapping[str, Binding | Feed] | None = None,
        used: bool = True,
    ) -> None:
        """`files` are those that lead here. `given` feeds its variables and replaces its nodes, by name."""
        self.unit, self.address, self.body, self.assets, self.files = unit, address, body, assets, files
        self.outer, self.given = outer, given or {}
        # An inline graph sees the variables around it.
        self.variables: dict[str, Binding | None] = dict(outer.variables) if outer and outer.assets is assets else {}
        self.outputs: dict[str, Output | None] = {}
        self._absent: set[str] = set()  # nodes that give nothing, because they or their sources are muted
        raw_nodes = self.section("nodes")
        unit.count_nodes(max(len(raw_nodes), 1))
        self.nodes = {node_id: parse_node(raw) for node_id, raw in raw_nodes.items()}
        self.used = self._feeding_the_output() if used else set()

    def lower(self) -> Feed:
        declared = declare_variables(self)
        self.section("layout")
        for name, raw in self.section("comments").items():
            for fault in convert(Comment, raw)[1]:
                self.report("graph", "", ("comments", name, *fault.field), fault.cause, "warning")
        order, cycles = sources_first(self.nodes)
        for path, cycle in cycles:
            self.report("node", cycle[0], path, f"this wire makes a cycle: {chain(cycle)}")
        for node_id in order:
            output = self.outputs[node_id] = self._first_of(node_id, self._lower_node(node_id, self.nodes[node_id]))
            if output is not None:
                self.unit.outputs[join_address(self.address, node_id)] = output
        for name, (variable, fall_back) in declared.items():
            self._fall_back(name, variable, fall_back)
        return self._output()

    def report(self, subject: Subject, name: str, path: FieldPath, cause: str, severity: Severity = "error") -> None:
        """A problem with a sub-graph as a whole is its node's."""
        if subject == "graph" and self.address:
            cause = f"in its graph, {field_label(path)}: {cause}"
            self.unit.problems.append(Problem(cause, "node", self.address, (), severity, inner_field=path))
        else:
            self.unit.problems.append(Problem(cause, subject, join_address(self.address, name), path, severity))

    def binding(self, name: str) -> Binding:
        if name not in self.variables:
            raise KinetreeError(self._unknown("variable", name, self.variables))
        return self.variables[name] or Binding(())

    def values(self, name: str) -> Values:
        return self.binding(name).values or (Constant(0.0),)

    def machine(self, name: str) -> tuple[str, Sequence[str]]:
        """One of this graph, of an inline graph in it as `instance/machine`, or of those around an inline graph."""
        scope: Scope | None = self
        while scope and scope.assets is self.assets:
            raw = node_in(scope.body, name)
            node = None if raw is None else parse_node(raw).node
            if node and (states := node.state_names()) is not None:
                return join_address(scope.address, name), states
            scope = scope.outer
        machines = [key for key, parsed in self.nodes.items() if parsed.node and parsed.node.state_names()]
        raise KinetreeError(unknown("state machine", name, machines))

    def inner(
        self, node_id: str, body: Json, assets: Assets, files: tuple[str, ...], given: Mapping[str, Binding | Feed]
    ) -> "Scope":
        """The scope of a sub-graph node here. It also gets what this one was given for `node_id/name`."""
        deeper = {key[len(node_id) + 1 :]: value for key, value in self.given.items() if key.startswith(node_id + "/")}
        address = join_address(self.address, node_id)
        return Scope(self.unit, address, body, assets, files, self, {**given, **deeper}, node_id in self.used)

    def section(self, key: str) -> Json:
        section = self.body.get(key)
        if section is not None and not isinstance(section, dict):
            self.report("graph", "", (key,), "expected an object, in curly brackets")
        return section if isinstance(section, dict) else {}

    def _unknown(self, what: str, name: str, known: Mapping[str, Any]) -> str:
        return unknown(what, name, known) if len(self.unit.problems) < _MOST_SUGGESTIONS else f'no {what} "{name}"'

    def _feeding_the_output(self) -> set[str]:
        waiting = [wire["node"] for _, wire in references(self.body.get("output"), "node")]
        used: set[str] = set()
        while waiting:
            node_id = waiting.pop()
            if node_id in self.nodes and node_id not in used and not isinstance(self.given.get(node_id), Feed):
                used.add(node_id)
                parsed = self.nodes[node_id]
                if is_muted(parsed.raw) and gives_pose(parsed.raw):
                    waiting += [source for _, source in self._pose_wires(parsed)[:1]]
                else:
                    waiting += [source for _, source in parsed.sources]
        return used

    def _fall_back(self, name: str, variable: VariableSpec, wire: Ref) -> None:
        try:
            source = self._resolve(wire, Signal.POSE)
            if isinstance(source, Op):
                if all(clip.loop for clip in source.clips()):
                    raise KinetreeError(f'"{wire.node}" has no clip that ends; turn off a clip\'s loop')
                self.unit.variables[variable] = source
        except KinetreeError as error:
            self.report("variable", name, ("fall_back",), str(error))

    def _first_of(self, node_id: str, lowered: Output | Ports | None) -> Output | None:
        """What a wire that names no port takes. A node with several outputs has them all noted."""
        node = self.nodes[node_id].node
        if not isinstance(lowered, dict) or node is None:
            return lowered  # type: ignore[return-value]
        self.unit.ports |= {(join_address(self.address, node_id), port): lowered[port] for port in node.outputs}
        return lowered[next(iter(node.outputs))]

    def _lower_node(self, node_id: str, parsed: Parsed) -> Output | Ports | None:
        if isinstance(replacement := self.given.get(node_id), Feed):
            return replacement.op
        if "/" in node_id or not node_id:
            self.report("node", node_id, (), 'an id can\'t be empty or hold "/"')
        muted = is_muted(parsed.raw)
        if parsed.constants and not muted:
            parsed = self._with_constants(node_id, parsed)
        for fault in parsed.faults:
            self.report("node", node_id, fault.field, fault.cause, "warning" if muted else "error")
        if muted:
            return self._bypass(node_id, parsed)
        if parsed.node is None:
            return self._passed_on(parsed)
        gone = [path for path, source in parsed.sources if source in self._absent] if self._absent else ()
        node = without_inputs(parsed, gone) if gone else parsed.node
        if node is None:
            return self._bypass(node_id, parsed)
        address = join_address(self.address, node_id)
        unfinished: Severity = "error" if node_id in self.used else "warning"
        inputs: dict[int, Binding | Feed] = {}
        for path, declared, value in parsed.inputs:
            if value is not None:
                inputs[id(value)] = self._input(node_id, address, path, declared, value)
            elif declared.required:
                self.report("node", node_id, path, "nothing is wired in", unfinished)
        try:
            return node.lower(ProgramBuilder(self, node_id, address, inputs))
        except FieldError as fault:
            self.report("node", node_id, fault.field, fault.cause, unfinished if fault.unfinished else "error")
            return self._passed_on(parsed)

    def _with_constants(self, node_id: str, parsed: Parsed) -> Parsed:
        raw, fields = parsed.raw, {path: field for path, field, _ in node_values(parsed.raw)}
        for path, name in parsed.constants:
            try:
                value, *more = self.values(name)
                if more or not isinstance(value, Constant):
                    raise KinetreeError(f'this setting is fixed while the graph runs, so "{name}" must be a constant')
            except KinetreeError as error:
                self.report("node", node_id, path, str(error))
                raw = with_value(raw, path, None)
            else:
                raw = with_value(raw, path, bool(value.value) if fields[path].kind is Kind.FLAG else value.value)
        return parse_node(raw)

    def _pose_wires(self, parsed: Parsed) -> list[tuple[FieldPath, str]]:
        """In the order of the node's ports."""
        nodes, order = self.body["nodes"], {path: rank for rank, (path, *_) in enumerate(node_values(parsed.raw))}
        wires = [(path, source) for path, source in parsed.sources if is_pose_wire(nodes, {"node": source})]
        return sorted(wires, key=lambda wire: order.get(wire[0], 0))

    def _bypass(self, node_id: str, parsed: Parsed) -> Output | None:
        """The node's first pose that gives anything, or a value node's `value`."""
        address = join_address(self.address, node_id)
        if gives_pose(parsed.raw):
            for path, source in self._pose_wires(parsed):
                if isinstance(pose := self.outputs.get(source), Op):
                    self.unit.wires[address, path] = pose
                    return pose
        else:
            for path, field, raw in node_values(parsed.raw):
                if field.name == "value" and raw is not None and parsed.node:
                    value = Ref(**raw) if isinstance(raw, dict) else tuple(raw) if isinstance(raw, list) else float(raw)
                    passed = self._input(node_id, address, path, field, value)
                    return passed.values if isinstance(passed, Binding) else None
        self._absent.add(node_id)
        return None

    def _passed_on(self, broken: Parsed) -> Op | None:
        """A node that only changes a pose leaves the rest playing, as may one whose plug-in is missing."""
        source = self.outputs.get(dict(broken.sources).get(("pose",), ""))
        return (
            source if isinstance(source, Op) and issubclass(node_type_of(broken.raw) or StageNode, StageNode) else None
        )

    def _input(self, node_id: str, address: str, path: FieldPath, declared: Field, value: Any) -> Binding | Feed:
        """An input that is wrong is reported, and stands at its default so that the rest can play."""
        source = None
        try:
            source = self._resolve(value, declared.signal)
        except KinetreeError as error:
            self.report("node", node_id, path, str(error))
        if isinstance(source, Op):
            self.unit.wires[address, path] = source
            return Feed(source, (address, path))
        if source is not None and source.values:
            return source
        if declared.signal is None:
            return Binding(())
        if declared.signal is Signal.POSE:
            return Feed(Op(node=""))
        default = declared.default or ([0, 0, 0] if declared.signal is Signal.VECTOR else 0)
        return Binding(tuple(Constant(float(value)) for value in (default if isinstance(default, list) else [default])))

    def _resolve(self, value: Any, taken: Signal | None) -> Binding | Op | None:
        """None for a source that has a problem of its own."""
        source: Binding | Op
        if not isinstance(value, Ref):
            what, source = "the literal", Binding(tuple(map(Constant, value if isinstance(value, tuple) else [value])))
        elif value.var is not None:
            what, source = f'variable "{value.var}"', self.binding(value.var)
        elif value.expr is not None:
            what, source = "the expression", Binding(lower_expression(value.expr, self))
        else:
            assert value.node is not None
            if value.node not in self.nodes:
                raise KinetreeError(self._unknown("node", value.node, self.nodes))
            node, output = self.nodes[value.node].node, self.outputs.get(value.node)
            if node and value.port is not None and value.port not in node.outputs:
                raise KinetreeError(f'"{value.node}" has {unknown("output", value.port, node.outputs)}')
            if output is None:
                return None
            if value.port is not None:
                output = self.unit.ports.get((join_address(self.address, value.node), value.port), output)
            what, source = f'"{value.node}"', output if isinstance(output, Op) else Binding(output)
        if isinstance(source, Binding) and not source.values:
            return None
        given = Signal.POSE if isinstance(source, Op) else Signal.VECTOR if len(source.values) == 3 else Signal.FLOAT
        if taken is not None and not given.feeds(taken):
            raise KinetreeError(f"{what} gives a {given}, but this takes a {taken}")
        return source

    def _output(self) -> Feed:
        raw = value_at(self.body, ("output",))
        try:
            if raw is None:
                raise KinetreeError("nothing is wired to it")
            for fault in faults_in(_OUTPUT, raw, ()):
                raise KinetreeError(fault.cause)
            source = self._resolve(Ref(**raw), Signal.POSE)
        except KinetreeError as error:
            self.report("graph", "", ("output",), str(error))
            source = None
        return Feed(source if isinstance(source, Op) else Op(node=""))
