"""What the canvas should show, read from the document as plain values that can be compared."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from app.editor.list_entries import pose_item
from app.editor.nesting import is_machine, is_subgraph
from app.editor.session import OUTPUT
from graph_core.document.bypass import is_muted
from graph_core.document.conversion import is_number
from graph_core.document.document import Document, join_address, node_values, value_at
from graph_core.document.fields import Kind, Signal
from graph_core.document.library import node_type_of
from graph_core.document.problems import FieldPath, Problem, field_label
from graph_core.document.wiring import Input, inputs_of, outputs_of

WIDTH = 156
HEADER = 24
ROW = 18


def row_top(row: int) -> float:
    return HEADER + 5 + row * ROW


class Socket(NamedTuple):
    path: FieldPath  # an input's field, or (name,) for an output
    label: str
    signal: Signal
    note: str = ""  # what an input holds when no wire feeds it
    bound: bool = False  # the note is a variable or an expression
    spare: bool = False  # `path` is a list, and a wire here adds an entry to it


class Card(NamedTuple):
    title: str
    subtitle: str
    family: str
    inputs: tuple[Socket, ...]
    outputs: tuple[Socket, ...]
    severity: str  # of its worst problem, or ""
    help: str
    live: bool = False  # has a row for its present state or value
    opens: bool = False  # can be entered
    muted: bool = False

    @property
    def first_input_row(self) -> int:
        """Row 0 is the subtitle's, which a lone output shares."""
        return bool(self.subtitle) + self.live + (len(self.outputs) if len(self.outputs) > 1 else 0)

    def input_level(self, path: FieldPath) -> float:
        """How far under the card's top that port is."""
        index = next(index for index, socket in enumerate(self.inputs) if socket.path == path)
        return row_top(self.first_input_row + index) + ROW / 2

    def output_level(self, label: str) -> float:
        return row_top([socket.label for socket in self.outputs].index(label) + (len(self.outputs) > 1)) + ROW / 2

    @property
    def height(self) -> int:
        return HEADER + ROW * (self.first_input_row + len(self.inputs)) + 10


class Link(NamedTuple):
    source: str
    port: str
    target: str
    field: FieldPath


_MOST_IDLE_PORTS = 4  # a sub-graph with more variables than this shows only those that it is given
_MOST_PORTS = 24  # past this, the entries of its lists that follow variables are left to the inspector
_POSE = Socket(("pose",), "pose", Signal.POSE)
_OUTPUT_CARD = Card("Output", "", "Output", (Socket((), "pose", Signal.POSE),), (), "", "The graph's final pose")


class CardReader:
    """Reads again only the nodes that have changed. An edit leaves the others' JSON the very same objects."""

    def __init__(self) -> None:
        self._read: dict[str, tuple[Any, Card, list[Link]]] = {}
        self._last: tuple[Document, str, dict[str, Card], list[Link]] | None = None

    def read(
        self, document: Document, scope: str, problems: Sequence[Problem] = ()
    ) -> tuple[dict[str, Card], list[Link]]:
        """The nodes of one scope by id, the Output node among them, and the wires that have both their ends."""
        if self._last is None or self._last[0] is not document or self._last[1] != scope:
            self._last = document, scope, *self._read_anew(document, scope)
        cards, links = dict(self._last[2]), self._last[3]
        for node, faults in _problems_by_node(scope, problems).items():
            if node in cards:
                cards[node] = _marked(cards[node], faults)
        return cards, links

    def _read_anew(self, document: Document, scope: str) -> tuple[dict[str, Card], list[Link]]:
        body, before = document.body_path(scope), self._read
        self._read = {}
        for node, raw in document.section(*body, "nodes").items():
            if node in before and before[node][0] is raw:
                self._read[node] = before[node]
            elif not scope or "/" not in node:  # otherwise no address leads to it
                self._read[node] = raw, *_card(document, join_address(scope, node), node, raw)
        output = document.at((*body, "output"))
        self._read[OUTPUT] = output, _OUTPUT_CARD, _wires(OUTPUT, [Input((), "pose", Signal.POSE, output)])

        cards = {node: card for node, (_, card, _) in self._read.items()}
        for node, given in document.section(*body[:-1], "inputs").items() if scope else ():
            is_pose = node in cards and cards[node].outputs[:1] == (_POSE,)
            # A name that a node shares with a variable means the variable.
            if is_pose and (source := value_at(given, ("node",))) and not document.at((*body, "variables", node)):
                cards[node] = cards[node]._replace(subtitle=f"outside: {source}")
        wired = (wire for _, _, wires in self._read.values() for wire in wires)
        return cards, [link for wire in wired if (link := _link(cards, wire))]


