"""Edits of the machine on show. Each is one undo step, and leaves the selection on what it changed."""

from collections.abc import Sequence
from typing import Any

from app.editor.chart.reading import entries
from app.editor.nesting import Part, node_at
from app.editor.session import Session
from graph_core.document.document import ANY_STATE, value_at
from graph_core.document.edits import free_name
from graph_core.errors import KinetreeError


def listed(session: Session, field: str) -> list[Any]:
    return entries(node_at(session.document, session.machine or ""), field)


def add_transition(session: Session, source: str, target: str, both_ways: bool = False) -> None:
    with session.edit(f"Add a transition to {target}") as graph:
        if target == ANY_STATE:
            raise KinetreeError('a transition can leave "Any state", but must enter one state')
        had, added = listed(session, "transitions"), transitions_between(source, target, both_ways)
        graph.set_field(session.machine or "", "transitions", [*had, *added])
        session.parts = tuple(("transitions", len(had) + index) for index in range(len(added)))


def transitions_between(source: str, target: str, both_ways: bool) -> list[dict[str, str]]:
    has_way_back = both_ways and source not in (ANY_STATE, target)
    return [{"from": source, "to": target}, *[{"from": target, "to": source}] * has_way_back]


def copy_states(session: Session, indices: Sequence[int]) -> dict[str, str]:
    """Within an edit: copy and select them, with the transitions among them. Returns each copy's name."""
    states, names = list(listed(session, "states")), dict[str, str]()
    first = len(states)
    for state in (states[index] for index in indices):
        if isinstance(name := value_at(state, ("name",)), str):
            names[name] = free_name(name, [value_at(each, ("name",)) for each in states])
            states.append(state | {"name": names[name]})
    session.graph.set_field(session.machine or "", "states", states)
    for transition in list(listed(session, "transitions")):
        ends = {end: names.get(str(value_at(transition, (end,)))) for end in ("from", "to")}
        if all(ends.values()):
            part = "transitions", len(listed(session, "transitions"))
            session.graph.set_field(session.machine or "", part, transition | ends)
    session.parts = tuple(("states", index) for index in range(first, len(states)))
    return names


def remove_parts(session: Session, parts: Sequence[Part]) -> None:
    machine = session.machine or ""
    with session.edit("Delete") as graph:
        # Transitions first and from the last, as each removal shifts those after it.
        for field, index in sorted(parts, reverse=True):
            names = [value_at(state, ("name",)) for state in listed(session, "states")]
            if field == "states" and isinstance(names[index], str) and names.count(names[index]) == 1:
                graph.remove_state(machine, names[index])
            else:
                graph.set_field(machine, (field, index), None)
        session.parts = ()


def make_start(session: Session, index: int) -> None:
    _move(session, "Make it the start", ("states", index), 0)


def rivals(session: Session, index: int) -> list[int]:
    """The transitions that could be taken in the same state as this one, itself among them, by priority."""
    sources = [value_at(transition, ("from",)) for transition in listed(session, "transitions")]
    return [
        at for at, source in enumerate(sources) if source == sources[index] or ANY_STATE in (source, sources[index])
    ]


def shift_priority(session: Session, index: int, step: int) -> None:
    """Put a transition before its previous rival (-1) or after its next (1)."""
    order = rivals(session, index)
    if 0 <= (rank := order.index(index) + step) < len(order):
        _move(session, "Change a priority", ("transitions", index), order[rank])


def _move(session: Session, label: str, part: Part, to: int) -> None:
    field, index = part
    values = list(listed(session, field))
    values.insert(to, values.pop(index))
    with session.edit(label) as graph:
        graph.set_field(session.machine or "", field, values)
        session.parts = ((field, to),)
