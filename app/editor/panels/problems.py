"""The list of all that is wrong with the graph, or with a scene and its graphs."""

from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.session import Session
from app.editor.widgets.plain import bar, column, label, set_role, tip
from graph_core.document.problems import Problem

_MOST_LISTED = 200


class ProblemsPanel(QtWidgets.QWidget):
    picked = QtCore.Signal(Problem)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.problems: list[Problem] = []
        self.list = QtWidgets.QListWidget(wordWrap=True, visible=False)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QtWidgets.QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QtWidgets.QListView.ResizeMode.Adjust)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.itemClicked.connect(self._pick)
        self.list.itemActivated.connect(self._pick)
        self.count = label("none", "hint")
        self._hint = label(role="hint", wrap=True)
        self._hint.setMargin(8)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = column(self, spacing=0)
        layout.addWidget(bar(label("Problems", "heading"), None, self.count))
        layout.addWidget(self.list, 1)
        layout.addWidget(self._hint, 1)
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        session = self.session
        kind = "scene" if session.scene else "graph"
        is_empty = session.is_blank and not session.scene
        self._hint.setText("The graph is empty." if is_empty else f"Nothing is wrong with this {kind}.")
        problems = sorted(session.all_problems, key=lambda problem: problem.severity)
        if problems == self.problems:
            return
        self.problems = problems
        self.list.clear()
        for problem in problems[:_MOST_LISTED]:
            player = session.player_of(problem)
            text = ": ".join(filter(None, [player and f"{player}'s graph", problem.place, problem.cause]))
            mark = theme.icon("alert-circle", theme.SEVERITY_COLORS[problem.severity])
            QtWidgets.QListWidgetItem(mark, text[:400], self.list).setToolTip(tip(text))
        self.count.setText(str(len(problems) or "none"))
        set_role(self.count, problems[0].severity if problems else "hint")
        self.list.setVisible(bool(problems))
        self._hint.setVisible(not problems)

    def _pick(self, item: QtWidgets.QListWidgetItem) -> None:
        self.picked.emit(self.problems[self.list.row(item)])
