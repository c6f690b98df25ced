"""Showing what a running graph does on its nodes and wires."""

from collections.abc import Mapping

from app.editor.canvas.cards import Link
from app.editor.canvas.items import NodeBox, Wire
from graph_core.api.preview import MachineProbe, Probe
from graph_core.document.fields import Signal
from graph_core.document.layout import OUTPUT


def show_activity(probe: Probe, prefix: str, boxes: Mapping[str, NodeBox], wires: Mapping[Link, Wire]) -> None:
    """`prefix` makes an address of a node's id."""
    for node, box in boxes.items():
        address = prefix + node
        machine = probe.machines.get(address)
        box.show_phase(min(machine.progress, 1) if machine else probe.phases.get(address))
        if box.card.live:
            box.show_live(_state_line(machine) if machine else value_line(probe.values.get(address)))
    for link, wire in wires.items():
        source = prefix + link.source
        if wire.signal is not Signal.POSE:
            value = probe.value(source, link.port)
            wire.show_flow(0.25, f"{value:.3g}" if isinstance(value, float) else "")
            continue
        if link.target == OUTPUT:
            weight = probe.nodes.get(source, 0.0)
        else:
            weight = probe.wires.get((prefix + link.target, link.field), 0.0)
        weight = round(min(max(weight, 0), 1), 2)
        wire.show_flow(weight, f"{weight:.0%}" if weight else "")


def _state_line(machine: MachineProbe) -> str:
    return f"▶ {machine.state}" if machine.rule is None else f"{machine.transition:.0%} → {machine.state}"


def value_line(value: float | tuple[float, ...] | None) -> str:
    numbers = value if isinstance(value, tuple) else [value]
    return "" if value is None else "= " + ", ".join(f"{round(number or 0, 3) + 0.0:.3g}" for number in numbers)
