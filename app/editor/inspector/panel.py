"""The inspector: the selected node's page, or with none selected the graph's."""

from collections.abc import Callable

from PySide6 import QtCore, QtWidgets

from app.editor.inspector import curve, face, instance, limits, perception, space, trial  # noqa: F401 (importing them registers their views)
from app.editor.inspector.assets import AssetsPage
from app.editor.inspector.cutter import Cutter
from app.editor.inspector.form import Form
from app.editor.inspector.machine import PART_PAGES, PartPage, StatePage
from app.editor.inspector.slot import Slot
from app.editor.inspector.together import SharedPage, shared_slot
from app.editor.inspector.views import VIEWS, NodeView
from app.editor.playback import Playback
from app.editor.session import Session
from app.editor.widgets.lines import TextLine
from app.editor.widgets.plain import column, discard, label, row, scroller, tip
from graph_core.document.document import join_address
from graph_core.document.fields import Field, Kind, fields_of
from graph_core.document.library import node_type_of, node_types


class NodePage(QtWidgets.QWidget):
    def __init__(self, slot: Slot, playback: Playback) -> None:
        super().__init__()
        self.slot = slot
        self.node_type = node_type = node_type_of(slot.entry)
        self.title = TextLine("name")
        self.title.setToolTip(tip("The node's name (F2)"))
        self.title.show_text(slot.owner.removeprefix(join_address(slot.scope, "")))
        self.title.entered.connect(lambda name: slot.session.rename("node", slot.owner, name))
        self.cutter = Cutter(slot, playback) if node_type is node_types()["clip"] else None
        self.view = VIEWS.get(node_type.type_name() if node_type else "", NodeView)(slot, playback)
        if node_type:
            fields = [field for field in fields_of(node_type) if field.name not in self.view.covers]
            self.form = Form(slot, fields, hidden=["type", "muted", *self.view.covers], editors=self.view.editors)
            summary = label(" ".join(node_type.help().partition("\n\n")[0].split()), "hint", wrap=True)
            summary.setToolTip(tip(node_type.help()))
        else:
            self.form = Form(slot, [Field("type", Kind.CHOICE, True, None, choices=tuple(node_types()))])
            summary = label("A node of no known type. It is saved as it is.", "hint", wrap=True)
        layout = column(self, margin=8, spacing=6)
        layout.addLayout(row(self.title, label(node_type.title() if node_type else "", "hint")))
        for widget in filter(None, (summary, self.cutter, self.view, self.form)):
            layout.addWidget(widget)
        layout.addStretch(1)

    def refresh(self) -> None:
        if self.cutter:
            self.cutter.refresh()
        self.view.refresh()
        self.form.refresh()
        self.form.setEnabled(self.slot.session.linked is None)
        self.title.setReadOnly(self.slot.session.linked is not None)
        self.form.show_problems(self.slot.session.problems_of("node", self.slot.owner))


class Inspector(QtWidgets.QWidget):
    def __init__(self, session: Session, playback: Playback, import_files: Callable[[], None]) -> None:
        super().__init__()
        self.session, self.playback = session, playback
        self._assets = AssetsPage(session, import_files)
        self.page: NodePage | PartPage | SharedPage | AssetsPage = self._assets
        self.scroller = scroller()
        # Pages come and go in one holder, as each change of parent restyles every widget on a page.
        self.scroller.setWidget(holder := QtWidgets.QWidget())
        self._pages = column(holder, spacing=0)
        self._pages.addWidget(self.page)
        layout = column(self, spacing=0)
        layout.addWidget(self.scroller)
        self.setMinimumWidth(300)
        session.changed.connect(self.refresh)
        session.selected.connect(self.refresh)

    def refresh(self) -> None:
        session, page = self.session, self.page
        selection = (session.machine,) if session.machine else session.selection
        if len(session.parts) == 1:
            slot = Slot(session, "node", selection[0], session.parts[0])
            if not (isinstance(page, PartPage) and page.slot == slot):
                page = PART_PAGES[session.parts[0][0]](slot, self.playback)
        elif shared := shared_slot(session):
            if not (isinstance(page, SharedPage) and page.slot == shared):
                page = SharedPage(shared)
        elif len(selection) == 1:
            slot = Slot(self.session, "node", selection[0])
            if not (isinstance(page, NodePage) and page.slot == slot and page.node_type is node_type_of(slot.entry)):
                page = NodePage(slot, self.playback)
        else:
            page = self._assets
        self._assets.setEnabled(session.linked is None)
        if page is self.page:
            page.refresh()
        else:
            old, self.page = self.page, page
            old.hide() if old is self._assets else discard(old)
            page.refresh()  # before it shows, or its first frames would have room for what it then hides
            if page is not self._assets:
                self._pages.addWidget(page)
            page.show()
            QtCore.QCoreApplication.sendPostedEvents(None, QtCore.QEvent.Type.LayoutRequest)
            self.scroller.verticalScrollBar().setValue(0)

    def start_renaming(self) -> None:
        if isinstance(self.page, NodePage | StatePage):
            self.scroller.ensureWidgetVisible(self.page.title)
            self.page.title.start_typing()
