"""<head>: nods, shakes and tilts, which add to each other and to the gaze."""

import math

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.attributes import Attributes
from graph_core.behaviour.bml.behaviours.base import STROKE_SYNCS, Behaviour, cannot, need
from graph_core.behaviour.bml.timing import Shape
from graph_core.behaviour.bml.wishes import Wishes
from graph_core.errors import unknown
from graph_core.motion.easing import eased

LEXEMES = ("NOD", "SHAKE", "TILT")
_SHARES = (0.0, 0.2, 0.3, 0.5, 0.7, 0.8, 1.0)  # of its length, at each sync
_MOST_REPETITIONS = 1000
_EASING = 0.2  # cycles at each end of a shake


class Head(Behaviour):
    syncs = STROKE_SYNCS

    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._lexeme = given.text("lexeme")
        self._amount = given.number("amount", 0.5, -1, 1)
        self._cycles = given.whole_number("repetition", 1, 1, _MOST_REPETITIONS)

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        if self._lexeme.upper() not in LEXEMES:
            raise cannot("there is " + unknown("head lexeme", self._lexeme, LEXEMES))
        need(actor, "head", self._lexeme.lower())
        return Shape(self.syncs, tuple(share * self._cycles for share in _SHARES), shortest=0.1 * self._cycles)

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        cycles, variable = self._cycles, self._lexeme.lower()
        share = act.natural_time / cycles
        if variable == "shake":
            phase = share * cycles
            value = math.sin(math.tau * phase) * eased(min(phase, cycles - phase) / _EASING)
        else:
            # The stroke is always at the bottom of a nod, even where an even number would put it between two.
            value = 1 - math.cos(math.tau * np.interp(share, (0, 0.5, 1), (0, cycles // 2 + 0.5, cycles)))
        wishes.add(variable, self._amount * value * act.gain)
