"""A sub-graph node: what it plays, and what it gives that graph."""

from functools import partial
from typing import Any

from PySide6 import QtWidgets

from app.editor.inspector.form import Form
from app.editor.inspector.slot import Editor, edits
from app.editor.inspector.views import NodeView, views
from app.editor.subgraphs import link_file, start_empty, take_in
from app.editor.widgets.choosing import choose_files
from app.editor.widgets.plain import Choice, column, discard, label, push, row, tip
from graph_core.document.document import BUILTIN, INNER_GRAPH, value_at
from graph_core.document.fields import Field, Kind, Signal
from graph_core.document.files import builtin_graphs
from graph_core.document.instances import inner_entries, possible_inputs
from graph_core.errors import counted


@views("subgraph")
class InstanceView(NodeView):
    covers = (INNER_GRAPH,)

    def build(self) -> None:
        session, address = self.session, self.slot.owner
        self.facts = label(role="hint", wrap=True)
        self.empty = push("Empty graph", "Build a graph inside this node", partial(start_empty, session, address))
        self.browse = push("A file…", "Play a graph file", self._browse)
        self.builtin = Choice()
        self.builtin.chosen.connect(lambda file: link_file(session, address, file) if file else None)
        self.enter = push("Go inside", "Or double-click the node", partial(session.enter, address))
        self.inline = push(
            "Make inline", "Copy the file and its assets into this graph", partial(take_in, session, address)
        )
        self.unlink = push("Remove its own graph", "Play the file", lambda: self.slot.inner(INNER_GRAPH).set(None))
        layout = column(self)
        layout.addWidget(self.facts)
        layout.addLayout(row(self.empty, self.browse, self.builtin, self.enter, self.inline))
        layout.addWidget(self.unlink)

    def refresh(self) -> None:
        linked, own = (self.slot.inner(name).value is not None for name in ("file", INNER_GRAPH))
        count = len(inner_entries(self.session.document, self.slot.entry, "nodes"))
        nodes = f"{counted(count, 'node')}, {'in a file' if linked else 'kept in this graph'}."
        self.facts.setText(nodes if linked or own else "Choose what it plays:")
        self.builtin.offer(
            [("Built-in", None), *((file.removeprefix(BUILTIN), file) for file in builtin_graphs())], None
        )
        for button in (self.empty, self.browse, self.builtin):
            button.setVisible(not linked and not own)
        self.enter.setVisible(linked or own)
        self.inline.setVisible(linked and not own)
        self.unlink.setVisible(linked and own)

    def _browse(self) -> None:
        document = self.session.document
        for path in choose_files(self, "Link a graph", document.folder, "Graphs (*.json *.JSON)"):
            link_file(self.session, self.slot.owner, document.relative(path))


@edits(Kind.INPUTS)
class InputsEditor(Editor):
    """A row for each variable and port of the inner graph, and for each of its nodes that is swapped."""

    wide = True

    def build(self) -> None:
        self.form = Form(self.slot, [])
        self._fields: list[Field] = []
        self._picked: set[str] = set()  # nodes that have a row, though nothing stands in for them yet
        self.swap = Choice()
        self.swap.setToolTip(tip("Give one of its nodes a row, and choose there what plays in its place"))
        self.swap.chosen.connect(self._pick)
        self._layout = column(self)
        self._layout.setContentsMargins(8, 0, 0, 0)
        self._layout.addWidget(self.form)
        self._none = label("None yet. Input nodes and variables inside it appear here.", "hint", wrap=True)
        self._layout.addWidget(self._none)
        self._layout.addWidget(self.swap)

    def display(self, value: Any) -> None:
        document, raw = self.slot.session.document, self.slot.entry
        given, possible = value if isinstance(value, dict) else {}, possible_inputs(document, raw)
        shown = [name for name, (_, has_port) in possible.items() if has_port]
        shown += [name for name, (_, has_port) in possible.items() if not has_port and name in {*given, *self._picked}]
        fields = [_field(name, possible[name][0]) for name in shown]
        if fields != self._fields:
            discard(self.form)
            self._fields, self.form = fields, Form(self.slot, fields)
            self._layout.insertWidget(0, self.form)
        self.form.refresh()
        nodes = inner_entries(document, raw, "nodes")
        rest = sorted(possible.keys() - set(shown), key=lambda name: (value_at(nodes, (name, "type")) != "clip", name))
        self.swap.offer([("Swap a clip or a node…", None), *((name, name) for name in rest)], None)
        self._none.setVisible(not fields)
        self.swap.setVisible(bool(rest))

    def _pick(self, name: str | None) -> None:
        if name:
            self._picked.add(name)
            self.refresh()
            self.form.rows[name].findChild(QtWidgets.QComboBox).setFocus()


def _field(name: str, signal: Signal) -> Field:
    if signal is Signal.POSE:
        return Field(name, Kind.POSE, False, None, "What plays in place of its node of this name", signal=signal)
    help = "Left unset, it follows the variable of this name outside, or else keeps a value of its own"
    return Field(name, Kind.VALUE, False, None, help, signal=signal)
