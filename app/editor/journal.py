"""One undo history for all the documents that are open: a graph, or a scene and its characters' graphs."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from graph_core.document.document import Document
from graph_core.document.history import LONGEST_HISTORY, History


class Step(NamedTuple):
    label: str
    holder: History  # of the graph or the scene that it changed
    document: Document  # what taking this step gives that holder
    character: str | None  # whose graph was on show


class Journal:
    def __init__(self) -> None:
        self.undoable: deque[Step] = deque(maxlen=LONGEST_HISTORY)
        self.redoable: deque[Step] = deque()
        self._gesture: object = None

    def record(self, step: Step, gesture: object = None) -> None:
        """`step` holds the document from before an edit. Edits in a row with the same `gesture` share a step."""
        if gesture is None or gesture != self._gesture or step.holder is not self.undoable[-1].holder:
            self.undoable.append(step)
        self._gesture = gesture
        self.redoable.clear()

    def undo(self) -> Step | None:
        return self._travel(self.undoable, self.redoable)

    def redo(self) -> Step | None:
        return self._travel(self.redoable, self.undoable)

    def abandon(self, gesture: object) -> Step | None:
        """Take back the gesture in progress, if it changed anything, and leave nothing of it to redo."""
        return self._travel(self.undoable, deque()) if gesture is not None and gesture == self._gesture else None

    def rewrite(self, holder: History, change: Callable[[Document], Document]) -> None:
        """Make a change that is no edit, such as a file's new place, in every step."""
        for steps in (self.undoable, self.redoable):
            rewritten = [
                each._replace(document=change(each.document)) if each.holder is holder else each for each in steps
            ]
            steps.clear()
            steps.extend(rewritten)

    def _travel(self, ahead: deque[Step], behind: deque[Step]) -> Step | None:
        if not ahead:
            return None
        step = ahead.pop()
        behind.append(step._replace(document=step.holder.document))
        step.holder.document, self._gesture = step.document, None
        return step
