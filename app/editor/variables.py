"""Reading variables as far as they make sense, and declaring new ones that work at once."""

from typing import Any

from app.editor.session import Session
from graph_core.document.document import Document, join_address, split_address, value_at
from graph_core.document.edits import free_name
from graph_core.document.entries import VariableType
from graph_core.document.problems import FieldPath, field_label
from graph_core.document.promotion import promote
from graph_core.document.variables import declarations_seen

# The name and fields of a new variable. A first float is nearly always a speed, in metres a second.
_STARTERS: dict[VariableType, tuple[str, dict[str, Any]]] = {
    VariableType.FLOAT: ("speed", {"default": 0, "min": 0, "max": 5, "rate": 2}),
    VariableType.BOOL: ("flag", {"default": False}),
    VariableType.VECTOR: ("vector", {"default": [0, 0, 0]}),
    VariableType.TRIGGER: ("trigger", {}),
    VariableType.PHASE: ("phase", {"rate": 1}),
}
_AMOUNT = "amount", {"default": 0, "min": 0, "max": 1, "rate": 1}  # what a float is once there is a speed


def type_of(raw: Any) -> VariableType | None:
    return next((each for each in VariableType if each == value_at(raw, ("type",))), None)


def variables_seen(document: Document, scope: str) -> dict[str, VariableType | None]:
    """Those of a scope and of the graphs around it."""
    return {name: type_of(raw) for name, raw in declarations_seen(document, scope).items()}


def declare(session: Session, type: VariableType, name: str = "", **fields: Any) -> str:
    """Within an edit: add a variable to the graph on show, and return the free name that it got."""
    seen = variables_seen(session.document, session.scope)
    is_amount = type is VariableType.FLOAT and not name and "speed" in seen
    usual_name, usual_fields = _AMOUNT if is_amount else _STARTERS[type]
    name = free_name(name or usual_name, seen)
    session.graph.add_variable(join_address(session.scope, name), type.value, **usual_fields | fields)
    return name


def outer_variables(session: Session) -> list[str]:
    """Those that the sub-graph on show can read, and doesn't declare itself."""
    own = session.document.section(*session.document.body_path(session.scope), "variables")
    return [name for name, type in variables_seen(session.document, session.scope).items() if type and name not in own]


def declare_as_outside(session: Session, name: str) -> None:
    """Give the sub-graph on show a variable like that one, and so a port. It follows the outer one until it is fed."""
    raw = declarations_seen(session.document, session.scope)[name]
    fields = {key: raw[key] for key in ("default", "min", "max", "rate", "constant") if key in raw}
    with session.edit(f"Add {name}") as graph:
        graph.add_variable(join_address(session.scope, name), raw["type"], **fields)


def promote_field(session: Session, address: str, path: FieldPath) -> None:
    name = ""
    with session.edit(f"Promote {field_label(path)} of {address}") as graph:
        document, name = promote(session.document, address, path)
        graph._apply("Promote", document)
    if declared := declarations_seen(session.document, split_address(address)[0]).get(name):
        remark = " It is a constant: its slider changes the graph, and a program can't set it." * (
            "constant" in declared
        )
        session.noted.emit(f'"{name}" is now under Variables.{remark}')


def retype(session: Session, name: str, type: VariableType) -> None:
    """Within an edit. The old type's default and bounds would be errors under the new one."""
    cleared = dict.fromkeys(("default", "min", "max", "rate"))
    session.graph.set_variable(name, type=type.value, **cleared | _STARTERS[type][1])
