"""The start page: templates, recent files and examples."""

from collections.abc import Callable
from functools import partial

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.examples import examples, templates
from app.editor.files import FileCommands
from app.editor.widgets.plain import column, label, push, row, tip


class Shelf(QtWidgets.QListWidget):
    """A list whose entries do something at a click."""

    def __init__(self) -> None:
        super().__init__()
        self._runs: list[Callable[[], object] | None] = []
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setStyleSheet("::item { padding: 0 4px; height: 24px }")
        self.setMinimumSize(110, 60)
        self.itemClicked.connect(self._run)

    def empty(self) -> None:
        self.clear()
        self._runs = []

    def put(self, icon: QtGui.QIcon, text: str, help: str, run: Callable[[], object] | None) -> None:
        item = QtWidgets.QListWidgetItem(icon, text, self)
        item.setToolTip(tip(help))
        if run is None:
            item.setFlags(Qt.ItemFlag.NoItemFlags)
        self._runs.append(run)

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentItem():
            self._run(self.currentItem())
        else:
            super().keyPressEvent(event)

    def _run(self, item: QtWidgets.QListWidgetItem) -> None:
        if run := self._runs[self.row(item)]:
            QtCore.QTimer.singleShot(0, self, run)  # it may refill this list


class StartPage(QtWidgets.QWidget):
    def __init__(self, files: FileCommands) -> None:
        super().__init__()
        self._files = files
        self.templates, self.recent, self.examples = Shelf(), Shelf(), Shelf()
        self.filter = QtWidgets.QLineEdit(placeholderText="Find an example…", clearButtonEnabled=True)
        self.filter.setMinimumWidth(60)
        self.recover = push("Recover work…", "An editor ended without saving", self._recover)
        opener = push("Open…", "A graph, a scene, a script or a motion file (Ctrl+O)", files.choose_and_open)
        title = label("Kinetree")
        title.setFont(theme.font(20, bold=True))
        grid = QtWidgets.QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.addWidget(label("New", "heading"), 0, 0)
        grid.addWidget(self.templates, 1, 0)
        grid.addWidget(label("Recent", "heading"), 2, 0)
        grid.addWidget(self.recent, 3, 0)
        grid.addLayout(row(label("Examples ", "heading"), self.filter), 0, 1)
        grid.addWidget(self.examples, 1, 1, 3, 1)
        grid.setRowStretch(1, 3)
        grid.setRowStretch(3, 2)
        for index, share in enumerate((2, 3)):
            grid.setColumnStretch(index, share)
        layout = column(self, margin=12, spacing=10)
        layout.addLayout(row(title, None, self.recover, opener))
        layout.addLayout(grid, 1)
        hint = "Ctrl+Shift+P finds any command, F1 lists the shortcuts, and F5 lets you drive the character."
        layout.addWidget(label(hint, "hint", wrap=True))
        self.recover.hide()
        self.filter.textChanged.connect(self._list_examples)

    def refresh(self) -> None:
        files = self._files
        self.recover.setVisible(files.can_recover)
        self.templates.empty()
        self.templates.put(theme.icon("file-outline"), "Empty graph", "Drop motion files on it (Ctrl+N)", files.new)
        self.templates.put(theme.icon("cube-outline"), "Empty scene", "Ctrl+Shift+N", files.new_scene)
        for each in templates():
            icon = theme.icon("content-copy", theme.ACCENT)
            self.templates.put(icon, each.title, each.help, partial(files.open, each.file, as_copy=True))
        self.recent.empty()
        for path in (recent := files.profile.recent_files):
            self.recent.put(theme.icon("history"), path.name, str(path), partial(files.open, str(path)))
        if not recent:
            self.recent.put(QtGui.QIcon(), "What you open will be here.", "", None)
        self._list_examples()

    def _list_examples(self) -> None:
        self.examples.empty()
        words = self.filter.text().casefold().split()
        for each in examples():
            if all(word in f"{each.title} {each.family}".casefold() for word in words):
                color = QtGui.QColor(theme.family_color(each.family)).lighter(140).name()
                run = partial(self._files.open, each.file, as_copy=True)
                self.examples.put(theme.icon("square-rounded", color), each.title, each.help, run)
        if not self.examples.count():
            self.examples.put(QtGui.QIcon(), "Nothing matches.", "", None)

    def _recover(self) -> None:
        self._files.recover()
        self.refresh()
