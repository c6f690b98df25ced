"""What a program reads of a world's objects, and of a character's vision and memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, Indices
from graph_core.world.scene.entries import GraspSite, JointKind
from graph_core.world.scene.fittings import Articulation
from graph_core.world.scene.setup import Setup
from graph_core.world.sight import things as t
from graph_core.world.sight.things import Catalogue
from graph_core.world.stage import Stage

if TYPE_CHECKING:
    from graph_core.world.agent import Agent
    from graph_core.world.sight.senses import Senses
    from graph_core.world.world import World

_Value = TypeVar("_Value")


class UnknownNameError(KinetreeError, KeyError):
    """Both, so that `in` and `get` work as on any mapping."""

    def __init__(self, what: str, name: object, known: Iterable[str]) -> None:
        super().__init__(what, name, list(known))

    def __str__(self) -> str:
        return unknown(*self.args)


class Named(Mapping[str, _Value]):
    """A read-only mapping that follows the world as it changes."""

    def __init__(self, what: str, names: Callable[[], Mapping[str, object]], value: Callable[[str], _Value]) -> None:
        self._what, self._names, self._value = what, names, value

    def __getitem__(self, name: str) -> _Value:
        if name not in self:
            raise UnknownNameError(self._what, name, self._names())
        return self._value(name)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._names()

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._names()))

    def __len__(self) -> int:
        return len(self._names())

    def __repr__(self) -> str:
        return f"<{self._what}s {list(self)}>"


class _Thing:
    _row: Floats
    _catalogue: Catalogue

    @property
    def id(self) -> int:
        """What its pixels hold in a character's image."""
        return int(self._row[t.ID])

    @property
    def name(self) -> str:
        return self._kind.name

    @property
    def tags(self) -> tuple[str, ...]:
        return self._kind.tags

    @property
    def shape(self) -> str:
        return self._kind.shape

    @property
    def position(self) -> Floats:
        """(3,) the centre of its base; metres, world space."""
        return self._row[t.POSITION].copy()

    @property
    def heading(self) -> float:
        """Degrees from +Z toward +X, in (-180, 180]."""
        return float(self._row[t.HEADING])

    @property
    def rotation(self) -> Floats:
        """(4,) a quaternion, world space."""
        return t.rotations(self._row)

    @property
    def kind(self) -> str:
        """What hands can do with it: it is "fixed", "movable" or "articulated"."""
        return "articulated" if self.joint else "movable" if self._kind.fittings.movable else "fixed"

    @property
    def parent(self) -> str | None:
        """The object that it hangs on."""
        return self._kind.fittings.parent

    @property
    def grasps(self) -> tuple[GraspSite, ...]:
        return self._kind.fittings.grasps

    @property
    def joint(self) -> Articulation | None:
        return self._kind.fittings.joint

    @property
    def value(self) -> float | None:
        """Its joint's: degrees if that is hinged, and else metres."""
        return float(self._row[t.VALUE]) if self.joint else None

    @property
    def state(self) -> str | None:
        """Its joint's named state whose value is nearest."""
        return self.joint.state_at(self._row[t.VALUE]) if self.joint else None

    def pose_at(self, value: float) -> tuple[Floats, Floats]:
        """The position and rotation that it would have with its joint at that value."""
        if self.joint is None:
            raise KinetreeError(f'"{self.name}" has no joint')
        frame = t.frame(self._row) @ self.joint.motion(value - self._row[t.VALUE])
        turn = np.radians(value - self._row[t.VALUE]) if self.joint.type is JointKind.HINGED else 0.0
        return frame[:3, 3], quaternions.multiply(
            self.rotation, quaternions.from_vectors(np.multiply(self.joint.axis, turn))
        )

    @property
    def size(self) -> Floats:
        """(3,) metres along its own x, y and z."""
        return self._row[t.SIZE].copy()

    @property
    def _kind(self) -> t.Kind:
        return self._catalogue.kinds[int(self._row[t.KIND])]

    def __repr__(self) -> str:
        return f"<{self.shape} {self.name!r} at {self.position.round(3).tolist()}>"


class WorldObject(_Thing):
    """An object or a region, as it is now."""

    def __init__(self, world: "World", name: str) -> None:
        self._world, self._name = world, name

    @property
    def parts(self) -> list[str]:
        """All that hangs on it, however far down."""
        return self._world._stage.setup.hanging.below(self.name)

    @property
    def _catalogue(self) -> Catalogue:  # type: ignore[override]
        return self._world._stage.catalogue

    @property
    def _row(self) -> Floats:  # type: ignore[override]
        stage = self._world._stage
        if self._name not in stage.setup.objects and self._name not in stage.setup.regions:
            raise KinetreeError(f'"{self._name}" is no longer in the world')
        return stage.rows[stage.catalogue.ids[self._name] - 1]


@dataclass(frozen=True, eq=False, repr=False)
class Record(_Thing):
    """A thing as it was last seen. Seeing it again makes a new record."""

    _row: Floats
    _catalogue: Catalogue

    @property
    def velocity(self) -> Floats:
        """(3,) m/s, world space; zero unless it was seen on the look before too."""
        return self._row[t.VELOCITY].copy()

    @property
    def time(self) -> float:
        """When it was last seen, in the world's seconds."""
        return float(self._row[t.TIME])


def objects_of(setup: Setup) -> dict[str, Record]:
    """A scene's objects as they start, with no world to run."""
    stage = Stage(setup, Catalogue())
    return {name: Record(stage.row(name), stage.catalogue) for name in setup.objects}


class Memory(Mapping[str, Record]):
    """What a character remembers, by name, in order of id."""

    def __init__(self, agent: "Agent") -> None:
        self._agent = agent

    def __getitem__(self, name: str) -> Record:
        if (row := self._row(name)) is None:
            raise UnknownNameError("remembered object", name, self)
        return Record(row, self._agent._stage.catalogue)

    def __contains__(self, name: object) -> bool:
        return self._row(name) is not None

    def __iter__(self) -> Iterator[str]:
        names = self._agent._stage.catalogue.names
        return (names[int(number)] for number in self._agent._mind.senses.memory.rows[:, t.ID])

    def __len__(self) -> int:
        return len(self._agent._mind.senses.memory.rows)

    def __repr__(self) -> str:
        return f"<memory of {list(self)}>"

    def _row(self, name: object) -> Floats | None:
        number = self._agent._stage.catalogue.ids.get(name, 0) if isinstance(name, str) else 0
        return self._agent._mind.senses.row_of(number)


class Vision:
    """What a character saw when it last looked; before the world's first step, what it is about to see."""

    def __init__(self, agent: "Agent") -> None:
        self._agent = agent

    @property
    def image(self) -> Indices:
        """(height, width) ids, top row first; the sky and the ground are 0. It is read-only."""
        return self._senses.image

    @property
    def visible(self) -> dict[str, int]:
        """How many pixels each object and character has, by name."""
        senses, names = self._senses, self._agent._stage.catalogue.names
        return {names[each]: count for each, count in zip(senses.visible.tolist(), senses.pixels.tolist(), strict=True)}

    @property
    def _senses(self) -> "Senses":
        senses = self._agent._mind.senses
        return senses if senses.camera else self._agent._world._preview(self._agent)
