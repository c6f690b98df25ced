"""The inspector's page for when no one node is selected."""

from collections.abc import Callable

from PySide6 import QtWidgets

from app.editor.session import Session
from app.editor.widgets.plain import column, label, push, row

_IMPORTING = "Drop motion files, a character or a whole folder on the window. Their clips are under Assets."


class AssetsPage(QtWidgets.QWidget):
    def __init__(self, session: Session, import_files: Callable[[], None]) -> None:
        super().__init__()
        self.session = session
        self._hint = label(role="hint", wrap=True)
        layout = column(self, margin=8, spacing=10)
        layout.addWidget(self._hint)
        layout.addWidget(label(_IMPORTING, "hint", wrap=True))
        layout.addLayout(row(push("Import…", "Import motion files or a character", import_files), None))
        layout.addStretch()

    def refresh(self) -> None:
        if selected := len(self.session.selection):
            self._hint.setText(f"{selected} nodes are selected. To edit, select one, or several of one type.")
        else:
            self._hint.setText("Select a node to edit it. Tab adds one.")
