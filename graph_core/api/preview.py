"""A character for the editor: it plays whatever part of a graph works, and shows what is going on inside."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from graph_core.api.character import Character
from graph_core.api.graph import Graph
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.ops import ClipOp, Op
from graph_core.compiler.scalars import Constant, Scalar, Stored, Values
from graph_core.compiler.spaces import LineOp, SpaceOp
from graph_core.document.problems import FieldPath, Problem
from graph_core.motion.limits import Chain
from graph_core.runtime import records
from graph_core.runtime.program import MachineInfo, column
from graph_core.runtime.records import NONE
from graph_core.runtime.simulation import Simulation


class MachineProbe(NamedTuple):
    state: str
    progress: float  # through that state's heaviest clip
    rule: int | None  # the transition in progress; for a state machine node, its place in `transitions`
    transition: float  # how far that has come, 0 to 1
    fading: str | None  # the state that is fading out
    goal: str | None  # where `play` is taking it


@dataclass(frozen=True)
class Probe:
    """The inside of a graph at one moment, by node address. What is silent is left out."""

    nodes: dict[str, float]  # each pose node's weight in the final pose, at the joint where it counts most
    wires: dict[tuple[str, FieldPath], float]  # the same for each pose input: (consumer, field)
    phases: dict[str, float]  # how far each clip is through its cut, 0 to 1
    values: dict[str, float | tuple[float, ...]]  # each value node's first output
    machines: dict[str, MachineProbe]
    shares: dict[tuple[str, FieldPath], float]  # each pose input's part of its own node's weight
    cursors: dict[str, tuple[float, ...]]  # where each blend space is sampled
    inputs: dict[str, list[tuple[float, ...]]]  # what each stage is given
    ports: dict[tuple[str, str], float | tuple[float, ...]]  # the outputs of a node that has several: (node, port)

    def value(self, node: str, port: str | None = None) -> float | tuple[float, ...] | None:
        """What a wire from a value node carries."""
        return self.ports.get((node, port or ""), self.values.get(node))


class Preview(Character):
    """`use(graph)` takes up every edit without restarting the motion, whatever problems the graph has."""

    _forgiving = True

    @staticmethod
    def _compile(graph: Graph) -> Compilation:
        return graph._compilation()

    def faults(self) -> list[Problem]:
        """The nodes whose own code raised in the last step. Each passes its input on."""
        faults = self._simulation.surroundings.faults
        return [Problem(cause, "node", node, file=self._compilation.name) for (node, _), cause in faults.items()]

    def chain(self, node: str) -> Chain | None:
        """The joints that a node turns, and their limits. None unless it has such, and feeds the output."""
        details = (stage.details for stage in self._simulation.program.stages.values() if stage.node == node)
        return next((each for each in details if isinstance(each, Chain)), None)

    def probe(self) -> Probe:
        """Poses a copy, and reads what that leaves in the work buffer."""
        compilation, live = self._compilation, self._simulation
        copy = Simulation(live.program, live.rows.copy(), live.poses.copy(), 1, replace(live.surroundings, faults={}))
        copy.step(0.0, copy.everyone)
        scratch, plan, numbers = copy.scratches[0], live.program.plan, compilation.linked.op_numbers
        run = scratch.runs[0]
        visits, flows = (
            scratch.table(records.Visit, plan.visits, len(numbers))[0],
            scratch.table(records.Flow, plan.flows, run["flows"])[0],
        )
        active = scratch.table(records.Entry, plan.active, run["active"])[0]["op"].tolist()
        gains = dict(zip(active, visits["gain"][active].tolist(), strict=True))

        probe = Probe({}, {}, {}, {}, {}, {}, {}, {}, {})
        for number in gains.keys() & live.program.stages.keys():
            stage = live.program.stages[number]
            probe.inputs[stage.node] = [tuple(map(copy.operand, operands)) for operands in stage.inputs]
        for number in active:
            first, count = visits[number]["flows"], visits[number]["flow_count"]
            for edge, child, influence in flows[["edge", "child", "influence"]][first : first + count].tolist():
                if (wire := compilation.linked.wires.get(edge)) and child in gains:
                    probe.shares[wire] = min(probe.shares.get(wire, 0) + influence, 1)
                    probe.wires[wire] = min(probe.wires.get(wire, 0) + gains[number] * influence, 1)
        # A wire into a sub-graph has no edge of its own.
        drawn = set(compilation.linked.wires.values())
        for wire, op in compilation.wires.items():
            if (
                wire not in drawn
                and numbers.get(op) in gains
                and numbers.get(compilation.outputs.get(wire[0])) in gains
            ):
                probe.wires[wire] = min(gains[numbers[op]], 1)

        for port, given in compilation.ports.items():
            if (value := self._carried(copy, given)) is not None:
                probe.ports[port] = value
        for address, output in compilation.outputs.items():
            if not isinstance(output, Op):
                if (value := self._carried(copy, output)) is not None:
                    probe.values[address] = value
            elif numbers.get(output) in gains:
                probe.nodes[address] = min(gains[numbers[output]], 1)
                if isinstance(output, ClipOp):
                    time = float(visits[numbers[output]]["time"])
                    probe.phases[address] = min(max(time / output.duration, 0), 1) if output.duration else 0.0
                elif isinstance(output, LineOp | SpaceOp):
                    probe.cursors[address] = self._cursor(copy, output)
                elif address in live.program.machines:
                    clips = {handed.state: handed.clip.name for handed in compilation.handed.get(address, ())}
                    probe.machines[address] = _machine(copy, live.program.machines[address], clips)
        return probe

    def _cursor(self, simulation: Simulation, space: LineOp | SpaceOp) -> tuple[float, ...]:
        if isinstance(space, LineOp) or space.distance is None:
            point = (space.value,) if isinstance(space, LineOp) else space.point
            return tuple(self._value(simulation, value) or 0.0 for value in point)
        # A directional space is sampled by angle and distance from its centre.
        angle, distance = (self._value(simulation, value) or 0.0 for value in (space.point[0], space.distance))
        x, y = space.edges[-1].place
        return x + distance * math.sin(angle), y + distance * math.cos(angle)

    def _carried(self, simulation: Simulation, output: Values) -> float | tuple[float, ...] | None:
        values = tuple(value for each in output if (value := self._value(simulation, each)) is not None)
        return None if len(values) < len(output) else values[0] if len(values) == 1 else values

    def _value(self, simulation: Simulation, value: Scalar) -> float | None:
        """None for what the output doesn't need, and so is never worked out."""
        if isinstance(value, Constant):
            return value.value
        if isinstance(value, Stored):
            part = simulation.program.states.get(value.key)
            return float(simulation.rows[0, part.start + value.record.word(value.field)]) if part else None
        operand = self._compilation.linked.instructions.get(value)
        return None if operand is None else simulation.operand(operand)


def _machine(simulation: Simulation, machine: MachineInfo, clips: dict[str, str]) -> MachineProbe:
    """A slot's states are called after the `clips` that they play."""
    state = column(simulation.rows, machine.state, records.MachineState)[0]
    names = {number: clips.get(name, name) for number, name in enumerate(machine.states)}
    rule = None if state["rule"] == NONE else int(state["rule"])
    return MachineProbe(
        names[state["state"]],
        float(state["progress"]),
        rule,
        float(state["transition"]),
        names.get(state["fading"]),
        names.get(state["goal"]),
    )
