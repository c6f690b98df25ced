"""The editor of joints' limits: a card for each joint that has any."""

from typing import Any

from PySide6 import QtWidgets

from app.editor.clips import character_shown
from app.editor.inspector.form import Form
from app.editor.inspector.joints import MOST_SHOWN, JointLine
from app.editor.inspector.slot import Editor, Slot, edits
from app.editor.joints import find_joint
from app.editor.widgets.plain import ShortLabel, column, discard, label, row, set_role, tool
from graph_core.document.fields import Field, Kind
from graph_core.motion.limits import humanoid_limits
from graph_core.motion.retarget.rig import rig_of

_UNSET = "A humanoid has a person's limits, until you add one of your own."
_CONE = 45  # degrees, of a new limit


class LimitCard(QtWidgets.QFrame):
    def __init__(self, slot: Slot, field: Field) -> None:
        super().__init__()
        set_role(self, "card")
        title = ShortLabel()
        title.setText(str(slot.path[-1]))
        self.remove = tool("close", "Remove this joint's limits", lambda: slot.set(None))
        self.form = Form(slot, field.items)
        layout, head = column(self, margin=4, spacing=0), row(title, self.remove)
        head.setStretch(0, 1)
        layout.addLayout(head)
        layout.addWidget(self.form)


@edits(Kind.LIMITS)
class LimitsEditor(Editor):
    wide = True

    def build(self) -> None:
        self.cards: dict[str, LimitCard] = {}
        self._limits: dict[str, Any] = {}
        self._hint = label(role="hint", wrap=True)
        self.adder = JointLine(self.slot.session, "limit a joint")
        self.adder.chosen.connect(self._add)
        self._layout = column(self, spacing=3)
        self._layout.addWidget(self._hint)
        self._layout.addWidget(self.adder)

    def display(self, value: Any) -> None:
        self._limits = value if isinstance(value, dict) else {}
        shown = list(self._limits)[:MOST_SHOWN]
        for joint in self.cards.keys() - set(shown):
            discard(self.cards.pop(joint))
        for joint in shown:
            if joint not in self.cards:
                self.cards[joint] = LimitCard(self.slot.inner(joint), self.field)
                self._layout.insertWidget(self._layout.count() - 1, self.cards[joint])
            self.cards[joint].form.refresh()
        self._hint.setText(_UNSET if value is None else "Every joint is free.")
        self._hint.setVisible(not shown)
        self.adder.display("")

    def _add(self, name: str) -> None:
        """An elbow, a knee or a finger starts as a hinge."""
        if name and name not in self._limits:
            character = character_shown(self.slot.session.document)
            joint = find_joint(character, name)
            usual = humanoid_limits(rig_of(character)).limits.get(joint) if character and joint is not None else None
            limit = {"bend": list(usual.bend)} if usual and usual.hinge is not None else {"swing": _CONE}
            self.slot.set(self._limits | {name: limit})
