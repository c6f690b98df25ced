"""The map of which joint plays which part of a humanoid."""

from functools import partial
from typing import Any

from PySide6 import QtWidgets

from app.editor import theme
from app.editor.clips import asset_of
from app.editor.inspector.slot import Editor, edits
from app.editor.widgets.plain import Choice, column, label, tip, tool
from graph_core.document.fields import Kind
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.retarget.roles import FINGERS, ROLES

_DETAILS = {*FINGERS, "eye", "jaw"}


@edits(Kind.ROLES)
class RolesEditor(Editor):
    wide = True

    def build(self) -> None:
        self.choices: dict[str, Choice] = {}
        self._names: dict[str, QtWidgets.QLabel] = {}
        self.verdict = label(role="hint", wrap=True)
        self.more = tool("hand-back-right-outline", "Show these roles too", self.refresh, "Fingers and face")
        self.more.setCheckable(True)
        self._grid = QtWidgets.QGridLayout()
        self._grid.setSpacing(2)
        self._grid.setColumnStretch(1, 1)
        layout = column(self)
        layout.addWidget(self.verdict)
        layout.addLayout(self._grid)
        layout.addWidget(self.more)

    def display(self, value: Any) -> None:
        asset = asset_of(self.slot.session.graph._document, self.slot.owner)
        self.setVisible(asset is not None)
        if asset is None:
            return
        rig, corrections = rig_of(asset), value if isinstance(value, dict) else {}
        if rig.lack:
            self.verdict.setText(f"Not a humanoid: it {rig.lack}. It shares clips only by joint name.")
        else:
            self.verdict.setText("A humanoid: it shares clips with any other. Choose a joint to correct a role.")
        joints = [(name, name) for name in asset.joints]
        # The body comes first, so that the details unfold below it.
        for place, role in enumerate(sorted(ROLES, key=_is_detail)):
            shown = self.more.isChecked() or role in corrections or not _is_detail(role)
            if shown and role not in self.choices:
                self._add_row(place, role)
            if role in self.choices:
                found = asset.joints[rig.found_roles[role]] if role in rig.found_roles else "none"
                playing = asset.joints[rig.roles[role]] if role in rig.roles else "none"
                automatic = f"as found: {found}" if role in corrections else playing
                self.choices[role].offer([(automatic, None), ("no joint", ""), *joints], corrections.get(role))
                self.choices[role].setToolTip(tip(playing))
                self._names[role].setStyleSheet(f"color: {theme.ACCENT}" if role in corrections else "")
                self.choices[role].setVisible(shown)
                self._names[role].setVisible(shown)

    def _add_row(self, place: int, role: str) -> None:
        self._names[role], self.choices[role] = label(role.replace("_", " ")), Choice()
        self.choices[role].chosen.connect(partial(self._choose, role))
        self._grid.addWidget(self._names[role], place, 0)
        self._grid.addWidget(self.choices[role], place, 1)

    def _choose(self, role: str, joint: str | None) -> None:
        """A joint has one role, so it gives up any other that it was given."""
        old = self.slot.value if isinstance(self.slot.value, dict) else {}
        kept = {other: given for other, given in old.items() if other != role and not (joint and given == joint)}
        self.slot.set((kept if joint is None else kept | {role: joint}) or None)


def _is_detail(role: str) -> bool:
    return not _DETAILS.isdisjoint(role.split("_"))
