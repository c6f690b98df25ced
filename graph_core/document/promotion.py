"""Making a field into a variable that starts at the field's value, so that nothing moves."""

import math
from typing import Any

from graph_core.document.conversion import is_number
from graph_core.document.document import Document, Json, node_values, split_address, value_at
from graph_core.document.edits import free_name
from graph_core.document.entries import VariableType
from graph_core.document.fields import Field, Kind, Signal
from graph_core.document.instances import inner_entries
from graph_core.document.problems import FieldPath, field_label
from graph_core.document.variables import declarations_seen, names_in_use
from graph_core.document.wiring import inputs_of
from graph_core.errors import KinetreeError

SETTINGS = (Kind.NUMBER, Kind.FLAG)  # fixed when a graph is compiled, so they can follow only a constant

_REACH = 5  # of a slider whose field has no bounds
_RATE = 2  # units a second, which suits a weight or a speed
_AXES = ("value", "x", "y", "z")  # of a blend space
# By an axis's measure: the name that play mode and scenes drive it by, and how far it reaches at the least.
_MEASURED = {"forward": ("speed", 0, _REACH), "sideways": ("strafe", -1, 1), "turn": ("turn", -90, 90)}


def promotable(document: Document, address: str) -> dict[FieldPath, bool]:
    """The fields of a node that follow nothing yet, inputs first, each with whether it is a setting."""
    ports = [port for port in inputs_of(document, address) if port.signal is not Signal.POSE]
    values = node_values(document.at(document.entry_path("nodes", address)))
    # A point's place and a marker's time are dragged in views of their own, which need the number itself.
    settings = [
        path
        for path, field, value in values
        if field.kind in SETTINGS
        and isinstance(field.default if value is None else value, int | float)
        and not (field.required and len(path) > 1)
    ]
    return {port.path: False for port in ports if not isinstance(port.source, dict)} | dict.fromkeys(settings, True)


def promote(document: Document, address: str, path: FieldPath) -> tuple[Document, str]:
    """An input gets a variable, and a setting a constant. Returns its name too."""
    scope = split_address(address)[0]
    node = document.entry_path("nodes", address)
    raw = document.at(node)
    value = value_at(raw, path)
    field = next((field for at, field, _ in node_values(raw) if at == path), None)
    inner = inner_entries(document, raw, "variables").get(str(path[-1])) if path[:-1] == ("inputs",) else None
    if isinstance(value, dict):
        raise KinetreeError(f"{field_label(path)} follows something already; reset it first")
    if isinstance(inner, dict):
        wanted, taken = str(path[-1]), set(declarations_seen(document, scope))
        declaration = {key: item for key, item in inner.items() if key != "fall_back"}
        declaration |= {} if value is None else {"default": value}
    elif field and field.kind in (Kind.VALUE, *SETTINGS):
        value = field.default if value is None else value
        if field.kind in SETTINGS and value is None:
            raise KinetreeError(f'give {field.name} of "{address}" a value first, for its slider to start from')
        wanted, declaration = variable_for(field, value, value_at(raw, path[:-1]))
        taken = names_in_use(document, scope)
    else:
        raise KinetreeError(f"{field_label(path)} is not a number, a flag or a value input, so no slider can set it")
    name = free_name(wanted, taken)
    document = document.setting((*node[:-2], "variables", name), declaration)
    return document.setting((*node, *path), {"var": name}), name


def variable_for(field: Field, value: Any, siblings: Any) -> tuple[str, Json]:
    """The name and declaration of one that starts at `value`. `siblings` is the node or entry that has the field."""
    is_setting = field.kind in SETTINGS
    if field.name in (VariableType.PHASE, VariableType.TRIGGER) and not is_setting:
        return field.name, {"type": field.name} | ({"rate": 1} if field.name == VariableType.PHASE else {})
    declaration: Json
    if field.signal is Signal.VECTOR or isinstance(value, list):
        declaration = {"type": "vector", "default": value if isinstance(value, list) else [0, 0, 0]}
    elif field.signal is Signal.BOOL or isinstance(value, bool):
        declaration = {"type": "bool", "default": bool(value)}
    else:
        start = value if is_number(value) else 0
        low, high = _bounds(field, start, siblings)
        declaration = {"type": "float", "default": start, "min": low, "max": high}
        # Degrees, and other wide ranges, would take minutes to cross at the usual rate.
        declaration |= {} if is_setting else {"rate": _RATE * (high - low if high - low > 4 * _REACH else 1)}
    return _name(field, siblings, declaration["type"]), declaration | ({"constant": True} if is_setting else {})


def _bounds(field: Field, start: float, siblings: Any) -> tuple[float, float]:
    """The field's own, or else what its unit suggests. An axis reaches all its points."""
    is_angle = field.unit == "°"
    usual = 180 if is_angle else 1 if field.kind in SETTINGS else _REACH
    high = field.high if field.high is not None else max(usual, 2 * abs(start))
    both_ways = field.name in _AXES[1:] or is_angle or start < 0
    low = field.low if field.low is not None else -high if both_ways else 0
    if measured := _measured(field, siblings):
        _, low, high = measured
    reached = [start]
    if field.name in _AXES and isinstance(points := value_at(siblings, ("points",)), list):
        at = ("at",) if field.name == "value" else ("at", "xyz".index(field.name))
        places = [place for point in points if is_number(place := value_at(point, at))]
        reached += [whole(place) for place in places for whole in (math.floor, math.ceil)]
    return min(low, *reached), max(high, *reached)


def _measured(field: Field, siblings: Any) -> tuple[str, int, int] | None:
    measure = value_at(siblings, ("measure" if field.name == "value" else f"{field.name}_measure",))
    return _MEASURED.get(measure) if isinstance(measure, str) else None


def _name(field: Field, siblings: Any, type: str) -> str:
    """Some fields' names say nothing as a variable's. A first float is nearly always a speed."""
    if measured := _measured(field, siblings):
        return measured[0]
    if field.name == "when":
        return f"to_{value_at(siblings, ('to',))}"
    if field.name == "value":
        return {"float": "speed", "bool": "flag"}.get(type, "vector")
    return field.name
