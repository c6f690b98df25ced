"""<wait>"""

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.attributes import Attributes
from graph_core.behaviour.bml.behaviours.base import Behaviour
from graph_core.behaviour.bml.timing import LONGEST, Shape


class Wait(Behaviour):
    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._rigid = given.optional("duration") is not None
        self._seconds = given.number("duration", given.number("max-wait", 0.0, 0, LONGEST), 0, LONGEST)

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        return Shape(self.syncs, (0.0, self._seconds), (1.0,), shortest=0.0, rigid=self._rigid, yields=True)
