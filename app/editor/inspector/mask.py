"""The editor of a mask: the character's joints as a tree, each with a weight."""

from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.clips import character_shown
from app.editor.inspector.joints import JointLine
from app.editor.inspector.slot import Editor, edits
from app.editor.joints import find_joint
from app.editor.widgets.lines import NumberBox
from app.editor.widgets.plain import column, label, push, row, tip
from graph_core.document.conversion import is_number
from graph_core.document.document import node_values
from graph_core.document.fields import Kind
from graph_core.document.problems import FieldPath, field_label
from graph_core.motion.masks import propose_mask
from viewport.colors import WEIGHT_MAP


@edits(Kind.MASK)
class MaskEditor(Editor):
    wide = True

    def build(self) -> None:
        self.items: dict[str, QtWidgets.QTreeWidgetItem] = {}
        self._parents: dict[str, str | None] = {}
        self._mask: dict[str, Any] | None = None
        self.tree = QtWidgets.QTreeWidget(columnCount=2, headerHidden=True, indentation=9, uniformRowHeights=True)
        self.tree.setFixedHeight(220)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QtWidgets.QHeaderView.ResizeMode.Stretch)
        self.tree.header().resizeSection(1, 54)
        self.tree.setIconSize(QtCore.QSize(10, 10))
        self.tree.setToolTip(tip("Tick a joint to take it in, with those under it. Grey weights are inherited."))
        self.tree.itemChanged.connect(self._tick)
        self.tree.currentItemChanged.connect(self._show_weight)
        self.weight = NumberBox("", 0, 1)
        self.weight.edited.connect(self._set_weight)
        self.weight.refused.connect(self.slot.session.refused)
        self.inherit = push("Inherit", "Give this joint its parent's weight", lambda: self._set_weight(None, None))
        self.proposal = push(
            "Propose from the clip", "1 for the joints that move in the top input, else 0", self._propose
        )
        self.finder = JointLine(self.slot.session, "find a joint")
        self.finder.chosen.connect(self._find)
        layout = column(self)
        layout.addWidget(self.finder)
        layout.addWidget(self.tree)
        layout.addLayout(row(label("joint's weight"), self.weight, self.inherit))
        layout.addWidget(self.proposal)

    def display(self, value: Any) -> None:
        self._mask = value if isinstance(value, dict) else None
        self.finder.display("")
        self.tree.blockSignals(True)
        self._grow_tree()
        for joint, weight in self._weights(self._mask).items():
            item, is_own = self.items[joint], joint in (self._mask or ())
            item.setCheckState(0, Qt.CheckState.Checked if weight else Qt.CheckState.Unchecked)
            item.setText(1, f"{weight:.2g}")
            swatch = WEIGHT_MAP[round(min(max(weight, 0), 1) * (len(WEIGHT_MAP) - 1))]
            item.setData(1, Qt.ItemDataRole.DecorationRole, QtGui.QColor(swatch))
            item.setForeground(1, QtGui.QColor(theme.ACCENT if is_own else theme.MUTED))
        self.tree.blockSignals(False)
        self._show_weight()
        self.proposal.setVisible(self._top_input() is not None)

    def _grow_tree(self) -> None:
        """Joints that the mask names and the character lacks are listed too, so that they can be removed."""
        parents: dict[str, str | None] = {}
        if character := character_shown(self.slot.session.document):
            joints = character.joints
            parents = {joints[at]: joints[up] if up >= 0 else None for at, up in enumerate(character.skeleton.parents)}
        parents |= {joint: None for joint in self._mask or () if joint not in parents}
        if parents == self._parents:
            return
        self._parents, self.items = parents, {}
        self.tree.clear()
        for joint, parent in parents.items():
            above = self.tree.invisibleRootItem() if parent is None else self.items[parent]
            self.items[joint] = QtWidgets.QTreeWidgetItem(above, [joint])
        self.tree.expandToDepth(5)

    def _weights(self, mask: dict[str, Any] | None) -> dict[str, float]:
        weights: dict[str, float] = {}
        for joint, parent in self._parents.items():
            inherited = float(mask is None) if parent is None else weights[parent]
            weights[joint] = mask[joint] if mask and is_number(mask.get(joint)) else inherited
        return weights

    def _show_weight(self) -> None:
        item = self.tree.currentItem()
        self.weight.setEnabled(item is not None)
        self.inherit.setEnabled(item is not None and item.text(0) in (self._mask or ()))
        self.weight.show_number(self._weights(self._mask)[item.text(0)] if item else None)

    def _find(self, name: str) -> None:
        """Select the joint of that name or role, ready for its weight to be typed."""
        character = character_shown(self.slot.session.document)
        number = find_joint(character, name)
        if character and number is not None:
            self.tree.setCurrentItem(self.items[character.joints[number]])
            self.weight.start_typing()
        elif name:
            self.slot.session.refused.emit(f'the character has no joint "{name[:60]}"')

    def _tick(self, item: QtWidgets.QTreeWidgetItem) -> None:
        self._write(item.text(0), float(item.checkState(0) == Qt.CheckState.Checked), None)
        self.tree.setCurrentItem(item)

    def _set_weight(self, weight: float | None, gesture: object) -> None:
        if item := self.tree.currentItem():
            self._write(item.text(0), weight, gesture)

    def _write(self, joint: str, weight: float | None, gesture: object) -> None:
        # No mask means every joint, which written out is each root at 1.
        everything = {root: 1.0 for root, parent in self._parents.items() if parent is None}
        mask = (everything if self._mask is None else self._mask) | {joint: weight}
        self.slot.set({name: each for name, each in mask.items() if each is not None}, gesture)

    def _top_input(self) -> FieldPath | None:
        """The pose that the mask lets through, which a node declares after its base."""
        poses = [path for path, field, _ in node_values(self.slot.entry) if field.kind is Kind.POSE]
        return poses[1] if len(poses) > 1 else None

    def _propose(self) -> None:
        session, path = self.slot.session, self._top_input() or ()
        compilation = session.graph._compilation()
        top = compilation.wires.get((self.slot.owner, path))
        if top and top.clips():
            self.slot.set(propose_mask(compilation.program.character.skeleton, [op.clip for op in top.clips()]))
        else:
            session.refused.emit(f'wire a clip into "{field_label(path)}" first')
