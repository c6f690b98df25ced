"""Stances and poses. The idle stage plays the clips that lead from one to another."""

from collections.abc import Sequence

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.attributes import Attributes, malformed
from graph_core.behaviour.bml.behaviours.base import HELD_SYNCS, SHIFT_SYNCS, Behaviour, Claim, cannot, need
from graph_core.behaviour.bml.timing import Shape, held, shift
from graph_core.behaviour.bml.wishes import Values, Wishes
from graph_core.behaviour.postures import POSES, STANCES, change_seconds
from graph_core.errors import unknown

_POSING = 1.2  # seconds
_HOLD = 2.0
_AT_EASE = {variable: 0.0 for values in POSES.values() for variable in values}


class Posture(Behaviour):
    syncs = HELD_SYNCS
    claims: tuple[Claim, ...] = (Claim("posture", "ready", "relax"),)

    def __init__(self, given: Attributes) -> None:
        self._values: Values = {}
        for part in given.children("stance", "pose"):
            if part.element.name == "stance":
                self._values["stance"] = float(STANCES[part.choice("type", STANCES)])
                continue
            key = part.text("part").upper(), part.text("lexeme").upper()
            if key not in POSES:
                raise cannot("there is " + unknown("pose", " ".join(key), map(" ".join, POSES)))
            self._values |= {variable: float(value) for variable, value in POSES[key].items()}
        if not self._values:
            raise malformed(f"<{given.element.name}> needs a <stance> or a <pose>")
        self._from = 0
        if self._values.get("stance"):
            self.claims = (*self.claims, Claim("feet", "start", "relax" if "relax" in self.syncs else "end"))

    def _change(self, back: bool = False) -> float:
        stances = self._from, round(self._values.get("stance", self._from))
        return change_seconds(*stances[:: -1 if back else 1]) if stances[0] != stances[1] else 0.0

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        need(actor, "idle", *self._values)
        self._from = round(actor.get("stance")) if actor else 0
        onset, offset = self._change() or _POSING, self._change(back=True) or _POSING
        return shift(onset) if self.syncs is SHIFT_SYNCS else held(self.syncs, onset, offset, onset + _HOLD + offset)

    def begin(self, actor: Actor, act: Act, others: Sequence[Act]) -> None:
        self._from = round(actor.get("stance"))

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        if act.cancelled:
            return
        back = self.syncs is HELD_SYNCS and act.has_passed("relax")
        if not back:
            wishes.choose("posture", act, self._wanted(), resting=self.syncs is SHIFT_SYNCS)
        if change := self._change(back):
            seconds = act.times[-1] - act.times[-2] if back else act.times[1] - act.times[0]
            wishes.choose("posture speed", act, {"posture_speed": change / max(seconds, 1e-3)})
            wishes.feet.stay()

    def _wanted(self) -> Values:
        return self._values


class PostureShift(Posture):
    syncs = SHIFT_SYNCS
    claims = (Claim("resting posture"),)

    def _wanted(self) -> Values:
        """Poses that it doesn't name are given up."""
        return _AT_EASE | self._values

    def finish(self, actor: Actor, wishes: Wishes) -> None:
        wishes.settle(self._wanted())
