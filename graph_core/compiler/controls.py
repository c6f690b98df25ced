"""Checking a graph's controls against what it compiles to."""

from collections.abc import Iterator

from graph_core.document.controls import read_controls
from graph_core.document.document import CONTROLS, Document
from graph_core.document.problems import Problem
from graph_core.errors import KinetreeError
from graph_core.runtime.program import Program
from graph_core.runtime.routes import find_state


def control_problems(document: Document, program: Program) -> Iterator[Problem]:
    """Warnings, since a program that runs the graph has no use for its controls."""
    controls, faults = read_controls(document)
    yield from (Problem(fault.cause, field=fault.field, severity="warning") for fault in faults)
    for index, control in controls.items():
        try:
            if control.state is not None:
                find_state(program, control.state)
        except KinetreeError as error:
            yield Problem(str(error), field=(CONTROLS, index, "state"), severity="warning")
