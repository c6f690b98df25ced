"""Undo and redo, as a list of the documents that there have been."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from graph_core.document.document import Document

LONGEST_HISTORY = 10_000


class Step(NamedTuple):
    label: str
    document: Document  # what taking this step leads to


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.undoable: deque[Step] = deque(maxlen=LONGEST_HISTORY)
        self.redoable: deque[Step] = deque()
        self._gesture: object = None
        self._editing = False

    @contextmanager
    def editing(self, label: str, gesture: object = None) -> Iterator[None]:
        """Record the changes to `document` in a block as one step, or take them back if it raises. Blocks may nest."""
        before, outermost, self._editing = self.document, not self._editing, True
        try:
            yield
        except BaseException:
            self.document = before
            raise
        finally:
            self._editing = not outermost
        if outermost:
            self.record(label, before, gesture)

    def record(self, label: str, before: Document, gesture: object = None) -> None:
        """Make the change from `before` to the present document one step, or part of the last one's `gesture`."""
        if self.document.same_as(before):
            self.document = before
            return
        if gesture is None or gesture != self._gesture:
            self.undoable.append(Step(label, before))
        self._gesture = gesture
        self.redoable.clear()

    def undo(self) -> bool:
        return self._travel(self.undoable, self.redoable)

    def redo(self) -> bool:
        return self._travel(self.redoable, self.undoable)

    def _travel(self, ahead: deque[Step], behind: deque[Step]) -> bool:
        if not ahead:
            return False
        step = ahead.pop()
        behind.append(Step(step.label, self.document))
        self.document, self._gesture = step.document, None
        return True