def _card(document: Document, address: str, title: str, raw: Any) -> tuple[Card, list[Link]]:
    inputs, node_type = inputs_of(document, address), node_type_of(raw)
    if is_machine(raw):  # its transitions and actions are edited inside it
        inputs = [port for port in inputs if port.path[2:] == ("pose",) or value_at(port.source, ("node",))]
    elif is_subgraph(raw) and sum(port.source is None for port in inputs) > _MOST_IDLE_PORTS:
        inputs = [port for port in inputs if port.source is not None or port.signal is Signal.POSE]
    elif len(inputs) > _MOST_PORTS:
        inputs = [port for port in inputs if len(port.path) == 1 or not value_at(port.source, ("var",))]
    defaults = {path: field.default for path, field, _ in node_values(raw)}
    sockets = [
        Socket(port.path, port.label, port.signal, *_note(port.source, defaults.get(port.path))) for port in inputs
    ]
    outputs = tuple(Socket((name,), name, signal) for name, signal in outputs_of(document, address).items())
    family, help = (node_type.family, node_type.help()) if node_type else ("Unknown", "")
    live = family == "States" or (len(outputs) == 1 and outputs[0].signal is not Signal.POSE)
    opens = is_machine(raw) or is_subgraph(raw)
    return Card(
        title, _subtitle(raw), family, (*sockets, *_spares(raw)), outputs, "", help, live, opens, is_muted(raw)
    ), _wires(title, inputs)


def _spares(raw: Any) -> Iterator[Socket]:
    for path, field, _ in node_values(raw):
        if pose_item(field):
            yield Socket(path, f"+ {field.name.removesuffix('s')}", Signal.POSE, spare=True)


def _wires(target: str, inputs: Sequence[Input]) -> list[Link]:
    """With "" for a port that isn't named."""
    sources = ((port.path, port.source) for port in inputs if isinstance(value_at(port.source, ("node",)), str))
    return [Link(wire["node"], str(wire.get("port") or ""), target, path) for path, wire in sources]


def _link(cards: dict[str, Card], wire: Link) -> Link | None:
    for socket in cards[wire.source].outputs if wire.source in cards else ():
        if wire.port in ("", socket.label):
            return Link(wire.source, socket.label, wire.target, wire.field)
    return None


def _note(source: Any, default: Any) -> tuple[str, bool]:
    if isinstance(source, dict):
        if "var" in source:
            return str(source["var"]), True
        return (f"= {source['expr']}", True) if "expr" in source else ("", False)
    value = default if source is None else source
    if isinstance(value, bool):
        return str(value).lower(), False
    numbers = value if isinstance(value, list) else [value]
    return ", ".join(f"{number:.3g}" for number in numbers[:3] if is_number(number)), False


def _subtitle(raw: Any) -> str:
    node_type = node_type_of(raw)
    if node_type is None:
        name = value_at(raw, ("type",))
        return f"unknown: {name}" if isinstance(name, str) else "no type"
    if is_number(raw.get("start", 0)) and is_number(raw.get("end")):
        return f"{node_type.title()} · {raw.get('start', 0):.2f}\u2013{raw['end']:.2f} s"
    if text := next((raw[key] for key in ("expr", "place") if isinstance(raw.get(key), str)), None):
        return text
    if about := next((raw[key] for key in ("object", "effector") if isinstance(raw.get(key), str)), None):
        return f"{node_type.title()} · {about}"
    if isinstance(raw.get("file"), str):
        return raw["file"].rpartition("/")[2]
    names = [value for _, field, value in node_values(raw) if field.kind in (Kind.ASSET, Kind.CLIP) and value]
    return f"{node_type.title()} · {names[-1]}" if names else node_type.title()


def _marked(card: Card, problems: list[Problem]) -> Card:
    lines = [": ".join(filter(None, [field_label(problem.field), problem.cause])) for problem in problems]
    severity = "error" if any(problem.severity == "error" for problem in problems) else "warning"
    return card._replace(severity=severity, help="\n".join(lines))


def _problems_by_node(scope: str, problems: Sequence[Problem]) -> dict[str, list[Problem]]:
    """A problem inside a node marks that node."""
    prefix = join_address(scope, "")
    marks: dict[str, list[Problem]] = {}
    for problem in problems:
        if problem.node is not None and problem.node.startswith(prefix):
            marks.setdefault(problem.node.removeprefix(prefix).partition("/")[0], []).append(problem)
        elif (problem.subject == "graph" and problem.field[:1] == ("output",) and not scope) or (
            problem.node == scope and problem.inner_field[:1] == ("output",)
        ):
            marks.setdefault(OUTPUT, []).append(problem)
    return marks
