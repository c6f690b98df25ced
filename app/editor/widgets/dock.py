"""A panel that can be moved, stacked with others, floated and closed."""

from PySide6 import QtWidgets

from app.editor.widgets.plain import bar, label, row, tool


class Dock(QtWidgets.QDockWidget):
    """The strip at the head of its panel serves as the title bar, so that being a dock costs no room."""

    def __init__(self, window: QtWidgets.QMainWindow, title: str, panel: QtWidgets.QWidget | None = None) -> None:
        super().__init__(title, window)
        self.setObjectName(title.lower())  # under which its place is remembered
        self.closer = tool("close", f"Close. Window > {title} brings it back", self.close)
        end = bar(self.closer)
        end.layout().setContentsMargins(0, 0, 3, 0)  # type: ignore[union-attr]
        self._head: QtWidgets.QWidget = bar(label(title, "heading"), None)
        self._lender: QtWidgets.QBoxLayout | None = None
        self.setTitleBarWidget(QtWidgets.QWidget())
        self._title = row(self._head, end, on=self.titleBarWidget())
        self._title.setSpacing(0)
        self._title.setStretch(0, 1)
        if panel:
            self.hold(panel)

    def hold(self, panel: QtWidgets.QWidget) -> None:
        if panel.parentWidget() is self:
            return
        layout = panel.layout()
        head = _first_widget(panel)
        if isinstance(layout, QtWidgets.QBoxLayout) and head and head.property("role") == "bar":
            self._head.hide()
            self._title.insertWidget(0, head, 1)
            self._lender = layout
        self.setWidget(panel)

    def release(self) -> None:
        """Give the panel its strip back, before it goes elsewhere."""
        if self._lender and (head := _first_widget(self.titleBarWidget())):
            self._lender.insertWidget(0, head)
        self._lender = None


def _first_widget(parent: QtWidgets.QWidget) -> QtWidgets.QWidget | None:
    """Not by `itemAt`: PySide keeps that item's wrapper after Qt has freed it, and takes a later object for it."""
    layout, widgets = parent.layout(), [child for child in parent.children() if isinstance(child, QtWidgets.QWidget)]
    return next((widget for widget in widgets if layout and layout.indexOf(widget) == 0), None)


def reveal(dock: QtWidgets.QDockWidget) -> None:
    dock.show()
    dock.raise_()
