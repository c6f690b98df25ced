"""The choice of what the heatmap on the ground shows."""

from PySide6 import QtCore, QtWidgets

from app.editor.scene.rule_text import RuleText, place_errors
from app.editor.session import Session
from app.editor.widgets.plain import Choice, bar, label, row, tip
from graph_core.world import vague
from viewport.scene.heat import Combined, Place, RuleResult, Source

_TYPED = "typed"


class HeatmapBar(QtWidgets.QWidget):
    """Typing a place chooses it."""

    changed = QtCore.Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._chosen: Source | str | None = None
        self._from_memory = False
        self.choice = Choice()
        self.choice.setFixedWidth(140)
        self.place = RuleText("place")
        self.place.setPlaceholderText("or type a place: near table")
        self.place.show_framed(1)
        self.remembered = QtWidgets.QCheckBox("from memory")
        self.remembered.setToolTip(tip("Where the character believes things to be, and not where they are"))
        row(bar(label("Heatmap ", "heading"), self.choice, self.place, self.remembered), on=self)
        self.choice.chosen.connect(self.choose)
        self.place.edited.connect(lambda text: self.choose(_TYPED if text.strip() else None))
        self.remembered.clicked.connect(self._remember)
        session.replaced.connect(self._forget)
        session.changed.connect(self.refresh)

    @property
    def source(self) -> Source | None:
        if not isinstance(self._chosen, str):
            return self._chosen
        text = self.place.toPlainText()
        return Place(text, true=not (self._from_memory or _is_personal(text))) if text.strip() else None

    def choose(self, chosen: Source | str | None) -> None:
        self._chosen = chosen
        if chosen == _TYPED:
            self.place.setFocus()
        self.refresh()

    def refresh(self) -> None:
        scene = self.session.scene
        if scene is None:
            return
        part = scene.setup.characters.get(self.session.character or "")
        rules = part.conduct.rules.rules if part else ()
        options: list[tuple[str, Source | str | None]] = [("None", None), ("A typed place", _TYPED)]
        options += [(f"All of {each}", Combined(each)) for each in dict.fromkeys(rule.effector for rule in rules)]
        options += [(f"Rule {rule.label}: {rule.effector}", RuleResult(at)) for at, rule in enumerate(rules)]
        # The choice outlasts a rule that is broken for a moment, as it is being typed.
        if self._chosen not in [value for _, value in options]:
            options.append(("No such rule now", self._chosen))
        self.choice.offer(options, self._chosen)
        text = self.place.toPlainText()
        self.place.names = scene.setup.words
        errors = place_errors(text, self.place.names)
        self.place.show_errors(errors)
        self.place.setToolTip(tip(str(errors[0]) if errors else ""))
        is_free = self._chosen == _TYPED and not _is_personal(text)
        self.remembered.setEnabled(is_free and part is not None)
        self.remembered.setChecked(self._from_memory if is_free else self._chosen is not None)
        self.changed.emit()

    def _remember(self) -> None:
        self._from_memory = self.remembered.isChecked()
        self.refresh()

    def _forget(self) -> None:
        self._chosen = None
        self.place.show_text("")


def _is_personal(text: str) -> bool:
    """`*me` and `nearest` mean something only in a character's memory."""
    return any(span.role == "pronoun" for span in vague.spans(text))
