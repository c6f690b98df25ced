"""A world whose inputs can be heard, and given again. They are kept in memory only."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any

from graph_core.behaviour.scripts import Script
from graph_core.replay.inputs import Input, Step
from graph_core.replay.listening import Ear
from graph_core.replay.revising import Revision, renaming
from graph_core.runtime.simulation import Event
from graph_core.world.scene.setup import Setup, set_up
from graph_core.world.world import World, WorldSnapshot


class RestoreWorld(Input):
    snapshot: WorldSnapshot
    held: frozenset[str]  # the characters whose errands wait, which a snapshot leaves out

    @classmethod
    def of(cls, world: World) -> "RestoreWorld":
        return cls(world.snapshot(), frozenset(name for name, agent in world._agents.items() if agent._held))

    def apply(self, subject: Any) -> None:
        subject.restore(self.snapshot)
        for name, agent in subject._agents.items():
            agent._held = name in self.held


class UseScene(Input):
    setup: Callable[[], Setup]

    def apply(self, subject: Any) -> None:
        subject._use(self.setup())


class Refresh(Input):
    def apply(self, subject: Any) -> list[Event]:
        return subject._refresh()


class Move(Input):
    name: str
    position: Any
    heading: float | None
    rotation: Any = None

    def apply(self, subject: Any) -> None:
        subject.move(self.name, self.position, self.heading, self.rotation)


class SetJoint(Input):
    name: str
    value: float | str

    def apply(self, subject: Any) -> None:
        subject.set_joint(self.name, self.value)


class Perform(Input):
    script: Script
    walk: bool

    def apply(self, subject: Any) -> None:
        subject._perform(self.script, self.walk)


class ToCharacter(Input):
    name: str
    given: Input

    def apply(self, subject: Any) -> Sequence[Event] | None:
        return self.given.apply(subject.characters[self.name])


class HeardWorld(World):
    """Tells `hear` of what is done to it and its characters from outside, but not of what it does to them itself."""

    hear: Callable[[Input, Sequence[Event]], None] | None = None
    _busy = False

    def __init__(self, setup: Setup, seed: int = 0) -> None:
        super().__init__(setup, seed)
        self._listen()

    def twin(self) -> "HeardWorld":
        """One with nobody in it, that can restore this one's snapshots."""
        twin = copy.copy(self)
        twin._agents, twin._departed, twin.hear = {}, {}, None
        return twin

    def step(self, dt: float) -> list[Event]:
        return self._doing(partial(super().step, dt), lambda: Step(float(dt)))

    def move(self, name: str, position: Any = None, heading: float | None = None, rotation: Any = None) -> None:
        told = partial(Move, name, copy.copy(position), heading, copy.copy(rotation))
        self._doing(partial(super().move, name, position, heading, rotation), told)

    def set_joint(self, name: str, value: float | str) -> None:
        self._doing(partial(super().set_joint, name, value), lambda: SetJoint(name, value))

    def restore(self, snapshot: WorldSnapshot) -> None:
        self._doing(partial(super().restore, snapshot), lambda: RestoreWorld.of(self))
        self._listen()

    def _use(self, setup: Setup) -> None:
        self._doing(partial(super()._use, setup), lambda: UseScene(lambda: setup))
        self._listen()

    def _refresh(self) -> list[Event]:
        return self._doing(super()._refresh, Refresh)

    def _doing(self, act: Callable[[], Any], told: Callable[[], Input]) -> Any:
        was, self._busy = self._busy, True
        try:
            events = act()
        finally:
            self._busy = was
        if self.hear and not was:
            self.hear(told(), events or ())
        return events

    def _listen(self) -> None:
        for name, agent in self._agents.items():
            if not any(isinstance(each, _CharactersEar) for each in agent._listeners):
                _CharactersEar(self, name)


class _CharactersEar(Ear):
    def __init__(self, world: HeardWorld, name: str) -> None:
        self._world, self._agent = world, world._agents[name]
        super().__init__(self._agent, 0, self._pass_on)

    def __call__(self, verb: str, chosen: Any, arguments: tuple[Any, ...]) -> None:
        world = self._world
        if world.hear is None or world._busy:
            return
        if verb in ("set", "go_to", "place", "play", "play_clip", "stop_clip", "override"):
            super().__call__(verb, chosen, arguments)
        elif verb == "perform":
            self._pass_on(Perform(*arguments), ())
        else:  # whatever else reaches into its mind, so only a snapshot can repeat it
            world.hear(RestoreWorld.of(world), ())

    def _pass_on(self, given: Input, events: Sequence[Event]) -> None:
        assert self._world.hear
        self._world.hear(ToCharacter(self._agent.name, given), events)


def through_scene(before: Setup, after: Setup, renamed: dict[str, str]) -> Revision:
    """The edits that made `after` of `before` are made to the scene at every moment, so that old drags still happen."""

    def edited(setup: Callable[[], Setup]) -> UseScene:
        def make() -> Setup:
            data = _merged(setup().document.data, before.document.data, after.document.data)
            if data == after.document.data:
                return after
            return set_up(after.document.holding(data), after.name, after.sources)

        return UseScene(cache(make))

    def revise(given: Input) -> Iterable[Input]:
        if isinstance(given, RestoreWorld):
            return given, edited(lambda: given.snapshot._stage.setup)
        if isinstance(given, ToCharacter) and given.name in after.characters:
            variables = after.characters[given.name].compilation.program.variables
            return (ToCharacter(given.name, renaming(given.given, renamed, variables)),)
        return (edited(given.setup) if isinstance(given, UseScene) else given,)

    return revise


def _merged(old: Any, before: Any, after: Any) -> Any:
    """`old`, with whatever differs between `before` and `after` as it is in `after`. None stands for what is absent."""
    if before is after or before == after:
        return old
    if not all(isinstance(each, dict) for each in (old, before, after)):
        return after
    parts = {key: _merged(old.get(key), before.get(key), after.get(key)) for key in old | after}
    return {key: part for key, part in parts.items() if part is not None}
