"""What plays in place of the open graph: one node alone, a clip on trial, or one frame of a clip."""

from typing import Any

from app.editor.clips import excerpt_of
from app.editor.session import Session, draft_of
from graph_core.api.graph import Graph
from graph_core.document.bypass import played_alone


class Solo:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.address: str | None = None  # of the node that plays alone
        self.pinned = False  # whether that stays so, whatever is selected
        self.auditioned: dict[str, Any] | None = None  # a clip node that is in no graph
        self.held: tuple[str, float] | None = None  # a clip node and the time of its source that is on show

    def graph(self) -> Graph:
        """The session's own, if nothing takes its place."""
        session = self._session
        if node := self.auditioned:
            return self._with_output(f"{node.get('clip', node['asset'])} (preview)", node)
        address = self.held[0] if self.held else self.address
        if address is None or not session.has_node(address):
            return session.graph
        document = session.document
        if not self.held:
            return draft_of(played_alone(document, address))
        node = document.section(*document.entry_path("nodes", address))
        source = {name: node[name] for name in ("type", "asset", "clip", "mirror") if name in node}
        return self._with_output(address, source | {"start": self.held[1], "end": self.held[1]})

    def after_selection(self) -> str | None:
        """The node that should play alone, given what is selected now."""
        session, selection = self._session, self._session.selection
        if self.address is None or self.pinned:
            return self.address if self.address and session.has_node(self.address) else None
        if selection == (self.address,) or (len(selection) == 1 and excerpt_of(session.document, selection[0])):
            return selection[0]
        return None

    def follow_rename(self, old: str, new: str) -> None:
        if self.address and f"{self.address}/".startswith(f"{old}/"):
            self.address = new + self.address.removeprefix(old)

    def _with_output(self, name: str, node: dict[str, Any]) -> Graph:
        """The rest of the graph stays, unheard, so that its clocks are there to go back to."""
        alone = name.replace("/", ".")
        return draft_of(self._session.document.setting(("nodes", alone), node).setting(("output",), {"node": alone}))
